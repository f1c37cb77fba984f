// Between a form as its TOML has it, and as it is drawn: a flat list of boxes, where those on a table are its columns.

import { holdsCentreOf } from "./geometry.js";

const isTable = (field) => field.type === "table";

export function fieldsOf(layout) {
  return layout.fields.flatMap(({ columns = [], side = 1, type = "text", ...field }) => [
    { ...field, side, type },
    ...columns.map(({ left, right, type = "text", ...column }) => ({
      ...column,
      side,
      type,
      box: [left, field.box[1], right, field.box[3]],
    })),
  ]);
}

/** The table that a field is a column of, if any. */
export const tableOf = (field, fields) =>
  fields.find(
    (other) => !isTable(field) && isTable(other) && other.side === field.side && holdsCentreOf(other.box, field.box),
  );

export function tomlFieldsOf(fields) {
  const asColumn = ({ box, side, ...column }) => ({ ...column, left: box[0], right: box[2] });
  const columnsOf = (table) =>
    fields.filter((field) => tableOf(field, fields) === table).sort((a, b) => a.box[0] - b.box[0]);
  return fields
    .filter((field) => !tableOf(field, fields))
    .map((field) => (isTable(field) ? { ...field, columns: columnsOf(field).map(asColumn) } : field));
}
