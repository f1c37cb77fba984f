// A table of a page as a grid. The cell in hand is typed in where it stands, and its card lies under the grid.

import { focusOn, lineAt, seatOf } from "./batch.js";
import { action, lookOf } from "./card.js";
import { changeRow } from "./commands.js";
import { arrange, changeDetector, counted, html, scriptOf, setText } from "./dom.js";
import { boundsIn, frameAt } from "./geometry.js";

const ROW_CHANGES = { above: "Row above", below: "Row below", remove: "Remove row" };

export class Grid {
  #review;
  #layout = null;
  /** For each cell, what holds its lines, and an element for each of those by its key. */
  #cells = [];
  #isNewLayout = changeDetector();
  #title = html("span", { class: "grow" });
  #table = html("table");
  #tools = Object.entries(ROW_CHANGES).map(([change, text]) => action(text, () => this.#changeRow(change)));
  #first = action("Add a row", () => this.#changeRow("below"));
  element = html(
    "li",
    { class: "grid" },
    html("header", {}, this.#title, html("div", { class: "actions" }, ...this.#tools, this.#first)),
    html("div", { class: "scroller" }, this.#table),
  );

  constructor(review) {
    this.#review = review;
  }

  /** `card` is that of the current line, wherever that is. */
  draw(layout, card) {
    const review = this.#review;
    this.#layout = layout;
    if (this.#isNewLayout(JSON.stringify(layout))) this.#build(layout);
    const isInHand = seatOf(review, review.current)?.grid === layout;
    for (const { holder, texts } of this.#cells) {
      const shown = [...texts].filter(([key]) => lineAt(review, key).state !== "gone");
      for (const [key, text] of shown) drawLine(text, lineAt(review, key));
      arrange(
        holder,
        shown.map(([key, text]) => (key === review.current && card ? card.editor : text)),
      );
    }
    arrange(this.element, [...[...this.element.children].slice(0, 2), ...(isInHand && card ? [card.element] : [])]);
    for (const tool of this.#tools) tool.hidden = !isInHand;
    this.#first.hidden = layout.rows > 0;
  }

  #build({ name, header, cells, rows, columns }) {
    const review = this.#review;
    const body = Array.from({ length: rows }, () => html("tr"));
    this.#cells = cells.map(({ row, row_span, column_span, keys }) => {
      const texts = new Map(keys.map((key) => [key, html("div", scriptOf(review.lines.get(key)))]));
      const holder = html("div");
      const click = ({ target }) => {
        const key = keys.find((each) => texts.get(each) === target) ?? keys[0];
        if (key && !target.closest(".editor")) focusOn(review, key);
      };
      body[row].append(html("td", { rowspan: row_span, colspan: column_span, click }, holder));
      return { holder, texts };
    });
    const head = html("tr", {}, ...header.map((column) => html("th", {}, column)));
    this.#table.replaceChildren(html("thead", {}, header.length > 0 && head), html("tbody", {}, ...body));
    this.#table.dir = isMirrored(cells.filter(({ row }) => !row).map(({ keys }) => review.lines.get(keys[0])))
      ? "rtl"
      : "ltr";
    setText(this.#title, `${name || "Table"} · ${counted(rows, "row")}, ${counted(columns, "column")}`);
  }

  #changeRow(change) {
    return changeRow(this.#review, this.#layout, change);
  }
}

function drawLine(element, line) {
  const look = `text ${lookOf(line)}${line.conflict || line.refusal ? " unsaved" : ""}`;
  if (element.className !== look) element.className = look;
  setText(element, line.text);
}

/** Whether the lines of a row follow each other from the right. */
function isMirrored(row) {
  const places = row.filter(Boolean).map((line) => boundsIn(frameAt(line.page.angle, line.page.mirrored), line)[0]);
  return places.at(-1) < places[0];
}
