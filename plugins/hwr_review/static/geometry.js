// Boxes are [left, top, right, bottom] in a page's own pixels, however the page is turned for showing.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const rectOf = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });

export const between = (a, b) => [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y)];

export const inside = (box, page) => box.map((edge, i) => clamp(Math.round(edge), 0, i % 2 ? page.height : page.width));

/** Moved as far as the page allows. */
export function moved([left, top, right, bottom], by, page) {
  const x = clamp(by.x, -left, page.width - right);
  const y = clamp(by.y, -top, page.height - bottom);
  return inside([left + x, top + y, right + x, bottom + y], page);
}

export function holdsCentreOf([left, top, right, bottom], other) {
  const [x, y] = [(other[0] + other[2]) / 2, (other[1] + other[3]) / 2];
  return left <= x && x <= right && top <= y && y <= bottom;
}

export const rotated = (point, degrees) => new DOMMatrix().rotate(degrees).transformPoint(point);

export const rotatedBox = ([left, top, right, bottom], degrees) =>
  between(rotated({ x: left, y: top }, degrees), rotated({ x: right, y: bottom }, degrees));

/** What an SVG needs to show `box` with its writing upright: a transform for its content, and its view. */
export function upright(box, page) {
  const view = rectOf(rotatedBox(box, -page.turn));
  return {
    transform: `rotate(${-page.turn})`,
    viewBox: Object.values(view).join(" "),
    aspect: view.width / view.height,
  };
}
