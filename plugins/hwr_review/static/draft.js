// A form that is being drawn: its TOML's keys as an object, with the changes that can be undone. Until it is saved,
// all that is kept in localStorage.
//
// A part of it is named by a key: `3` is the fourth field, and `3.1` that table's second column.

import { get, request, service, upload } from "./api.js";
import { centreOf, clamp, holds } from "./geometry.js";
import { update } from "./store.js";

const UNDOABLE = 100;

export const formUrl = (name) => `api/forms/${encodeURIComponent(name)}`;
const storageKey = (design) => `form:${design.savedAs}`;
const isTable = (field) => field.type === "table";

export const newDesign = (savedAs = "") => ({ savedAs, form: null, past: [], future: [], side: 1, selected: null });

export async function openDesign(design) {
  const { form, past = [], future = [], ...bare } = JSON.parse(localStorage.getItem(storageKey(design))) ?? {};
  const draft = form ?? (bare.fields && nested(bare));
  update(design, { form: draft ?? (await savedForm(design)), past, future, isDraft: Boolean(draft), selected: null });
}

async function savedForm({ savedAs: name }) {
  if (!name) {
    const profile = [service.default, localStorage.getItem("profile")].find((name) => service.profiles.includes(name));
    return { name, blanks: [], profile, date_order: "dmy", decimal: ",", fields: [] };
  }
  const { layout, revision } = await get(formUrl(name));
  const { blank, back, version, ...rest } = layout;
  return { date_order: "dmy", decimal: ",", ...rest, name, revision, blanks: [blank, back] };
}

/** Change the form. Successive changes of one `kind`, such as the letters of a name, are undone together. */
export function change(design, edit, kind) {
  const form = structuredClone(design.form);
  const selected = edit(form);
  const past = kind && kind === design.lastKind ? design.past : [...design.past, design.form].slice(-UNDOABLE);
  keep(design, { form, past, future: [], lastKind: kind, ...(selected !== undefined && { selected }) });
}

/** `way` is `undo` or `redo`. */
export function travelDraft(design, way) {
  const [from, to] = way === "undo" ? ["past", "future"] : ["future", "past"];
  if (!design[from].length) return;
  const form = { ...design[from].at(-1), revision: design.form.revision };
  const selected = partOf(form, design.selected) ? design.selected : null;
  keep(design, {
    form,
    selected,
    [from]: design[from].slice(0, -1),
    [to]: [...design[to], design.form],
    lastKind: null,
  });
}

function keep(design, changes) {
  update(design, { ...changes, isDraft: true });
  const { form, past, future } = design;
  localStorage.setItem(storageKey(design), JSON.stringify({ form, past, future }));
}

export async function discard(design) {
  localStorage.removeItem(storageKey(design));
  await openDesign(design);
}

export async function remove(design) {
  await request("DELETE", `${formUrl(design.savedAs)}?revision=${design.form.revision}`);
  localStorage.removeItem(storageKey(design));
}

/** Returns the file's path. */
export async function save(design) {
  const { name, blanks, profile, number_profile, date_order, decimal, fields } = design.form;
  const [key, fault] = faultOf(design.form) ?? [];
  if (key) update(design, { selected: key, side: sideOf(design.form.fields[parseInt(key)]) });
  if (fault) throw new Error(fault);
  const back = fields.some((field) => sideOf(field) === 2) ? blanks[1] : null;
  const layout = { blank: blanks[0], back, profile, number_profile, date_order, decimal, fields };
  const saved = await request("PUT", formUrl(name), {
    layout,
    revision: name === design.savedAs ? design.form.revision : null,
  });
  localStorage.removeItem(storageKey(design));
  update(design, { savedAs: name, isDraft: false, form: { ...design.form, revision: saved.revision } });
  return saved.path;
}

/** The first thing that is missing or doubled, as the key of its part and a message. */
function faultOf(form) {
  if (!form.blanks[0]) return [null, "Choose a picture of the empty form first."];
  if (!form.fields.length) return [null, "Drag a box over each field first."];
  const names = new Set();
  for (const { key, part, name } of partsOf(form)) {
    if (!part.name.trim()) return [key, "This field needs a name."];
    if (part.name.includes(".")) return [key, `The name “${part.name}” cannot have a full stop in it.`];
    if (names.has(name)) return [key, `Two fields are named “${name}”. Rename one.`];
    if (isTable(part) && !part.rows) return [key, `Say how many rows the table “${name}” has.`];
    if (isTable(part) && !part.columns?.length) return [key, `Drag a box over each column of the table “${name}”.`];
    if (part.lines > 1 && (part.cells || part.pattern))
      return [key, `“${name}” has several lines, so no cells or pattern.`];
    names.add(name);
  }
}

export const sideOf = (field) => field.side ?? 1;

export function partOf(form, key) {
  const [field, column] = key?.split(".") ?? [];
  return column ? form.fields[field]?.columns?.[column] : form.fields[field];
}

/** Every field and column, as `{ key, part, name, side, box }`. */
export const partsOf = (form) =>
  form.fields.flatMap((field, i) => [
    { key: `${i}`, part: field, name: field.name, side: sideOf(field), box: field.box },
    ...(field.columns ?? []).map((part, j) => {
      const box = [part.left, field.box[1], part.right, field.box[3]];
      return { key: `${i}.${j}`, part, name: `${field.name}.${part.name}`, side: sideOf(field), box };
    }),
  ]);

const keyOf = (form, part) => partsOf(form).find((each) => each.part === part)?.key;

/** Make each field that lies on a table one of its columns. */
export function nested(form) {
  for (const table of form.fields.filter(isTable)) {
    const liesOn = (field) =>
      !isTable(field) && sideOf(field) === sideOf(table) && holds(table.box, centreOf(field.box));
    for (const field of form.fields.filter(liesOn)) {
      form.fields.splice(form.fields.indexOf(field), 1);
      Object.assign(field, { left: Math.max(field.box[0], table.box[0]), right: Math.min(field.box[2], table.box[2]) });
      for (const name of ["box", "side", "same_as"]) delete field[name];
      table.columns = [...(table.columns ?? []), field].sort((a, b) => a.left - b.left);
    }
  }
  return form;
}

// The edits below are for `change`. Each returns the key of what is then selected.

export function addField(form, side, box) {
  const taken = new Set(partsOf(form).map(({ part }) => part.name));
  let number = taken.size + 1;
  while (taken.has(`field_${number}`)) number++;
  const field = { name: `field_${number}`, type: "text", side, box };
  form.fields.push(field);
  return keyOf(nested(form), field);
}

export function setType(form, key, type, kept) {
  const part = Object.assign(partOf(form, key), { type });
  for (const name of Object.keys(part)) {
    if (!["name", "type", "box", "side", "left", "right", ...kept].includes(name)) delete part[name];
  }
  return keyOf(nested(form), part);
}

/** A table takes its columns along, and a column stays within its table. */
export function place(form, key, box) {
  const [field, part] = [form.fields[parseInt(key)], partOf(form, key)];
  const [left, , right] = field.box;
  if (part === field) {
    const along = (x) => Math.round(box[0] + ((x - left) * (box[2] - box[0])) / (right - left));
    for (const column of field.columns ?? [])
      Object.assign(column, { left: along(column.left), right: along(column.right) });
    field.box = box;
    return key;
  }
  const isMoved = box[2] - box[0] === part.right - part.left;
  const start = clamp(box[0], left, right - (isMoved ? box[2] - box[0] : 1));
  Object.assign(part, { left: start, right: clamp(isMoved ? start + box[2] - box[0] : box[2], start + 1, right) });
  field.columns.sort((a, b) => a.left - b.left);
  return keyOf(form, part);
}

export function removePart(form, key) {
  const [field, column] = key.split(".");
  if (column) form.fields[field].columns.splice(column, 1);
  else form.fields.splice(field, 1);
  return column ? field : null;
}

/** A document's first page is the front and its second the back, whichever side it is chosen for. */
export async function takeBlank(design, file) {
  const pageOf = (page) => upload(`api/blanks?page=${page}`, file);
  const { side, form } = design;
  const own = await pageOf(side);
  const back = side === 1 && !form.blanks[1] ? await pageOf(2) : own;
  change(design, ({ blanks }) => {
    blanks[side - 1] = own;
    if (back !== own) blanks[1] = back;
  });
}
