// The first view: dropping files, and the lists of batches and forms.

import { batchUrl, get, request } from "./api.js";
import { addressOf } from "./batch.js";
import { ask, button, byId, changeDetector, counted, html, notify } from "./dom.js";
import { forgetBatch } from "./outbox.js";
import { state, update, watch } from "./store.js";
import { addFiles, onChoosing, withoutLitter } from "./uploads.js";

const profile = byId("profile");
const second = byId("second-profile");
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const isNewChoice = changeDetector();
const isNewList = changeDetector();

const dateOf = (batch) => (batch.created ? dates.format(new Date(batch.created)) : "");

export const newHome = () => ({ batches: null, forms: [], readers: [], profiles: [], reader: "", query: "" });

export async function openHome(home) {
  const [service, batches, forms] = await Promise.all(
    ["service", "batches", "forms"].map((name) => get(`api/${name}`)),
  );
  const { profiles } = service;
  const readers = ["auto", ...profiles, ...service.forms];
  const isKnown = (name) => readers.includes(name) || name?.split("+").every((part) => profiles.includes(part));
  const named = service.default !== "auto" && service.default;
  const reader = [home.reader, named || null, localStorage.getItem("profile")].find(isKnown) ?? "auto";
  update(home, { batches, forms, readers, profiles, reader });
}

watch(({ home }) => {
  if (!home) return;
  if (isNewChoice(home.readers, home.reader)) {
    const [first, ...rest] = home.readers.includes(home.reader) ? [home.reader] : home.reader.split("+");
    const others = new Set([...home.profiles.filter((name) => name !== first), rest.join("+")].filter(Boolean));
    const optionOf = (name) => new Option(name === "auto" ? "whatever suits each page" : name, name);
    profile.replaceChildren(...home.readers.map(optionOf));
    second.replaceChildren(new Option("no other script", ""), ...[...others].map(optionOf));
    [profile.value, second.value] = [first, rest.join("+")];
    byId("with-profile").hidden = !home.profiles.includes(first);
  }
  if (!isNewList(home.batches, home.query)) return;
  if (byId("batch-search").value !== home.query) byId("batch-search").value = home.query;
  const batches = (home.batches ?? []).filter((batch) => matches(batch, home.query));
  byId("batches").replaceChildren(...batches.map((batch) => batchRow(home, batch)));
  byId("no-batches").hidden = !home.batches || batches.length > 0;
  const formRow = (name) =>
    html("li", {}, html("a", { href: `#/form/${encodeURIComponent(name)}`, class: "grow" }, name));
  byId("forms").replaceChildren(...home.forms.map(formRow));
});

/** Every word of the query is somewhere in its name, profile or date, whatever the accents and case. */
function matches(batch, query) {
  const { compare } = new Intl.Collator("en", { sensitivity: "base", usage: "search" });
  const text = [...[batch.name, batch.profile, dateOf(batch), batch.created.slice(0, 10)].join(" ").normalize()];
  const has = (word) => text.some((_, at) => !compare(text.slice(at, at + [...word].length).join(""), word));
  return query.normalize().split(/\s+/).filter(Boolean).every(has);
}

function batchRow(home, batch) {
  const facts = [
    dateOf(batch),
    batch.profile,
    counted(batch.pages - batch.removed, "page"),
    `${batch.confirmed} confirmed`,
  ];
  const unread = batch.unfinished + batch.refused;
  const name = html("a", { href: addressOf(batch.id), class: "grow" }, batch.name);
  name.append(html("small", {}, facts.filter(Boolean).join(" · ")));
  return html(
    "li",
    {},
    name,
    unread > 0 && html("b", { class: "tag problem" }, `${counted(unread, "file")} unread`),
    html("b", { class: `tag ${batch.doubts ? "doubtful" : "confirmed"}` }, counted(batch.doubts, "doubt")),
    button("Rename", () => rename(home, batch), { class: "quiet" }),
    button("Delete", () => remove(home, batch), { class: "quiet" }),
  );
}

async function rename(home, batch) {
  const name = await ask("The batch’s name", "Rename", { text: batch.name });
  if (!name) return;
  await request("PATCH", batchUrl(batch.id), { name });
  await openHome(home);
}

async function remove(home, batch) {
  const loss = `Its corrections, its ${counted(batch.confirmed, "confirmed line")} and the files dropped on it go too`;
  if (!(await ask(`Delete “${batch.name}”? ${loss}. This cannot be undone.`, "Delete", { isGrave: true }))) return;
  await request("DELETE", batchUrl(batch.id));
  forgetBatch(batch.id);
  await openHome(home);
}

/** Read files into a new batch, which opens at once, so that correcting can begin while the rest are read. */
export async function startBatch(home, files, name) {
  if (!files.length) return notify("There are no files in that.");
  if (files.every((file) => /\.jsonl?$/i.test(file.name))) {
    throw new Error("A batch’s pictures lie on the server, so name it there: hwr serve FILE.jsonl");
  }
  name ??= files[0].name.slice(0, 200) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
  const { id } = await request("POST", "api/batches", { name, profile: home.reader || null });
  const adding = addFiles(id, files);
  if (state.home === home) location.hash = addressOf(id);
  await adding;
}

function choose(reader) {
  localStorage.setItem("profile", reader);
  update(state.home, { reader });
}

profile.addEventListener("change", () => choose(profile.value));
second.addEventListener("change", () => choose([profile.value, second.value].filter(Boolean).join("+")));
byId("batch-search").addEventListener("input", ({ target }) => update(state.home, { query: target.value }));
onChoosing(byId("files"), (files) => startBatch(state.home, files));
onChoosing(byId("folder"), (files) =>
  startBatch(state.home, withoutLitter(files), files[0].webkitRelativePath.split("/")[0]),
);
onChoosing(byId("photo"), (files) => startBatch(state.home, files, `Photos of ${dates.format(new Date())}`));
