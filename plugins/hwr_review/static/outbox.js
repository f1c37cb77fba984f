// Edits on their way to the server. Each stays in localStorage until it has arrived, under a key of its own, so that
// it outlives a stopped server and a closed tab, and no other tab's edit can take its place.

import { lineUrl, newId, request } from "./api.js";
import { notify } from "./dom.js";
import { state, update } from "./store.js";

const PREFIX = "unsent:";
const RETRY_MS = 1500;
const tab = newId();

let timer;
let sending = null;

const valuesOf = ({ text, box, polygon, baseline, state }) => ({ text, box, polygon, baseline, state });
const editsOf = (url) => state.unsent.filter((edit) => lineUrl(edit) === url);

/** The edits that one tab has made to a line, each on top of the last. */
const seriesOf = (edit) => editsOf(lineUrl(edit)).filter((other) => other.tab === edit.tab);
const isHeldUp = (edit) => seriesOf(edit).some((other) => other.conflict || other.refusal);

/** A line as the server has it, with the edits that it lacks laid over. */
export function withEdits(line) {
  const edits = state.unsent.length ? editsOf(lineUrl(line)) : [];
  if (!edits.length) return line;
  const trouble = edits.find((edit) => edit.conflict || edit.refusal);
  const last = (trouble ? seriesOf(trouble) : edits).at(-1);
  const values = Object.entries(valuesOf(last)).filter(([, value]) => value !== undefined);
  return {
    ...line,
    ...Object.fromEntries(values),
    conflict: trouble?.conflict,
    refusal: trouble?.refusal,
    edited: true,
  };
}

/** Change a line's text, state or shape, and send it once `pause` milliseconds pass with no other change. */
export function edit(line, changes, { step = newId(), pause = 0 } = {}) {
  const edits = editsOf(lineUrl(line));
  const last = (edits.find(isHeldUp) ? edits.filter(isHeldUp) : edits).at(-1);
  const { page, number } = line;
  const made = { page, number, ...valuesOf({ ...line, ...changes }), step, at: Date.now() };
  Object.assign(made, { tab: last ? last.tab : tab, revision: (last ?? line).revision });
  // One that was tried may have arrived, though no answer did, so it must be sent again as it was.
  drop(edits.filter((edit) => edit.refusal || (edit === last && edit.step === step && !edit.tried)));
  state.unsent.push(made);
  keep(made);
  sendIn(pause);
  update();
}

export function keepMine(url) {
  const disputed = editsOf(url).find((edit) => edit.conflict);
  const { revision } = disputed.conflict;
  for (const edit of seriesOf(disputed)) keep(Object.assign(edit, { revision, conflict: undefined }));
  sendIn(0);
  update();
}

export function takeTheirs(url) {
  const disputed = editsOf(url).find((edit) => edit.conflict);
  drop(seriesOf(disputed));
  show(disputed.conflict);
}

export function forgetBatch(id) {
  drop(state.unsent.filter((edit) => edit.page.batch === id));
}

/** Send what earlier visits left unsent. */
export function recover() {
  const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  state.unsent = stored.map(([key, json]) => ({ ...JSON.parse(json), key, tried: true })).sort((a, b) => a.at - b.at);
  flush();
}

/** Send all that can be sent. It never fails: what is left says why. */
export function flush() {
  clearTimeout(timer);
  return (sending ??= sendAll().finally(() => (sending = null)));
}

function sendIn(pause) {
  clearTimeout(timer);
  timer = setTimeout(flush, pause);
}

async function sendAll() {
  for (let edit; (edit = state.unsent.find((each) => !isHeldUp(each)));) {
    edit.tried = true;
    try {
      const saved = await request("PUT", lineUrl(edit), { ...valuesOf(edit), revision: edit.revision }, edit.step);
      drop([edit]);
      for (const next of seriesOf(edit)) keep(Object.assign(next, { revision: saved.revision }));
      state.obstacle = "";
      show(saved);
    } catch (error) {
      if (![404, 409, 422].includes(error.status)) {
        update(state, { obstacle: error.message });
        return sendIn(RETRY_MS);
      }
      fail(edit, error);
      update(state, { obstacle: "" });
    }
  }
}

function fail(edit, { status, answer, message }) {
  if (status === 409) edit.conflict = answer.current;
  else if (status === 422) edit.refusal = message;
  else {
    // It may be from another workspace, so it stays stored for when that one is served.
    state.unsent = state.unsent.filter((other) => other !== edit);
    if (edit.page.batch === state.review?.id) notify(`Not saved: ${message}`, "error");
  }
}

function show(line) {
  if (state.review?.id === line.page.batch) state.review.lines.set(lineUrl(line), line);
  update();
}

/** Under a new key each time, since another tab may have taken up the old one, and will remove it. */
function keep(edit) {
  const old = edit.key;
  edit.key = PREFIX + newId();
  localStorage.setItem(edit.key, JSON.stringify({ ...edit, conflict: undefined, refusal: undefined }));
  if (old) localStorage.removeItem(old);
}

function drop(edits) {
  for (const edit of edits) localStorage.removeItem(edit.key);
  state.unsent = state.unsent.filter((edit) => !edits.includes(edit));
}
