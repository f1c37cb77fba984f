// One line for correcting: its crop, and under it its text with the doubtful words marked.

import { get, newId, service } from "./api.js";
import { focusOn, lineAt, seatOf, select, step, stepDown } from "./batch.js";
import { offerSame, readAgain, reshape } from "./commands.js";
import { Crop } from "./crop.js";
import { button, changeDetector, html, isComposing, notify, pageName, scriptOf, setText } from "./dom.js";
import { centreOf, clamp, holds } from "./geometry.js";
import { edit, flush, keepMine, takeTheirs } from "./outbox.js";
import { correctionsOf, shifted, spansOf } from "./spans.js";
import { update } from "./store.js";

const TYPING_PAUSE_MS = 250;
const NEW_STEP_MS = 2000; // Typing after so long a rest is undone apart from what came before.

/** It leaves the caret in the text, and Tab never comes to it, so that no Enter can press it by mistake. */
export const action = (text, click, attributes) =>
  button(text, click, { tabindex: -1, mousedown: (event) => event.preventDefault(), ...attributes });

/** As the server stores it. */
const tidy = (text) =>
  text
    .normalize()
    .split(/[\s\p{Cc}]+/u)
    .join(" ")
    .trim();

/** How a line is shown: `sure`, `doubtful`, `confirmed` or `deleted`. */
export function lookOf(line) {
  if (line.state !== "open") return line.state;
  return line.sureness < service.doubtful ? "doubtful" : "sure";
}

export function toggleDeleted(line) {
  edit(line, { state: line.state === "deleted" ? "open" : "deleted" });
}

function noteOn(line) {
  if (line.refusal) return `Not saved: ${line.refusal}`;
  if (line.problem) return line.problem;
  if (line.state !== "open") return { confirmed: "Confirmed", deleted: "Deleted" }[line.state];
  if (line.text.includes("\ufffd")) return "Could not be read";
  if (!line.text) return "Empty";
  return line.edited || line.changed ? "Changed, not confirmed" : `${Math.floor(100 * line.sureness)}% sure`;
}

export class Card {
  #review;
  #key;
  #spans = [];
  #typed = null; // The text that the spans belong to, which is ahead of the line's while a word is being composed.
  #typing = { step: newId(), at: 0 };
  #otherWords = null;
  #isNew = changeDetector();
  #isNewText = changeDetector();
  #isUpheaval = changeDetector();
  #isNewConflict = changeDetector();
  #crop = new Crop();
  #place = html("span", { class: "grow" });
  #note = html("span", { class: "note" });
  #backdrop = html("div", { class: "backdrop", "aria-hidden": true });
  #input = html("textarea", {
    rows: 1,
    maxlength: 5000,
    spellcheck: false,
    autocapitalize: "off",
    autocorrect: "off",
    enterkeyhint: "next",
  });
  #choices = html("div", { class: "choices" });
  #conflict = html("div", { class: "conflict", role: "alert" });
  #delete = action("", () => toggleDeleted(this.#line));

  constructor(review, key) {
    this.#review = review;
    this.#key = key;
    const script = scriptOf(this.#line);
    /** A grid moves it into the line's cell. */
    this.editor = html("div", { class: "editor", ...script }, this.#backdrop, this.#input);
    const tools = [
      action("Split", () => this.#split(), { title: "Split the line at the caret (Ctrl+Enter)" }),
      action("Join", () => reshape(review, key, "join"), { title: "Join the page’s next line to this one (Esc, J)" }),
      action("↑", () => reshape(review, key, "move", { by: -1 }), { title: "Earlier in the reading order" }),
      action("↓", () => reshape(review, key, "move", { by: 1 }), { title: "Later in the reading order" }),
      action("Read again", () => readAgain(review, key), { title: "Read the box again (Esc, R)" }),
      this.#delete,
      action("Confirm", () => this.#confirm(), { class: "primary" }),
    ];
    this.element = html(
      "li",
      { class: "card", focusin: () => select(review, key) },
      html("header", {}, this.#place, this.#note),
      this.#crop.element,
      this.editor,
      this.#conflict,
      html("footer", {}, this.#choices, html("div", { class: "actions" }, ...tools)),
    );
    Object.assign(this.#choices, script);
    this.#input.ariaLabel = this.#line.field || "The line’s text";
    this.#crop.element.addEventListener("click", () => focusOn(review, key));
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    this.#input.addEventListener("input", (event) => this.#onInput(event));
    this.#input.addEventListener("compositionend", () => this.#saveText());
    for (const type of ["selectionchange", "keyup", "click", "blur"])
      this.#input.addEventListener(type, () => this.#drawWords());
  }

  get #line() {
    return lineAt(this.#review, this.#key);
  }

  /** Show the line as it now is. `order` is its place on its page. */
  draw(order) {
    const [review, line] = [this.#review, this.#line];
    this.element.classList.toggle("current", review.current === this.#key);
    if (!this.#isNew(line, order, review.upheavals)) return;
    const isOtherText = this.#isNewText(line.text) && (this.#typed === null || tidy(line.text) !== tidy(this.#typed));
    if (this.#isUpheaval(review.upheavals) || isOtherText) {
      if (isOtherText) this.#input.value = this.#typed = line.text;
      this.#spans = spansOf(this.#typed, line.words);
    }
    this.#crop.show(review.lines.get(this.#key));
    this.element.dataset.look = lookOf(line);
    this.#input.readOnly = line.state === "deleted";
    setText(this.#delete, line.state === "deleted" ? "Restore" : "Delete");
    setText(this.#place, line.field || (review.mode === "pages" ? `Line ${order}` : pageName(line.page)));
    setText(this.#note, noteOn(line));
    this.#note.classList.toggle("problem", Boolean(line.problem || line.refusal));
    if (this.#isNewConflict(line.conflict)) this.#drawConflict(line.conflict);
    this.#drawWords();
  }

  /** Take the caret, with the first doubtful word selected so that typing replaces it. */
  focus() {
    const [first] = this.#doubts();
    const end = this.#input.value.length;
    const isShortCell = seatOf(this.#review, this.#key) && this.#spans.length < 2;
    this.#typing.at = 0;
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(first?.start ?? (isShortCell ? 0 : end), first?.end ?? end);
    this.reveal("center");
    this.#drawWords();
  }

  reveal(block) {
    const isInCell = !this.element.contains(this.editor);
    (isInCell ? this.editor : this.element).scrollIntoView({ block: isInCell ? "nearest" : block, inline: "nearest" });
  }

  /** A batch from `hwr run` has no alternatives, so the line is read again for them, once. */
  async fetchAlternatives() {
    if (this.#otherWords || !this.#line.text || this.#line.words.some((word) => word.alternatives.length)) return;
    this.#otherWords = [];
    this.#otherWords = (await get(`${this.#key}/reading`).catch(() => null))?.words ?? []; // One can type without them.
    this.#drawWords();
  }

  #doubts() {
    if (this.#line.state !== "open") return [];
    return this.#spans.filter((span) => !span.touched && span.word.confidence < service.doubtful);
  }

  #spanAtCaret() {
    const caret = this.#input.selectionStart;
    return this.#spans.findLast((span) => span.start <= caret && caret <= span.end);
  }

  /** The word as it was read, then its other readings. */
  #readingsOf({ word }) {
    const again = (this.#otherWords ?? []).filter((other) => holds(word.box, centreOf(other.box)));
    const others = again.length === 1 ? [again[0].text, ...again[0].alternatives] : [];
    return [...new Set([word.text, ...word.alternatives, ...others])];
  }

  #drawWords() {
    const { value: text, selectionStart: caret } = this.#input;
    const doubts = this.#doubts();
    let end = 0;
    const pieces = doubts.flatMap((span) => [
      text.slice(end, span.start),
      html("mark", {}, text.slice(span.start, (end = span.end))),
    ]);
    this.#backdrop.replaceChildren(...pieces, `${text.slice(end)} `);

    const current = document.activeElement === this.#input ? this.#spanAtCaret() : undefined;
    const marked = this.#spans.filter((span) => span === current || doubts.includes(span));
    this.#crop.mark(
      marked.map((span) => span.word),
      current?.word,
    );
    if (current)
      this.#crop.follow(current.word, clamp((caret - current.start) / (current.end - current.start || 1), 0, 1));

    const readings = current ? this.#readingsOf(current) : [];
    const choice = (reading) =>
      action(reading, () => this.#replace(current, reading), {
        "aria-pressed": reading === text.slice(current.start, current.end),
      });
    this.#choices.replaceChildren(...(readings.length > 1 ? readings.map(choice) : []));
  }

  #drawConflict(theirs) {
    if (!theirs) return this.#conflict.replaceChildren();
    const resolve = (text, how) =>
      button(text, () => {
        how(this.#key);
        focusOn(this.#review, this.#key);
      });
    const fate = { deleted: "deleted", gone: "taken away" }[theirs.state] ?? "saved as";
    this.#conflict.replaceChildren(
      html("span", { class: "grow" }, `Not saved. Elsewhere it was ${fate}: `, html("b", {}, theirs.text)),
      resolve("Keep mine", keepMine),
      resolve("Take theirs", takeTheirs),
    );
  }

  #onInput(event) {
    const { value, selectionEnd } = this.#input;
    this.#spans = shifted(this.#spans, this.#typed, value, selectionEnd);
    this.#typed = value;
    if (!event.isComposing) this.#saveText();
    this.#drawWords();
  }

  #saveText() {
    if (this.#input.value === this.#line.text) return;
    const at = performance.now();
    this.#typing = { at, step: this.#typing.at && at - this.#typing.at < NEW_STEP_MS ? this.#typing.step : newId() };
    edit(this.#line, { text: this.#input.value, state: "open" }, { step: this.#typing.step, pause: TYPING_PAUSE_MS });
  }

  #onKey(event) {
    if (isComposing(event)) return;
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "Enter") return;
      this.#split();
    } else if (event.key === "Enter") {
      if (!event.repeat) this.#confirm(); // A key held down must not confirm lines unseen.
    } else if (event.key === "Escape") update(this.#review, { focus: { to: "picture" } });
    else if (event.key === "Tab" && seatOf(this.#review, this.#key)) step(this.#review, this.#key, event.shiftKey ? -1 : 1);
    else if (event.key === "Tab") this.#selectDoubt(event.shiftKey);
    else if (by && event.altKey) this.#tryOtherReading(by);
    else if (by && !event.shiftKey) stepDown(this.#review, this.#key, by);
    else return;
    event.preventDefault();
  }

  /** With the text as it stands: a phone's keyboard may still be composing a word when Confirm is tapped. */
  async #confirm() {
    const [review, text] = [this.#review, this.#input.value];
    if (this.#line.state !== "deleted") {
      edit(this.#line, { text, state: "confirmed" });
      offerSame(review, correctionsOf(this.#spans, text)).catch(() => {}); // It is only an offer.
    }
    if (this.#line.is_checked) {
      await flush(); // The server confirms no date, amount or ID that is not one.
      const { state, problem } = this.#line;
      if (state === "open") return notify(`Not confirmed: ${problem}. Correct it, or empty it.`);
    }
    await step(review, this.#key, 1);
  }

  #split() {
    const before = tidy(this.#input.value.slice(0, this.#input.selectionStart));
    reshape(this.#review, this.#key, "split", { at: [...before].length });
  }

  /** From the last, it goes round to the first. */
  #selectDoubt(backwards) {
    const { selectionStart, selectionEnd } = this.#input;
    const doubts = this.#doubts();
    const span = backwards
      ? (doubts.findLast(({ end }) => end <= selectionStart) ?? doubts.at(-1))
      : (doubts.find(({ start }) => start >= selectionEnd) ?? doubts[0]);
    if (span) this.#input.setSelectionRange(span.start, span.end);
    this.#typing.at = 0;
  }

  #tryOtherReading(by) {
    const span = this.#spanAtCaret();
    if (!span) return;
    const readings = this.#readingsOf(span);
    const now = readings.indexOf(this.#input.value.slice(span.start, span.end));
    this.#replace(span, readings.at((now + by) % readings.length));
  }

  #replace(span, reading) {
    const growth = reading.length - (span.end - span.start);
    this.#input.setRangeText(reading, span.start, span.end, "select");
    this.#typed = this.#input.value;
    this.#spans = this.#spans.map((other) => {
      if (other === span) return { ...span, end: span.end + growth, touched: true };
      return other.start < span.end ? other : { ...other, start: other.start + growth, end: other.end + growth };
    });
    this.#saveText();
    this.#drawWords();
  }
}
