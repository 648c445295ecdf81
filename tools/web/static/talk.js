// Asking the server, and showing what it answers: a pane in the dialog, or a note above the bar.

import { PATIENCE, live, refresh } from "./live.js";
import { localTimes, parse } from "./morph.js";
import * as unanswered from "./unanswered.js";

const BRIEF = 4000;
const TRIES = 3;
const dialog = document.getElementById("dialog");
const [panes, back, answer, dialogAnswer] = ["panes", "back", "answer", "dialog-answer"].map((id) =>
  document.getElementById(id),
);
let fading, inquiring, noAnswer = null;

export function request(path, body) {
  return fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "X-Fragment": "yes" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE),
  });
}

export function note(text, problem = false) {
  const toast = Object.assign(document.createElement("div"), { textContent: text });
  toast.className = problem ? "toast problem" : "toast";
  toast.toggleAttribute("data-brief", !problem);
  return toast;
}

export async function fragment(path, body) {
  const response = await request(path, body);
  if (response.status === 401) location.reload();
  const text = await response.text();
  if (response.headers.get("Content-Type")?.includes("json")) {
    return note(JSON.parse(text).error.message, true);
  }
  const element = localTimes(parse(text)).querySelector(".pane, .toast");
  if (!element) throw new Error(`The server answered ${response.status}.`);
  return element;
}

function showLastPane() {
  for (const pane of panes.children) pane.hidden = pane !== panes.lastElementChild;
  back.hidden = panes.children.length < 2;
  dialogAnswer.replaceChildren();
  const pane = panes.lastElementChild;
  const typing = matchMedia("(pointer: fine)").matches || pane.matches("[data-verb]");
  const empty = [...pane.querySelectorAll("input, textarea")].filter((it) => !it.value);
  pane.tabIndex = -1;
  const first = pane.querySelector(".notation") ?? empty.find((it) => it.required) ?? pane.querySelector("select, input");
  ((typing && first) || pane).focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

export function show(element, replacing) {
  if (element.matches(".pane")) {
    if (!dialog.open) {
      panes.replaceChildren();
      dialog.showModal();
    }
    const place = replacing ? dialog.scrollTop : 0;
    replacing?.remove();
    panes.append(element);
    showLastPane();
    dialog.scrollTop = place;
    return;
  }
  clearTimeout(fading);
  (dialog.open ? dialogAnswer : answer).replaceChildren(element);
  if (dialog.open) element.scrollIntoView({ block: "nearest" });
  if ("brief" in element.dataset) fading = setTimeout(() => element.remove(), BRIEF);
}

export async function open(path, body, source) {
  if (source?.ariaBusy) return;
  if (source) source.ariaBusy = "true";
  try {
    const element = await fragment(path, body);
    if (element.dataset.then) location.assign(element.dataset.then);
    else show(element);
    return element;
  } catch {
    show(note("The table cannot be reached.", true));
  } finally {
    if (source) source.ariaBusy = null;
  }
}

const underWay = new Set();

async function deliver(order) {
  const key = JSON.stringify(order);
  const sent = { request_id: unanswered.idFor(key), seen: live.dataset.head, ...order };
  for (let tries = 1; ; tries++) {
    try {
      const element = await fragment("enter", sent);
      unanswered.forget(key);
      return element;
    } catch {
      if (tries === TRIES) {
        inquireSoon();
        noAnswer = note("No answer came. Try the same again: it will count only once.", true);
        return noAnswer;
      }
      await new Promise((resume) => setTimeout(resume, 400 * tries));
    }
  }
}

// Finds out whether the unanswered were recorded. Until then, the same tap would pass for a retry.
async function inquire() {
  for (const [key, id] of unanswered.all()) {
    const waiting = () => !underWay.has(key) && unanswered.has(key, id);
    if (!waiting()) continue;
    try {
      const response = await request(`outcome?request_id=${id}`);
      if (response.status >= 500) return inquireSoon();
      const toast = response.status === 200 && parse(await response.text()).querySelector(".toast");
      if (!toast || !waiting()) continue;
      unanswered.forget(key);
      if (dialog.contains(noAnswer)) dialog.close(); // its form would invite a repeat
      show(toast);
      document.dispatchEvent(new CustomEvent("entered", { detail: JSON.parse(key) }));
    } catch {
      return inquireSoon();
    }
  }
}

function inquireSoon() {
  clearTimeout(inquiring);
  inquiring = setTimeout(inquire, 1000);
}

live.addEventListener("refreshed", inquire);
inquire();

// Enters a line or a form, and says whether it was taken. A second tap meanwhile does nothing.
export async function enter(order, source, replacing) {
  const key = JSON.stringify(order);
  if (underWay.has(key)) return false;
  underWay.add(key);
  source.ariaBusy = "true";
  try {
    const element = await deliver(order);
    const done = element.matches(".toast:not(.problem)");
    if (done) dialog.close();
    show(element, replacing);
    if (done) {
      document.dispatchEvent(new CustomEvent("entered", { detail: order }));
      await refresh();
    } else if (element.matches(".problem")) {
      refresh(); // it may have been refused because this page is behind
    }
    return !element.matches(".problem");
  } finally {
    underWay.delete(key);
    source.ariaBusy = null;
  }
}

back.addEventListener("click", () => {
  panes.lastElementChild.remove();
  showLastPane();
});
document.getElementById("close").addEventListener("click", () => dialog.close());
// A stray tap outside must not throw a half-filled form away.
dialog.addEventListener("mousedown", (event) => {
  const box = dialog.getBoundingClientRect();
  const outside =
    event.clientX < box.left || event.clientX > box.right ||
    event.clientY < box.top || event.clientY > box.bottom;
  if (event.target === dialog && outside && !panes.querySelector("form")) dialog.close();
});
