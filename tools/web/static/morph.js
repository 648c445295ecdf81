// Brings an element up to date in place, so that focus, open menus and typed text all survive.

import { Idiomorph } from "./vendor/idiomorph-0.8.0/idiomorph.esm.js";

const VISITORS_OWN = new Set(["open", "aria-busy", "style"]);

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

export function localTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString([], style);
  }
  return root;
}

// Idiomorph tells elements apart by id. A `data-key` need be unique only within the key above it.
function giveIds(root) {
  for (const element of root.querySelectorAll("[data-key]:not([id])")) {
    const above = element.parentElement.closest("[data-key]")?.id ?? root.id;
    element.id = `${above}/${encodeURIComponent(element.dataset.key)}`;
  }
  return root;
}

function update(old, fresh, callbacks) {
  const beforeAttributeUpdated = (name, _, change) =>
    !VISITORS_OWN.has(name) && !(name === "value" && change === "remove");
  Idiomorph.morph(giveIds(old), giveIds(fresh), { callbacks: { beforeAttributeUpdated, ...callbacks } });
}

// For a page, whose server knows nothing of what has been typed in it.
export function morph(old, fresh) {
  update(old, fresh, {
    beforeNodeMorphed(from, to) {
      if (from.nodeName === "INPUT" && from.value !== from.defaultValue) to.value = from.value;
      return !from.isEqualNode(to);
    },
  });
}

// For a form that the server has drawn from the values that it holds now.
export function morphForm(old, fresh) {
  update(old, fresh, {
    afterNodeMorphed(from, to) {
      if (from.nodeName === "SELECT") from.value = to.value;
      if (from.type === "radio" || from.type === "checkbox") from.checked = to.checked;
    },
  });
}
