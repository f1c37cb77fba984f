// The picture of a line, with some of its words marked.

import { pageUrl } from "./api.js";
import { html, svg } from "./dom.js";
import { inside, rectOf, rotatedBox, upright } from "./geometry.js";

const MARGINS = [0.4, 0.12]; // Along and across, in line heights, so that what the box cuts can still be seen.

export class Crop {
  element = html("div", { class: "crop" });
  #box = null;
  #marks = svg("g");
  #marked = [[], undefined];
  #place = null; // Takes a word's box to its place in what is shown.

  show(line) {
    if (String(line.box) === this.#box) return;
    this.#box = String(line.box);
    if (line.crowded) this.#showAlone(line);
    else this.#showAsItLies(line);
  }

  /** `current` is one of `boxes`, or undefined. A long line is scrolled to it. */
  mark(boxes, current) {
    this.#marked = [boxes, current];
    if (!this.#place) return;
    const rect = (box) => svg("rect", { ...rectOf(this.#place(box)), class: box === current ? "current" : "" });
    this.#marks.replaceChildren(...boxes.map(rect));
    const word = this.#marks.querySelector(".current")?.getBoundingClientRect();
    const frame = word && this.element.getBoundingClientRect();
    if (word && (word.left < frame.left || word.right > frame.right)) {
      this.element.scrollLeft += (word.left + word.right - frame.left - frame.right) / 2;
    }
  }

  #showAsItLies({ box, page }) {
    const { width, height } = rectOf(box);
    const margins = page.turn % 180 ? MARGINS.toReversed() : MARGINS;
    const widened = box.map((edge, i) => edge + (i < 2 ? -1 : 1) * margins[i % 2] * Math.min(width, height));
    const shown = inside(widened, page);
    this.#fill(`${pageUrl(page)}/picture?box=${shown}`, shown, page, (word) => word);
  }

  /** A box that holds parts of other lines would not say which is meant, so the server cuts the line out, level. */
  async #showAlone({ box, page, url }) {
    const image = Object.assign(new Image(), { src: `${url}/picture?box=${box}` });
    await image.decode().catch(() => {});
    if (String(box) !== this.#box) return;
    if (!image.naturalWidth) return this.#showAsItLies({ box, page });
    const { x, width } = rectOf(rotatedBox(box, -page.turn));
    const along = (edge) => ((edge - x) / width) * image.naturalWidth;
    this.#fill(image.src, [0, 0, image.naturalWidth, image.naturalHeight], { turn: 0 }, (word) => {
      const [left, , right] = rotatedBox(word, -page.turn);
      return [along(left), 0, along(right), image.naturalHeight];
    });
  }

  #fill(href, shown, page, place) {
    const { transform, viewBox, aspect } = upright(shown, page);
    const image = svg("image", { ...rectOf(shown), preserveAspectRatio: "none", href });
    const content = svg("g", { transform }, image, this.#marks);
    this.element.replaceChildren(svg("svg", { viewBox, role: "img", "aria-label": "The writing" }, content));
    this.element.style.setProperty("--aspect", aspect);
    this.#place = place;
    this.mark(...this.#marked);
  }
}
