// Nobody can scroll a television, so its type shrinks until the whole cast fits.

import { live } from "./live.js";

const SMALLEST = 0.55;
const STEP = 0.05;

function fit() {
  const board = document.querySelector(".watching .board");
  for (let scale = 1; board && scale >= SMALLEST; scale -= STEP) {
    document.documentElement.style.setProperty("--scale", scale);
    if (board.scrollHeight <= board.clientHeight) break;
  }
}

fit();
addEventListener("resize", fit);
live.addEventListener("refreshed", fit);
