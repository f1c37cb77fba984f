// Drawing a form's fields on its blank. What is not saved yet is kept in localStorage as a draft.

import { get, request, service, upload } from "./api.js";
import { byId, html, isComposing, notify } from "./dom.js";
import { fieldsOf, tableOf, tomlFieldsOf } from "./layout.js";
import { Picture } from "./picture.js";

const settings = byId("form");
const options = byId("field");

let draftKey;
let form; // { name, savedAs, revision, blanks, profile, date_order, decimal, fields }
let selected = null;

const side = () => Number(byId("side").value);
const formUrl = (name) => `api/forms/${encodeURIComponent(name)}`;
const controlsOf = (element) => [...element.elements].filter((control) => control.name);

const picture = new Picture(byId("designer").querySelector(".stage"), {
  pick: (item) => select(item.field),
  enter: () => options.elements.name.select(),
  move: (item, box) => change(() => (item.field.box = box)),
  remove: (item) => {
    change(() => form.fields.splice(form.fields.indexOf(item.field), 1));
    select(form.fields.findLast((field) => field.side === side()));
  },
  add: (box) => {
    let number = form.fields.length + 1;
    while (form.fields.some((field) => field.name === `field_${number}`)) number++;
    change(() => form.fields.push({ name: `field_${number}`, type: "text", side: side(), box }));
    select(form.fields.at(-1));
    options.elements.name.select();
  },
  drawsInside: (item) => item.field.type === "table",
  missing: () => notify("The blank’s picture is missing. Choose it again.", "error"),
});

export async function showDesigner(name = "") {
  draftKey = `form:${name}`;
  form = JSON.parse(localStorage.getItem(draftKey)) ?? (name ? await load(name) : empty());
  byId("title").textContent = name || "A new form";
  byId("side").value = 1;
  for (const control of controlsOf(settings)) control.value = form[control.name] ?? "";
  select(null);
  await showBlank();
}

function empty() {
  const profile = [service.default, localStorage.getItem("profile")].find((name) => service.profiles.includes(name));
  return { name: "", blanks: [], profile, date_order: "dmy", decimal: ",", fields: [] };
}

async function load(name) {
  const { layout, revision } = await get(formUrl(name));
  return { ...layout, name, savedAs: name, revision, blanks: [layout.blank, layout.back], fields: fieldsOf(layout) };
}

async function save() {
  const { name, savedAs, blanks, profile, number_profile, date_order, decimal, fields } = form;
  if (!blanks[0] || !fields.length) throw new Error("A form needs the blank of its front, and at least one field.");
  const [blank, back] = blanks;
  const layout = { blank, back, profile, number_profile, date_order, decimal, fields: tomlFieldsOf(fields) };
  const { path, revision } = await request("PUT", formUrl(name), {
    layout,
    revision: name === savedAs ? form.revision : null,
  });
  localStorage.removeItem(draftKey);
  Object.assign(form, { savedAs: name, revision });
  draftKey = `form:${name}`;
  history.replaceState(null, "", `#/form/${encodeURIComponent(name)}`);
  byId("title").textContent = name;
  render();
  notify(`Saved as ${path}. Files can now be read as form:${name}.`);
}

async function showBlank() {
  const name = form.blanks[side() - 1];
  picture.show(null);
  if (!name) return;
  const image = Object.assign(new Image(), { src: `api/blanks/${name}` });
  await image.decode();
  picture.show({ width: image.naturalWidth, height: image.naturalHeight, turn: 0 }, image.src);
  render();
}

function change(edit) {
  edit();
  localStorage.setItem(draftKey, JSON.stringify(form));
  render();
}

function select(field) {
  selected = field ?? null;
  for (const control of selected ? controlsOf(options) : []) {
    const isRequiredByDefault = ["date", "amount", "id"].includes(selected.type);
    if (control.type === "checkbox") control.checked = selected.required ?? isRequiredByDefault;
    else control.value = selected[control.name] ?? "";
  }
  render();
}

function render() {
  const fields = form.fields.filter((field) => field.side === side());
  const items = fields.map((field) => ({ field, box: field.box, look: field.type === "table" ? "table" : "field" }));
  items.sort((a, b) => (b.look === "table") - (a.look === "table")); // Columns lie on top of their table.
  picture.draw(
    items,
    items.find((item) => item.field === selected),
  );
  options.hidden = !selected;
  for (const element of options.querySelectorAll("[data-types]")) {
    element.hidden = !element.dataset.types.split(" ").includes(selected?.type);
  }
  byId("fields").replaceChildren(...fields.map(listItem));
  Object.assign(byId("form-archive"), { hidden: !form.savedAs, href: `${formUrl(form.savedAs)}/archive` });
}

function listItem(field) {
  const table = tableOf(field, form.fields);
  const click = () => {
    select(field);
    options.elements.name.select();
  };
  const name = html("span", { class: "grow" }, table ? `${table.name}.${field.name}` : field.name);
  return html(
    "li",
    {},
    html("button", { click, "aria-pressed": field === selected }, name, html("small", {}, field.type)),
  );
}

/** An empty control leaves its key out of the TOML. */
function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (!control.value && control.name !== "name") return undefined;
  return control.type === "number" ? control.valueAsNumber : control.value;
}

settings.addEventListener("input", ({ target }) => change(() => (form[target.name] = valueOf(target))));
settings.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
options.addEventListener("input", ({ target }) => {
  change(() => (selected[target.name] = valueOf(target)));
  if (target.name !== "type") return;
  change(() => controlsOf(options).forEach((control) => control.closest("[hidden]") && delete selected[control.name]));
  select(selected);
});
options.addEventListener("keydown", (event) => {
  if (isComposing(event) || !["Enter", "Escape"].includes(event.key) || event.target.matches("select")) return;
  event.preventDefault();
  picture.focus();
});
byId("side").addEventListener("change", () => {
  select(null);
  showBlank();
});
byId("blank").addEventListener("change", async ({ target }) => {
  const [file, index] = [target.files[0], side() - 1];
  if (!file) return;
  const name = await upload("api/blanks", file);
  target.value = "";
  change(() => (form.blanks[index] = name));
  await showBlank();
  picture.focus();
});

const profiles = () => service.profiles.map((name) => new Option(name));
settings.elements.profile.append(new Option("choose…", ""), ...profiles());
settings.elements.number_profile.append(new Option("the same as text", ""), ...profiles());
options.elements.profile.append(new Option("the form’s", ""), ...profiles());
