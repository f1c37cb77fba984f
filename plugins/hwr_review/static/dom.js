// Builds elements. Strings always become text nodes, never markup.

const NOTICE_MS = 6000;

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

/** An attribute whose value is a function is a listener for the event of that name. A false child is left out. */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, text);

/** An unchanged text is left alone, so that it stays selected and is not read aloud again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes a test of whether any of its arguments differs from the last call's, for a view to skip needless work. */
export function changeDetector() {
  let last = null;
  return (...values) => {
    const differs = !last || values.some((value, i) => value !== last[i]);
    last = values;
    return differs;
  };
}

/** Make `elements` the children of `parent`. Those that are in order already stay put, and so keep the focus. */
export function arrange(parent, elements) {
  const wanted = new Set(elements);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const element of elements) {
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Its file and that file's folder, since a whole path would be cut off before its name. */
export const pageName = ({ source, page }) =>
  source.split(/[/\\]/).slice(-2).join("/") + (page > 1 ? `, page ${page}` : "");

/** The attributes of an element that holds a line's text. */
export const scriptOf = (line) => ({ lang: line.language, dir: line.rtl ? "rtl" : "ltr" });

/** Whether a key belongs to an input method. Safari says so only by the key code, for the key that ends composing. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** A key's Latin letter. In a layout of another script, such as Tibetan, that is the letter of its place. */
export const letterOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();

/** Show a message: news for a while, and anything else until it is clicked or removed. */
export function notify(message, kind = "news") {
  for (const old of [...byId("notices").children])
    if (old.matches(".news") || old.textContent === message) old.remove();
  const notice = button(message, () => notice.remove(), { class: `notice ${kind}`, tabindex: -1 });
  byId("notices").append(notice);
  if (kind === "news") setTimeout(() => notice.remove(), NOTICE_MS);
  return notice;
}

/** Ask before doing something. With `text`, the answer is that text as the person leaves it. Null is a no. */
export function ask(question, action, { text, isGrave = false } = {}) {
  const dialog = byId("question");
  const { answer, yes } = dialog.querySelector("form").elements;
  dialog.querySelector("p").textContent = question;
  Object.assign(answer, { hidden: text === undefined, disabled: text === undefined, value: text ?? "" });
  Object.assign(yes, { textContent: action, className: isGrave ? "grave" : "primary" });
  dialog.returnValue = "";
  dialog.showModal();
  if (text === undefined) dialog.querySelector("[data-close]").focus();
  else answer.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? answer.value.trim() || (text ?? true) : null);
  });
}
