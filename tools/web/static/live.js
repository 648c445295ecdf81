// Keeps the page as the campaign is, and says so when it cannot. The stream tells only that
// something changed; the page is then fetched whole, so it catches up in a single step.

import { localTimes, morph, parse } from "./morph.js";
import { PATIENCE, longer, pause, request, stillWorking } from "./requests.js";

const SILENCE = 3500; // the server gives a sign of life every second
const BEHIND = 3000; // how long old numbers may stand without a warning
const RETRY = 1000;
const REST = 5; // a slow page waits this many times as long as it took, so that play has the server
export const live = document.getElementById("live");
const [offline, ticker] = ["offline", "ticker"].map((id) => document.getElementById(id));
let stream, watchdog, warning, fetching, resting;
let took = performance.now(); // to make this page, the last time
let lost = false, behind = false, problem = "";
let wanted = false; // a fetch must yet begin
let told = null; // the stamp that this stream last gave
let shownAddress = location.href;
let missed = false; // there was a time with no stream, in which the links may have changed

export const connected = () => !lost;

function announce() {
  const text = problem || (lost ? "No connection. Trying again…" : behind ? "Numbers may be old. Updating…" : "");
  if (text === offline.textContent) return;
  offline.textContent = text;
  offline.hidden = !text;
  live.dispatchEvent(new Event("connection"));
}

function mayBeBehind() {
  warning ??= setTimeout(() => {
    behind = true;
    announce();
  }, BEHIND);
}

function caughtUp() {
  clearTimeout(warning);
  [warning, behind, problem] = [null, false, ""];
  announce();
}

// A new address brings its result into view, and the keyboard with it.
function arrive() {
  const result = live.querySelector("[data-arrival]");
  result?.focus({ preventScroll: true });
  const top = result?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) result.scrollIntoView();
}

// Says whether another try could do better.
async function fetchPage(patience) {
  const [address, began] = [location.href, performance.now()];
  const answer = await request(address, undefined, { patience, fragment: false }).catch(() => null);
  if (address !== location.href) return false;
  const page = parse(answer?.text ?? "");
  if (!page.querySelector("#live")) {
    problem = page.querySelector(".door p")?.textContent ?? "";
    announce();
    return !problem || answer.status >= 500;
  }
  // A link that starts or stops watching needs more than its numbers changed.
  if (!page.querySelector("#bar") !== !document.getElementById("bar")) location.reload();
  took = performance.now() - began;
  stopResting();
  const wasSlow = document.getElementById("outdated");
  morph(live, localTimes(page.querySelector("#live")));
  morph(ticker, page.querySelector("#ticker"));
  if (address !== shownAddress) arrive();
  shownAddress = address;
  caughtUp();
  if (told === null || (wanted && told !== live.dataset.stamp)) mayBeBehind();
  if (told !== null && !followSlowly() && wasSlow && told !== live.dataset.stamp) wanted = true;
  live.dispatchEvent(new Event("refreshed"));
  return false;
}

async function fetchWhileWanted() {
  let patience = PATIENCE;
  while (wanted) {
    wanted = false;
    if (await fetchPage(patience)) {
      wanted = true;
      patience = lost ? PATIENCE : longer(patience);
      await pause(RETRY);
    }
  }
  fetching = null;
}

// One fetch at a time. This resolves once the page shows all that happened before the call.
export function refresh() {
  wanted = true;
  mayBeBehind();
  return (fetching ??= fetchWhileWanted());
}

function stopResting() {
  clearTimeout(resting);
  resting = null;
}

// A page that is slow to make says that it is old, and is made again after a rest.
function followSlowly() {
  const outdated = document.getElementById("outdated");
  if (!outdated) return false;
  outdated.hidden = told === live.dataset.stamp;
  if (outdated.hidden) stopResting();
  else resting ??= setTimeout(() => fetching || refresh(), REST * took);
  return true;
}

function watch(delay, then) {
  clearTimeout(watchdog);
  watchdog = setTimeout(then, delay);
}

function lose(delay) {
  stream.close();
  lost = true;
  announce();
  watch(delay, connect);
}

function heard() {
  watch(SILENCE, () => lose(0));
  if (!lost) return;
  [lost, behind] = [false, true];
  announce();
}

function disconnect() {
  missed ||= Boolean(stream);
  stream?.close();
  clearTimeout(watchdog);
  stopResting();
}

function connect() {
  disconnect();
  if (document.hidden) return; // a browser has only six connections for all its tabs
  told = null;
  watch(SILENCE, () => lose(0));
  stream = new EventSource("events");
  stream.addEventListener("ping", ({ data }) => {
    heard();
    if (told === null) mayBeBehind(); // the server is too busy to say where the campaign stands
    stillWorking(JSON.parse(data).working ?? []);
  });
  stream.addEventListener("head", ({ lastEventId }) => {
    heard();
    told = lastEventId;
    const slow = followSlowly();
    const current = slow || (told === live.dataset.stamp && !missed);
    missed = false;
    if (slow && fetching) return; // that fetch ends by looking at what is new
    if (current && !fetching && !problem) caughtUp();
    else refresh();
  });
  stream.addEventListener("links", refresh);
  stream.addEventListener("error", () => {
    lose(RETRY);
    refresh(); // which finds out if the link is revoked, or the campaign cannot be read
  });
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
addEventListener("pagehide", disconnect);
localTimes(live);
connect();
