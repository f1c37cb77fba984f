// The dialog of a batch's exports.

import { ApiError, batchUrl, service } from "./api.js";
import { byId, counted, html, notify } from "./dom.js";
import { unsent } from "./line.js";

const TITLES = {
  text: "Plain text",
  json: "JSON Lines",
  csv: "CSV",
  xlsx: "Excel",
  tsv: "Tesseract TSV",
  hocr: "hOCR",
  alto: "ALTO",
  page: "PAGE",
  pdf: "Searchable PDF",
  overlay: "Pictures with boxes",
  wylie: "Wylie",
};

export function showExports(batch) {
  const formats = service.formats.filter((name) => name !== "wylie" || batch.language === "bo");
  const choice = (name) =>
    html("button", { click: () => download(batch, `export?format=${name}`) }, TITLES[name] ?? name);
  byId("formats").replaceChildren(...formats.map(choice));
  byId("dataset").onclick = () => download(batch, "dataset");
  byId("train").textContent = batch.training.join("\n");
  byId("exports").showModal();
}

/** Through a request of our own, so that a failure is shown, and is not saved as the file. */
async function download(batch, path) {
  byId("exports").close();
  const behind = [...unsent].filter((line) => line.page.batch === batch.id).length;
  if (behind)
    throw new Error(`The export would miss ${counted(behind, "correction")} that the server does not have yet.`);
  const progress = notify("Exporting…", "progress");
  try {
    const response = await fetch(`${batchUrl(batch.id)}/${path}`);
    if (!response.ok) throw new ApiError(response.status, await response.json());
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  } finally {
    progress.remove();
  }
}
