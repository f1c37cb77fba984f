// The dialog of a batch's exports.

import { batchUrl, send, service } from "./api.js";
import { button, byId, changeDetector, counted, html, notify, setText } from "./dom.js";
import { flush } from "./outbox.js";
import { state, watch } from "./store.js";

const isNewBatch = changeDetector();
const isPartial = (batch) => Boolean(batch.unfinished) || !batch.complete;

watch(({ review }) => {
  const batch = review?.batch;
  if (!batch) return;
  if (isNewBatch(batch.id)) {
    const suits = ({ languages }) => !languages.length || languages.some((tag) => batch.languages.includes(tag));
    const offer = (tables) => (each) => button(each.title, () => exportAs(each.format, tables));
    byId("formats").replaceChildren(...service.exports.filter(suits).map(offer(false)));
    byId("table-formats").replaceChildren(...service.exports.filter((each) => each.tables).map(offer(true)));
    byId("tables-alone").hidden = batch.has_fields;
  }
  const gaps = [
    isPartial(batch) && `The batch is not read to the end, so an export now has only ${counted(batch.pages, "page")}.`,
    batch.refused && `${counted(batch.refused, "file")} could not be read, in whole or in part.`,
  ];
  setText(byId("export-gaps"), gaps.filter(Boolean).join(" "));
});

function exportAs(format, tables) {
  const { batch } = state.review;
  return download(batch, `export?${new URLSearchParams({ format, tables, partial: isPartial(batch) })}`);
}

/** Through a request of our own, so that a failure is shown, and is not saved as the file. */
export async function download(batch, path) {
  document.querySelector("dialog[open]")?.close();
  await flush();
  const behind = state.unsent.filter((edit) => edit.page.batch === batch.id).length;
  if (behind) throw new Error(`The export would miss ${counted(behind, "edit")} that the server does not have yet.`);
  const progress = notify("Exporting…", "progress");
  try {
    const response = await send("GET", `${batchUrl(batch.id)}/${path}`);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    const missing = Number(response.headers.get("Hwr-Left-Out"));
    if (missing) notify(`No table was found in ${counted(missing, "file")} of the batch.`, "error");
  } finally {
    progress.remove();
  }
}

byId("open-exports").addEventListener("click", () => byId("exports").showModal());
