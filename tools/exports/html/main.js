// The scrubber: one chosen entry, which every part of the page follows.

const KINDS = { character: "Characters", place: "Places", faction: "Factions", stash: "Stashes", thread: "Threads", occasion: "Occasions" };

function listSubjects(list, subjects) {
  list.append(new Option("Every subject", ""));
  for (const [kind, label] of Object.entries(KINDS)) {
    const own = [...subjects.values()].filter((it) => it.kind === kind);
    if (own.length) list.append(Object.assign(make("optgroup", "", ...own.map((it) => new Option(it.name, it.id))), { label }));
  }
  list.hidden = subjects.size < 2;
}

function start(campaign) {
  const { entries } = campaign;
  const slider = byId("slider");
  let chosen = -1;

  document.documentElement.classList.add("live");
  const chronicle = new Chronicle(campaign, choose);
  const chart = new Chart(campaign, choose);
  const parts = [chart, new Sheets(campaign), chronicle];

  // The timeline and the chronicle each have the list of subjects, and both follow either.
  const lists = [byId("subject"), byId("who")];
  for (const list of lists) {
    listSubjects(list, campaign.subjects);
    list.onchange = () => {
      for (const each of lists) each.value = list.value;
      chart.keepOnly(Number(list.value));
      chronicle.find();
    };
  }

  function choose(wanted) {
    const index = Math.max(0, Math.min(entries.length - 1, wanted));
    if (index === chosen) return;
    slider.value = chosen = index;
    const entry = entries[index];
    unfold(campaign, entry.session);
    const story = entry.node.querySelector("blockquote")?.textContent ?? "";
    slider.setAttribute("aria-valuetext", `${numberOf(entry)} ${sentenceOf(entry) || story}`);
    byId("now").replaceChildren(make("b", "", numberOf(entry)), " ", sentenceOf(entry), " ", make("em", "", story));
    for (const part of parts) part.moveTo(index);
  }

  function showSheets(open) {
    byId("drawer").setAttribute("aria-expanded", open);
    document.body.classList.toggle("drawer-open", open);
  }

  function followLink() {
    const index = chronicle.indexOf(location.hash.slice(1));
    if (index < 0) return;
    choose(index);
    chronicle.scrollToCurrent();
  }

  slider.max = entries.length - 1;
  slider.oninput = () => choose(slider.valueAsNumber);
  byId("back").onclick = () => choose(chosen - 1);
  byId("on").onclick = () => choose(chosen + 1);
  byId("drawer").onclick = () => showSheets(!document.body.matches(".drawer-open"));
  byId("now").onclick = () => {
    showSheets(false);
    chronicle.scrollToCurrent();
  };
  addEventListener("hashchange", followLink);
  addEventListener("keydown", (event) => {
    if (event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) choose(chosen + step);
    else if (event.key === "/") byId("search").focus();
    else return;
    event.preventDefault();
  });
  choose(entries.length - 1);
  followLink();
}

if (document.querySelector("script.frames")) start(readCampaign());
else byId("found").textContent = "Nothing has happened yet.";
