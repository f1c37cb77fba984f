// The view in which a form's fields are drawn on its blank.

import { service } from "./api.js";
import { ask, button, byId, changeDetector, html, isComposing, notify } from "./dom.js";
import * as draft from "./draft.js";
import { shapeOfBox } from "./geometry.js";
import { Picture } from "./picture.js";
import { state, update, watch } from "./store.js";
import { onChoosing } from "./uploads.js";

const settings = byId("form");
const options = byId("field");
const sizes = new Map(); // Of the blanks, by their names.
const isNewList = changeDetector();

const controlsOf = (element) => [...element.elements].filter((control) => control.name);
const suits = (element, type) => element.closest("[data-types]")?.dataset.types.split(" ").includes(type) ?? true;
const change = (edit, kind) => draft.change(state.design, edit, kind);
const select = (key) => update(state.design, { selected: key, lastKind: null });
const enter = () => options.elements.name.select();

const picture = new Picture(byId("designer").querySelector(".stage"), {
  pick: select,
  enter,
  move: (key, { box }) => change((form) => draft.place(form, key, box), `place ${key}`),
  remove: (key) => change((form) => draft.removePart(form, key)),
  add: ({ box }) => {
    change((form) => draft.addField(form, state.design.side, box));
    enter();
  },
  drawsInside: (key) => draft.partOf(state.design.form, key).type === "table",
  missing: () => notify("The blank’s picture is missing. Choose it again.", "error"),
});

watch(({ design }) => {
  byId("designer").inert = !design?.form; // Until it has loaded, or if it cannot be, there is nothing to save.
  const { form = null, side, selected } = design ?? {};
  const parts = form ? draft.partsOf(form).filter((each) => each.side === side) : [];
  drawBlank(form?.blanks[side - 1], parts, selected);
  for (const control of controlsOf(settings)) show(control, form?.[control.name]);
  drawOptions(form, selected);
  if (isNewList(form, side, selected)) byId("fields").replaceChildren(...parts.map((each) => partRow(each, selected)));
  if (!design) return;
  byId("side").value = side;
  Object.assign(byId("form-archive"), { hidden: !design.savedAs, href: `${draft.formUrl(design.savedAs)}/archive` });
  byId("delete-form").hidden = !design.savedAs || !form;
  byId("discard-form").hidden = !design.isDraft;
});

function drawBlank(name, parts, selected) {
  const url = `api/blanks/${name}`;
  if (name && !sizes.has(name)) {
    sizes.set(name, null);
    const image = Object.assign(new Image(), { src: url, onerror: picture.on.missing });
    image.onload = () => update(sizes.set(name, { width: image.naturalWidth, height: image.naturalHeight, angle: 0 }));
  }
  const items = parts.map(({ key, part, box }) => ({
    key,
    ...shapeOfBox(box),
    look: part.type === "table" ? "table" : "field",
  }));
  picture.draw(sizes.get(name), url, items, selected);
}

function drawOptions(form, key) {
  const part = form && draft.partOf(form, key);
  options.hidden = !part;
  if (!part) return;
  const type = part.type ?? "text";
  for (const element of options.querySelectorAll("[data-types]")) element.hidden = !suits(element, type);
  options.elements.type.querySelector("[value=table]").disabled = key.includes(".");
  const { same_as } = options.elements;
  const twins = form.fields.filter((field) => draft.sideOf(field) === 1 && (field.type ?? "text") === type);
  same_as.closest("label").hidden ||= part.side !== 2;
  if (document.activeElement !== same_as)
    same_as.replaceChildren(new Option("nothing", ""), ...twins.map(({ name }) => new Option(name)));
  const values = { required: ["date", "amount", "id"].includes(type), ...part, type };
  for (const control of controlsOf(options)) show(control, values[control.name]);
}

function show(control, value = "") {
  if (control.type === "checkbox") control.checked = value;
  else if (control.value !== String(value)) control.value = value;
}

function partRow({ key, part, name }, selected) {
  const choose = () => {
    select(key);
    enter();
  };
  const row = button(name, choose, { class: "grow quiet", "aria-pressed": key === selected });
  return html("li", {}, row, html("small", {}, part.type ?? "text"));
}

/** An empty control leaves its key out of the TOML. */
function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (!control.value && control.name !== "name") return undefined;
  return control.type === "number" ? control.valueAsNumber : control.value;
}

settings.addEventListener("input", ({ target }) => {
  change((form) => void (form[target.name] = valueOf(target)), `form ${target.name}`);
});
settings.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { design } = state;
  const path = await draft.save(design);
  if (design === state.design) history.replaceState(null, "", `#/form/${encodeURIComponent(design.savedAs)}`);
  for (const notice of byId("notices").querySelectorAll(".error")) notice.remove();
  notify(`Saved as ${path}. Files can now be read as form:${design.savedAs}.`);
});
options.addEventListener("input", ({ target }) => {
  const key = state.design.selected;
  const kept = controlsOf(options).filter((control) => suits(control, target.value));
  if (target.name === "type")
    change((form) =>
      draft.setType(
        form,
        key,
        target.value,
        kept.map(({ name }) => name),
      ),
    );
  else change((form) => void (draft.partOf(form, key)[target.name] = valueOf(target)), `${key} ${target.name}`);
});
options.addEventListener("keydown", (event) => {
  if (isComposing(event) || !["Enter", "Escape"].includes(event.key) || event.target.matches("select, button")) return;
  event.preventDefault();
  picture.focus();
});
byId("remove-field").addEventListener("click", () => picture.on.remove(state.design.selected));
byId("side").addEventListener("change", ({ target }) =>
  update(state.design, { side: Number(target.value), selected: null }),
);
byId("discard-form").addEventListener("click", async () => {
  const { design } = state;
  if (await ask("Discard all that was drawn since the form was last saved?", "Discard", { isGrave: true }))
    draft.discard(design);
});
byId("delete-form").addEventListener("click", async () => {
  const { design } = state;
  const question = `Delete the form “${design.savedAs}”? Its batches stay, but can take no more files.`;
  if (!(await ask(question, "Delete", { isGrave: true }))) return;
  await draft.remove(design);
  location.hash = "#/";
});
onChoosing(byId("blank"), ([file]) => draft.takeBlank(state.design, file).then(() => picture.focus()));

const profiles = () => service.profiles.filter((name) => !(name in service.models)).map((name) => new Option(name));
settings.elements.profile.append(new Option("choose…", ""), ...profiles());
settings.elements.number_profile.append(new Option("the same as text", ""), ...profiles());
options.elements.profile.append(new Option("the form’s", ""), ...profiles());
