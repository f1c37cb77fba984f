// A line, and the saving of its edits. An edit stays in localStorage until the server has it, so that it outlives
// both a stopped server and a closed tab.

import { get, pageUrl, request, service } from "./api.js";
import { notify } from "./dom.js";

const RETRY_MS = 1500;
const PREFIX = "unsent:";
const known = new Map();

/** The lines with edits that the server lacks. */
export const unsent = new Set();

/** Fires `change` for any change to a line, and `saved` when the server has taken one. */
export const lineEvents = new EventTarget();

const announce = (type, line) => lineEvents.dispatchEvent(new CustomEvent(type, { detail: line }));
const urlOf = (view) => `${pageUrl(view.page)}/lines/${view.number}`;

export class Line {
  /** The server's version, where someone else changed the line first. */
  conflict = null;
  offline = false;
  #edits = 0;
  #sending = false;
  #timer;

  /** The one object for the line that the server's `view` describes. */
  static of(view) {
    const url = urlOf(view);
    if (!known.has(url)) known.set(url, Object.assign(new Line(), view));
    const line = known.get(url);
    if (view.revision > line.revision && !unsent.has(line)) line.#adopt(view);
    return line;
  }

  /** Send what an earlier visit left unsent. */
  static recover() {
    for (const [key, stored] of Object.entries(localStorage)) {
      if (key.startsWith(PREFIX)) Line.of(JSON.parse(stored)).edit({});
    }
  }

  get url() {
    return urlOf(this);
  }

  /** How it is shown: `sure`, `doubtful`, `confirmed` or `deleted`. */
  get look() {
    if (this.state !== "open") return this.state;
    return this.sureness < service.doubtful ? "doubtful" : "sure";
  }

  /** Change `text`, `box` or `state`, and save once `pause` milliseconds pass with no other change. */
  edit(changes, pause = 0) {
    Object.assign(this, changes);
    this.#edits += 1;
    unsent.add(this);
    this.#keep();
    this.#sendIn(pause);
    announce("change", this);
  }

  /** What the model reads in the box as it now lies. */
  readAgain() {
    return get(`${this.url}/reading?box=${this.box}`);
  }

  keepMine() {
    this.revision = this.conflict.revision;
    this.conflict = null;
    this.edit({});
  }

  takeTheirs() {
    this.#settle();
    this.#adopt(this.conflict);
  }

  #adopt(view) {
    Object.assign(this, view, { conflict: null });
    announce("change", this);
  }

  #keep() {
    localStorage.setItem(PREFIX + this.url, JSON.stringify({ ...this, conflict: null }));
  }

  #settle() {
    unsent.delete(this);
    localStorage.removeItem(PREFIX + this.url);
  }

  #sendIn(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), pause);
  }

  async #send() {
    if (this.#sending || this.conflict || !unsent.has(this)) return;
    const { text, box, state, revision } = this;
    const editsSent = this.#edits;
    this.#sending = true;
    this.offline = false;
    try {
      const saved = await request("PUT", this.url, { text, box, state, revision });
      Object.assign(this, { revision: saved.revision, sureness: saved.sureness, problem: saved.problem });
      if (editsSent === this.#edits) {
        this.words = saved.words;
        this.#settle();
      } else {
        this.edit({});
      }
      announce("saved", this);
    } catch (error) {
      this.#fail(error);
    }
    this.#sending = false;
    announce("change", this);
  }

  #fail(error) {
    if (error.status === 409) {
      this.conflict = error.answer.current;
    } else if (error.status === 404) {
      unsent.delete(this); // It is from another workspace, and stays stored for when that one is served.
    } else if (error.status === 422) {
      notify(`Not saved: ${error.message}`, "error");
    } else {
      this.offline = true;
      this.#sendIn(RETRY_MS);
    }
  }
}
