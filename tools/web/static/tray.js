// The keys of a tray. Each only edits a field of the form, which the server then draws again.

import { submit } from "./submit.js";

function edit(input, change) {
  input.value = change(input.value.trim());
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

const inputBeside = (key) => key.closest(".field, fieldset").querySelector("input");
const realDice = (key) => key.form.querySelector(".real input");

// 8 then d6 is 8d6, d6 twice is 2d6, and d8 then 3 is d8+3.
function withKey(text, key) {
  const [, before, count, die] = text.match(/^(.*?)(\d*)(d\d+)$/) ?? [];
  if (!key) return die ? before + count : text.slice(0, -1);
  if (key === "-" || !die) return text + key;
  return key === die ? `${before}${Number(count || 1) + 1}${die}` : `${text}+${key}`;
}

function stepped(text, step, { placeholder, dataset: { least, first } }) {
  if (!text && first) return first;
  const number = (parseInt(text || placeholder, 10) || 0) + step;
  return `${least ? Math.max(Number(least), number) : number}`;
}

const listOf = (text) => text.split(",").map((it) => it.trim()).filter(Boolean);

function toggled(text, word) {
  const words = listOf(text);
  return (words.includes(word) ? words.filter((it) => it !== word) : [...words, word]).join(",");
}

// Attempts have commas between them, and the symbols of one have plus signs.
const withSymbol = (text, word) => (/^$|,$/.test(text) ? text + word : `${text}+${word}`);

// The results are those of the first names in the list, so whoever has real dice moves forward.
function withRollersSymbol(text, word, rollers) {
  const keys = [...rollers.querySelectorAll("input")];
  const [who, chosen] = [rollers.form.elements[rollers.dataset.rollers], keys.find((it) => it.checked).value];
  const everyone = keys.map((it) => it.value);
  const named = listOf(who.value);
  const shown = new Map(listOf(text).map((result, place) => [named[place], result]).filter(([name]) => everyone.includes(name)));
  const before = shown.get(chosen) ?? "0";
  shown.set(chosen, word === "0" || before === "0" ? word : withSymbol(before, word));
  who.value = [...new Set([...shown.keys(), ...everyone])].join(",");
  return [...shown.values()].join(",");
}

const KEYS = {
  pad: (value, key) => edit(inputBeside(key), (text) => withKey(text, value)),
  by: (step, key) => edit(inputBeside(key), (text) => stepped(text, Number(step), inputBeside(key))),
  place: (word, key) => edit(inputBeside(key), (text) => toggled(text, word)),
  symbol(word, key) {
    const rollers = key.form.querySelector("[data-rollers]");
    edit(realDice(key), (text) => (rollers ? withRollersSymbol(text, word, rollers) : withSymbol(text, word)));
  },
  again: (word, key) => edit(realDice(key), (text) => `${text.replace(/[^,]*$/, "")}${word},`),
  face: (face, key) => edit(realDice(key), (text) => (text ? `${text},${face}` : face)),
  clear: (_, key) => edit(realDice(key), () => ""),
  sign(sign, key) {
    const input = key.form.elements[key.dataset.of];
    // The Enter key comes here too, and must leave a sign that was typed.
    const typed = document.activeElement === input && /^\s*[-+]/.test(input.value);
    if (!typed) input.value = input.value.replace(/^\s*[-+]?(?=\d)/, sign);
  },
  rung(_, key) {
    key.parentElement.querySelector("input").checked = true;
    submit(key.form);
  },
};

document.addEventListener("click", ({ target }) => {
  const key = target.closest(".tray button");
  const kind = key && Object.keys(KEYS).find((name) => name in key.dataset);
  if (kind) KEYS[kind](key.dataset[kind], key);
});
