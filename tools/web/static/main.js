// What each button and form does. The page says so in `data-` attributes.

import "./command_bar.js";
import "./previews.js";
import "./subject_links.js";
import "./tap_guard.js";
import { settleHeld } from "./dock.js";
import { filled, press, subjectOf, submit, waive } from "./submit.js";
import { live, refresh } from "./live.js";
import { morphForm } from "./morph.js";
import { fragment, isBusy, note, open, show } from "./responses.js";

const TYPING_PAUSE = 200;

function go(address, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return refresh();
}

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    show(note("The link is copied."));
  } catch {
    // Without TLS a browser has no clipboard to offer, so select the link instead.
    const item = button.closest("li");
    item.querySelector("details").open = true;
    getSelection().selectAllChildren(item.querySelector(".copyable"));
  }
}

function append(word, button) {
  const input = button.closest(".field").querySelector("input");
  input.value = [input.value.trim(), word.replaceAll(",", "")].filter(Boolean).join(",");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function openForm(verb, button) {
  const [values, subject, drawn] = [JSON.parse(button.dataset.values), subjectOf(button), {}];
  for (const [key, value] of Object.entries(values)) {
    if (value === subject?.name) drawn[key] = { value, ids: { [value]: `${subject.id}` } };
  }
  open("form", { verb, values, drawn }, button);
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

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const menu = event.target.closest(".menu");
  const chosen = button && !("step" in button.dataset); // a step of one is often tapped again
  if (chosen && menu) menu.firstElementChild.focus();
  closeMenus(chosen ? null : menu);
  const action = button && Object.keys(CLICKS).find((name) => name in button.dataset);
  if (action && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
    CLICKS[action](button.dataset[action], button);
  }
});

// A menu opens towards the side that has room for it.
document.addEventListener("toggle", ({ target }) => {
  if (!target.matches(".menu[open]")) return;
  const panel = target.lastElementChild;
  panel.style.translate = "";
  const over = panel.getBoundingClientRect().right - document.documentElement.clientWidth + 8;
  if (over > 0) panel.style.translate = `-${over}px`;
  panel.scrollIntoView({ block: "nearest" });
}, true);

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest(".menu")?.firstElementChild.focus();
  closeMenus();
  document.getElementById("answer").replaceChildren();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { verb, search } = form.dataset;
  event.preventDefault();
  if (verb) submit(form);
  if (form.matches("#held [data-waive]")) settleHeld("waive", form);
  else if (form.matches("[data-waive]")) waive(form);
  if (search) go(`${search}?${new URLSearchParams(new FormData(form))}`);
});

// A form is drawn again as it is filled, since one choice decides what the next may be.
let pause;
async function redraw(form) {
  const asked = filled(form);
  const fresh = await fragment("form", asked).catch(() => null);
  if (!fresh?.matches("form") || JSON.stringify(asked) !== JSON.stringify(filled(form))) return;
  fresh.hidden = form.hidden;
  morphForm(form, fresh);
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.verb) {
    clearTimeout(pause);
    pause = setTimeout(redraw, target.matches("select") ? 0 : TYPING_PAUSE, target.form);
  } else if ("filter" in target.dataset) {
    const wanted = target.value.trim().toLowerCase();
    for (const item of target.parentNode.querySelectorAll("li")) {
      item.hidden = !item.textContent.toLowerCase().includes(wanted);
    }
  }
});

// A form that has been sent must go on showing what was sent.
document.addEventListener("beforeinput", (event) => {
  if (event.target.form && isBusy(event.target.form)) event.preventDefault();
});

live.addEventListener("refreshed", () => {
  const form = document.querySelector("#dialog[open] [data-verb]:not([hidden])");
  if (form) redraw(form);
});
addEventListener("popstate", refresh);

if (matchMedia("(max-width: 40rem)").matches) {
  for (const sheet of document.querySelectorAll(".card .sheet")) sheet.open = false;
}
