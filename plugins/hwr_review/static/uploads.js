// Sending files to be read, and the dialog of those that were not.

import { batchUrl, get, request, upload } from "./api.js";
import { go, refresh } from "./batch.js";
import { button, byId, changeDetector, html, notify } from "./dom.js";
import { state, update, watch } from "./store.js";

const LITTER = /^(\.|(thumbs\.db|desktop\.ini)$)/i; // What a system leaves in folders unasked.
const STATES = {
  waiting: "It has not been sent. If no tab is still sending it, drop it on the batch again.",
  reading: "It is being read.",
  cut: "Reading it was cut short.",
};

const naturally = new Intl.Collator("en", { numeric: true }).compare;
const isStale = changeDetector();
const isNewList = changeDetector();
let last = Promise.resolve();

export const inOrder = (files, nameOf = (file) => file.name) =>
  files.toSorted((a, b) => naturally(nameOf(a), nameOf(b)));

/** The files of a drop, with those of its folders, in natural order. Call it while the event lasts. */
export async function droppedFiles({ items }) {
  const dropped = [...items].filter((item) => item.kind === "file");
  const found = await Promise.all(dropped.map((item) => filesBelow(item.webkitGetAsEntry(), item.getAsFile())));
  return inOrder(found.flat(), ({ path }) => path).map(({ file }) => file);
}

async function filesBelow(entry, file) {
  if (!entry?.isDirectory) return [{ path: entry?.fullPath ?? file.name, file: file ?? (await call(entry, "file")) }];
  const [reader, found] = [entry.createReader(), []];
  for (let entries; (entries = await call(reader, "readEntries")).length;) {
    for (const each of entries) if (!LITTER.test(each.name)) found.push(...(await filesBelow(each)));
  }
  return found;
}

const call = (object, method) => new Promise((resolve, reject) => object[method](resolve, reject));

export const withoutLitter = (files) => files.filter((file) => !LITTER.test(file.name));

/** Read files into a batch, after any that are on their way. The batch knows of them all before the first is sent. */
export async function addFiles(id, files) {
  const expected = files.map(({ name, size }) => ({ name, size }));
  const admitted = await request("POST", `${batchUrl(id)}/expected`, expected);
  return inTurn(
    id,
    files.filter((_, index) => admitted[index]).map((file) => [file.name, () => upload(`${batchUrl(id)}/files`, file)]),
  );
}

/** Each job is a file's name, and what reads it. The batch keeps what the server refuses, with the cause. */
function inTurn(batch, jobs) {
  return (last = last.then(async () => {
    for (const [index, [name, read]] of jobs.entries()) {
      update(state, { upload: { batch, name, left: jobs.length - index - 1 } });
      const error = await read().then(
        () => null,
        (error) => error,
      );
      if (error) notify(`${name}: ${error.message}`, "error");
      if ([0, 401, 404].includes(error?.status)) break; // The rest would fare no better.
    }
    if (state.review?.id === batch) await refresh(state.review).catch(() => {});
    update(state, { upload: null });
  }));
}

watch(({ review }) => {
  if (!review?.unread) return;
  const { unread, batch } = review;
  if (isStale(unread, batch.unfinished, batch.refused, state.upload)) {
    get(`${batchUrl(batch.id)}/files`).then((files) => update(unread, { files }));
  }
  if (isNewList(unread.files)) byId("file-list").replaceChildren(...unread.files.map((file) => fileRow(review, file)));
});

function fileRow(review, file) {
  const url = `${batchUrl(review.id)}/files/${file.number}`;
  const goOn = () => inTurn(review.id, [[file.name, () => request("POST", `${url}/reading`)]]);
  const dismiss = () => request("DELETE", url).then(() => refresh(review));
  const problems = file.problems.map((problem) => problem.replace(`${file.name}: `, ""));
  const causes = [STATES[file.state], ...problems].filter(Boolean).join("\n");
  return html(
    "li",
    {},
    html("span", { class: "grow" }, file.name, html("small", {}, causes)),
    file.state === "cut" && button("Go on", goOn, { class: "primary" }),
    file.state !== "reading" && button("Dismiss", dismiss, { title: "Let the batch be complete without it" }),
  );
}

/** Call `take` with the files that are chosen in an input, which is then ready for more. */
export function onChoosing(input, take) {
  input.addEventListener("change", () => {
    const files = inOrder([...input.files], (file) => file.webkitRelativePath || file.name);
    input.value = "";
    if (files.length) take(files);
  });
}

byId("open-files").addEventListener("click", () => {
  update(state.review, { unread: { files: [] } });
  byId("unread-files").showModal();
});
byId("dismiss-files").addEventListener("click", async () => {
  const { review } = state;
  byId("unread-files").close();
  for (const file of review.unread.files) {
    if (file.state !== "reading") await request("DELETE", `${batchUrl(review.id)}/files/${file.number}`);
  }
  await refresh(review);
});
onChoosing(byId("more-files"), (files) => addFiles(state.review.id, files));
onChoosing(byId("more-photos"), async (files) => {
  const { id, batch } = state.review;
  await addFiles(id, files);
  // A person who has begun to type meanwhile is left in peace.
  const { review } = state;
  const hasGrown = review?.id === id && review.batch.pages > batch.pages;
  if (hasGrown && !state.unsent.length) go(review, "pages", review.batch.pages);
});
