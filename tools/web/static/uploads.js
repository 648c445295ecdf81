// Choosing a file, its preview, and applying it. The file stays here, and is sent for each step.

import { refresh } from "./live.js";
import { morphForm } from "./morph.js";
import { newId, request } from "./requests.js";
import { busy, dialog, elementOf, isBusy, note, onScreen, show } from "./responses.js";

const chosen = new WeakMap(); // for each preview: its file, its kind, and the request that is awaited

async function send({ file, kind }, options) {
  const query = new URLSearchParams({ ...options, kind, name: file.name });
  try {
    return elementOf(await request(`upload?${query}`, file));
  } catch {
    return note("No answer came. If you changed the file meanwhile, choose it again. Nothing is imported twice.", true);
  }
}

async function choose(input) {
  const upload = { file: input.files[0], kind: input.dataset.upload };
  const most = Number(input.dataset.most);
  input.value = ""; // so that the same file can be chosen again, once it is mended
  if (!upload.file) return;
  if (upload.file.size > most) return show(note(`${upload.file.name} is too large: ${most / 1e6} MB at most.`, true));
  const answer = await busy(input.closest("label"), send(upload, {}));
  chosen.set(answer, upload);
  show(answer);
}

const optionsOf = (preview) => Object.fromEntries(new FormData(preview));

function update(preview, answer) {
  if (!answer.matches(".pane")) return show(answer);
  answer.tabIndex = -1;
  morphForm(preview, answer);
}

async function previewAgain(preview) {
  const upload = chosen.get(preview);
  const id = (upload.awaited = newId());
  preview.querySelector(".submit button").disabled = true;
  const answer = await send(upload, optionsOf(preview));
  if (upload.awaited === id && onScreen(preview)) update(preview, answer);
}

async function apply(preview) {
  if (isBusy(preview) || preview.querySelector(".submit button").disabled) return;
  const upload = chosen.get(preview);
  upload.request ??= newId();
  const answer = await busy(preview, send(upload, { ...optionsOf(preview), apply: upload.request }));
  if (answer.matches(".toast:not(.problem)") && onScreen(preview)) dialog.close();
  update(preview, answer);
  refresh();
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.upload) choose(target);
  else if (chosen.has(target.form)) previewAgain(target.form);
});

document.addEventListener("submit", ({ target }) => chosen.has(target) && apply(target));
