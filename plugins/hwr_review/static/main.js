// Chooses the view from the address, and handles what belongs to no one view.

import { showDesigner } from "./designer.js";
import { byId, isComposing, notify } from "./dom.js";
import { addFiles, showHome } from "./home.js";
import { Line, unsent } from "./line.js";
import { currentBatch, showReview } from "./review.js";

async function route() {
  const [kind, name, ...rest] = location.hash.split("/").slice(1).map(decodeURIComponent);
  const view = { batch: "review", form: "designer" }[kind] ?? "home";
  for (const element of document.querySelectorAll("[data-view]")) element.hidden = element.dataset.view !== view;
  byId("title").textContent = "";
  await { review: showReview, designer: showDesigner, home: showHome }[view](name, ...rest);
}

function onKey(event) {
  if (event.defaultPrevented || isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("input:not([type=file]), textarea, select");
  const code = event.code === "F1" ? "Slash" : isTyping ? null : event.code;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === code);
  if (!control?.checkVisibility()) return;
  event.preventDefault();
  control.click();
}

function onDrop(event) {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (byId("designer").hidden)
    return addFiles([...event.dataTransfer.files], byId("review").hidden ? null : currentBatch());
  byId("blank").files = event.dataTransfer.files;
  byId("blank").dispatchEvent(new Event("change"));
}

addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("drop", onDrop);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("beforeunload", (event) => {
  if (unsent.size || document.querySelector(".notice.progress")) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => notify(event.reason.message, "error"));
byId("open-help").addEventListener("click", () => byId("help").showModal());

Line.recover();
route();
