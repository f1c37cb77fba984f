// The picture of a line, level and alone, with some of its words marked.

import { lineUrl } from "./api.js";
import { changeDetector, html } from "./dom.js";
import { boundsIn, extentOf, frameOf, rectOf } from "./geometry.js";

const EDGE = 0.2; // The share of the view, at either side, that the caret is kept out of.

export class Crop {
  #image = html("img", { alt: "The writing", loading: "lazy", draggable: false });
  #marks = html("div");
  #strip = html("div", { class: "strip" }, this.#image, this.#marks);
  #hasMoved = changeDetector();
  #line = null;
  element = html("div", { class: "crop", tabindex: -1 }, this.#strip);

  /** `saved` is the line as the server has it, which is what its picture is cut by. */
  show(saved) {
    this.#line = saved;
    if (!this.#hasMoved(saved.cut)) return;
    const { width, height } = rectOf(boundsIn(frameOf(saved, saved.page), saved));
    this.#strip.style.setProperty("--aspect", width / Math.max(1, height));
    this.#strip.classList.toggle("rtl", saved.rtl);
    this.#image.src = `${lineUrl(saved)}/picture?cut=${saved.cut}`;
  }

  /** `current` is one of the `words`, or undefined. */
  mark(words, current) {
    const markOf = (word) => {
      const [start, end] = extentOf(word.box, this.#line);
      const mark = html("i", { class: word === current ? "current" : "" });
      Object.assign(mark.style, { left: `${100 * start}%`, width: `${100 * (end - start)}%` });
      return mark;
    };
    this.#marks.replaceChildren(...words.map(markOf));
  }

  /** Scroll a long line to the place that is `share` of the way through a word. */
  follow(word, share) {
    const [start, end] = extentOf(word.box, this.#line);
    const { clientWidth, scrollLeft, scrollWidth } = this.element;
    const x = (start + (this.#line.rtl ? 1 - share : share) * (end - start)) * scrollWidth;
    const place = (x - scrollLeft) / clientWidth;
    if (place < EDGE || place > 1 - EDGE) this.element.scrollLeft = x - clientWidth / 2;
  }
}
