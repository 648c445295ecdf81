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
  const { sessions, cast } = read(document.querySelector("script.outline"));
  const nodes = document.querySelectorAll("#chronicle li");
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
  const scenes = [];
  for (const session of sessions) {
    session.start = entries.length;
    for (const scene of session.scenes) {
      const script = scripts[scenes.length];
      const added = read(script);
      Object.assign(scene, { start: entries.length, node: script.previousElementSibling });
      for (const line of added.lines) lines.push(line);
      for (const [owner, plot, label] of added.series) {
        series.push({ owner, plot, label, ...newHistory() });
      }
      for (const [named, patches, points] of added.frames) {
        patches.forEach(patch);
        for (const [index, value] of points) {
          series[index].at.push(entries.length);
          series[index].values.push(value);
        }
        const node = nodes[entries.length];
        entries.push({ node, named, session, scene, highlight: node.matches(".highlight") });
      }
      scene.end = entries.length;
      scenes.push(scene);
    }
    session.end = entries.length;
    session.node = session.scenes[0].node.parentElement;
  }

  // The party comes first. NPCs share the colours that it leaves, so none passes for a hero.
  const party = Math.min(cast.filter((it) => !it.npc).length, COLOURS - 1);
  const tint = (it, index) => colour(it.npc ? party + ((index - party) % (COLOURS - party)) : index);
  const characters = new Map(cast.map((it, index) => [it.id, { ...it, colour: tint(it, index) }]));
  return { sessions, scenes, entries, series, panels, characters };
}

const colour = (index) => `var(--c${index % COLOURS})`;
const numberOf = (entry) => "#" + entry.node.id.slice(1);
const sentenceOf = (entry) => entry.node.querySelector("p").textContent;
