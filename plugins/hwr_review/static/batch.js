// A batch under correction: what is loaded of it, and where in it the person is.

import { batchUrl, get, lineUrl, pageUrl } from "./api.js";
import { withEdits } from "./outbox.js";
import { state, update } from "./store.js";

const AHEAD = 4; // Cards kept ready beyond the current one, so that Enter never waits.
const BEHIND = 100; // Cards kept before it, so that a day's queue does not weigh the page down.
const POLL_MS = 1000;

export const addressOf = (id, ...path) => ["#/batch", id, ...path.map(encodeURIComponent)].join("/");

export function go(review, ...path) {
  if (review === state.review) location.hash = addressOf(review.id, ...path);
}

/** As the person has left it, saved or not. */
export const lineAt = (review, key) => withEdits(review.lines.get(key));

/** The keys of the lines that have a card. */
export const cardsOf = (review) =>
  (review.mode === "doubts" ? review.queue : (review.pages.get(review.number)?.keys ?? [])).filter(
    (key) => lineAt(review, key).state !== "gone",
  );

export function newReview(id, mode) {
  const same = state.review?.id === id ? state.review : null;
  return {
    id,
    /** `doubts`, `pages`, `find` or `sheet`. */
    mode,
    isModeChosen: Boolean(mode),
    batch: same?.batch,
    isLoading: true,
    /** The lines as the server has them, by their URLs. */
    lines: new Map(),
    /** `{ head, keys, grids }` by the page's number. */
    pages: new Map(),
    /** The number of the page in the picture. */
    number: same?.number ?? 1,
    queue: [],
    lastQueued: null,
    current: null,
    /** Where the caret is to go: `{ to }`, with a line's key, `picture` or `end`. */
    focus: null,
    isAtEnd: false,
    /** How often the server has changed lines under the person's hands. */
    upheavals: 0,
    /** Other places with the mistake that was last corrected. */
    offer: mode === "find" ? null : same?.offer,
  };
}

/** Load the lines for an address. If it names no mode, those are the doubts if there are any. */
export async function openLines(review, number = 1, lineNumber) {
  if (!review.isModeChosen) review.mode = review.batch.doubts ? "doubts" : "pages";
  if (review.mode === "doubts") await extendQueue(review);
  else review.number = Number(number);
  if (!review.queue.length && review.batch.pages) await loadPage(review, review.number);
  const lines = cardsOf(review).map((key) => lineAt(review, key));
  const first =
    lines.find((line) => line.number === Number(lineNumber)) ?? lines.find((line) => line.state === "open") ?? lines[0];
  review.isLoading = false;
  if (first) focusOn(review, lineUrl(first));
  else update(review, { isAtEnd: true, focus: { to: "picture" } });
}

/** Take in a line from the server, unless a later version has overtaken it. Returns its key. */
export function hold(review, line) {
  const key = lineUrl(line);
  if (!(review.lines.get(key)?.revision > line.revision)) review.lines.set(key, line);
  return key;
}

export async function loadPage(review, number) {
  const { page, lines, grids } = await get(pageUrl({ batch: review.id, number }));
  const keys = lines.map((line) => hold(review, line));
  for (const [key, line] of review.lines) {
    if (line.page.number === number && !keys.includes(key)) review.lines.set(key, { ...line, state: "gone" });
  }
  // A line that is gone, but has an edit waiting, must still be reachable.
  const waiting = state.unsent.filter((edit) => edit.conflict && pageUrl(edit.page) === pageUrl(page));
  review.pages.set(number, {
    head: page,
    grids: grids.map((grid) => gridOf(grid, page)),
    keys: [...new Set([...keys, ...waiting.map((e) => hold(review, e.conflict))])],
  });
  update();
}

/** With each cell's `keys`, its `row`, and the `column` that it begins in. */
function gridOf({ name, header, rows }, page) {
  const freeFrom = []; // For each column, the first row that no cell covers yet.
  const cells = rows.flatMap((own, row) => {
    let column = 0;
    return own.map((cell) => {
      while (freeFrom[column] > row) column++;
      for (let i = 0; i < cell.column_span; i++) freeFrom[column + i] = row + cell.row_span;
      return { ...cell, row, column, keys: cell.lines.map((number) => lineUrl({ page, number })) };
    });
  });
  return { name, header, cells, rows: rows.length, columns: freeFrom.length || header.length };
}

/** The grid and the cell that a line is shown in, if it is. */
export function seatOf(review, key) {
  for (const grid of (review.mode === "pages" && review.pages.get(review.number)?.grids) || []) {
    const cell = grid.cells.find(({ keys }) => keys.includes(key));
    if (cell) return { grid, cell };
  }
}

/** Go to the line below or above, which in a grid is in the same column. */
export function stepDown(review, key, by) {
  const { grid, cell } = seatOf(review, key) ?? {};
  if (!cell || cell.keys[cell.keys.indexOf(key) + by]) return step(review, key, by);
  const row = by > 0 ? cell.row + cell.row_span : cell.row - 1;
  const covers = (start, span, place) => start <= place && place < start + span;
  const next = grid.cells.find((c) => covers(c.row, c.row_span, row) && covers(c.column, c.column_span, cell.column));
  if (next?.keys.length) return focusOn(review, next.keys.at(by > 0 ? 0 : -1));
  return step(review, grid.cells.flatMap(({ keys }) => keys).at(by > 0 ? -1 : 0), by);
}

export function extendQueue(review) {
  const load = async () => {
    const last = review.lastQueued;
    const after = last && { sureness: last.sureness, page: last.page.number, line: last.number };
    const doubts = await get(`${batchUrl(review.id)}/doubts`, after);
    if (review.lastQueued !== last) return load();
    const fresh = doubts.map((line) => hold(review, line)).filter((key) => !review.queue.includes(key));
    update(review, { lastQueued: doubts.at(-1) ?? last, queue: [...review.queue, ...fresh] });
    if (doubts.length && !fresh.length) await load();
  };
  return (review.extending ??= load().finally(() => (review.extending = null)));
}

/** Doubts that came in late may belong before those waiting. */
export async function restartQueue(review) {
  if (review.mode !== "doubts") return;
  const seen = review.queue.slice(0, review.queue.indexOf(review.current) + 1);
  update(review, { queue: seen, lastQueued: null });
  await extendQueue(review);
  if (review.isAtEnd && review.queue[seen.length]) focusOn(review, review.queue[seen.length]);
}

/** Make a line the current one. One that is picked on the picture joins the queue, if it is not in it. */
export function select(review, key) {
  if (review.current === key && !review.isAtEnd) return;
  const { page } = review.lines.get(key);
  if (!review.pages.has(page.number)) {
    review.pages.set(page.number, { head: page, keys: [key] });
    loadPage(review, page.number).catch(() => {}); // Only the other boxes would be missing.
  }
  if (review.mode === "doubts") {
    const { queue } = review;
    if (!queue.includes(key)) queue.splice(queue.indexOf(review.current) + 1, 0, key);
    if (queue.indexOf(key) + AHEAD >= queue.length) extendQueue(review).catch(() => {}); // `step` tries again.
  }
  update(review, { current: key, number: page.number, isAtEnd: false });
}

export function focusOn(review, key) {
  review.focus = { to: key };
  select(review, key);
  update();
}

/** Go to the next or the previous card. */
export async function step(review, key, by) {
  const neighbour = () => cardsOf(review)[cardsOf(review).indexOf(key) + by];
  const isQueue = review.mode === "doubts";
  if (!neighbour() && by > 0 && isQueue) await extendQueue(review);
  if (neighbour()) {
    review.queue.splice(0, review.queue.indexOf(key) - BEHIND);
    focusOn(review, neighbour());
  } else if (by > 0 && !isQueue && review.number < review.batch.pages) leaf(review, 1);
  else if (by > 0) update(review, { isAtEnd: true, focus: { to: "end" } });
}

export function leaf(review, by) {
  const number = review.number + by;
  if (number >= 1 && number <= review.batch.pages) go(review, "pages", number);
}

/** Fetch the batch's counts, and whatever has been added to it. */
export async function refresh(review) {
  const batch = await get(batchUrl(review.id));
  const before = review.batch;
  update(review, { batch });
  if (!before || review.isLoading) return;
  if (!before.pages && batch.pages) await openLines(review);
  else if (batch.complete && (!before.complete || batch.pages > before.pages)) await restartQueue(review);
  else if (before.job?.kind === "rereading" && before.job.running && !batch.job?.running) await reload(review);
}

/** Fetch those of some pages, by default all, that are on show. */
export async function reload(review, numbers) {
  const held = new Set([...review.queue.map((key) => review.lines.get(key).page.number), ...review.pages.keys()]);
  await Promise.all([...held].filter((n) => numbers?.includes(n) ?? true).map((n) => loadPage(review, n)));
  update(review, { upheavals: review.upheavals + 1 });
}

// A silent server shows in the saving status.
setInterval(() => state.review?.batch && !document.hidden && refresh(state.review).catch(() => {}), POLL_MS);
