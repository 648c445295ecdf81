// Menus: one is open at a time, and it lies over the page without making the page any larger.

const MARGIN = 8;
const GAP = 4;
const dock = document.getElementById("dock");

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

// Below its button if there is room, or else above it, or else wherever it fits.
function place(menu) {
  const [button, panel] = [menu.firstElementChild.getBoundingClientRect(), menu.lastElementChild];
  const floor = (menu.closest("dialog") ? innerHeight : dock.getBoundingClientRect().top) - MARGIN;
  panel.style.maxHeight = `${floor - MARGIN}px`;
  const { offsetWidth: width, offsetHeight: height } = panel;
  const [below, above] = [button.bottom + GAP, button.top - GAP - height];
  const top = below + height <= floor ? below : above >= MARGIN ? above : floor - height;
  const left = Math.min(button.left, document.documentElement.clientWidth - width - MARGIN);
  Object.assign(panel.style, { top: `${top}px`, left: `${Math.max(MARGIN, left)}px` });
}

const placeOpen = () => document.querySelectorAll(".menu[open]").forEach(place);

// An observer runs before the next frame is drawn, which the "toggle" event does not.
new MutationObserver(placeOpen).observe(document.body, { subtree: true, attributeFilter: ["open"] });
addEventListener("scroll", placeOpen, { passive: true });
addEventListener("resize", placeOpen);

document.addEventListener("click", (event) => {
  const [button, menu] = ["button, a", ".menu"].map((it) => event.target.closest(it));
  const chosen = button && !("step" in button.dataset); // a step of one is often tapped again
  if (chosen && menu) menu.firstElementChild.focus();
  closeMenus(chosen ? null : menu);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest(".menu")?.firstElementChild.focus();
  closeMenus();
});

// Tabbing out of a menu closes it, or it would hide where the focus has gone.
document.addEventListener("keyup", ({ key, target }) => key === "Tab" && closeMenus(target.closest(".menu")));
