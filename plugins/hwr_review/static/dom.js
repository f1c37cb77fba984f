// Builds elements. Strings always become text nodes, never markup.

const NOTICE_MS = 6000;

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** An attribute whose value is a function is a listener for the event of that name. */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Whether a key belongs to an input method. Safari says so only by the key code, for the key that ends composing. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Show a message: news for a while, and anything else until it is clicked or removed. */
export function notify(message, kind = "news") {
  const notice = html("button", { class: `notice ${kind}`, click: () => notice.remove() }, message);
  byId("notices").append(notice);
  if (kind === "news") setTimeout(() => notice.remove(), NOTICE_MS);
  return notice;
}
