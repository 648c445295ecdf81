// The table and the sheets as they stood just after one entry, with what it changed marked.

const LONGEST_NARROW = 24; // characters of a clock's name, in half a row
const MOST_PIPS = 20;

class Sheets {
  constructor(campaign) {
    this.campaign = campaign;
    this.opened = new Set(); // what the reader has unfolded stays so while scrubbing
  }

  moveTo(index) {
    const { entries, panels } = this.campaign;
    const entry = entries[index];
    const present = new Set(entries.slice(entry.scene.start, index + 1).flatMap((it) => it.named));
    const party = [];
    const npcs = [];
    const others = [];
    for (const [owner, history] of panels) {
      const panel = owner === TABLE ? null : valueAt(history, index);
      if (!panel) continue;
      const [, , , npc, , retired, kind, offstage] = panel[0];
      const away = (npc || retired || offstage || (kind && kind !== "stash")) && !present.has(owner);
      (away ? others : npc || kind ? npcs : party).push(owner);
    }
    const cards = (owners) => owners.map((owner) => this.sheet(owner, index));
    const elsewhere = this.fold("others", `Not in this scene (${others.length})`, () => cards(others));
    elsewhere.hidden = !others.length;
    byId("sheets").replaceChildren(this.table(index), ...cards([...party, ...npcs]), elsewhere);
  }

  // A panel's lines, and a test for those that this entry changed.
  read(owner, index) {
    const history = this.campaign.panels.get(owner);
    const before = valueAt(history, index - 1);
    return [valueAt(history, index), (line) => Boolean(before) && !before.includes(line)];
  }

  table(index) {
    const [[[, where], ...lines], changed] = this.read(TABLE, index);
    const clocks = lines.filter(([kind]) => kind === "clock");
    return make(
      "section",
      "table",
      make("h2", "", "After " + numberOf(this.campaign.entries[index])),
      make("p", "", where),
      make("div", "clocks", ...clocks.map((line) => this.clock(line, changed(line)))),
      ...this.stats(lines.filter(([kind]) => kind === "stat"), changed, true),
    );
  }

  sheet(owner, index) {
    const [[head, ...lines], changed] = this.read(owner, index);
    const [, name, player, npc, secret, retired, kind, , about] = head;
    const tags = [kind, player, npc && "NPC", secret && "secret", retired && "retired"].filter(Boolean);
    const brief = lines.filter((line) => line[5] || changed(line));
    const card = make("section", "card sheet", make("h3", "", name, " ", make("small", "", tags.join(" · "))));
    card.style.setProperty("--tint", this.campaign.characters.get(owner)?.colour ?? "var(--faint)");
    if (about) card.append(make("p", "", about));
    card.append(...this.stats(brief, changed, false));
    if (lines.some((line) => !line[5])) {
      card.append(this.fold(owner, "Whole sheet", () => this.stats(lines, changed, true)));
    }
    return card;
  }

  fold(key, label, contents) {
    const node = make("details", "", make("summary", "", label));
    const fill = () => node.childElementCount === 1 && node.append(...contents());
    node.open = this.opened.has(key);
    if (node.open) fill();
    node.firstChild.onclick = () => {
      if (!this.opened.delete(key)) this.opened.add(key);
      fill();
    };
    return node;
  }

  stats(lines, changed, headed) {
    return lines.flatMap((line, at) => {
      const [, section, label, text, gauge] = line;
      const row = make("div", changed(line) ? "stat changed" : "stat", make("span", "", label));
      row.append(gauge ? this.gauge(...gauge) : "", make("b", "", text));
      return headed && section !== lines[at - 1]?.[1] ? [make("h4", "", section), row] : [row];
    });
  }

  gauge(filled, size) {
    const node = make("i", "gauge");
    node.style.setProperty("--filled", (100 * Math.max(0, Math.min(filled, size))) / (size || 1) + "%");
    node.style.setProperty("--pips", size > 0 && size <= MOST_PIPS ? size : 1);
    return node;
  }

  clock([, name, filled, size, hidden], changed) {
    const face = shape("svg", { viewBox: "-21 -21 42 42", "aria-hidden": true });
    const rim = (share) => `${20 * Math.sin(2 * Math.PI * share)} ${-20 * Math.cos(2 * Math.PI * share)}`;
    const share = Math.min((filled ?? 0) / size, 0.9999);
    const spokes = Array.from({ length: size > 1 && size <= MOST_PIPS ? size : 0 }, (_, at) => `M0 0L${rim(at / size)}`);
    face.append(
      shape("circle", { r: 20 }),
      shape("path", { class: "filled", d: `M0 0V-20A20 20 0 ${+(share > 0.5)} 1 ${rim(share)}z` }),
      shape("path", { class: "spokes", d: spokes.join("") }),
    );
    const count = `${filled ?? "?"} of ${size}` + (hidden && filled !== null ? " · hidden" : "");
    const caption = make("span", "", name, make("small", "", count));
    const node = make("div", changed ? "clock changed" : "clock", face, caption);
    node.classList.toggle("wide", name.length > LONGEST_NARROW);
    return node;
  }
}
