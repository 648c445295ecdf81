// A name opens over the page, so that nobody loses their place. Among the world's own pages, it is
// an ordinary link.

import "./about.js";
import { open } from "./responses.js";

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.subject");
  const newTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || newTab || link.closest("main.world-page, main.about-page")) return;
  event.preventDefault();
  open(link.getAttribute("href"), undefined, link);
});
