// What a button or a form puts in the outbox, under what name, and what is done with its answer.

import { enter, lastUnshown } from "./outbox.js";
import { newId, pause } from "./requests.js";
import { busy, dialog, isBusy, onScreen, open, show } from "./responses.js";
import * as taps from "./tap_store.js";

const DOUBLE_TAP = 800;
const LONGEST_NAME = 80;
const lastPressed = new Map();
const waivers = new WeakMap(); // for each refusal on screen, how to send its line with a waiver

export function shortened(text) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : letters.join("");
}

export function subjectOf(element) {
  const holder = element.closest("[data-subject]");
  return holder ? JSON.parse(holder.dataset.subject) : undefined;
}

export function filled(form) {
  const { verb, drawn } = form.dataset;
  return { verb, values: Object.fromEntries(new FormData(form)), drawn: JSON.parse(drawn) };
}

// Shows an answer. `again` takes { waive }, and sends what is on screen by then.
export function answered(element, again, replacing) {
  if (!element) return;
  waivers.set(element, again);
  show(element, replacing);
}

export function waive(form) {
  const refusal = form.closest(".toast");
  if (waivers.get(refusal)({ waive: form.elements.waive.value }) !== false) refusal.remove();
}

export async function send(order, name) {
  const inDialog = dialog.open;
  const element = await enter(order, name, () => dialog.open === inDialog);
  answered(element, (waiver) => send({ ...order, ...waiver }, name));
}

function nameOf(button) {
  const menu = button.closest(".menu")?.firstElementChild.textContent;
  const owner = subjectOf(button)?.name ?? button.closest("[role=group]")?.getAttribute("aria-label");
  return [owner, menu, button.getAttribute("aria-label") ?? button.textContent].filter(Boolean).join(" · ");
}

// Every tap counts, except on Undo and Redo: there a second one would reach another entry.
export function press(button) {
  const { line } = button.dataset;
  const order = { line, subject: subjectOf(button) };
  if (!("once" in button.dataset)) return busy(button, send(order, nameOf(button)));
  const repeat = Math.abs(Date.now() - lastPressed.get(line)) < DOUBLE_TAP;
  if (repeat || taps.waiting().pop()?.order.line === line) return;
  lastPressed.set(line, Date.now());
  const before = lastUnshown();
  const name = before ? `${nameOf(button)} after ${before.name}` : nameOf(button);
  return busy(button, Promise.all([send(order, name), pause(DOUBLE_TAP)]));
}

export async function sendPane(pane, order, name, again, replacing) {
  const element = await busy(pane, enter(order, shortened(name), () => onScreen(pane)));
  const unsettled = element?.matches(".pane, .problem");
  // Once it is recorded or held, the form would only invite a repeat.
  if (!unsettled && onScreen(pane)) dialog.close();
  answered(element, again, replacing);
}

export function submit(form, waiver) {
  if (isBusy(form) || !form.reportValidity()) return false;
  const order = { form: filled(form), ...waiver };
  const control = (key) => form.querySelector(`[name="${CSS.escape(key)}"]`);
  const words = Object.entries(order.form.values).filter(([key, value]) => value.trim() && !key.startsWith("tray:") && control(key).type !== "hidden");
  const isChoice = (key) => key === "story" || control(key).required;
  const values = words.map(([key, value]) => (isChoice(key) ? value : `${key.replace("field:", "")} ${value}`));
  const name = [form.querySelector("h2").textContent, ...values].join(" · ");
  sendPane(form, order, name, (reason) => submit(form, reason));
}
