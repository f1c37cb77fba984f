// Changes that the server works out: splitting, joining, replacing, undoing and the like.

import { batchUrl, get, lineUrl, pageUrl, request } from "./api.js";
import {
  cardsOf,
  focusOn,
  go,
  hold,
  lineAt,
  loadPage,
  refresh,
  reload,
  restartQueue,
  seatOf,
  select,
} from "./batch.js";
import { counted, notify } from "./dom.js";
import { edit, flush } from "./outbox.js";
import { state, update } from "./store.js";

let last = Promise.resolve();

/** Run `act` once the edits and commands before it have reached the server. */
function inTurn(review, act) {
  const turn = last.then(async () => {
    await flush();
    if (state.obstacle) throw new Error(state.obstacle);
    return act();
  });
  last = turn.catch(() => {});
  return turn.finally(() => refresh(review).catch(() => {}));
}

/** `body` may be a function, for what is known only once earlier edits are saved. */
export function command(review, url, body = {}) {
  return inTurn(review, async () => {
    const changed = await request("POST", url, typeof body === "function" ? body() : body);
    await reload(review, changed.pages);
    if (changed.skipped) notify(`${counted(changed.skipped, "line")} had been changed elsewhere, and stayed as is.`);
    return changed;
  });
}

/** Put the caret where a change was made. */
async function visit(review, { page, line }) {
  if (!page || !["doubts", "pages"].includes(review.mode)) return;
  const key = lineUrl({ page: { batch: review.id, number: page }, number: line });
  if (review.mode === "pages" && page !== review.number) return go(review, "pages", page, line);
  if (line && !review.lines.has(key)) await loadPage(review, page);
  const shown = [key, review.current, ...cardsOf(review)].find(
    (k) => review.lines.has(k) && lineAt(review, k).state !== "gone",
  );
  if (shown) focusOn(review, shown);
  else update(review, { current: null, isAtEnd: true, focus: { to: "picture" } });
}

/** `way` is `undo` or `redo`. */
export async function travel(review, way) {
  const changed = await command(review, `${batchUrl(review.id)}/${way}`);
  if (!changed.pages.length && !changed.skipped) return notify(`There is nothing to ${way}.`);
  if (changed.count > 2) notify(`${way === "undo" ? "Undone" : "Redone"} in ${counted(changed.count, "line")}.`);
  await visit(review, changed);
}

/** `action` is `split`, `join` or `move`. */
export async function reshape(review, key, action, options = {}) {
  const wasOnPicture = document.activeElement?.matches(".picture");
  const body = () => {
    if (lineAt(review, key).edited) throw new Error("This line is not saved yet. Settle that first.");
    return { revision: review.lines.get(key).revision, ...options };
  };
  const changed = await command(review, `${key}/${action}`, body);
  if (!wasOnPicture) await visit(review, changed);
}

/** `change` is `above`, `below` or `remove`, for the row of the current line, or for a `grid` that has none. */
export async function changeRow(review, grid, change) {
  const [page, before] = [{ batch: review.id, number: review.number }, seatOf(review, review.current)?.cell];
  const line = grid.rows ? review.lines.get(review.current).number : 0;
  const place = review.pages.get(page.number).grids.indexOf(grid);
  const changed = await command(review, `${pageUrl(page)}/rows`, { change, line, table: grid.name });
  if (change !== "remove") return visit(review, changed);
  notify("The row is removed. Undo brings it back.");
  const cells = review.pages.get(page.number).grids[place]?.cells ?? [];
  const near = cells.findLast(({ row, column }) => row <= before.row && column <= before.column);
  await visit(review, { page: page.number, line: near?.lines[0] });
}

export function addLine(review, shape) {
  const page = { batch: review.id, number: review.number };
  return inTurn(review, async () => {
    const line = await request("POST", `${pageUrl(page)}/lines`, { ...shape, read: true });
    await loadPage(review, page.number);
    select(review, hold(review, line));
  });
}

/** Put in what the model reads in the line as it now lies. */
export function readAgain(review, key) {
  return inTurn(review, async () => {
    const before = lineAt(review, key);
    const { text } = await get(`${key}/reading`);
    const line = lineAt(review, key);
    if (line.text !== before.text) return;
    if (text === line.text) return notify("It reads the same.");
    edit(line, { text, state: "open" });
    notify("Read again. Ctrl+Z brings back the text that it had.");
  });
}

/** `change` is `{ turn }` or `{ removed }`. */
export async function changePage(review, change) {
  const progress = "turn" in change && notify("Reading the page this way up…", "progress");
  const url = `${pageUrl({ batch: review.id, number: review.number })}/${"turn" in change ? "turn" : "removal"}`;
  const changed = await command(review, url, change).finally(() => progress && progress.remove());
  await restartQueue(review);
  await visit(review, changed);
}

/** After a word was corrected, look for it in the lines that nobody has confirmed. */
export async function offerSame(review, corrections) {
  await flush();
  for (const { from, to } of corrections) {
    const { total } = await get(`${batchUrl(review.id)}/search`, { text: from, same_mistake: true, count: 0 });
    if (total && state.review?.id === review.id) return update(state.review, { offer: { from, to, total } });
  }
}
