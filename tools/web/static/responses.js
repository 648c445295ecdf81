// Asking the server, and showing what it answers: a pane in the dialog, or a note in the dock.

import { localTimes, parse } from "./morph.js";
import { request } from "./requests.js";

const BRIEF = 4000;
export const dialog = document.getElementById("dialog");
const [panes, back, answer, dialogAnswer, messages, notices] = [
  "panes", "back", "answer", "dialog-answer", "messages", "notices",
].map((id) => document.getElementById(id));
let fading;
let mayDiscard = () => true;

// `ask` is given the panes that would be lost, and says whether they may be.
export const beforeDiscarding = (ask) => (mayDiscard = ask);

export function note(text, problem = false) {
  const toast = document.createElement("div");
  toast.className = problem ? "toast problem" : "toast";
  toast.toggleAttribute("data-brief", !problem);
  toast.append(Object.assign(document.createElement("p"), { className: "message", textContent: text }));
  if (problem) {
    toast.insertAdjacentHTML("beforeend", '<button class="plain" data-dismiss aria-label="Dismiss">✕</button>');
  }
  return toast;
}

// The pane or note in an answer. It throws for one that is not the table's, such as a proxy's.
export function elementOf({ status, json, text }) {
  if (json) return note(JSON.parse(text).error.message, true);
  const element = localTimes(parse(text)).querySelector(".pane, .toast");
  if (!element) throw new Error(`The server answered ${status}.`);
  return element;
}

export const fragment = async (path, body) => elementOf(await request(path, body));
export const onScreen = (pane) => dialog.open && pane === panes.lastElementChild;

function showLastPane() {
  for (const pane of panes.children) pane.hidden = pane !== panes.lastElementChild;
  back.hidden = panes.children.length < 2;
  dialogAnswer.replaceChildren();
  const pane = panes.lastElementChild;
  const typing = matchMedia("(pointer: fine)").matches || pane.matches("[data-verb]:not(.tray)");
  const inView = (selector) => [...pane.querySelectorAll(selector)].filter((it) => !it.closest("details:not([open])"));
  const needed = inView("input, textarea").find((it) => it.required && !it.value);
  const [any] = pane.matches(".about") ? [] : inView(pane.matches(".tray") ? ".choices > fieldset input" : "select, input");
  const first = pane.querySelector(".notation") ?? needed ?? any;
  pane.tabIndex = -1;
  ((typing && first) || pane).focus({ preventScroll: true });
  panes.scrollTop = 0;
}

export function show(element, replacing) {
  if (element.matches(".pane")) {
    if (!dialog.open) {
      panes.replaceChildren();
      dialog.showModal();
    }
    const place = replacing ? panes.scrollTop : 0;
    replacing?.remove();
    panes.append(element);
    showLastPane();
    panes.scrollTop = place;
    return;
  }
  const brief = "brief" in element.dataset;
  if (dialog.open) {
    dialogAnswer.replaceChildren(element);
  } else {
    (brief ? messages : notices).append(answer);
    answer.replaceChildren(element);
  }
  clearTimeout(fading);
  if (brief) fading = setTimeout(() => element.remove(), BRIEF);
}

// Marks an element as busy until all the work that was begun from it is over.
const jobs = new WeakMap();
export async function busy(source, work) {
  const count = (step) => {
    jobs.set(source, (jobs.get(source) ?? 0) + step);
    if (jobs.get(source)) source.setAttribute("aria-busy", "true");
    else source.removeAttribute("aria-busy");
  };
  count(1);
  try {
    return await work;
  } finally {
    count(-1);
  }
}

export const isBusy = (source) => source.hasAttribute("aria-busy");

// Shows what the server has at a path. It records nothing, so it need not wait in the outbox.
export async function open(path, body, source, replacing) {
  if (isBusy(source) && !replacing) return;
  try {
    const element = await busy(source, fragment(path, body));
    if (element.dataset.then) location.assign(element.dataset.then);
    else if (!replacing || onScreen(replacing)) show(element, replacing);
    return element;
  } catch {
    show(note("The table cannot be reached, so that did not open.", true));
  }
}

back.addEventListener("click", () => {
  if (!mayDiscard([panes.lastElementChild])) return;
  panes.lastElementChild.remove();
  showLastPane();
});
const closeIfAllowed = () => mayDiscard([...panes.children]) && dialog.close();
document.getElementById("close").addEventListener("click", closeIfAllowed);
// Not on "cancel", which a browser lets a page refuse only once.
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.target.closest(".menu[open]")) return;
  event.preventDefault();
  closeIfAllowed();
});
// A stray tap outside must not throw a half-filled form away.
dialog.addEventListener("mousedown", (event) => {
  const box = dialog.getBoundingClientRect();
  const outside =
    event.clientX < box.left || event.clientX > box.right ||
    event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === dialog && outside && event.detail < 2 && !panes.querySelector("form")) dialog.close();
});
