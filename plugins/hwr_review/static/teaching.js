// The dialog that teaches a model the confirmed lines, and reads the other lines again with it.

import { batchUrl, get, request } from "./api.js";
import { refresh } from "./batch.js";
import { byId, changeDetector, counted, setText } from "./dom.js";
import { download } from "./exports.js";
import { flush } from "./outbox.js";
import { state, update, watch } from "./store.js";

const [teach, reread] = [byId("teach-form"), byId("reread-form")];
const isNewJob = changeDetector();
const isNewList = changeDetector();

const percent = (rate) => `${(100 * rate).toFixed(1)}%`;

watch(({ review }) => {
  if (!review?.teaching) return;
  const { batch, teaching } = review;
  const { job } = batch;
  if (isNewJob(teaching, job?.running)) loadChoices(review);
  setText(byId("train"), batch.training.join("\n"));
  setText(byId("lessons"), `This batch has ${counted(batch.confirmed, "confirmed line")}.`);
  teach.hidden = batch.is_form;
  reread.hidden = batch.is_form || !teaching.models.length;
  for (const form of [teach, reread]) form.elements.start.disabled = Boolean(job?.running);
  byId("job").hidden = !job?.running;
  byId("job").querySelector("progress").value = job?.share ?? 0;
  setText(byId("job-doing"), job?.doing ?? "");
  setText(byId("job-outcome"), job && !job.running ? outcomeOf(job) : "");
  byId("job-outcome").classList.toggle("problem", Boolean(job?.problem));
  if (!isNewList(teaching.models)) return;
  const chosen = job?.model ?? batch.model;
  const names = [...teaching.models, batch.profile];
  reread.elements.model.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  let number = 1;
  while (teaching.taken.includes(`${batch.profile}-${number}`)) number++;
  teach.elements.name.value = `${batch.profile}-${number}`;
});

function outcomeOf({ kind, model, problem, lines, held_out, before, after }) {
  if (problem) return problem;
  if (kind === "rereading") return `${counted(lines, "line")} read differently with ${model}. Undo takes that back.`;
  const where = held_out ? `${counted(held_out, "line")} that it was not shown` : "the lines that it learnt from";
  const errors = `Wrong characters on ${where}: ${percent(before)} before, ${percent(after)} after.`;
  return `${model} has learnt from ${counted(lines, "line")}. ${errors}`;
}

async function loadChoices({ teaching, batch }) {
  const { profiles, models } = await get("api/service");
  update(teaching, { taken: profiles, models: Object.keys(models).filter((name) => models[name] === batch.profile) });
}

async function start(event, path, body) {
  event.preventDefault();
  const { review } = state;
  await flush();
  try {
    await request("POST", `${batchUrl(review.id)}/${path}`, body);
    await refresh(review);
  } catch (error) {
    byId("teaching").close(); // Else it would hide the message.
    throw error;
  }
}

byId("open-teaching").addEventListener("click", () => {
  update(state.review, { teaching: { models: [], taken: [] } });
  byId("teaching").showModal();
});
teach.addEventListener("submit", (event) => {
  start(event, "teaching", { name: teach.elements.name.value, minutes: teach.elements.minutes.valueAsNumber });
});
reread.addEventListener("submit", (event) => start(event, "rereading", { model: reread.elements.model.value }));
byId("stop-job").addEventListener("click", () => request("DELETE", `${batchUrl(state.review.id)}/job`));
byId("dataset").addEventListener("click", () => download(state.review.batch, "dataset"));
