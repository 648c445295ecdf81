// The command bar: completion, and the lines typed before.

import { answered, shortened } from "./submit.js";
import { enter } from "./outbox.js";
import { request } from "./requests.js";
import { dialog } from "./responses.js";
import { showBar } from "./tabs.js";

const [bar, line, hints, list, usage] = ["bar", "line", "hints", "completions", "usage"].map((id) =>
  document.getElementById(id),
);
const DRAFT = `draft ${location.pathname.split("/")[2]}`;
const earlier = [];
let recalled = 0, offered = { words: [], usage: "" }, chosen = -1;
let previewed = null;
let refusal = null; // on screen, of the line that is in the bar

const typed = () => line.value.slice(0, line.selectionStart);

function draw() {
  list.replaceChildren(
    ...offered.words.map((word, index) => {
      const item = Object.assign(document.createElement("li"), { textContent: word.text });
      item.id = `completion-${index}`;
      item.setAttribute("role", "option");
      item.setAttribute("aria-selected", index === chosen);
      item.addEventListener("click", () => accept(word));
      return item;
    }),
  );
  usage.textContent = offered.usage;
  hints.hidden = !offered.words.length && !offered.usage;
  line.setAttribute("aria-expanded", offered.words.length > 0);
  line.setAttribute("aria-activedescendant", chosen < 0 ? "" : `completion-${chosen}`);
  list.children[chosen]?.scrollIntoView({ block: "nearest" });
}

function forget() {
  offered = { words: [], usage: "" };
  chosen = -1;
  draw();
}

// A browser may forbid storage. Then a half-typed line does not survive a reload.
function draft(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function write(text) {
  if (line.value !== text) line.value = text;
  draft((storage) => storage.setItem(DRAFT, text));
  if (!text.trim()) refusal?.remove(); // nothing is left to waive
}

async function complete() {
  write(line.value);
  const text = typed();
  if (!text.trim()) return forget();
  try {
    const response = await request("complete", { line: text });
    const answer = response.ok && JSON.parse(response.text);
    if (!answer || text !== typed() || document.activeElement !== line) return;
    offered = { ...answer, text };
    chosen = -1;
    draw();
  } catch {
    forget();
  }
}

function accept(word) {
  if (offered.text !== typed()) return;
  const start = [...offered.text].slice(0, word.start).join("").length; // counted in code points
  line.setRangeText(word.text + (word.finished ? " " : ""), start, line.selectionStart, "end");
  line.focus();
  forget();
  complete();
}

async function tab() {
  if (offered.text !== typed()) await complete();
  if (offered.words.length) accept(offered.words[Math.max(chosen, 0)]);
}

function key(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const count = offered.words.length;
  if (event.isComposing) return;
  if (event.key === "Tab" && !event.shiftKey && (count || (!hints.hidden && offered.text !== typed()))) {
    tab();
  } else if (event.key === "Enter" && chosen >= 0) {
    accept(offered.words[chosen]);
  } else if (event.key === "Escape") {
    forget();
  } else if (step && count) {
    chosen = (Math.max(chosen, step > 0 ? -1 : 0) + step + count) % count;
    draw();
  } else if (step && (!line.value || line.value === earlier[recalled])) {
    recalled = Math.max(0, Math.min(earlier.length, recalled + step));
    write(earlier[recalled] ?? "");
  } else {
    return;
  }
  event.preventDefault();
}

// The line goes to the outbox at once. It comes back if it is refused, or needs a preview.
async function submit(waiver) {
  const text = line.value;
  if (!text.trim()) return;
  forget();
  write("");
  recalled = earlier[earlier.length - 1] === text ? earlier.length : earlier.push(text);
  const present = () => !dialog.open && !line.value;
  const answer = await enter({ line: text, typed: true, ...waiver }, shortened(text), present);
  if (answer?.matches(".problem, [data-preview]")) write(text);
  if (answer?.matches(".problem")) refusal = answer;
  if (answer?.matches("[data-preview]")) previewed = text;
  answered(answer, submit);
}

if (bar) {
  line.value ||= draft((storage) => storage.getItem(DRAFT)) ?? "";
  if (line.value) showBar();
  line.addEventListener("input", complete);
  line.addEventListener("keydown", key);
  line.addEventListener("blur", forget);
  hints.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  document.addEventListener("applied", () => line.value === previewed && write(""));
  document.addEventListener("edit", ({ detail }) => {
    if (line.value.trim()) recalled = earlier.push(line.value); // ↑ in an empty bar brings it back
    write(detail);
    showBar();
    line.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    showBar();
    line.focus();
  });
}
