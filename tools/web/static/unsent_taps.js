// A link that no longer works can send nothing, so its page names the taps that were left.

import * as taps from "./tap_store.js";

const notice = document.getElementById("unsent");
const left = taps.all();
notice.hidden = !left.length;
notice.querySelector(".message").textContent = taps.runs(left).map(taps.nameOf).join("\n");
notice.querySelector("button").addEventListener("click", () => {
  for (const tap of left) taps.remove(tap.id);
  notice.hidden = true;
});
