// Choosing files, their preview, and applying it. They stay here, and are sent for each step.

import { refresh } from "./live.js";
import { morphForm } from "./morph.js";
import { newId, request } from "./requests.js";
import { busy, dialog, elementOf, isBusy, note, onScreen, show } from "./responses.js";

const chosen = new WeakMap(); // for each preview: its files, their kind, and the request that is awaited

async function send({ files, kind }, options) {
  const [query, body] = [new URLSearchParams({ ...options, kind }), new FormData()];
  for (const file of files) body.append("file", file);
  try {
    return elementOf(await request(`upload?${query}`, body));
  } catch {
    return note("No answer came. If you changed the file meanwhile, choose it again. Nothing is imported twice.", true);
  }
}

async function choose(input) {
  const upload = { files: [...input.files], kind: input.dataset.upload };
  const most = Number(input.dataset.most);
  input.value = ""; // so that the same file can be chosen again, once it is mended
  if (!upload.files.length) return;
  const size = upload.files.reduce((sum, file) => sum + file.size, 0);
  if (size > most) return show(note(`That is too large: ${most / 1e6} MB at most.`, true));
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
