// A phone shows one part of the table at a time. The choice is on <body>, which no update touches.

const tabs = document.getElementById("tabs");
const places = {}; // how far each tab was scrolled

function choose(tab) {
  places[document.body.dataset.showing] = scrollY;
  document.body.dataset.showing = tab;
  for (const button of tabs.querySelectorAll("[data-tab]")) {
    button.setAttribute("aria-pressed", button.dataset.tab === tab);
  }
  scrollTo(0, places[tab] ?? 0);
}

export function showBar(shown = true) {
  tabs?.querySelector("[data-typing]").setAttribute("aria-expanded", shown);
  document.body.toggleAttribute("data-bar", shown);
}

if (tabs) {
  choose(tabs.firstElementChild.dataset.tab);
  tabs.addEventListener("click", ({ target }) => {
    if (target.dataset.tab) choose(target.dataset.tab);
    if (!("typing" in target.dataset)) return;
    showBar(!("bar" in document.body.dataset));
    document.getElementById("line").focus();
  });
}
