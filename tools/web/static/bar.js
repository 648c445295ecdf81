// The command bar: completion, and the lines typed before.

import { enter, request } from "./talk.js";

const [bar, line, hints, list, usage] = ["bar", "line", "hints", "completions", "usage"].map((id) =>
  document.getElementById(id),
);
const DRAFT = `draft ${location.pathname.split("/")[2]}`;
const earlier = [];
let recalled = 0, offered = { words: [], usage: "" }, chosen = -1, sent = null;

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

async function complete() {
  sessionStorage.setItem(DRAFT, line.value);
  const text = typed();
  if (!text.trim()) return forget();
  try {
    const response = await request("complete", { line: text });
    const answer = response.ok && (await response.json());
    if (!answer || text !== typed() || document.activeElement !== line || sent === line.value) return;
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
    line.value = earlier[recalled] ?? "";
  } else {
    return;
  }
  event.preventDefault();
}

function clear() {
  if (sent === null) return;
  recalled = earlier.push(sent);
  if (line.value === sent) line.value = "";
  sent = null;
  sessionStorage.setItem(DRAFT, line.value);
}

if (bar) {
  line.value ||= sessionStorage.getItem(DRAFT) ?? "";
  line.addEventListener("input", complete);
  line.addEventListener("keydown", key);
  line.addEventListener("blur", forget);
  hints.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!line.value.trim()) return;
    forget();
    sent = line.value;
    const taken = await enter({ line: sent }, bar);
    if (taken && document.querySelector("#dialog[open] pre")) clear();
  });
  // A refused or previewed line stays, until it is waived or applied.
  document.addEventListener("entered", ({ detail }) => {
    if (detail.line === line.value) sent = detail.line; // it may have been sent before a reload
    if (detail.line === sent) clear();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
    event.preventDefault();
    line.focus();
  });
}
