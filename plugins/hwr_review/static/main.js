// Makes the state follow the address, and handles what belongs to no one view.

import "./bar.js"; // First, as it shows the view that the others then draw in.
import "./designer.js";
import "./exports.js";
import "./review.js";
import "./teaching.js";
import { newReview, openLines, refresh } from "./batch.js";
import { byId, isComposing, letterOf, notify } from "./dom.js";
import { newDesign, openDesign, takeBlank } from "./draft.js";
import { openSearch } from "./find.js";
import { newHome, openHome, startBatch } from "./home.js";
import { recover } from "./outbox.js";
import { openSheet } from "./sheet.js";
import { state, update } from "./store.js";
import { addFiles, droppedFiles } from "./uploads.js";

async function route() {
  const [kind, name, mode, ...rest] = location.hash.split("/").slice(1).map(decodeURIComponent);
  const review = kind === "batch" ? newReview(name, mode) : null;
  const design = kind === "form" ? newDesign(name) : null;
  const home = review || design ? null : newHome();
  document.querySelector("dialog[open]")?.close();
  update(state, { home, review, design });
  if (!review) return home ? openHome(home) : openDesign(design);
  await refresh(review);
  await ({ find: openSearch, sheet: openSheet }[mode] ?? openLines)(review, ...rest);
}

/** The control that a key stands for. */
function controlFor(event) {
  const letter = letterOf(event);
  const isTyping = event.target.matches("input:not([type=file], [type=checkbox]), textarea, select");
  if (event.code === "F1") return byId("open-help");
  if (!event.ctrlKey && !event.metaKey)
    return !isTyping && document.querySelector(`[data-key="${CSS.escape(letter)}"]`);
  if (event.target.closest("#find-form") && letter !== "f" && !event.target.matches("button")) return null;
  return byId({ z: event.shiftKey ? "redo" : "undo", y: "redo", f: "find-tab" }[letter]);
}

function onKey(event) {
  if (event.defaultPrevented || isComposing(event) || event.altKey || !event.code) return;
  // Between two pages no text has the caret, and a quick typist's letters must not be taken for commands.
  if (document.querySelector("dialog[open]") || (state.review?.isLoading && state.review.batch)) return;
  const control = controlFor(event);
  if (!control || !(control.checkVisibility() || control.id === "open-help")) return;
  event.preventDefault();
  control.click();
}

async function onDrop(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  const { home, review, design } = state;
  const [only, ...others] = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  const files = await droppedFiles(event.dataTransfer);
  if (home) await startBatch(home, files, only?.isDirectory && !others.length ? only.name : undefined);
  else if (review) await addFiles(review.id, files);
  else if (design.form && files.length) await takeBlank(design, files[0]);
}

function onClick({ target }) {
  target.closest("[data-close]")?.closest("dialog").close();
  if (target.closest("a[href]")?.href === location.href) route(); // The browser would do nothing.
}

addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("click", onClick, { capture: true });
addEventListener("drop", onDrop);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("beforeunload", (event) => {
  if (state.unsent.length || state.upload) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => {
  notify(event.reason.message, "error");
  if (event.reason.constructor === Error || "status" in event.reason) event.preventDefault(); // It was meant to be shown.
});
byId("open-help").addEventListener("click", () => byId("help").showModal());

recover();
route();
