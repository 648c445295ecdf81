// Keeps quick taps on the button that they were meant for.

const DOUBLE_TAP = 400;
const NEAR = 16; // pixels
const BURST = 1500; // until a finger is taken to have left its button
const dock = document.getElementById("dock");
let touching = false, last = null, resting;

function isRepeat(event) {
  if (!last || !event.detail) return false; // the keyboard gives no count
  if (!touching) return event.detail > 1;
  // Safari counts no taps.
  const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < NEAR;
  return near && event.timeStamp - last.time < DOUBLE_TAP;
}

// If a tap closes a notice, a menu or a form, its double must not reach what was underneath.
function guard(event) {
  const control = event.target.closest("button, summary, a");
  const repeat = isRepeat(event);
  const { line } = control?.dataset ?? {};
  const strayed = repeat && control && control !== last.control && !(line && line === last.line);
  const meant = strayed ? last : { control, line };
  last = { ...meant, x: event.clientX, y: event.clientY, time: event.timeStamp };
  if (strayed) {
    event.preventDefault();
    event.stopPropagation();
  } else if (line && control.closest("#live")) {
    keepClear(control);
  }
}

// The dock grows no further than this button while it is being tapped. If it then needs more
// room, the page scrolls to keep the button in view.
function keepClear(button) {
  const { bottom } = button.getBoundingClientRect();
  const room = dock.getBoundingClientRect().bottom - bottom;
  dock.style.maxHeight = `${Math.max(room, dock.offsetHeight)}px`;
  clearTimeout(resting);
  resting = setTimeout(() => {
    dock.style.maxHeight = "";
    const hidden = bottom - dock.getBoundingClientRect().top;
    if (hidden > 0 && button.getBoundingClientRect().bottom === bottom) {
      document.documentElement.style.setProperty("--dock", `${dock.offsetHeight}px`);
      scrollBy(0, hidden);
    }
  }, BURST);
}

document.addEventListener("pointerdown", (event) => (touching = event.pointerType !== "mouse"), true);
document.addEventListener("click", guard, true);
