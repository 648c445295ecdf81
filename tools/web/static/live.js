// Keeps the page as the campaign is. The stream says only that something changed; the page is
// then fetched whole, so one that has slept through anything catches up in a single step.

import { localTimes, morph, parse } from "./morph.js";

const SILENCE = 25_000; // the server gives a sign of life every ten seconds
export const PATIENCE = 60_000;
export const live = document.getElementById("live");
const offline = document.getElementById("offline");
let stream, watchdog, fetching, queued;

function say(text) {
  offline.textContent = text;
  offline.hidden = !text;
}

async function fetchPage() {
  const address = location.href;
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE) });
    if (response.status === 401) return location.reload();
    const page = parse(await response.text());
    if (address !== location.href) return;
    if (!response.ok) return say(page.querySelector("p")?.textContent ?? response.statusText);
    morph(live, localTimes(page.querySelector("#live")));
    live.dispatchEvent(new Event("refreshed"));
    if (stream?.readyState === EventSource.OPEN) say("");
  } catch {
    lost();
  }
}

// One fetch at a time. All who ask meanwhile share the one that follows it.
export function refresh() {
  if (!fetching) return (fetching = fetchPage().finally(() => (fetching = null)));
  return (queued ??= fetching.then(() => {
    queued = null;
    return refresh();
  }));
}

function reconnectIn(delay) {
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, delay);
}

function lost() {
  say("Out of touch with the table. Trying again…");
  stream?.close();
  reconnectIn(1000);
}

function connect() {
  stream?.close();
  clearTimeout(watchdog);
  if (document.hidden) return; // a browser has only six connections for all its tabs
  reconnectIn(SILENCE);
  stream = new EventSource("events");
  stream.addEventListener("ping", () => reconnectIn(SILENCE));
  stream.addEventListener("head", (event) => {
    reconnectIn(SILENCE);
    say("");
    if (event.lastEventId !== live.dataset.stamp && !("still" in live.dataset)) refresh();
  });
  stream.addEventListener("error", () => {
    if (stream.readyState === EventSource.CLOSED) refresh(); // which finds out if it is revoked
    lost();
  });
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
addEventListener("pagehide", () => stream?.close());
localTimes(live);
connect();
