// All that the page knows. Views draw from it, and nothing changes it without `update`.
//
// `home`, `review` and `design` each belong to one address, and are made anew when that changes. Whatever waits for
// the server holds on to its own, so an answer that comes late changes something that is no longer shown.

export const state = {
  home: null,
  review: null,
  design: null,
  /** The edits that the server lacks, oldest first. */
  unsent: [],
  /** Why they cannot be sent just now. */
  obstacle: "",
  /** What this tab is uploading: `{ batch, name, left }`. */
  upload: null,
};

const views = [];
let isDrawing = false;
let isStale = false;

export const watch = (view) => views.push(view);

/** Change a part of the state, and draw every view. */
export function update(part = state, changes = {}) {
  Object.assign(part, changes);
  isStale = true;
  if (isDrawing) return; // Drawing moves the focus, which may bring us back here.
  isDrawing = true;
  try {
    while (isStale) {
      isStale = false;
      for (const view of views) view(state);
    }
  } finally {
    isDrawing = false;
  }
}
