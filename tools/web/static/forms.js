// A form in the dialog: opening it, drawing it again as it is filled, and not losing what is typed.

import { live } from "./live.js";
import { morphForm } from "./morph.js";
import { beforeDiscarding, fragment, isBusy, open } from "./responses.js";
import { filled, subjectOf } from "./submit.js";

const TYPING_PAUSE = 200;
const typedIn = new WeakSet();
let pause;

// A browser may forbid storage. Then each form starts afresh.
function kept(verb, who, values) {
  const key = `kept ${location.pathname.split("/")[2]} ${verb} ${who}`;
  try {
    if (values) localStorage.setItem(key, JSON.stringify(values));
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function keep(form) {
  const { verb, values, drawn } = filled(form);
  const keys = JSON.parse(form.dataset.kept ?? "[]");
  const who = drawn.who?.ids[values.who];
  if (who && keys.length) kept(verb, who, Object.fromEntries(keys.map((key) => [key, values[key] ?? ""])));
}

export function openForm(verb, button) {
  const [given, subject, drawn] = [JSON.parse(button.dataset.values), subjectOf(button), {}];
  for (const [key, value] of Object.entries(given)) {
    if (value === subject?.name && key !== "name") drawn[key] = { value, ids: { [value]: `${subject.id}` } };
  }
  open("form", { verb, values: { ...kept(verb, subject?.id), ...given }, drawn }, button);
}

// One choice decides what the next may be. `changes` are for values that no control holds yet.
async function redraw(form, changes = {}) {
  const asked = filled(form);
  const fresh = await fragment("form", { ...asked, values: { ...asked.values, ...changes } }).catch(() => null);
  if (!fresh?.matches("form") || JSON.stringify(asked) !== JSON.stringify(filled(form))) return;
  fresh.hidden = form.hidden;
  if (form.tabIndex === -1) fresh.tabIndex = -1;
  morphForm(form, fresh);
}

export function append(word, button) {
  const input = button.closest(".field").querySelector("input");
  input.value = [input.value.trim(), word.replaceAll(",", "")].filter(Boolean).join(",");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target, inputType }) => {
  if (!target.form?.dataset.verb) return;
  const typing = Boolean(inputType);
  if (typing) typedIn.add(target);
  const changes = target.dataset.picks ? { [target.dataset.picks]: target.value } : {};
  clearTimeout(pause);
  if (typing) pause = setTimeout(redraw, TYPING_PAUSE, target.form);
  else redraw(target.form, changes);
});

// A form that has been sent must go on showing what was sent.
document.addEventListener("beforeinput", (event) => {
  if (event.target.form && isBusy(event.target.form)) event.preventDefault();
});

live.addEventListener("refreshed", () => {
  const form = document.querySelector("#dialog[open] [data-verb]:not([hidden])");
  if (form) redraw(form);
});

const holdsTyping = (pane) =>
  pane.matches("[data-verb]") && !isBusy(pane) && [...pane.elements].some((it) => typedIn.has(it) && it.value.trim());

beforeDiscarding((panes) => !panes.some(holdsTyping) || confirm("Throw away what you have typed?"));
addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("#dialog[open] .pane")].some(holdsTyping)) event.preventDefault();
});
