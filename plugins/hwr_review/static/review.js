// The view of a batch's lines: cards for its queue of doubts or for one page, beside the picture of the current card.

import { get, newId, pageUrl } from "./api.js";
import { cardsOf, extendQueue, focusOn, go, leaf, lineAt, select } from "./batch.js";
import { Card, lookOf, toggleDeleted } from "./card.js";
import { addLine, changePage, readAgain, reshape } from "./commands.js";
import { arrange, byId, changeDetector, counted, isComposing, letterOf, pageName, setText } from "./dom.js";
import { Grid } from "./grid.js";
import { edit } from "./outbox.js";
import { Picture } from "./picture.js";
import { state, update, watch } from "./store.js";

const NUDGE_PAUSE_MS = 250;
const WIDE = 2.2; // A page so much wider than it is tall, as a pecha is, lies above its lines and not beside them.

const cards = new Map();
let grids = [];
const isNewReview = changeDetector();
const isNewCurrent = changeDetector();
const isNewFocus = changeDetector();
const isNewNumber = changeDetector();
let nudging = {};

const headOf = (review) => review.pages.get(review.number)?.head;

const picture = new Picture(byId("review").querySelector(".stage"), {
  fitsWriting: () => !state.review.batch.has_fields, // Their printed names lie outside their boxes.
  pick: (key) => select(state.review, key),
  enter: (key) => focusOn(state.review, key),
  move: (key, shape) => {
    const isOneMove = nudging.key === key && performance.now() - nudging.at < 2 * NUDGE_PAUSE_MS;
    nudging = { key, at: performance.now(), step: isOneMove ? nudging.step : newId() };
    edit(lineAt(state.review, key), { ...shape, state: "open" }, { step: nudging.step, pause: NUDGE_PAUSE_MS });
  },
  remove: (key) => toggleDeleted(lineAt(state.review, key)),
  add: (shape) => addLine(state.review, shape),
  missing: () => get(`${pageUrl(headOf(state.review))}/picture`), // Its failure says why.
});

watch(({ review }) => {
  if (isNewReview(review)) {
    cards.clear();
    grids = [];
  }
  if (byId("review").hidden || !review.batch) {
    byId("cards").replaceChildren();
    return picture.draw(null, "", []);
  }
  drawPage(review);
  drawCards(review);
  setText(byId("end"), review.isAtEnd ? endOf(review) : "");
  if (isNewFocus(review.focus) && review.focus) {
    (({ picture, end: byId("end") })[review.focus.to] ?? cards.get(review.focus.to))?.focus();
  }
});

function drawPage(review) {
  const { head, keys = [] } = review.pages.get(review.number) ?? {};
  const lines = keys.map((key) => [key, lineAt(review, key)]).filter(([, line]) => line.state !== "gone");
  let order = 0;
  const items = lines.map(([key, line]) => {
    const { polygon, baseline, rtl } = line;
    return { key, polygon, baseline, rtl, look: lookOf(line), label: line.field ? "" : String(++order) };
  });
  picture.draw(head, head && `${pageUrl(head)}/picture`, items, review.current);
  if (head) byId("review").classList.toggle("wide", picture.aspect > WIDE);
  byId("review").classList.toggle("removed", Boolean(head?.removed));
  setText(byId("source"), head ? pageName(head) : "");
  byId("source").title = head?.source ?? "";
  byId("page-tools").hidden = !head;
  byId("turn-page").hidden = review.batch.has_fields;
  setText(byId("remove-page"), head?.removed ? "Restore page" : "Remove");
  byId("page-number").max = review.batch.pages;
  if (isNewNumber(review, review.number)) byId("page-number").value = review.number;
}

function drawCards(review) {
  const keys = cardsOf(review);
  const layouts = (review.mode === "pages" && review.pages.get(review.number)?.grids) || [];
  grids = layouts.map((layout, index) => grids[index] ?? new Grid(review));
  const gridOf = new Map(layouts.flatMap(({ cells }, i) => cells.flatMap((c) => c.keys.map((k) => [k, grids[i]]))));
  const shown = new Set(keys.filter((key) => !gridOf.has(key) || key === review.current));
  for (const key of cards.keys()) if (!shown.has(key)) cards.delete(key);
  let order = 0;
  for (const key of shown) {
    if (!cards.has(key)) cards.set(key, new Card(review, key));
    cards.get(key).draw(review.mode === "pages" && !lineAt(review, key).field && ++order);
  }
  for (const [index, grid] of grids.entries()) grid.draw(layouts[index], cards.get(review.current));
  const parts = [...keys.map((key) => gridOf.get(key) ?? cards.get(key)), ...grids];
  arrange(byId("cards"), [...new Set(parts.map((part) => part.element))]);
  const next = keys[keys.indexOf(review.current) + 1];
  if (!isNewCurrent(review, review.current) || !cards.has(review.current)) return;
  cards.get(review.current).reveal("nearest");
  for (const key of [review.current, next]) cards.get(key)?.fetchAlternatives();
  if (next) new Image().src = `${pageUrl(review.lines.get(next).page)}/picture`;
}

function endOf(review) {
  const { pages, doubts, unfinished } = review.batch;
  if (!pages) return unfinished ? "No page has been read yet." : "This batch has no pages. Drop some files on it.";
  if (review.mode === "pages") {
    if (headOf(review)?.removed) return "This page is removed: it is in no export, and teaches nothing.";
    if (!cardsOf(review).length) return "No writing was found here. Drag a box over any there is, or turn the page.";
    return "That was the last page. Press E to export.";
  }
  // The count is the server's, so it holds whatever this tab has or has not loaded.
  if (doubts) return `The end of the queue, with ${counted(doubts, "doubt")} left. Press D to go round again.`;
  return unfinished ? "No doubts so far. More pages are still to be read." : "No doubts are left. Press E to export.";
}

byId("review").addEventListener("keydown", (event) => {
  const { review } = state;
  if (isComposing(event) || event.ctrlKey || event.metaKey || review.isLoading) return;
  const line = event.target === picture.element && cards.has(review.current) && review.current;
  const pages = { PageDown: 1, PageUp: -1 }[event.key];
  const places = event.altKey && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (pages) leaf(review, pages);
  else if (line && places) reshape(review, line, "move", { by: places });
  else if (line && !event.altKey && letterOf(event) === "r") readAgain(review, line);
  else if (line && !event.altKey && letterOf(event) === "j") reshape(review, line, "join");
  else if (event.key === "ArrowUp" && event.target === byId("end") && review.current) focusOn(review, review.current);
  else return;
  event.preventDefault();
});
byId("cards").parentElement.addEventListener("scroll", ({ target: list }) => {
  const isNearEnd = list.scrollTop + 2 * list.clientHeight > list.scrollHeight;
  if (isNearEnd && state.review?.mode === "doubts" && !state.review.isLoading)
    extendQueue(state.review).catch(() => {});
});
byId("previous-page").addEventListener("click", () => leaf(state.review, -1));
byId("next-page").addEventListener("click", () => leaf(state.review, 1));
byId("page-number").addEventListener("change", ({ target }) => {
  if (target.reportValidity() && target.value) go(state.review, "pages", target.value);
});
byId("turn-page").addEventListener("click", () => changePage(state.review, { turn: 90 }));
byId("remove-page").addEventListener("click", () =>
  changePage(state.review, { removed: !headOf(state.review).removed }),
);
byId("offer-close").addEventListener("click", () => update(state.review, { offer: null }));
