// The campaign as the page holds it: entries in the chronicle, and what frames.py wrote beside them.

const TABLE = 0;
const COLOURS = 8;
const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// A history is two lists: the entries at which something changed, and what it became.
const newHistory = () => ({ at: [], values: [] });

// The place in a history of its last change at or before an entry, or -1.
function lastChange(history, index) {
  let low = 0;
  let high = history.at.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (history.at[middle] <= index) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const valueAt = (history, index) => history.values[lastChange(history, index)] ?? null;

function readCampaign() {
  const read = (script) => JSON.parse(script.textContent);
  const outline = read(document.querySelector("script.outline"));
  const { sessions } = outline;
  const entries = [];
  const lines = [];
  const series = [];
  const panels = new Map();

  function patch([owner, length, ...pairs]) {
    if (!panels.has(owner)) panels.set(owner, newHistory());
    const history = panels.get(owner);
    const panel = (history.values.at(-1) ?? []).slice(0, length);
    for (let i = 0; i < pairs.length; i += 2) panel[pairs[i]] = lines[pairs[i + 1]];
    history.at.push(entries.length);
    history.values.push(panel);
  }

  const scripts = document.querySelectorAll("script.frames");
  sessions.forEach((session, at) => {
    const added = read(scripts[at]);
    Object.assign(session, { start: entries.length, node: scripts[at].parentElement });
    for (const line of added.lines) lines.push(line);
    for (const [owner, plot, label] of added.series) series.push({ owner, plot, label, ...newHistory() });
    for (const scene of session.scenes) {
      Object.assign(scene, { start: entries.length, end: entries.length + scene.count });
      while (entries.length < scene.end) {
        const [number, highlight, named, patches, points] = added.frames[entries.length - session.start];
        patches.forEach(patch);
        for (const [index, value] of points) {
          series[index].at.push(entries.length);
          series[index].values.push(value);
        }
        entries.push({ number, highlight: Boolean(highlight), named, session, scene, day: 0, node: null });
      }
    }
    session.end = entries.length;
  });

  // An entry with no day in the calendar has the one before it, or else the first.
  const dates = outline.dates.map(([start, text, day], at, all) => ({ start, text, day, end: all[at + 1]?.[0] ?? entries.length }));
  let day = dates.find((it) => it.day !== null)?.day;
  for (const it of [{ start: 0, end: dates[0]?.start ?? 0 }, ...dates]) {
    day = it.day ?? day;
    for (let index = it.start; index < it.end; index++) entries[index].day = day;
  }

  const cast = outline.subjects.filter((it) => it.kind === "character");
  // The party comes first. NPCs share the colours that it leaves, so none passes for a hero.
  const party = Math.min(cast.filter((it) => !it.npc).length, COLOURS - 1);
  const tint = (it, index) => colour(it.npc ? party + ((index - party) % (COLOURS - party)) : index);
  const characters = new Map(cast.map((it, index) => [it.id, { ...it, colour: tint(it, index) }]));
  const subjects = new Map(outline.subjects.map((it) => [it.id, characters.get(it.id) ?? { ...it, colour: "var(--soft)" }]));
  const scenes = sessions.flatMap((it) => it.scenes);
  return { ...outline, scenes, entries, series, panels, characters, subjects, dates };
}

// Gives a session's scenes and entries their elements. A long campaign makes those only when needed.
function unfold(campaign, session) {
  if (session.scenes[0].node) return;
  const waiting = session.node.querySelector("noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
  session.node.querySelectorAll("section").forEach((node, at) => (session.scenes[at].node = node));
  session.node.querySelectorAll("li").forEach((node, at) => (campaign.entries[session.start + at].node = node));
}

const concerns = (entry, who) => entry.named.includes(who) || entry.scene.place === who;
const colour = (index) => `var(--c${index % COLOURS})`;
const numberOf = (entry) => "#" + entry.number;
const sentenceOf = (entry) => entry.node.querySelector("p").textContent;
