// Sessions, scenes, a lane for each character and the plots, all along one axis: the entries in order.

const FEW_LANES = 8;
const FEW_PLOTS = 3;
const FIRST_PLOTS = ["wounds", "segments", "destiny"];
const LANE = 26; // heights, in pixels
const PLOT = 62;

class Chart {
  constructor(campaign, choose) {
    this.campaign = campaign;
    this.whole = { start: 0, end: campaign.entries.length };
    this.view = this.whole;
    this.index = this.whole.end - 1;
    this.all = { lanes: false, plots: false };
    this.readouts = [];

    const zoom = byId("zoom");
    zoom.append(new Option("Everything", -1));
    campaign.sessions.forEach((session, at) => zoom.append(new Option(session.name, at)));
    zoom.hidden = campaign.sessions.length < 2;
    zoom.onchange = () => {
      this.view = campaign.sessions[zoom.value] ?? this.whole;
      if (!this.holds(this.index)) choose(this.view.start);
      this.draw();
    };
    for (const part of ["lanes", "plots"]) {
      byId("more-" + part).onclick = () => {
        this.all[part] = !this.all[part];
        this.draw();
      };
    }

    const chart = byId("chart");
    const point = (event) => {
      const box = byId("playhead").getBoundingClientRect();
      const { start, end } = this.view;
      const index = start + Math.floor(((event.clientX - box.left) / box.width) * (end - start));
      choose(Math.max(start, Math.min(end - 1, index)));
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

  moveTo(index) {
    this.index = index;
    if (!this.holds(index)) return this.show(this.campaign.entries[index].session);
    byId("playhead").firstChild.style.left = 100 * this.share(index + 0.5) + "%";
    for (const [node, series] of this.readouts) {
      const value = valueAt(series, index);
      node.textContent = value === null ? "–" : Math.round(value * 100) / 100;
    }
  }

  share(index) {
    return (index - this.view.start) / (this.view.end - this.view.start);
  }

  x(index) {
    return Math.round(this.share(index + 0.5) * this.width * 2) / 2;
  }

  draw() {
    this.width = byId("playhead").clientWidth;
    byId("bands").replaceChildren(this.band("Sessions", this.sessionSpans()), this.band("Scenes", this.sceneSpans()));
    byId("key").textContent = this.crowded
      ? "Bars show how busy each was, and plots their peaks. Pick a session for every entry."
      : "● an entry \u2002 ◆ a highlight";
    this.drawSome("lanes", this.lanes(), FEW_LANES, (lane) => this.laneRow(lane));
    this.readouts = [];
    this.drawSome("plots", this.plots(), FEW_PLOTS, (plot) => this.plotRow(plot));
    this.moveTo(this.index);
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
    for (const { start, end, names, kind } of spans) {
      const share = this.share(end) - this.share(start);
      const room = share * this.width;
      const fits = (name) => name && String(name).length * 6.6 + 7 < room;
      const name = room > 64 ? (names.slice(0, 2).find(fits) ?? (names[1] || names[0])) : names.find(fits);
      const node = make("span", kind && kind !== "scene" ? "pause" : "", name ?? "");
      node.title = names[0];
      node.style.left = 100 * this.share(start) + "%";
      node.style.width = 100 * share + "%";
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
    const { entries, characters } = this.campaign;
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

  // One plot for each kind of number that moves in view, with a line for each who has it.
  plots() {
    const plots = new Map();
    for (const series of this.campaign.series) {
      const first = Math.max(0, lastChange(series, this.view.start - 1));
      const last = lastChange(series, this.view.end - 1);
      const moves = series.values.slice(first, last + 1).filter((it) => it !== null).length - 1;
      if (moves < 1) continue;
      if (!plots.has(series.plot)) plots.set(series.plot, { name: series.plot, lines: [], moves: 0 });
      const plot = plots.get(series.plot);
      plot.lines.push({ series, first, last, moves });
      plot.moves += moves;
    }
    const rank = ({ name }) => (FIRST_PLOTS.indexOf(name) + 1 || FIRST_PLOTS.length + 1);
    return [...plots.values()].sort((a, b) => rank(a) - rank(b) || b.moves - a.moves);
  }

  plotRow({ name, lines: every }) {
    // Years of fallen NPCs would bury the party's lines.
    const party = every.filter(({ series }) => !this.campaign.characters.get(series.owner)?.npc);
    const lines = [...(party.length && every.length > FEW_LANES ? party : every)];
    lines.sort((a, b) => b.moves - a.moves).splice(FEW_LANES);
    lines.sort((a, b) => a.series.owner - b.series.owner || every.indexOf(a) - every.indexOf(b));
    let [low, high] = [0, 1];
    for (const { series, first, last } of lines) {
      for (const value of series.values.slice(first, last + 1)) {
        [low, high] = [Math.min(low, value), Math.max(high, value)];
      }
    }
    const svg = this.canvas(PLOT, "var(--rule)");
    const y = (value) => PLOT - 6 - ((value - low) / (high - low)) * (PLOT - 12);
    svg.append(shape("path", { class: "axis", d: `M0 ${y(low)}H${this.width}M0 ${y(high)}H${this.width}` }));
    const legend = make("div", "legend");
    lines.forEach((line, at) => {
      const { series } = line;
      const who = this.campaign.characters.get(series.owner);
      const tint = who?.colour ?? (at < 2 ? `var(--t${at})` : colour(at + 2));
      // Lines with the same value would hide each other, so each is a little off it.
      const d = this.steps(line, (value) => y(value) + (at - (lines.length - 1) / 2) * 1.2);
      svg.append(shape("path", { class: "steps", d, style: `color:${tint}` }));
      const value = make("b", "");
      const key = make("span", "", this.nameOf(series), " ", value);
      key.style.setProperty("--tint", tint);
      legend.append(key);
      this.readouts.push([value, series]);
    });
    if (every.length > lines.length) legend.append(`${every.length - lines.length} more not drawn`);
    const title = name === "clock" ? "clocks" : name;
    const label = make("div", "label", make("b", "", title), make("small", "", `${low} to ${high}`));
    return make("div", "row plot", label, make("div", "track", svg, legend));
  }

  nameOf({ owner, plot, label }) {
    if (owner) return valueAt(this.campaign.panels.get(owner), Infinity)[0][1];
    return label.startsWith(plot + " ") ? label.slice(plot.length + 1) : label;
  }

  // A step line or, where it moves faster than the pixels do, the peak of every few pixels.
  steps({ series, first, last, moves }, y) {
    const { start, end } = this.view;
    if (this.crowded && moves * 4 > this.width) {
      const count = Math.floor(this.width / 6);
      let [d, pen] = ["", "M"];
      for (let bin = 0; bin < count; bin++) {
        const [from, to] = [bin, bin + 1].map((at) => start + Math.floor(((end - start) * at) / count));
        const seen = Array.from({ length: to - from }, (_, at) => valueAt(series, from + at));
        const known = seen.filter((value) => value !== null);
        const peak = known.reduce((most, value) => Math.max(most, value), -Infinity);
        if (known.length) d += `${pen}${this.x((from + to) / 2)} ${y(peak).toFixed(1)}`;
        pen = known.length ? "L" : "M";
      }
      return d;
    }
    let [d, down] = ["", false];
    for (let at = first; at <= last; at++) {
      const [x, value] = [Math.max(0, this.x(series.at[at])), series.values[at]];
      if (down) d += `H${x}`;
      if (value !== null) d += (down ? "V" : `M${x} `) + y(value).toFixed(1);
      down = value !== null;
    }
    return down ? `${d}H${this.width}` : d;
  }

  canvas(height, tint) {
    const viewBox = `0 0 ${this.width} ${height}`;
    return shape("svg", { viewBox, height, preserveAspectRatio: "none", style: `color:${tint}`, "aria-hidden": true });
  }
}
