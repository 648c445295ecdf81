// Finding entries in the chronicle, and marking the chosen one.

const MOST_MARKED = 500;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[‘’]/g, "'").toLowerCase();

class Chronicle {
  constructor(campaign, choose) {
    this.campaign = campaign;
    for (const session of campaign.sessions) {
      if (session.node.open) unfold(campaign, session);
      session.node.ontoggle = () => unfold(campaign, session);
    }

    let waiting;
    byId("search").oninput = byId("only-highlights").oninput = () => {
      clearTimeout(waiting);
      waiting = setTimeout(() => this.find(), 120);
    };
    byId("chronicle").onclick = (event) => {
      const node = event.target.closest("li");
      if (!node) return;
      choose(this.indexOf(node.id));
      if (event.target.closest("a")) {
        event.preventDefault();
        history.replaceState(null, "", "#" + node.id);
      }
    };

    // Paper cannot be unfolded.
    addEventListener("beforeprint", () => {
      this.closed = campaign.sessions.filter((session) => !session.node.open);
      for (const session of this.closed) {
        unfold(campaign, session);
        session.node.open = true;
      }
    });
    addEventListener("afterprint", () => {
      for (const session of this.closed) session.node.open = false;
    });
  }

  indexOf(id) {
    return this.campaign.entries.findIndex((entry) => "e" + entry.number === id);
  }

  moveTo(index) {
    this.current?.node.removeAttribute("aria-current");
    this.current = this.campaign.entries[index];
    this.current.node.setAttribute("aria-current", "true");
  }

  scrollToCurrent() {
    const { node, session } = this.current;
    if (node.hidden) {
      byId("search").value = byId("who").value = "";
      byId("only-highlights").checked = false;
      byId("who").onchange();
    }
    session.node.open = true;
    // Scenes off screen have only a guessed height, so the first scroll may land a little off.
    const scroll = () => node.scrollIntoView({ block: "center" });
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  find() {
    const { entries, scenes, sessions } = this.campaign;
    const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
    const who = Number(byId("who").value);
    const starred = byId("only-highlights").checked;
    const searching = Boolean(words.length || who || starred);
    for (const session of sessions) unfold(this.campaign, session);
    const says = (entry) => {
      entry.text ??= folded("#" + Array.from(entry.node.children, (part) => part.textContent).join(" "));
      return words.every((word) => entry.text.includes(word));
    };
    const found = [];
    const counts = new Map();
    for (const entry of entries) {
      const wanted = (!who || concerns(entry, who)) && (!starred || entry.highlight) && says(entry);
      if (entry.node.hidden === wanted) entry.node.hidden = !wanted;
      if (!wanted) continue;
      found.push(entry);
      for (const part of [entry.scene, entry.session]) counts.set(part, (counts.get(part) ?? 0) + 1);
    }
    for (const part of [...scenes, ...sessions]) part.node.hidden = !counts.has(part);
    for (const scene of scenes) scene.node.style.setProperty("--count", counts.get(scene) ?? 0);
    for (const session of sessions) {
      if (searching) {
        session.wasOpen ??= session.node.open;
        session.node.open = true;
      } else {
        session.node.open = (session.wasOpen ?? session.node.open) || session === this.current.session;
        session.wasOpen = undefined;
      }
    }
    const total = entries.length.toLocaleString("en");
    const some = `${found.length.toLocaleString("en")} of ${total} entries`;
    byId("found").textContent = !searching ? "" : found.length ? some : "No entry matches.";
    this.mark(words, found.slice(0, MOST_MARKED));
  }

  mark(words, entries) {
    if (!CSS.highlights) return;
    const marks = new Highlight();
    const texts = (node) => (node.nodeType === Node.TEXT_NODE ? [node] : [...node.childNodes].flatMap(texts));
    for (const text of entries.flatMap((entry) => texts(entry.node))) {
      const plain = folded(text.data);
      if (plain.length !== text.length) continue;
      for (const word of words) {
        for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + word.length)) {
          const ends = { startOffset: at, endOffset: at + word.length };
          marks.add(new StaticRange({ startContainer: text, endContainer: text, ...ends }));
        }
      }
    }
    CSS.highlights.set("found", marks);
  }
}
