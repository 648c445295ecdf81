// The chart's rows for the world: backstory, occasions, and each thread from promise to outcome.

const percent = (share) => 100 * share + "%";
const hush = (it) => (it.secret ? `${it.name} (secret)` : it.name);

function chartRow(kind, label, ...parts) {
  return make("div", "row " + kind, make("div", "label", label), make("div", "track", ...parts));
}

// Words beside a place on the axis, on the side that has more room.
function caption(share, ...words) {
  const node = make("span", "caption", ...words);
  const leftwards = share > 0.55;
  node.style[leftwards ? "right" : "left"] = percent(leftwards ? 1 - share : share);
  node.style.maxWidth = percent(leftwards ? share : 1 - share);
  node.title = node.textContent;
  return node;
}

function pinAt(share, kind, title) {
  const node = make("i", kind);
  node.style.left = percent(share);
  node.title = title;
  return node;
}

// What happened before the axis begins. It is in order, but not to scale.
function backstoryRow(occasions) {
  const parts = occasions.map((it) => make("span", "", make("small", "", it.date), " ", hush(it)));
  return make("div", "row past", make("div", "label", "Backstory"), make("div", "", ...parts));
}

// Occasions share a row as long as their names do not meet.
function occasionRows(placed, width) {
  const rows = [];
  for (const [share, it] of placed) {
    const room = (hush(it).length * 7.6 + 20) / width;
    const [from, to] = share > 0.55 ? [share - room, share] : [share, share + room];
    let row = rows.find((each) => each.end < from);
    if (!row && rows.length < 3) rows.push((row = { parts: [] }));
    (row ?? rows[0]).parts.push(pinAt(share, "occasion", `${it.date}: ${hush(it)}`));
    if (!row) continue;
    row.parts.push(caption(share, hush(it)));
    row.end = to;
  }
  return rows.map(({ parts }, at) => chartRow("occasions", at ? "" : "Occasions", ...parts));
}

function threadRow(it, axis, label) {
  const { start, end } = axis.view;
  const ends = [axis.at(Math.max(start, it.start)), it.end === null || it.end >= end ? 1 : axis.at(it.end)];
  const [from, to] = [Math.min(...ends), Math.max(...ends)];
  const bar = make("i", "bar " + (it.end !== null && it.end < end ? it.status : "open"));
  Object.assign(bar.style, { left: percent(from), width: percent(to - from) });
  const outcome = it.end === null ? (it.due ? `due ${it.due}` : "open") : it.status;
  const words = caption(from > 0.3 && to > 0.55 ? to : from, hush(it), " ", make("small", "", outcome));
  const reached = it.day === null ? null : axis.ofDay(it.day);
  const due = reached !== null && reached <= to ? reached : null;
  return chartRow("promise", label, words, bar, due === null ? "" : pinAt(due, "due", `Due ${it.due}`));
}
