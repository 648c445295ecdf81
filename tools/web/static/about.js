// The small forms on a subject: a fact, and a date.

import { enter } from "./outbox.js";
import { busy, isBusy, show } from "./responses.js";
import { subjectOf } from "./submit.js";

function orderOf(form) {
  const { key, text, secret, date } = Object.fromEntries(new FormData(form));
  const quoted = (words) => `"${words.trim().replace(/["“”„]/g, "$&$&")}"`;
  if ("due" in form.dataset) return [`set ${form.dataset.due} due=${quoted(date)}`, date];
  const fact = key.trim().replace(/[\s="“”„/\\]+/g, "-").replace(/^-+/, "");
  return [`describe ${form.dataset.fact} ${fact}=${quoted(text.trim() || "none")}${secret ? " secret" : ""}`, key];
}

document.addEventListener("submit", async ({ target: form }) => {
  if (!form.matches("[data-fact], [data-due]") || isBusy(form)) return;
  const [[line, what], subject] = [orderOf(form), subjectOf(form)];
  const answer = await busy(form, enter({ line, subject }, `${subject.name} · ${what}`));
  if (!answer?.matches(".problem")) form.reset();
  answer?.querySelector("[data-waive]")?.remove();
  if (answer) show(answer);
});
