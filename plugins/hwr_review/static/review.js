// A batch under correction: cards for its queue of doubts or for one page, beside the picture of the current card.

import { batchUrl, get, pageUrl, request } from "./api.js";
import { Card } from "./card.js";
import { byId, counted, isComposing, notify } from "./dom.js";
import { showExports } from "./exports.js";
import { Line, lineEvents, unsent } from "./line.js";
import { Picture } from "./picture.js";

const AHEAD = 4; // Cards kept ready beyond the current one, so that Enter never waits.
const POLL_MS = 1000;
const NUDGE_PAUSE_MS = 250;

let batch = null;
/** What is shown: `{ number, cards, current, page, lines }`. `number` is the page's, or null for the queue. */
let view = null;

export const currentBatch = () => batch;

/** Its file and that file's folder, since a whole path would be cut off before its name. */
const pageName = ({ source, page }) => source.split(/[/\\]/).slice(-2).join("/") + (page > 1 ? `, page ${page}` : "");
const cardOf = (line) => view?.cards.find((card) => card.line === line);

function go(...path) {
  location.hash = ["#/batch", batch.id, ...path].join("/");
}

const picture = new Picture(byId("review").querySelector(".stage"), {
  pick: (line) => select(ensureCard(line)),
  enter: (line) => ensureCard(line).focus(),
  move: (line, box) => line.edit({ box, state: "open" }, NUDGE_PAUSE_MS),
  remove: (line) => ensureCard(line).toggleDeleted(),
  add: addLine,
  missing: () => get(`${pageUrl(view.page)}/picture`), // Its failure says why.
});

export async function showReview(id, mode, number, lineNumber) {
  const mine = (view = { cards: [], lines: [] });
  byId("cards").replaceChildren();
  byId("end").textContent = "";
  batch = await get(batchUrl(id));
  if (view !== mine) return;
  view.number = mode === "pages" || (!mode && !batch.doubts) ? Number(number ?? 1) : null;
  byId("pager").hidden = !view.number;
  byId("doubts-tab").ariaCurrent = view.number ? null : "page";
  byId("pages-tab").ariaCurrent = view.number ? "page" : null;
  showBatch();
  if (batch.problem) notify(batch.problem);
  if (view.number) {
    byId("page-number").value = view.number;
    await showPage(view.number);
    if (view === mine) for (const line of view.lines) addCard(line);
  } else {
    await extendQueue();
    if (view === mine && !view.cards.length) await showPage(1);
  }
  if (view !== mine) return;
  const wanted = view.cards.find(({ line }) => line.number === Number(lineNumber));
  (wanted ?? view.cards.find(({ line }) => line.state === "open") ?? view.cards[0] ?? picture).focus();
  if (!view.cards.length) showEnd();
}

function showBatch() {
  byId("title").textContent = batch.name;
  byId("doubt-count").textContent = batch.doubts.toLocaleString("en");
  byId("page-count").textContent = batch.pages.toLocaleString("en") + (batch.complete ? "" : "…");
  byId("doubts-tab").href = `#/batch/${batch.id}/doubts`;
  byId("page-number").max = batch.pages;
  showSaving();
}

async function refreshBatch() {
  if (byId("review").hidden || !batch) return;
  const fresh = await get(batchUrl(batch.id)).catch(() => null); // A silent server shows in the saving status.
  if (fresh?.id !== batch.id) return;
  const hasGrown = fresh.complete && (!batch.complete || fresh.pages > batch.pages);
  batch = fresh;
  showBatch();
  if (hasGrown && view.number === null) restartQueue();
}

/** Doubts from the pages that came in late may belong before those waiting. */
async function restartQueue() {
  for (const card of view.cards.splice(view.cards.indexOf(view.current) + 1)) card.element.remove();
  view.after = null;
  view.loading = null;
  await extendQueue();
  if (byId("end").textContent) view.cards[view.cards.indexOf(view.current) + 1]?.focus();
}

function extendQueue() {
  const mine = view;
  const load = async () => {
    const last = mine.after;
    const query = last ? `?sureness=${last.sureness}&page=${last.page.number}&line=${last.number}` : "";
    const doubts = await get(`${batchUrl(batch.id)}/doubts${query}`);
    if (view !== mine || mine.after !== last) return;
    mine.after = doubts.at(-1) ?? last;
    const fresh = doubts.map(Line.of).filter((line) => !cardOf(line));
    for (const line of fresh) addCard(line);
    if (doubts.length && !fresh.length) await load();
  };
  return (mine.loading ??= load().finally(() => (mine.loading = null)));
}

async function showPage(number) {
  const mine = view;
  mine.wanted = number;
  const { page, lines } = await get(pageUrl({ batch: batch.id, number }));
  if (view !== mine || mine.wanted !== number) return;
  view.lines = lines.map(Line.of);
  showPicture(page);
}

function showPicture(page) {
  view.page = page;
  Object.assign(byId("source"), { textContent: pageName(page), title: page.source });
  byId("pages-tab").href = `#/batch/${batch.id}/pages/${page.number}`;
  picture.show(page, `${pageUrl(page)}/picture`);
  picture.draw(view.lines, view.current?.line);
}

function addCard(line, index = view.cards.length) {
  const place = line.field || (view.number ? "" : pageName(line.page));
  const card = new Card(line, place, batch.language, { focus: select, step, escape: () => picture.focus() });
  byId("cards").insertBefore(card.element, view.cards[index]?.element ?? null);
  view.cards.splice(index, 0, card);
  return card;
}

/** A line that is picked on the picture may not be in the queue. */
function ensureCard(line) {
  const index = view.number ? view.lines.indexOf(line) : view.cards.indexOf(view.current) + 1;
  return cardOf(line) ?? addCard(line, index);
}

function select(card) {
  if (view.current === card) return;
  view.current?.element.classList.remove("current");
  view.current = card;
  card.element.classList.add("current");
  card.element.scrollIntoView({ block: "nearest" });
  byId("end").textContent = "";
  const { page } = card.line;
  if (page.number !== view.page?.number) {
    view.lines = [card.line];
    showPage(page.number).catch(() => {}); // Only the other boxes would be missing.
  }
  showPicture(page);

  const index = view.cards.indexOf(card);
  const next = view.cards[index + 1];
  for (const each of next ? [card, next] : [card]) each.fetchAlternatives();
  if (next) new Image().src = `${pageUrl(next.line.page)}/picture`;
  if (!view.number && index + AHEAD >= view.cards.length) extendQueue().catch(() => {}); // `step` tries again.
}

async function step(card, by) {
  const neighbour = () => view.cards[view.cards.indexOf(card) + by];
  if (!neighbour() && by > 0 && !view.number) await extendQueue();
  if (neighbour()) neighbour().focus();
  else if (by > 0 && view.number && view.number < batch.pages) turnPage(1);
  else if (by > 0) showEnd();
}

function showEnd() {
  const skipped = view.cards.filter(({ line }) => line.look === "doubtful").length;
  const ofQueue = skipped ? `The end of the queue, with ${counted(skipped, "doubt")} skipped.` : "No doubts are left.";
  const ofPage = view.cards.length
    ? "That was the last page."
    : "No writing was found here. Drag a box over any there is.";
  byId("end").textContent = `${view.number ? ofPage : ofQueue} Press E to export.`;
  if (view.cards.length) byId("end").focus();
}

function turnPage(by) {
  const number = (view.number ?? view.page?.number ?? 1) + by;
  if (number >= 1 && number <= batch.pages) go("pages", number);
}

async function addLine(box) {
  const mine = view;
  const line = Line.of(await request("POST", `${pageUrl(view.page)}/lines`, { box }));
  if (view === mine) await showPage(line.page.number);
  if (view !== mine) return;
  const card = ensureCard(line);
  select(card);
  await card.readAgain();
}

function showSaving() {
  const lines = [...unsent];
  const disputed = lines.find((line) => line.conflict);
  const status = byId("saving");
  const kind = disputed
    ? "conflict"
    : lines.some((line) => line.offline)
      ? "offline"
      : lines.length
        ? "saving"
        : "saved";
  const texts = {
    conflict: "Not saved: show why",
    offline: "Not saved yet: retrying",
    saving: "Saving…",
    saved: "Saved",
  };
  status.className = kind;
  if (status.textContent !== texts[kind]) status.textContent = texts[kind];
  if (disputed) status.href = `#/batch/${disputed.page.batch}/pages/${disputed.page.number}/${disputed.number}`;
  else status.removeAttribute("href");
}

lineEvents.addEventListener("change", ({ detail: line }) => {
  cardOf(line)?.update();
  if (view?.lines.includes(line)) picture.draw(view.lines, view.current?.line);
  showSaving();
});
lineEvents.addEventListener("saved", ({ detail: line }) => line.state !== "open" && refreshBatch());
setInterval(() => document.hidden || refreshBatch(), POLL_MS);

byId("review").addEventListener("keydown", (event) => {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (by) turnPage(by);
  else if (event.code === "KeyR" && event.target.matches(".picture")) view.current?.readAgain();
  else if (event.key === "ArrowUp" && event.target === byId("end")) view.current?.focus();
  else return;
  event.preventDefault();
});
byId("cards").parentElement.addEventListener("scroll", ({ target: list }) => {
  if (!view.number && list.scrollTop + 2 * list.clientHeight > list.scrollHeight) extendQueue().catch(() => {});
});
byId("previous-page").addEventListener("click", () => turnPage(-1));
byId("next-page").addEventListener("click", () => turnPage(1));
byId("page-number").addEventListener(
  "change",
  ({ target }) => target.reportValidity() && target.value && go("pages", target.value),
);
byId("open-exports").addEventListener("click", () => showExports(batch));
