// Sessions, scenes, threads, a lane for each character and the plots, all along one axis.

const FEW_LANES = 8;
const FEW_PLOTS = 3;
const FEW_THREADS = 5;
const LANE = 26; // its height, in pixels

class Chart {
  constructor(campaign, choose) {
    this.campaign = campaign;
    this.whole = { start: 0, end: campaign.entries.length };
    this.view = this.whole;
    this.index = this.whole.end - 1;
    this.all = { threads: false, lanes: false, plots: false };
    this.subject = 0;
    this.plots = new Plots(this);

    byId("along").hidden = !campaign.months.length;
    byId("along").onchange = byId("number").onchange = () => this.draw();

    const zoom = byId("zoom");
    zoom.append(new Option("Every session", -1));
    campaign.sessions.forEach((session, at) => zoom.append(new Option(session.name, at)));
    zoom.hidden = campaign.sessions.length < 2;
    zoom.onchange = () => {
      this.view = campaign.sessions[zoom.value] ?? this.whole;
      if (!this.holds(this.index)) choose(this.view.start);
      this.draw();
    };
    for (const part of Object.keys(this.all)) {
      byId("more-" + part).onclick = () => {
        this.all[part] = !this.all[part];
        this.draw();
      };
    }

    const chart = byId("chart");
    const point = (event) => {
      const box = byId("playhead").getBoundingClientRect();
      choose(this.axis.nearest((event.clientX - box.left) / box.width));
    };
    // A finger that comes down may be about to scroll, so it counts only as a tap or a drag.
    chart.onclick = (event) => event.target.closest(".track") && point(event);
    chart.onpointermove = (event) => event.buttons === 1 && event.target.closest(".track") && point(event);
    chart.ondblclick = () => {
      this.show(this.view === this.whole ? campaign.entries[this.index].session : this.whole);
    };
    new ResizeObserver(() => {
      if (byId("playhead").clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    }).observe(chart);
    this.draw();
  }

  holds(index) {
    return this.view.start <= index && index < this.view.end;
  }

  show(view) {
    this.view = view;
    byId("zoom").value = this.campaign.sessions.indexOf(view);
    this.draw();
  }

  keepOnly(subject) {
    this.subject = subject;
    this.plots.offer();
    this.draw();
  }

  moveTo(index) {
    this.index = index;
    if (!this.holds(index)) return this.show(this.campaign.entries[index].session);
    byId("playhead").firstChild.style.left = percent(this.axis.at(index));
    this.plots.moveTo(index);
  }

  x(index) {
    return Math.round(this.axis.at(index) * this.width * 2) / 2;
  }

  draw() {
    this.width = byId("playhead").clientWidth;
    const byDate = byId("along").value === "date";
    this.axis = new (byDate ? DateAxis : EntryAxis)(this.campaign, this.view);
    const placed = (spans) =>
      spans.map((it) => {
        const ends = [this.axis.at(it.start, 0), this.axis.at(it.end - 1, 1)];
        return { ...it, from: Math.min(...ends), to: Math.max(...ends) };
      });
    byId("bands").replaceChildren(
      ...this.backstory(byDate),
      this.band("Dates", this.axis.dates(this.width)),
      ...(byDate ? [this.days()] : []),
      this.band("Sessions", placed(this.sessionSpans())),
      this.band("Scenes", placed(this.sceneSpans())),
      ...this.occasions(),
    );
    byId("key").textContent = this.crowded
      ? "Bars show how busy each was, and plots their peaks. Pick a session for every entry."
      : "● an entry \u2002 ◆ a highlight";
    this.drawSome("threads", this.threads(), FEW_THREADS, (it, at) => threadRow(it, this.axis, at ? "" : "Threads"));
    this.drawSome("lanes", this.lanes(), FEW_LANES, (lane) => this.laneRow(lane));
    const plots = this.plots.inView();
    const picked = plots.filter((it) => it.name === byId("number").value);
    byId("picked").replaceChildren(...picked.map((plot) => this.plots.row(plot)));
    this.drawSome("plots", plots.slice(picked.length), FEW_PLOTS, (plot) => this.plots.row(plot));
    if (byId("threads").querySelector(".due")) byId("key").append(" \u2002 ❙ a due date");
    this.moveTo(this.index);
  }

  days() {
    const row = chartRow("days", "", ...this.axis.days(this.width).map(([share, number]) => {
      return Object.assign(pinAt(share, "", ""), { textContent: number });
    }));
    row.hidden = !row.lastChild.children.length;
    return row;
  }

  backstory(byDate) {
    const within = new Set(this.campaign.occasions.filter((it) => this.axis.ofDay(it.day) !== null).map((it) => it.name));
    const earlier = this.campaign.backstory.filter((it) => !within.has(it.name));
    return byDate && this.view === this.whole && earlier.length && !this.subject ? [backstoryRow(earlier)] : [];
  }

  occasions() {
    const wanted = this.campaign.occasions.filter((it) => [0, it.id].includes(this.subject));
    const placed = wanted.map((it) => [this.axis.ofDay(it.day), it]).filter(([share]) => share !== null);
    return occasionRows(placed.sort((a, b) => a[0] - b[0]), this.width);
  }

  // Where there are too many, those still open come first.
  threads() {
    const { start, end } = this.view;
    const own = this.campaign.threads.filter(
      (it) => it.start < end && (it.end ?? end) >= start && [0, it.id, ...it.about].includes(this.subject),
    );
    const few = own.length <= FEW_THREADS + 1 || this.all.threads;
    return few ? own : own.sort((a, b) => (b.end ?? end) - (a.end ?? end));
  }

  drawSome(part, things, few, row) {
    const shown = this.all[part] || things.length <= few + 1 ? things : things.slice(0, few);
    byId(part).replaceChildren(...shown.map(row));
    const more = byId("more-" + part);
    more.hidden = things.length <= few + 1;
    more.textContent = this.all[part] ? `Fewer ${part}` : `All ${things.length} ${part}`;
  }

  // Sessions too narrow to read are drawn in fives, tens or twenties.
  sessionSpans() {
    const sessions = this.campaign.sessions.filter((it) => this.holds(it.start));
    const size = [1, 5, 10, 20, 50, 100, 500].find((n) => (n * this.width) / sessions.length >= (n > 1 ? 52 : 16)) ?? 1000;
    if (size === 1) return sessions.map((it) => ({ ...it, names: [it.name, it.name, it.number || ""] }));
    const groups = new Map();
    for (const { number, start, end } of sessions) {
      const key = Math.floor(Math.max(0, number - 1) / size);
      if (!groups.has(key)) groups.set(key, { start, first: number || 1 });
      const { first } = groups.get(key);
      Object.assign(groups.get(key), { end, names: [`Sessions ${first}–${number}`, `${first}–${number}`, first] });
    }
    return [...groups.values()];
  }

  sceneSpans() {
    const scenes = this.campaign.scenes.filter((it) => it.kind && this.holds(it.start));
    if (scenes.length * 5 > this.width) return [];
    return scenes.map((it) => ({ ...it, names: [it.name, it.title, it.kind === "scene" ? it.number : ""] }));
  }

  // Each span shows the longest of its names that fits.
  band(label, spans) {
    const track = make("div", "track");
    for (const { from, to, names, kind } of spans) {
      const share = to - from;
      const room = share * this.width;
      const fits = (name) => name && String(name).length * 6.6 + 7 < room;
      const name = room > 64 ? (names.slice(0, 2).find(fits) ?? (names[1] || names[0])) : names.find(fits);
      const node = make("span", kind && kind !== "scene" ? "pause" : "", name ?? "");
      node.title = names[0];
      node.style.left = percent(from);
      node.style.width = percent(share);
      track.append(node);
    }
    const row = make("div", "row " + label.toLowerCase(), make("div", "label", label), track);
    row.hidden = !spans.length;
    return row;
  }

  get crowded() {
    return this.width / (this.view.end - this.view.start) < 1.5;
  }

  // Players' characters first, then the table's own entries, then NPCs by how much they do.
  lanes() {
    const { entries, characters, subjects } = this.campaign;
    if (this.subject) {
      const indexes = Array.from({ length: this.view.end - this.view.start }, (_, at) => this.view.start + at);
      const own = indexes.filter((index) => concerns(entries[index], this.subject));
      return own.length ? [[subjects.get(this.subject), own]] : [];
    }
    const table = { name: "The table", colour: "var(--faint)" };
    const lanes = new Map([...characters.values(), table].map((who) => [who, []]));
    for (let index = this.view.start; index < this.view.end; index++) {
      const named = entries[index].named.filter((id) => characters.has(id));
      for (const id of named) lanes.get(characters.get(id)).push(index);
      if (!named.length) lanes.get(table).push(index);
    }
    const rank = ([who, own]) => (who.npc ? 1 + 1 / own.length : who === table ? 1 : 0);
    return [...lanes].filter(([, own]) => own.length).sort((a, b) => rank(a) - rank(b));
  }

  laneRow([who, own]) {
    const svg = this.canvas(LANE, who.colour);
    const middle = LANE / 2;
    const starred = own.filter((index) => this.campaign.entries[index].highlight);
    const places = (indexes) => [...new Set(indexes.map((index) => this.x(index)))];
    const path = (name, d) => svg.append(shape("path", { class: name, d }));
    path("thread", `M${this.x(own[0])} ${middle}H${this.x(own.at(-1))}`);
    if (this.crowded) {
      path("bars", this.density(own));
    } else {
      path("dots", places(own).map((x) => `M${x} ${middle}h0`).join(""));
      path("stars", places(starred).map((x) => `M${x} ${middle - 7}l6 7-6 7-6-7z`).join(""));
    }
    const label = make("div", "label", who.name);
    label.title = who.name;
    return make("div", "row lane", label, make("div", "track", svg));
  }

  // Where entries are too close to tell apart, a bar's height is the share of them in this lane.
  density(own) {
    const counts = new Map();
    for (const index of own) {
      const x = 4 * Math.floor(this.x(index) / 4) + 2;
      counts.set(x, (counts.get(x) ?? 0) + 1);
    }
    const most = (4 * (this.view.end - this.view.start)) / this.width;
    return [...counts]
      .map(([x, count]) => {
        const height = 2 + (LANE - 6) * Math.min(1, count / most) ** 0.75;
        return `M${x} ${(LANE - height) / 2}v${height}`;
      })
      .join("");
  }

  canvas(height, tint) {
    const viewBox = `0 0 ${this.width} ${height}`;
    return shape("svg", { viewBox, height, preserveAspectRatio: "none", style: `color:${tint}`, "aria-hidden": true });
  }
}
