// The taps of this link that are not yet settled, kept through a reload and a closed tab.
// Each has a storage key of its own, so two tabs never write over each other's.
//
// A tap is { id, name, order, time, place }. One that waits for its owner also has `held`.

const PREFIX = `outbox ${location.pathname.split("/")[2]} `;
const unsaved = new Map(); // where the browser's storage is full or switched off

function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  } catch {
    return [];
  }
}

export function all() {
  const taps = [...stored().filter((tap) => !unsaved.has(tap.id)), ...unsaved.values()];
  return taps.sort((a, b) => a.place - b.place || a.id.localeCompare(b.id));
}

export const find = (id) => all().find((tap) => tap.id === id);
export const waiting = () => all().filter((tap) => !tap.held);
export const allSaved = () => !unsaved.size;

export function save(tap) {
  try {
    localStorage.setItem(PREFIX + tap.id, JSON.stringify(tap));
    unsaved.delete(tap.id);
  } catch {
    unsaved.set(tap.id, tap);
  }
}

// Puts a tap at the end of the queue, even if the clock has been set back.
export function add({ id, name, order }) {
  const time = Date.now();
  save({ id, name, order, time, place: Math.max(time, ...all().map((tap) => tap.place + 1)) });
}

export function remove(id) {
  unsaved.delete(id);
  if (stored().some((tap) => tap.id === id)) localStorage.removeItem(PREFIX + id);
}

export function onChangeElsewhere(listener) {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && listener());
}

// Runs of taps that read the same, such as six of "Hit points -1".
export function runs(taps) {
  const found = [];
  for (const tap of taps) {
    const run = found[found.length - 1];
    if (run?.[0].name === tap.name && run[0].held?.why === tap.held?.why) run.push(tap);
    else found.push([tap]);
  }
  return found;
}

export const nameOf = (run) => (run.length > 1 ? `${run[0].name} ×${run.length}` : run[0].name);
