// A correction's preview. It follows the GM's choices, and play that goes on behind it.

import { live, refresh } from "./live.js";
import { newId } from "./requests.js";
import { fragment, isBusy, note, onScreen, show } from "./responses.js";
import { morph } from "./morph.js";
import { sendPane } from "./submit.js";

const latest = new WeakMap(); // for each preview, the request whose answer it is waiting for
const failed = new WeakSet(); // those whose last request brought no preview
const choicesIn = (preview) => [...preview.querySelectorAll(".settle input")];

function settled(preview) {
  const settle = Object.fromEntries([...new FormData(preview)].filter(([, how]) => how));
  return { ...JSON.parse(preview.dataset.preview), settle };
}

async function previewAgain(preview, playWentOn = false) {
  const [id, head] = [newId(), live.dataset.head];
  latest.set(preview, id);
  preview.querySelector(".submit button").disabled = true;
  const fresh = await fragment("enter", { ...settled(preview), request_id: id }).catch(() =>
    note("The table cannot be reached, so this preview is out of date.", true));
  if (latest.get(preview) !== id) return; // a later choice has asked again
  latest.delete(preview);
  if (!fresh.matches("[data-preview]")) {
    failed.add(preview);
    return onScreen(preview) && show(fresh);
  }
  failed.delete(preview);
  fresh.hidden = preview.hidden;
  if (preview.tabIndex === -1) fresh.tabIndex = -1;
  fresh.querySelector(".play-went-on").hidden = !playWentOn;
  morph(preview, fresh);
  if (live.dataset.head !== head) refresh(); // which comes back here, if this answer is old already
}

function apply(preview, waiver) {
  if (isBusy(preview) || preview.querySelector(".submit button").disabled) return false;
  const order = { ...settled(preview), confirmed: true, ...waiver };
  document.dispatchEvent(new Event("applied"));
  sendPane(preview, order, order.line, (reason) => apply(preview, reason), preview);
}

// A conflict is settled in one way, so typed faces and a chosen way each clear the other.
document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.preview) return;
  for (const other of choicesIn(target.form).filter((it) => it.name === target.name && it !== target)) {
    if (other.type === "radio") other.checked = false;
    else other.value = "";
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.dataset.preview) previewAgain(target.form);
});

document.addEventListener("submit", ({ target }) => target.dataset.preview && apply(target));

live.addEventListener("refreshed", () => {
  const preview = document.querySelector("dialog[open] [data-preview]:not([hidden])");
  if (!preview || isBusy(preview) || latest.has(preview)) return;
  const playWentOn = JSON.parse(preview.dataset.preview).seen !== live.dataset.head;
  if (playWentOn || failed.has(preview)) previewAgain(preview, playWentOn);
});
