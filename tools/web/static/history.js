// The History page's slider, and its selection.

import { live, refresh } from "./live.js";

function replaceAddress(query) {
  history.replaceState(null, "", `history?${query}`);
  refresh();
}

function scrubbed(scrub) {
  const query = new URLSearchParams(scrub.dataset.keeps);
  query.set("at", `${scrub.dataset.lineOf}@`);
  query.set("step", scrub.value);
  replaceAddress(query);
}

document.addEventListener("input", ({ target }) => target.id === "scrub" && scrubbed(target));

const first = document.getElementById("scrub");
if (first && first.value !== first.defaultValue) scrubbed(first); // it moved while this script loaded

let shownEntry;
live.addEventListener("refreshed", () => {
  const scrub = document.getElementById("scrub");
  if (scrub && document.activeElement !== scrub) scrub.value = scrub.defaultValue;
  // The entry that is looked at stands at the top of its list.
  const entry = scrub && `${scrub.dataset.lineOf}@${scrub.defaultValue}`;
  if (scrub && entry !== shownEntry && scrub.defaultValue !== scrub.max) document.getElementById("then-entries").scrollTop = 0;
  shownEntry = entry;
});

// A correction is done with the selection, and may take away the entry that is looked at.
document.addEventListener("applied", () => {
  if (!document.getElementById("selection")) return;
  const query = new URLSearchParams(location.search);
  for (const key of ["first", "last", "whole", "at", "step"]) query.delete(key);
  replaceAddress(query);
});
