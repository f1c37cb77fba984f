// A page's picture with boxes that can be picked, added, moved, resized and deleted, by pointer or by keyboard.

import { html, svg } from "./dom.js";
import { between, inside, moved, rectOf, rotated, rotatedBox, upright } from "./geometry.js";

const ARROWS = { ArrowLeft: { x: -1 }, ArrowRight: { x: 1 }, ArrowUp: { y: -1 }, ArrowDown: { y: 1 } };
const STEPS_ACROSS = 300; // So many presses of an arrow take a box across the page.
const DRAG_PIXELS = 5; // A shorter drag is a click.
const LEAST_SIDE = 4;
const ZOOMS = [0.5, 0.7, 1, 1.5, 2, 3, 4];

const corners = ([left, top, right, bottom]) =>
  [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map(([x, y]) => ({ x, y }));

const isUsable = ([left, top, right, bottom]) => Math.min(right - left, bottom - top) >= LEAST_SIDE;

export class Picture {
  #page = null;
  #items = [];
  #selected = null;
  #revealed = null; // The box last scrolled to.
  #zoom = 1;
  #image = svg("image", { preserveAspectRatio: "none" });
  #boxes = svg("g");
  #content = svg("g", {}, this.#image, this.#boxes);
  #svg = svg("svg", {}, this.#content);
  #frame = html(
    "div",
    { class: "picture", tabindex: 0, role: "application", "aria-label": "Page and boxes" },
    this.#svg,
  );

  /**
   * An item has a `box` and a `look`, which is its class.
   * `on` holds `pick(item)`, `enter(item)`, `move(item, box)`, `add(box)`, `remove(item)` and `missing()`, and
   * may hold `drawsInside(item)`, for an item on which dragging draws a new box.
   */
  constructor(stage, on) {
    this.on = on;
    const tool = (text, title, click) => html("button", { title, click }, text);
    stage.querySelector(".tools").append(
      tool("Add box", "Add a box (N), or drag on the picture", () => this.#addBelow()),
      tool("−", "Zoom out", () => this.#zoomBy(-1)),
      tool("+", "Zoom in", () => this.#zoomBy(1)),
    );
    stage.append(this.#frame);
    this.#frame.addEventListener("keydown", (event) => this.#onKey(event));
    this.#svg.addEventListener("pointerdown", (event) => this.#startDrag(event));
    this.#svg.addEventListener("mousedown", (event) => event.preventDefault()); // A drag must not select text.
    this.#image.addEventListener("error", () => on.missing());
    // A finger scrolls the picture, except on the selected box.
    this.#svg.addEventListener("touchstart", (event) => event.target.closest(".selected") && event.preventDefault());
  }

  /** `page` has a `width`, a `height` and a `turn`; null shows nothing. */
  show(page, url) {
    this.#page = page;
    this.#svg.classList.toggle("empty", !page);
    if (!page || this.#image.getAttribute("href") === url) return;
    const { transform, viewBox } = upright([0, 0, page.width, page.height], page);
    this.#svg.setAttribute("viewBox", viewBox);
    this.#content.setAttribute("transform", transform);
    this.#image.removeAttribute("href"); // Else the last page would lie under the new boxes until this one loads.
    for (const [name, value] of Object.entries({ width: page.width, height: page.height, href: url })) {
      this.#image.setAttribute(name, value);
    }
  }

  draw(items, selected) {
    this.#items = items;
    this.#selected = selected;
    this.#render(selected, selected?.box);
    if (selected?.box !== this.#revealed) this.#reveal();
  }

  focus() {
    this.#frame.focus();
  }

  #reveal() {
    this.#revealed = this.#selected?.box;
    this.#boxes.querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Draw every box, with `active` on top, at `box`. */
  #render(active, box) {
    const rect = (item, at) => Object.assign(svg("rect", { ...rectOf(at), class: item?.look ?? "" }), { item });
    this.#boxes.replaceChildren(...this.#items.filter((item) => item !== active).map((item) => rect(item, item.box)));
    if (!box) return;
    const handles = corners(box).map(({ x, y }, i, all) =>
      Object.assign(svg("path", { d: `M${x} ${y}h0` }), { item: active, anchor: all[(i + 2) % 4] }),
    );
    this.#boxes.append(svg("g", { class: "selected" }, rect(active, box), ...handles));
  }

  #pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#content.getScreenCTM().inverse());
  }

  #startDrag(down) {
    if (down.button || !this.#page) return;
    const { item: pressed, anchor } = down.target;
    const item = pressed && !anchor && this.on.drawsInside?.(pressed) ? null : pressed;
    const start = this.#pointOf(down);
    const drag = new AbortController();
    const during = (type, listener) => this.#svg.addEventListener(type, listener, { signal: drag.signal });
    const end = () => {
      drag.abort();
      this.#render(this.#selected, this.#selected?.box);
    };
    let box = null;
    this.#frame.focus({ preventScroll: true });
    this.#svg.setPointerCapture(down.pointerId);
    during("pointermove", (event) => {
      if (!box && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG_PIXELS) return;
      const point = this.#pointOf(event);
      if (item && !anchor) box = moved(item.box, { x: point.x - start.x, y: point.y - start.y }, this.#page);
      else box = inside(between(anchor ?? start, point), this.#page);
      this.#render(item, box);
    });
    during("pointercancel", end);
    during("pointerup", () => {
      end();
      if (box ? item : pressed) this.on.pick(pressed);
      if (!box && pressed) this.on.enter(pressed);
      else if (box && isUsable(box)) item ? this.on.move(item, box) : this.on.add(box);
    });
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#page) return;
    const item = this.#selected;
    // By place on the keyboard, not by letter: a Tibetan layout types others.
    if (event.code === "KeyN") this.#addBelow();
    else if (event.code === "Equal" || event.key === "+") this.#zoomBy(1);
    else if (event.code === "Minus" || event.key === "-") this.#zoomBy(-1);
    else if (item && event.key in ARROWS) this.#nudge(item, ARROWS[event.key], event.shiftKey);
    else if (item && (event.key === "Delete" || event.key === "Backspace")) this.on.remove(item);
    else if (item && (event.key === "Enter" || event.key === "Escape")) this.on.enter(item);
    else return;
    event.preventDefault();
  }

  #nudge(item, { x = 0, y = 0 }, resize) {
    const page = this.#page;
    const step = Math.max(1, Math.round(page.width / STEPS_ACROSS));
    const [left, top, right, bottom] = rotatedBox(item.box, -page.turn);
    const box = resize
      ? inside(rotatedBox([left, top, right + x * step, bottom + y * step], page.turn), page)
      : moved(item.box, rotated({ x: x * step, y: y * step }, page.turn), page);
    if (isUsable(box)) this.on.move(item, box);
  }

  #addBelow() {
    const page = this.#page;
    if (!page) return;
    const model = this.#selected?.box ?? [
      0.1 * page.width,
      0,
      0.6 * page.width,
      Math.max(LEAST_SIDE, 0.06 * page.height),
    ];
    const { height } = rectOf(rotatedBox(model, -page.turn));
    this.focus();
    this.on.add(moved(model, rotated({ x: 0, y: 1.2 * height }, page.turn), page));
  }

  #zoomBy(steps) {
    this.#zoom = ZOOMS[ZOOMS.indexOf(this.#zoom) + steps] ?? this.#zoom;
    this.#svg.style.width = `${100 * this.#zoom}%`;
    this.#reveal();
  }
}
