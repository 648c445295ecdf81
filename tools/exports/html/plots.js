// The chart's plots: any number, over the part of the campaign that is in view.

const FIRST_PLOTS = ["wounds", "segments", "destiny"];
const PLOT = 62; // its height, in pixels

class Plots {
  constructor(chart) {
    this.chart = chart;
    this.campaign = chart.campaign;
    this.readouts = [];
    this.offer();
  }

  series() {
    const { subject } = this.chart;
    return this.campaign.series.filter((it) => !subject || it.owner === subject);
  }

  offer() {
    const list = byId("number");
    const picked = list.value;
    const names = [...new Set(this.series().map((it) => it.plot))].sort(new Intl.Collator("en").compare);
    list.replaceChildren(new Option("Chart a number", ""), ...names.map((name) => new Option(name, name, false, name === picked)));
    list.hidden = !names.length;
  }

  moveTo(index) {
    for (const [node, series] of this.readouts) {
      const value = valueAt(series, index);
      node.textContent = value === null ? "–" : Math.round(value * 100) / 100;
    }
  }

  // One plot for each kind of number that moves in view, with a line for each who has it.
  // The one that the reader has picked comes first, even if it never moves.
  inView() {
    const plots = new Map();
    const picked = byId("number").value;
    this.readouts = [];
    for (const series of this.series()) {
      const first = Math.max(0, lastChange(series, this.chart.view.start - 1));
      const last = lastChange(series, this.chart.view.end - 1);
      const moves = series.values.slice(first, last + 1).filter((it) => it !== null).length - 1;
      if (moves < (series.plot === picked ? 0 : 1)) continue;
      if (!plots.has(series.plot)) plots.set(series.plot, { name: series.plot, lines: [], moves: 0 });
      const plot = plots.get(series.plot);
      plot.lines.push({ series, first, last, moves });
      plot.moves += moves;
    }
    const rank = ({ name }) => (name === picked ? 0 : FIRST_PLOTS.indexOf(name) + 1 || FIRST_PLOTS.length + 1);
    return [...plots.values()].sort((a, b) => rank(a) - rank(b) || b.moves - a.moves);
  }

  row({ name, lines: every }) {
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
    const svg = this.chart.canvas(PLOT, "var(--rule)");
    const y = (value) => PLOT - 6 - ((value - low) / (high - low)) * (PLOT - 12);
    svg.append(shape("path", { class: "axis", d: `M0 ${y(low)}H${this.chart.width}M0 ${y(high)}H${this.chart.width}` }));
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
    const { start, end } = this.chart.view;
    if (this.chart.crowded && moves * 4 > this.chart.width) {
      const count = Math.floor(this.chart.width / 6);
      let [d, pen] = ["", "M"];
      for (let bin = 0; bin < count; bin++) {
        const [from, to] = [bin, bin + 1].map((at) => start + Math.floor(((end - start) * at) / count));
        const seen = Array.from({ length: to - from }, (_, at) => valueAt(series, from + at));
        const known = seen.filter((value) => value !== null);
        const peak = known.reduce((most, value) => Math.max(most, value), -Infinity);
        if (known.length) d += `${pen}${this.chart.x((from + to) >> 1)} ${y(peak).toFixed(1)}`;
        pen = known.length ? "L" : "M";
      }
      return d;
    }
    let [d, down] = ["", false];
    for (let at = first; at <= last; at++) {
      const [x, value] = [Math.max(0, this.chart.x(series.at[at])), series.values[at]];
      if (down) d += `H${x}`;
      if (value !== null) d += (down ? "V" : `M${x} `) + y(value).toFixed(1);
      down = value !== null;
    }
    return down ? `${d}H${this.chart.axis.at(end - 1, 1) * this.chart.width}` : d;
  }
}
