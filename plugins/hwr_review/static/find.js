// Find and replace over a whole batch, with each hit's picture beside it.

import { batchUrl, get } from "./api.js";
import { addressOf } from "./batch.js";
import { command } from "./commands.js";
import { Crop } from "./crop.js";
import { byId, changeDetector, counted, html, notify, pageName, scriptOf, setText } from "./dom.js";
import { flush } from "./outbox.js";
import { spansOf } from "./spans.js";
import { state, update, watch } from "./store.js";

const TYPING_PAUSE_MS = 250;
const AT_ONCE = 200;
const KINDS = { exact: "", similar: "other accents or case", alternative: "may be misread" };

const form = byId("find-form");
const isNewSearch = changeDetector();
const isNewResult = changeDetector();
const isUpheaval = changeDetector();
let timer;

/** With a `replacement`, it begins as a search for the other places with a mistake that was corrected. */
export function openSearch(review, text = "", replacement = "") {
  const isOffer = Boolean(replacement);
  update(review, { isLoading: false, search: { text, replacement, isOffer, whole: isOffer, count: AT_ONCE } });
}

async function look(review) {
  const { search } = review;
  const { text, whole, isOffer, count } = search;
  const asked = (search.asked = {});
  await flush();
  const query = { text, whole_words: whole, same_mistake: isOffer, count };
  const result = text.trim() ? await get(`${batchUrl(review.id)}/search`, query) : null;
  for (const hit of result?.hits ?? []) hit.isChosen = hit.kind === "exact";
  if (search.asked === asked) update(search, { result });
}

const chosenOf = (search) => search.result?.hits.filter((hit) => hit.isChosen) ?? [];

watch(({ review }) => {
  const search = review?.search;
  if (isNewResult(search?.result)) drawHits(review, search?.result?.hits ?? []);
  if (!search) return;
  if (isNewSearch(search)) {
    for (const name of ["text", "replacement"]) form.elements[name].value = search[name];
    form.elements.whole.checked = search.whole;
    form.lang = review.batch.language;
    form.elements[search.isOffer ? "replacement" : "text"].select();
  }
  if (isUpheaval(search, review.upheavals)) look(review);
  const { hits = [], total = 0 } = search.result ?? {};
  const chosen = chosenOf(search).length;
  form.elements.replace.disabled = !chosen;
  setText(
    form.elements.replace,
    chosen ? `${search.replacement ? "Replace" : "Erase"} ${counted(chosen, "place")}` : "Replace",
  );
  const shown = total > hits.length ? `, of which ${hits.length} are shown` : "";
  setText(byId("found"), search.result ? `${counted(total, "place")}${shown}.` : "");
  byId("choose-all").hidden = !hits.length;
  setText(byId("choose-all"), chosen === hits.length ? "Tick none" : "Tick all");
  byId("more-hits").hidden = total <= hits.length;
  for (const [index, box] of byId("hits").querySelectorAll("input").entries()) box.checked = hits[index].isChosen;
});

function drawHits(review, hits) {
  const rows = hits.map((hit) => hitRow(review, hit));
  byId("hits").replaceChildren(...rows.map((row) => row.element));
  for (const { crop, words } of rows) if (words.length) crop.follow(words[0], 0.5);
}

function hitRow(review, hit) {
  const { line } = hit;
  const letters = [...line.text]; // The server counts in code points.
  const [before, found, after] = [[0, hit.start], [hit.start, hit.end], [hit.end]].map((r) =>
    letters.slice(...r).join(""),
  );
  const touches = ({ start, end }) => start < before.length + found.length && end > before.length;
  const words = spansOf(line.text, line.words)
    .filter(touches)
    .map((span) => span.word);
  const crop = new Crop();
  crop.show(line);
  crop.mark(words);
  const change = ({ target }) => update(hit, { isChosen: target.checked });
  const place = html("a", { href: addressOf(review.id, "pages", line.page.number, line.number) }, pageName(line.page));
  const notes = [line.field, KINDS[hit.kind], line.state === "confirmed" && "confirmed"].filter(Boolean);
  const text = html("span", { class: "text", ...scriptOf(line) }, before, html("mark", {}, found), after);
  const element = html(
    "li",
    { class: "hit" },
    html("label", {}, html("input", { type: "checkbox", change }), text),
    crop.element,
    html("small", {}, place, ...notes.map((note) => ` · ${note}`)),
  );
  return { element, crop, words };
}

form.addEventListener("input", ({ target }) => {
  const { review } = state;
  update(review.search, { [target.name]: target.type === "checkbox" ? target.checked : target.value });
  if (target.name === "replacement") return;
  // What is shown no longer answers what is asked, so it must not be replaced.
  update(review.search, { isOffer: false, count: AT_ONCE, result: null, asked: null });
  history.replaceState(null, "", addressOf(review.id, "find", review.search.text));
  clearTimeout(timer);
  timer = setTimeout(() => look(review), TYPING_PAUSE_MS);
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { review } = state;
  const places = chosenOf(review.search).map(({ line, start, end }) => {
    return { page: line.page.number, line: line.number, revision: line.revision, start, end };
  });
  const { count } = await command(review, `${batchUrl(review.id)}/replace`, {
    text: review.search.replacement,
    places,
  });
  if (count) notify(`Changed ${counted(count, "line")}. Undo takes all of that back.`);
});
form.elements.text.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
byId("choose-all").addEventListener("click", () => {
  const { hits } = state.review.search.result;
  const isChosen = !hits.every((hit) => hit.isChosen);
  for (const hit of hits) hit.isChosen = isChosen;
  update();
});
byId("more-hits").addEventListener("click", () => {
  state.review.search.count += AT_ONCE;
  look(state.review);
});
