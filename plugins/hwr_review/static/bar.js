// What lies around every view: the title, a batch's tabs and counts, the state of saving, and what needs attention.

import { addressOf, refresh } from "./batch.js";
import { travel } from "./commands.js";
import { travelDraft } from "./draft.js";
import { byId, changeDetector, counted, setText } from "./dom.js";
import { state, watch } from "./store.js";

const hasSettled = changeDetector();

watch(({ home, review, design, upload }) => {
  const view = home ? "home" : design ? "designer" : ({ find: "find", sheet: "sheet" }[review?.mode] ?? "review");
  for (const element of document.querySelectorAll("[data-view]")) {
    const views = element.dataset.view.split(" ");
    element.hidden = !(home || design || review) || !(views.includes(view) || (review && views.includes("batch")));
  }
  const title = review?.batch?.name ?? (design ? design.savedAs || "A new form" : "");
  setText(byId("title"), title);
  document.title = title ? `${title} · hwr` : "hwr";
  byId("uploading").hidden = !upload;
  setText(byId("uploading"), upload ? `Reading ${upload.name}${upload.left ? `, then ${upload.left} more` : ""}…` : "");
  drawSaving();
  drawBatch(review);
  if (hasSettled(state.unsent.length) && review?.batch && !state.unsent.length) refresh(review).catch(() => {});
});

function drawBatch(review) {
  const { batch, offer } = review ?? {};
  byId("tabs").hidden = !batch;
  byId("offer").hidden = !offer;
  byId("unread").hidden = !(batch && unreadOf(batch));
  byId("earlier").hidden = !batch?.earlier;
  if (!batch) return;
  byId("earlier-link").href = addressOf(batch.earlier);
  const paths = { doubts: [], pages: [review.number], find: offer ? [offer.from, offer.to] : [], sheet: [] };
  for (const [mode, path] of Object.entries(paths)) {
    Object.assign(byId(`${mode}-tab`), {
      href: addressOf(batch.id, mode, ...path),
      ariaCurrent: mode === review.mode ? "page" : null,
    });
  }
  byId("sheet-tab").hidden = !batch.has_fields;
  setText(byId("doubt-count"), batch.doubts.toLocaleString("en"));
  byId("doubt-count").classList.toggle("none", !batch.doubts);
  setText(byId("page-count"), (batch.pages - batch.removed).toLocaleString("en") + (batch.complete ? "" : "…"));
  setText(byId("unread-text"), unreadOf(batch));
  byId("open-files").hidden = !batch.unfinished && !batch.refused;
  if (!offer) return;
  setText(byId("offer-text"), `“${offer.from}” became “${offer.to}”. It is in ${counted(offer.total, "more place")}.`);
  byId("offer-link").href = byId("find-tab").href;
}

function unreadOf({ id, unfinished, refused, problem }) {
  const waiting = state.upload?.batch !== id && unfinished && `${counted(unfinished, "file")} not read to the end.`;
  return [problem, waiting, refused && `${counted(refused, "file")} could not be read.`].filter(Boolean).join(" ");
}

function drawSaving() {
  const { unsent, obstacle } = state;
  const stuck = unsent.find((edit) => edit.conflict || edit.refusal);
  const [kind, text] = stuck
    ? ["conflict", "Not saved: show why"]
    : !unsent.length
      ? ["saved", "Saved"]
      : obstacle
        ? ["offline", "Not saved yet: retrying"]
        : ["saving", "Saving…"];
  const status = Object.assign(byId("saving"), { className: kind, title: obstacle });
  setText(status, text);
  if (stuck) status.href = addressOf(stuck.page.batch, "pages", stuck.page.number, stuck.number);
  else status.removeAttribute("href");
}

for (const way of ["undo", "redo"]) {
  byId(way).addEventListener("mousedown", (event) => event.preventDefault()); // The caret stays.
  byId(way).addEventListener("click", () =>
    state.design ? travelDraft(state.design, way) : travel(state.review, way),
  );
}
