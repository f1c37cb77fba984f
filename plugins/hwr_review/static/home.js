// The first view: dropping files, and the lists of batches and forms.

import { batchUrl, get, request, service, upload } from "./api.js";
import { byId, counted, html, notify } from "./dom.js";

const OPEN_EARLY_MS = 4000; // Correcting can begin while a long upload is still being read.

const profile = byId("profile");
const naturally = new Intl.Collator("en", { numeric: true }).compare;

export async function showHome() {
  const [{ profiles, forms }, batches, drawn] = await Promise.all(
    ["service", "batches", "forms"].map((name) => get(`api/${name}`)),
  );
  const names = [...profiles, ...forms];
  const chosen = [profile.value, service.default, localStorage.getItem("profile")].find((name) => names.includes(name));
  profile.replaceChildren(
    new Option("choose…", ""),
    ...names.map((name) => new Option(name, name, false, name === chosen)),
  );
  byId("batches").replaceChildren(...batches.filter((batch) => batch.pages).map(batchItem));
  byId("forms").replaceChildren(
    ...drawn.map((name) => html("li", {}, html("a", { href: `#/form/${encodeURIComponent(name)}` }, name))),
  );
}

function batchItem(batch) {
  const facts = [batch.profile, counted(batch.pages, "page"), `${batch.confirmed} confirmed`].join(" · ");
  const doubts = html("b", { class: batch.doubts ? "doubtful" : "confirmed" }, counted(batch.doubts, "doubt"));
  const name = html("span", { class: "grow" }, batch.name);
  return html("li", {}, html("a", { href: `#/batch/${batch.id}` }, name, html("small", {}, facts), doubts));
}

let waiting = []; // Files that were dropped before a profile was chosen.

/** Read files into `batch`, or into a new batch that is then opened. */
export async function addFiles(files, batch = null) {
  if (files.some((file) => /\.jsonl?$/i.test(file.name))) {
    throw new Error("A batch’s pictures lie on the server, so name it there: hwr serve --profile NAME FILE.jsonl");
  }
  if (!batch && !profile.value) {
    waiting = files;
    profile.focus();
    return notify("Choose what to read them as.");
  }
  files.sort((a, b) => naturally(a.name, b.name));
  const name = files.length > 1 ? `${files[0].name.slice(0, 200)} and ${files.length - 1} more` : files[0].name;
  const { id } = batch ?? (await request("POST", "api/batches", { name, profile: profile.value }));
  const progress = notify("", "progress");
  let pages = 0;
  let isOpen = Boolean(batch);
  const open = () => {
    if (isOpen || !pages || byId("home").hidden) return;
    isOpen = true;
    location.hash = `#/batch/${id}`;
  };
  const peek = async () => {
    pages = (await get(batchUrl(id))).pages;
    open();
  };
  const peeking = setInterval(() => peek().catch(() => {}), OPEN_EARLY_MS); // The upload itself reports a failure.
  for (const [index, file] of files.entries()) {
    progress.textContent = `Reading ${file.name} (${index + 1} of ${files.length})…`;
    const added = await upload(`${batchUrl(id)}/files`, file).catch((error) => ({
      problems: [`${file.name}: ${error.message}`],
    }));
    if (added.problems.length) notify(added.problems.join("\n"), "error");
    pages = added.batch?.pages ?? pages;
  }
  clearInterval(peeking);
  progress.remove();
  if (isOpen && pages) notify(`The batch now has ${counted(pages, "page")}.`);
  open();
}

profile.addEventListener("change", () => {
  localStorage.setItem("profile", profile.value);
  if (waiting.length) addFiles(waiting.splice(0));
});

byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) addFiles(files);
});
