// A page's picture, stood level, with shapes that can be picked, added, moved, resized and deleted, by pointer or by
// keyboard.

import { button, changeDetector, html, letterOf, svg } from "./dom.js";
import {
  boundsIn,
  boundsOf,
  clamp,
  cornersOf,
  fitted,
  frameAt,
  frameOf,
  moved,
  rectOf,
  settled,
  shapeOfBox,
  through,
} from "./geometry.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS_ACROSS = 300; // So many presses of an arrow take a box across the page.
const LABEL_PIXELS = [6, 9]; // Its least and greatest radius on the screen.
const SMALL_PIXELS = 36; // Handles of the usual size would hide a narrower box.
const DRAG_PIXELS = 5; // A shorter drag is a click.
const LEAST_SIDE = 4;
const FEW_LINES = 4; // So few say little of where a page's writing is.
const ZOOMS = [0.5, 0.7, 1, 1.5, 2, 3, 4, 6];

export class Picture {
  #page = null;
  #frame = null;
  #view = null; // The box around the whole page, in the frame.
  #items = [];
  #selected = null;
  #dragged = null; // `{ key, shape }`, while the pointer is down.
  #zoom = 1;
  #isZoomChosen = false;
  #isNewFit = changeDetector();
  #isNewPage = changeDetector();
  #isNewDrawing = changeDetector();
  #isNewPlace = changeDetector();
  #image = svg("image", { preserveAspectRatio: "none" });
  #shapes = svg("g");
  #svg = svg("svg", { class: "empty" }, this.#image, this.#shapes);
  element = html("div", { class: "picture", tabindex: 0, role: "application", "aria-label": "Page and boxes" });

  /**
   * An item is a shape with a `key`, a `look`, which is its class, and perhaps a `label`.
   * `on` holds `pick(key)`, `enter(key)`, `move(key, shape)`, `add(shape)`, `remove(key)` and `missing()`. It may hold
   * `drawsInside(key)`, for an item on which dragging draws a new box, and `fitsWriting()`.
   */
  constructor(stage, on) {
    this.on = on;
    const tool = (text, title, click) => button(text, click, { title, "aria-label": title });
    stage.querySelector(".tools").append(
      tool("Add box", "Add a box (N), or drag on the picture", () => this.#addBelow()),
      tool("−", "Zoom out", () => this.#zoomBy(-1)),
      tool("+", "Zoom in", () => this.#zoomBy(1)),
    );
    stage.append(this.element);
    this.element.append(this.#svg);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#svg.addEventListener("pointerdown", (event) => this.#startDrag(event));
    this.#svg.addEventListener("mousedown", (event) => event.preventDefault()); // A drag must not select text.
    this.#image.addEventListener("error", () => this.#page && on.missing());
    new ResizeObserver(() => this.#page && this.#drawShapes()).observe(this.#svg);
    // A finger scrolls the picture, except on the selected box.
    this.#svg.addEventListener("touchstart", (event) => event.target.closest(".selected") && event.preventDefault());
  }

  /** Its width over its height, as it is shown. */
  get aspect() {
    return this.#page ? this.#view.width / this.#view.height : 1;
  }

  /** `page` has a `width`, a `height`, and the `angle` and `mirrored` of its writing. Null shows nothing. */
  draw(page, url, items, selectedKey) {
    this.#page = page;
    this.#items = items;
    this.#selected = items.find((item) => item.key === selectedKey);
    if (this.#isNewPage(page && url, page?.angle, page?.mirrored)) this.#showPage(url);
    if (!page || !this.#isNewDrawing(JSON.stringify([url, page, items, selectedKey]))) return;
    if (this.on.fitsWriting && this.#isNewFit(url, page.angle, items.length > FEW_LINES)) this.#fit();
    this.#drawShapes();
    if (this.#isNewPlace(selectedKey, String(this.#selected?.polygon))) this.#reveal();
  }

  focus() {
    this.element.focus();
  }

  #showPage(url) {
    const page = this.#page;
    this.#isNewFit(null);
    this.#svg.classList.toggle("empty", !page);
    this.#image.removeAttribute("href"); // Else the last page would lie under the new boxes until this one loads.
    if (!page) return;
    this.#frame = frameAt(page.angle, page.mirrored);
    this.#view = rectOf(boundsOf(through(this.#frame, cornersOf([0, 0, page.width, page.height]))));
    this.#svg.setAttribute("viewBox", Object.values(this.#view).join(" "));
    const attributes = { width: page.width, height: page.height, transform: String(this.#frame), href: url };
    for (const [name, value] of Object.entries(attributes)) this.#image.setAttribute(name, value);
  }

  /** Until the person zooms, the writing fills the width, and the desk around it is out of sight. */
  #fit() {
    if (this.#isZoomChosen) return;
    if (this.#items.length <= FEW_LINES || !this.on.fitsWriting()) return this.#setZoom(1);
    const writing = rectOf(boundsOf(this.#items.flatMap(({ polygon }) => through(this.#frame, polygon))));
    this.#setZoom(clamp((0.86 * this.#view.width) / writing.width, 1, 3));
    const scale = this.#svg.clientWidth / this.#view.width;
    const left = (writing.x + writing.width / 2 - this.#view.x) * scale - this.element.clientWidth / 2;
    this.element.scrollTo(left, (writing.y - this.#view.y) * scale - 30);
    this.#isNewPlace(null); // So that the line in hand is brought back into sight.
  }

  #setZoom(zoom) {
    this.#zoom = zoom;
    this.#svg.style.width = `${100 * zoom}%`;
  }

  #reveal() {
    this.#shapes.querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The selected shape, or the one being dragged, lies on top and has handles. */
  #drawShapes() {
    const active = this.#dragged
      ? { ...this.#items.find((item) => item.key === this.#dragged.key), ...this.#dragged.shape }
      : this.#selected;
    const outline = ({ key, polygon, look = "" }) =>
      Object.assign(svg("polygon", { points: through(this.#frame, polygon).join(" "), class: look }), { key });
    const others = this.#items.filter((item) => item.key !== active?.key);
    const unit = this.#view.width / (this.#svg.clientWidth || 1);
    const labels = this.#items.filter((item) => item.label).map((item) => this.#labelOf(item, unit));
    this.#shapes.replaceChildren(...others.map(outline), ...labels);
    if (!active) return;
    const own = frameOf(active, this.#page);
    const corners = cornersOf(boundsIn(own, active));
    const handles = through(this.#frame.multiply(own.inverse()), corners).map(([x, y], i) =>
      Object.assign(svg("path", { d: `M${x} ${y}h0` }), { key: active.key, anchor: corners[(i + 2) % 4] }),
    );
    const isSmall = rectOf(boundsIn(own, active)).width < SMALL_PIXELS * unit;
    this.#shapes.append(svg("g", { class: isSmall ? "selected small" : "selected" }, outline(active), ...handles));
  }

  /** Just before the line's start. `unit` is a pixel of the screen in those of the page. */
  #labelOf(item, unit) {
    const own = frameOf(item, this.#page);
    const { x, y, width, height } = rectOf(boundsIn(own, item));
    const r = clamp(0.4 * (height / unit), ...LABEL_PIXELS) * unit;
    const place = [item.rtl ? x + width + 1.3 * r : x - 1.3 * r, y + height / 2];
    const [[before, cy]] = through(this.#frame.multiply(own.inverse()), [place]);
    const cx = clamp(before, this.#view.x + r, this.#view.x + this.#view.width - r);
    const text = svg("text", { x: cx, y: cy, "font-size": 1.1 * r }, item.label);
    return svg("g", { class: `label ${item.look}` }, svg("circle", { cx, cy, r }), text);
  }

  /** In the page's own pixels. */
  #pointOf({ clientX, clientY }) {
    return through(this.#image.getScreenCTM().inverse(), [[clientX, clientY]])[0];
  }

  #startDrag(down) {
    if (down.button || !this.#page) return;
    const { key, anchor } = down.target;
    const item = !anchor && key && this.on.drawsInside?.(key) ? null : this.#items.find((each) => each.key === key);
    const start = this.#pointOf(down);
    const drag = new AbortController();
    const during = (type, listener) => this.#svg.addEventListener(type, listener, { signal: drag.signal });
    const end = () => {
      drag.abort();
      this.#dragged = null;
      if (this.#page) this.#drawShapes();
    };
    this.element.focus({ preventScroll: true });
    this.#svg.setPointerCapture(down.pointerId);
    during("pointermove", (event) => {
      const isShort = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG_PIXELS;
      if (!this.#page || (!this.#dragged && isShort)) return;
      this.#dragged = { key: item?.key, shape: this.#draggedShape(item, anchor, start, this.#pointOf(event)) };
      this.#drawShapes();
    });
    during("pointercancel", end);
    during("pointerup", () => {
      const shape = this.#dragged?.shape;
      end();
      if (shape ? item : key) this.on.pick(key);
      if (shape) this.#hand(shape, item);
      else if (key) this.on.enter(key);
    });
  }

  #draggedShape(item, anchor, start, point) {
    if (!item) return shapeOfBox(boundsOf(through(this.#frame, [start, point])), this.#frame);
    if (!anchor) return moved(item, [point[0] - start[0], point[1] - start[1]], this.#page);
    const own = frameOf(item, this.#page);
    return fitted(item, boundsOf([anchor, ...through(own, [point])]), own);
  }

  /** Give a new or changed shape to the owner, unless too little of it is left. */
  #hand(loose, item) {
    if (!this.#page) return;
    const shape = settled(loose, this.#page);
    const { width, height } = rectOf(boundsIn(frameOf(shape, this.#page), shape));
    if (Math.min(width, height) < LEAST_SIDE) return;
    if (item) this.on.move(item.key, shape);
    else this.on.add(shape);
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#page) return;
    const item = this.#selected;
    if (letterOf(event) === "n") this.#addBelow();
    else if (event.code === "Equal" || event.key === "+") this.#zoomBy(1);
    else if (event.code === "Minus" || event.key === "-") this.#zoomBy(-1);
    else if (item && event.key in ARROWS) this.#nudge(item, ARROWS[event.key], event.shiftKey);
    else if (item && (event.key === "Delete" || event.key === "Backspace")) this.on.remove(item.key);
    else if (item && (event.key === "Enter" || event.key === "Escape")) this.on.enter(item.key);
    else return;
    event.preventDefault();
  }

  #nudge(item, direction, resize) {
    const step = Math.max(1, Math.round(this.#page.width / STEPS_ACROSS));
    const [x, y] = direction.map((sign) => sign * step);
    const own = frameOf(item, this.#page);
    const [left, top, right, bottom] = boundsIn(own, item);
    if (resize) this.#hand(fitted(item, [left, top, right + x, bottom + y], own), item);
    else this.#hand(moved(item, through(this.#frame.inverse(), [[x, y]])[0], this.#page), item);
  }

  #addBelow() {
    if (!this.#page) return;
    const { x, y, width, height } = this.#view;
    const frame = this.#selected ? frameOf(this.#selected, this.#page) : this.#frame;
    const above = this.#selected
      ? boundsIn(frame, this.#selected)
      : [x + 0.1 * width, y, x + 0.6 * width, y + Math.max(LEAST_SIDE, 0.06 * height)];
    const [down] = through(frame.inverse(), [[0, 1.2 * rectOf(above).height]]);
    this.focus();
    this.#hand(moved(shapeOfBox(above, frame), down, this.#page));
  }

  #zoomBy(steps) {
    const next = steps > 0 ? ZOOMS.find((zoom) => zoom > this.#zoom) : ZOOMS.findLast((zoom) => zoom < this.#zoom);
    this.#isZoomChosen = true;
    this.#setZoom(next ?? this.#zoom);
    this.#reveal();
  }
}
