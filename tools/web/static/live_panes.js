// A pane with `data-live` follows the campaign, and one with a `data-filter` box can be searched.

import { live } from "./live.js";
import { morph } from "./morph.js";
import { fragment } from "./responses.js";

function filter(box) {
  const wanted = box.value.trim().toLowerCase();
  for (const item of box.parentNode.querySelectorAll("li")) {
    item.hidden = !(item.getAttribute("aria-label") ?? item.textContent).toLowerCase().includes(wanted);
  }
}

async function update(pane) {
  const asked = (pane.asked = {});
  const fresh = await fragment(pane.dataset.live).catch(() => null);
  if (pane.asked !== asked || !fresh?.matches("[data-live]")) return;
  Object.assign(fresh, { hidden: pane.hidden, tabIndex: -1 });
  morph(pane, fresh);
  pane.querySelectorAll("[data-filter]").forEach(filter);
}

document.addEventListener("input", ({ target }) => "filter" in target.dataset && filter(target));
live.addEventListener("refreshed", () => document.querySelectorAll("#dialog[open] [data-live]").forEach(update));
