// One line for correcting: its crop, and under it its text with the doubtful words marked.

import { service } from "./api.js";
import { Crop } from "./crop.js";
import { html, isComposing } from "./dom.js";
import { holdsCentreOf } from "./geometry.js";
import { shifted, spansOf } from "./spans.js";

const TYPING_PAUSE_MS = 250;

const button = (text, click, attributes = {}) =>
  html("button", { click, mousedown: (event) => event.preventDefault(), ...attributes }, text); // The caret stays.

function noteOn(line) {
  if (line.problem) return line.problem;
  if (line.state !== "open") return { confirmed: "Confirmed", deleted: "Deleted" }[line.state];
  if (line.text.includes("\ufffd")) return "Could not be read";
  return line.revision ? "Changed, not confirmed" : `${Math.floor(100 * line.sureness)}% sure`;
}

export class Card {
  #spans = [];
  #shown = { text: null, conflict: null };
  #typed = ""; // The text that the spans belong to, which is ahead of the line's while a word is being composed.
  #readAgain = null;
  #crop = new Crop();
  #note = html("span", { class: "note" });
  #backdrop = html("div", { class: "backdrop", "aria-hidden": true });
  #input = html("textarea", {
    rows: 1,
    spellcheck: false,
    autocapitalize: "off",
    autocorrect: "off",
    enterkeyhint: "next",
  });
  #choices = html("div", { class: "choices" });
  #conflict = html("div", { class: "conflict", role: "alert" });
  #delete = button("", () => this.toggleDeleted());

  /** `on` holds `focus(card)`, `step(card, by)` and `escape()`. */
  constructor(line, caption, language, on) {
    this.line = line;
    this.on = on;
    const actions = [this.#delete, button("Confirm", () => this.#confirm(), { class: "primary" })];
    this.element = html(
      "li",
      { class: "card", focusin: () => on.focus(this) },
      html("header", {}, html("span", { class: "grow" }, caption), this.#note),
      this.#crop.element,
      html("div", { class: "editor", lang: language }, this.#backdrop, this.#input),
      this.#conflict,
      html("footer", {}, this.#choices, ...actions),
    );
    this.#choices.lang = language;
    this.#input.ariaLabel = line.field || "The line’s text";
    this.#crop.element.addEventListener("click", () => this.focus());
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    this.#input.addEventListener("input", (event) => this.#onInput(event));
    this.#input.addEventListener("compositionend", () => this.#saveText());
    for (const type of ["selectionchange", "keyup", "click", "blur"])
      this.#input.addEventListener(type, () => this.#renderWords());
    this.update();
  }

  /** Take the caret, with the first doubtful word selected so that typing replaces it. */
  focus() {
    const [first] = this.#doubts();
    const end = this.#input.value.length;
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(first?.start ?? end, first?.end ?? end);
    this.element.scrollIntoView({ block: "center" });
    this.#renderWords();
  }

  toggleDeleted() {
    this.line.edit({ state: this.line.state === "deleted" ? "open" : "deleted" });
  }

  /** Put in what the model reads in the box as it now lies. */
  async readAgain() {
    const before = this.line.text;
    const { text, words } = await this.line.readAgain();
    if (this.line.text === before) this.line.edit({ text, words, state: "open" });
  }

  /** A batch from `hwr run` has no alternatives, so the line is read again for them, once. */
  async fetchAlternatives() {
    if (this.#readAgain || this.line.words.some((word) => word.alternatives.length)) return;
    this.#readAgain = [];
    this.#readAgain = await this.line.readAgain().then(
      ({ words }) => words,
      () => [],
    ); // One can type without them.
    this.#renderWords();
  }

  /** Show the line as it now is. */
  update() {
    const { line } = this;
    if (line.text !== this.#shown.text) {
      this.#input.value = this.#shown.text = line.text;
      this.#spans = spansOf(line.text, line.words);
      this.#typed = line.text;
    }
    this.#crop.show(line);
    this.element.dataset.look = line.look;
    this.#input.readOnly = line.state === "deleted";
    this.#delete.textContent = line.state === "deleted" ? "Restore" : "Delete";
    this.#note.textContent = noteOn(line);
    this.#note.classList.toggle("problem", Boolean(line.problem));
    this.#renderConflict();
    this.#renderWords();
  }

  #doubts() {
    if (this.line.state !== "open") return [];
    return this.#spans.filter((span) => !span.touched && span.word.confidence < service.doubtful);
  }

  #spanAtCaret() {
    const caret = this.#input.selectionStart;
    return this.#spans.findLast((span) => span.start <= caret && caret <= span.end);
  }

  /** The word as it was read, then its other readings. */
  #readingsOf({ word }) {
    const again = (this.#readAgain ?? []).filter((other) => holdsCentreOf(word.box, other.box));
    const others = again.length === 1 ? [again[0].text, ...again[0].alternatives] : [];
    return [...new Set([word.text, ...word.alternatives, ...others])];
  }

  #renderWords() {
    const text = this.#input.value;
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
      marked.map((span) => span.word.box),
      current?.word.box,
    );

    const readings = current ? this.#readingsOf(current) : [];
    const choice = (reading) =>
      button(reading, () => this.#replace(current, reading), {
        tabindex: -1,
        "aria-pressed": reading === text.slice(current.start, current.end),
      });
    this.#choices.replaceChildren(...(readings.length > 1 ? readings.map(choice) : []));
  }

  #renderConflict() {
    const { line } = this;
    if (line.conflict === this.#shown.conflict) return;
    this.#shown.conflict = line.conflict;
    if (!line.conflict) return this.#conflict.replaceChildren();
    const resolve = (text, how) =>
      button(text, () => {
        how.call(line);
        this.focus();
      });
    this.#conflict.replaceChildren(
      html(
        "span",
        { class: "grow" },
        `Not saved. In another tab it was ${line.conflict.state === "deleted" ? "deleted" : "saved as"}: `,
        html("b", {}, line.conflict.text),
      ),
      resolve("Keep mine", line.keepMine),
      resolve("Take theirs", line.takeTheirs),
    );
  }

  #onInput(event) {
    const { value, selectionEnd } = this.#input;
    this.#spans = shifted(this.#spans, this.#typed, value, selectionEnd);
    this.#typed = value;
    if (event.isComposing) this.#renderWords();
    else this.#saveText();
  }

  #saveText() {
    if (this.#input.value !== this.line.text) this.#save("open", TYPING_PAUSE_MS);
  }

  /** With the text as it stands: a phone's keyboard may still be composing a word when Confirm is tapped. */
  #save(state, pause) {
    this.#shown.text = this.#input.value;
    this.line.edit({ text: this.#input.value, state }, pause);
  }

  #onKey(event) {
    if (isComposing(event) || event.ctrlKey || event.metaKey) return;
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter")
      event.repeat || this.#confirm(); // A key held down must not confirm lines unseen.
    else if (event.key === "Escape") this.on.escape();
    else if (by && event.altKey) this.#tryOtherReading(by);
    else if (by && !event.shiftKey) this.on.step(this, by);
    else if (event.key !== "Tab" || !this.#selectDoubt(event.shiftKey)) return;
    event.preventDefault();
  }

  #confirm() {
    if (this.line.state !== "deleted") this.#save("confirmed", 0);
    this.on.step(this, 1);
  }

  /** Returns false where there is none that way, so that Tab leaves the text as usual. */
  #selectDoubt(backwards) {
    const { selectionStart, selectionEnd } = this.#input;
    const doubts = this.#doubts();
    const span = backwards
      ? doubts.findLast(({ end }) => end <= selectionStart)
      : doubts.find(({ start }) => start >= selectionEnd);
    if (span) this.#input.setSelectionRange(span.start, span.end);
    return Boolean(span);
  }

  #tryOtherReading(by) {
    const span = this.#spanAtCaret();
    if (!span) return;
    const readings = this.#readingsOf(span);
    const now = readings.indexOf(this.#input.value.slice(span.start, span.end));
    this.#replace(span, readings.at((now + by) % readings.length));
  }

  #replace(span, reading) {
    const before = this.#spans;
    const growth = reading.length - (span.end - span.start);
    this.#input.setSelectionRange(span.start, span.end);
    document.execCommand("insertText", false, reading); // The only way to edit that the browser's undo follows.
    this.#spans = before.map((other) => {
      if (other === span) return { ...span, end: span.end + growth, touched: true };
      return other.start < span.end ? other : { ...other, start: other.start + growth, end: other.end + growth };
    });
    this.#input.setSelectionRange(span.start, span.end + growth);
    this.#renderWords();
  }
}
