// What the dock says of the outbox: the taps that are waiting, and those held for their owner.

import { answered, send } from "./submit.js";
import { live } from "./live.js";
import { dismiss, outbox, release } from "./outbox.js";
import { dialog, open } from "./responses.js";
import * as taps from "./tap_store.js";

const AT_ONCE = 250; // a tap that is answered in this time is not worth naming as waiting
const [dock, offline, pending, held, status, template] = [
  "dock", "offline", "pending", "held", "dialog-status", "held-tap",
].map((id) => document.getElementById(id));
const runs = new WeakMap(); // the taps behind each notice
let naming = null, named = false;

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

function drawWaiting() {
  const waiting = taps.waiting();
  if (waiting.length) {
    naming ??= setTimeout(() => {
      named = true;
      drawWaiting();
    }, AT_ONCE);
  } else {
    clearTimeout(naming);
    [naming, named] = [null, false];
  }
  const warning = taps.allSaved() ? "" : ". Keep this page open.";
  say(pending, named ? `Waiting: ${taps.runs(waiting).map(taps.nameOf).join(", ")}${warning}` : "");
  // The dialog hides the dock.
  const sent = named && dialog.querySelector("form[aria-busy]");
  say(status, [offline.textContent, sent && "This is waiting to be recorded. You can close it."].filter(Boolean).join(" "));
}

function noticeOf(run) {
  const [{ held: { why, again, refused, waivable }, order, time }] = run;
  const notice = template.content.firstElementChild.cloneNode(true);
  const when = new Date(time);
  const today = when.toDateString() === new Date().toDateString();
  const at = when.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
  notice.querySelector(".name").textContent = taps.nameOf(run);
  notice.querySelector(".message").textContent = refused ? `Refused: ${why}` : `From ${at}. ${why}`;
  if (!waivable) notice.querySelector("[data-waive]").remove();
  say(notice.querySelector("[data-held=send]"), again ?? "");
  notice.querySelector("[data-held=edit]").hidden = !refused || !(order.form || order.typed);
  runs.set(notice, run);
  return notice;
}

const keyOf = (run) => run.map((tap) => `${tap.id} ${tap.place}`).join();

// Notices that stay are left alone, since a reason may be half typed in one.
function drawHeld() {
  const wanted = new Map(taps.runs(taps.all().filter((tap) => tap.held)).map((run) => [keyOf(run), run]));
  for (const notice of [...held.children]) if (!wanted.delete(keyOf(runs.get(notice)))) notice.remove();
  held.append(...[...wanted.values()].map(noticeOf));
}

// What the buttons on a notice do, each with the notice's taps.
const HELD = {
  dismiss: (run) => run.forEach(dismiss),
  send(run) {
    for (const tap of run) {
      release(tap).then((answer) => answered(answer, (waiver) => send({ ...tap.order, ...waiver }, tap.name)));
    }
  },
  async edit([tap], button) {
    if (tap.order.typed) document.dispatchEvent(new CustomEvent("edit", { detail: tap.order.line }));
    else if (!(await open("form", tap.order.form, button))?.matches("form")) return;
    dismiss(tap);
  },
  waive(run, form) {
    for (const tap of run) {
      send({ ...tap.order, waive: form.elements.waive.value }, tap.name);
      dismiss(tap);
    }
  },
};

export function settleHeld(how, control) {
  // Another tab may have settled some of them a moment ago.
  const run = runs.get(control.closest(".toast")).filter((tap) => taps.find(tap.id)?.held);
  if (run.length) HELD[how](run, control);
}

// The server lights Undo for what is recorded. A tap that is waiting can be taken back too.
function lightUndo() {
  if (!taps.waiting().length) return;
  for (const button of document.querySelectorAll("[data-line=undo]")) button.disabled = false;
}

function draw() {
  lightUndo();
  drawWaiting();
  drawHeld();
}

// The page leaves room for the dock, so that every button can be scrolled clear of it.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--dock", `${dock.offsetHeight}px`);
}).observe(dock);
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--notices", `${target.offsetHeight}px`);
}).observe(document.getElementById("notices"));
outbox.addEventListener("change", draw);
live.addEventListener("connection", drawWaiting);
live.addEventListener("refreshed", lightUndo);
dialog.addEventListener("close", drawWaiting);
draw();
