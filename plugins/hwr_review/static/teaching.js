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
  teach.hidden = !batch.profiles.length;
  reread.hidden = !teaching.models.length;
  byId("taught-profile").hidden = batch.profiles.length < 2;
  for (const form of [teach, reread]) form.elements.start.disabled = Boolean(job?.running);
  byId("job").hidden = !job?.running;
  byId("job").querySelector("progress").value = job?.share ?? 0;
  setText(byId("job-doing"), job?.doing ?? "");
  setText(byId("job-outcome"), job && !job.running ? outcomeOf(job) : "");
  byId("job-outcome").classList.toggle("problem", Boolean(job?.problem));
  if (!isNewList(teaching.models, teaching.profile)) return;
  const optionsOf = (names, chosen) => names.map((name) => new Option(name, name, false, name === chosen));
  teach.elements.profile.replaceChildren(...optionsOf(batch.profiles, teaching.profile));
  reread.elements.model.replaceChildren(...optionsOf([...teaching.models, ...batch.profiles], job?.model ?? batch.model));
  let number = 1;
  while (teaching.taken.includes(`${teaching.profile}-${number}`)) number++;
  teach.elements.name.value = `${teaching.profile}-${number}`;
});

function outcomeOf({ kind, model, problem, lines, held_out, before, after }) {
  if (problem) return problem;
  if (kind === "rereading" && !lines) return `Every line reads the same with ${model}.`;
  if (kind === "rereading") return `${counted(lines, "line")} read differently with ${model}. Undo takes that back.`;
  const where = held_out ? `${counted(held_out, "line")} that it was not shown` : "the lines that it learnt from";
  const errors = `Wrong characters on ${where}: ${percent(before)} before, ${percent(after)} after.`;
  return `${model} has learnt from ${counted(lines, "line")}. ${errors}`;
}

async function loadChoices({ teaching, batch }) {
  const { profiles, models } = await get("api/service");
  const own = Object.keys(models).filter((name) => batch.profiles.includes(models[name]));
  update(teaching, { taken: profiles, models: own });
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
  const { lines, current, batch } = state.review;
  const profile = lines.get(current)?.profile ?? batch.profiles[0];
  update(state.review, { teaching: { models: [], taken: [], profile } });
  byId("teaching").showModal();
});
teach.addEventListener("submit", (event) => {
  const { name, profile, minutes } = teach.elements;
  start(event, "teaching", { name: name.value, profile: profile.value, minutes: minutes.valueAsNumber });
});
teach.elements.profile.addEventListener("change", ({ target }) =>
  update(state.review.teaching, { profile: target.value }),
);
reread.addEventListener("submit", (event) => start(event, "rereading", { model: reread.elements.model.value }));
byId("stop-job").addEventListener("click", () => request("DELETE", `${batchUrl(state.review.id)}/job`));
byId("dataset").addEventListener("click", () => download(state.review.batch, "dataset"));
