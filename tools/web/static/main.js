// What each button and form does. The page says so in `data-` attributes.

import "./command_bar.js";
import "./live_panes.js";
import "./menus.js";
import "./previews.js";
import "./subject_links.js";
import "./tap_guard.js";
import "./television.js";
import "./tray.js";
import { settleHeld } from "./dock.js";
import { append, keep, openForm } from "./forms.js";
import { refresh } from "./live.js";
import { note, open, show } from "./responses.js";
import { press, submit, waive } from "./submit.js";

function go(address, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return refresh();
}

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    show(note(button.dataset.copied ?? "The link is copied."));
  } catch {
    // Without TLS a browser has no clipboard to offer, so select the text instead.
    const item = button.closest("li, .pane");
    item.querySelector("details").open = true;
    getSelection().selectAllChildren(item.querySelector(".copyable"));
  }
}

const CLICKS = {
  line: (_, it) => press(it),
  open: (path, it) => open(path, undefined, it),
  form: openForm,
  held: settleHeld,
  link: (change, it) => open("links", JSON.parse(change), it).then((got) => got?.dataset.then || refresh()),
  go: (address) => go(address),
  dismiss: (_, it) => it.closest(".toast").remove(),
  copy,
  append,
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const action = button && Object.keys(CLICKS).find((name) => name in button.dataset);
  if (action && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
    CLICKS[action](button.dataset[action], button);
    button.closest("#answer .toast")?.remove(); // its advice is taken
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.getElementById("answer").replaceChildren();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { verb, search } = form.dataset;
  event.preventDefault();
  if (verb && submit(form) !== false) keep(form);
  if (form.matches("#held [data-waive]")) settleHeld("waive", form);
  else if (form.matches("[data-waive]")) waive(form);
  if (search) go(`${search}?${new URLSearchParams(new FormData(form))}`);
});

addEventListener("popstate", refresh);
