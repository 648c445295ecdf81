// Sends taps one at a time, oldest first, each until it is answered. Any tab of the link may send
// any of them, since the server gives every copy of a request the same answer.

import { connected, live, refresh } from "./live.js";
import { PATIENCE, longer, newId, pause, request } from "./requests.js";
import { elementOf, show } from "./responses.js";
import * as taps from "./tap_store.js";

const TOO_OLD = 2 * 60_000; // by then the table has moved on, or has entered it another way
const LATE = 4000; // by then its owner may have looked away
const RETRY = 1000;
const HEAD_START = 2000; // for the tab where a tap was made
export const outbox = new EventTarget(); // gives "change"
const own = new Map(); // for the taps made in this tab: who is waiting to hear of each
let sending = false;
let unshown = null; // this tab's last recorded tap, until the page shows it

function changed() {
  outbox.dispatchEvent(new Event("change"));
}

// The tap that an Undo would mean, where that is not yet the latest entry on the page.
export const lastUnshown = () => taps.waiting().pop() ?? unshown;

// Queues a line or a form. `present` says whether its refusal or preview could still be shown where
// it was made. Resolves to that refusal or preview, to its receipt, or to null if it is held.
export function enter(order, name, present = () => true) {
  const id = newId();
  const { head: seen, stamp } = live.dataset;
  taps.add({ id, name, order: { seen, stamp, after: lastUnshown()?.id, ...order } });
  return sendAsOwn(id, present);
}

// Sends a held tap after all. It keeps its id, since an earlier copy may yet arrive.
export function release(tap) {
  taps.add(tap);
  return sendAsOwn(tap.id, () => true);
}

export function dismiss(tap) {
  taps.remove(tap.id);
  changed();
}

function sendAsOwn(id, present) {
  return new Promise((resolve) => {
    own.set(id, { resolve, present });
    changed();
    flush();
  });
}

function tellOwner(id, element) {
  own.get(id)?.resolve(element);
  own.delete(id);
}

function hold(tap, held) {
  // Another tab may have settled it meanwhile.
  if (taps.find(tap.id)?.place === tap.place) taps.save({ ...tap, held });
  tellOwner(tap.id, null);
}

function recorded(tap, receipt) {
  taps.remove(tap.id);
  if (own.has(tap.id)) tellOwner(tap.id, receipt);
  else show(receipt);
  unshown = tap;
  refresh().then(() => unshown === tap && (unshown = null));
}

const ageOf = (tap) => Math.abs(Date.now() - tap.time);

// Its receipt, or null if it was never recorded.
async function receiptOf(id, patience) {
  const answer = await request(`outcome?request_id=${id}`, undefined, { patience });
  if (answer.status === 204) return null;
  if (!answer.ok) throw new Error(`The server answered ${answer.status}.`);
  return elementOf(answer);
}

async function send(tap, patience) {
  if (ageOf(tap) > TOO_OLD) {
    const receipt = await receiptOf(tap.id, patience);
    if (receipt) return recorded(tap, receipt);
    return hold(tap, { why: "It waited too long, so it was not sent.", again: "Send now", old: true });
  }
  const answer = await request("enter", { ...tap.order, request_id: tap.id }, { patience });
  if (answer.status === 500) return hold(tap, { why: "The table failed. The GM's terminal says why.", again: "Try again" });
  const element = elementOf(answer);
  if (element.matches(".toast:not(.problem)")) return recorded(tap, element);
  const why = element.querySelector(".message")?.textContent;
  if (answer.status > 500) return hold(tap, { why, again: "Try again" });
  const present = own.get(tap.id)?.present();
  if (element.matches(".pane")) {
    if (!present) return hold(tap, { why: "Nothing has changed. Its answer is ready.", again: "Show" });
  } else {
    refresh(); // it may have been refused because this page is behind
    // A passing notice would be missed, or the next answer would take its place.
    if (!present || document.hidden || ageOf(tap) > LATE || taps.waiting().length > 1) {
      return hold(tap, { why, refused: true, waivable: !!element.querySelector("[data-waive]") });
    }
  }
  taps.remove(tap.id);
  tellOwner(tap.id, element);
}

// Settles one thing, and says whether there was one.
async function step(patience) {
  const waiting = taps.waiting();
  const settledElsewhere = [...own.keys()].find((id) => !waiting.some((tap) => tap.id === id));
  if (settledElsewhere) tellOwner(settledElsewhere, await receiptOf(settledElsewhere, patience));
  else if (waiting.length) await send(waiting[0], patience);
  return Boolean(settledElsewhere || waiting.length);
}

async function flush() {
  if (sending) return;
  sending = true;
  for (let more = true, patience = PATIENCE; more; changed()) {
    try {
      more = await step(patience);
      patience = PATIENCE;
    } catch {
      patience = connected() ? longer(patience) : PATIENCE;
      await pause(RETRY);
    }
  }
  sending = false;
}

// A copy that was stuck in the network can arrive after its tap was held as too old.
async function withdrawRecorded() {
  for (const tap of taps.all().filter((it) => it.held?.old)) {
    const receipt = await receiptOf(tap.id).catch(() => null);
    if (receipt && taps.find(tap.id)?.held) {
      dismiss(tap);
      show(receipt);
    }
  }
}

taps.onChangeElsewhere(() => {
  changed();
  setTimeout(flush, HEAD_START);
});
live.addEventListener("refreshed", withdrawRecorded);
addEventListener("pageshow", flush);
addEventListener("beforeunload", (event) => taps.allSaved() || event.preventDefault());
withdrawRecorded();
flush();
