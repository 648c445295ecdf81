// Brings an element up to date in place, so that focus, open menus and typed text all survive.

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html").body;
}

export function localTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString([], style);
  }
  return root;
}

const keyOf = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? node.dataset?.key ?? ""}`;
const VISITORS_OWN = new Set(["open", "aria-busy"]);

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (VISITORS_OWN.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const chosen = old.nodeName === "SELECT" ? fresh.value : null;
  morphChildren(old, fresh);
  if (chosen !== null) old.value = chosen;
}

function morphChildren(old, fresh) {
  const spare = new Map();
  for (const node of old.childNodes) {
    const key = keyOf(node);
    if (spare.has(key)) spare.get(key).push(node);
    else spare.set(key, [node]);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const twin = spare.get(keyOf(node))?.shift();
    if (twin) morph(twin, node);
    return twin ?? node;
  });
  for (const nodes of spare.values()) nodes.forEach((node) => node.remove());
  // Moving an element would take the focus from it, so the text between them gives way instead.
  let next = old.firstChild;
  for (const node of wanted) {
    while (next && next !== node && node.parentNode === old && isText(next) && !isText(node)) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}

const isText = (node) => node.nodeType === Node.TEXT_NODE;
