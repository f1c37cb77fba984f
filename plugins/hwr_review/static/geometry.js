// Points are [x, y] and boxes [left, top, right, bottom]. A shape is `{ polygon, baseline }` in its page's own pixels.
// A frame is a matrix that takes those pixels to where the writing runs level, from left to right.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const rectOf = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });

export const cornersOf = ([left, top, right, bottom]) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

export function boundsOf(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export const centreOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

export const holds = ([left, top, right, bottom], [x, y]) => left <= x && x <= right && top <= y && y <= bottom;

export const through = ({ a, b, c, d, e, f }, points) => points.map(([x, y]) => [a * x + c * y + e, b * x + d * y + f]);

/** For writing that runs `degrees` clockwise from the page's x axis. */
export function frameAt(degrees, mirrored) {
  return new DOMMatrix().scale(1, mirrored ? -1 : 1).rotate(-degrees);
}

export function frameOf({ baseline }, page) {
  const [[x0, y0], [x1, y1]] = [baseline[0], baseline.at(-1)];
  return frameAt((Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI, page.mirrored);
}

/** The box around a shape, in a frame. */
export const boundsIn = (frame, { polygon }) => boundsOf(through(frame, polygon));

/** The shape that is `box` in a frame. */
export function shapeOfBox(box, frame = new DOMMatrix()) {
  const polygon = through(frame.inverse(), cornersOf(box));
  return { polygon, baseline: [polygon[3], polygon[2]] };
}

export const transformed = ({ polygon, baseline }, matrix) => ({
  polygon: through(matrix, polygon),
  baseline: through(matrix, baseline),
});

/** A shape stretched until, in a frame, `box` is the box around it. */
export function fitted(shape, box, frame) {
  const [from, to] = [rectOf(boundsIn(frame, shape)), rectOf(box)];
  const stretch = new DOMMatrix()
    .translate(to.x, to.y)
    .scale(to.width / from.width, to.height / from.height)
    .translate(-from.x, -from.y);
  return transformed(shape, frame.inverse().multiply(stretch).multiply(frame));
}

/** Moved as far as the page allows. */
export function moved(shape, [x, y], page) {
  const [left, top, right, bottom] = boundsOf(shape.polygon);
  const by = [clamp(x, -left, page.width - right), clamp(y, -top, page.height - bottom)];
  return transformed(shape, new DOMMatrix().translate(...by));
}

/** In whole pixels of the page, and with its box. */
export function settled(shape, page) {
  const onPage = ([x, y]) => [clamp(Math.round(x), 0, page.width), clamp(Math.round(y), 0, page.height)];
  const polygon = shape.polygon.map(onPage);
  return { polygon, baseline: shape.baseline.map((point) => point.map(Math.round)), box: boundsOf(polygon) };
}

/** Where a word begins and ends along its line, as shares of the line's length. */
export function extentOf(box, line) {
  const frame = frameOf(line, line.page);
  const whole = rectOf(boundsIn(frame, line));
  const [[middle]] = through(frame, [centreOf(box)]);
  // The box of a sloping word is longer than the word, by what the line's thickness adds.
  const { width, height } = rectOf(box);
  const [cos, sin] = [Math.abs(frame.a), Math.abs(frame.c)];
  const length = cos > sin ? (width - whole.height * sin) / cos : (height - whole.height * cos) / sin;
  const half = Math.max(length, whole.height / 4) / 2;
  return [middle - half, middle + half].map((x) => clamp((x - whole.x) / whole.width, 0, 1));
}
