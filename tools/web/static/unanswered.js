// A request keeps its id until its outcome is known, even through a reload, so it counts once.

const KEPT = `unanswered ${location.pathname.split("/")[2]}`;
const ids = new Map(JSON.parse(sessionStorage.getItem(KEPT) ?? "[]"));

export const all = () => [...ids];
export const has = (key, id) => ids.get(key) === id;
const save = () => sessionStorage.setItem(KEPT, JSON.stringify(all()));

export function idFor(key) {
  if (!ids.has(key)) ids.set(key, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  save();
  return ids.get(key);
}

export function forget(key) {
  ids.delete(key);
  save();
}
