// Follows each word that was read through the edits to its line's text.

/** Where each of `words` lies in `text`. A span is `touched` once a person has changed it. */
export function spansOf(text, words) {
  let end = 0;
  return words.flatMap((word) => {
    const start = text.indexOf(word.text, end);
    if (start < 0) return [];
    end = start + word.text.length;
    return [{ word, start, end, touched: false }];
  });
}

/** The same spans after one edit turned `before` into `after` and left the caret at `caret`. */
export function shifted(spans, before, after, caret) {
  let tail = 0;
  while (tail < Math.min(before.length, after.length - caret) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const oldEnd = before.length - tail;
  const newEnd = after.length - tail;
  let head = 0;
  while (head < Math.min(oldEnd, newEnd) && before[head] === after[head]) head++;
  const growth = newEnd - oldEnd;

  let absorbed = false;
  return spans.flatMap((span) => {
    const extended = span.touched && span.end === head; // Typing goes on at the end of a word being retyped.
    if (span.end <= head && !extended) return [span];
    if (span.start >= oldEnd && !extended) return [{ ...span, start: span.start + growth, end: span.end + growth }];
    if (absorbed) return [];
    absorbed = true;
    return [{ ...span, start: Math.min(span.start, head), end: Math.max(span.end + growth, newEnd), touched: true }];
  });
}

const bare = (word) => word.replace(/^\p{P}+|\p{P}+$/gu, "");

/** The words of `text` that a person has changed into one other word, as `{ from, to }`. */
export function correctionsOf(spans, text) {
  return spans
    .filter((span) => span.touched)
    .map(({ word, start, end }) => ({ from: bare(word.text), to: bare(text.slice(start, end).trim().normalize()) }))
    .filter(({ from, to }) => from && to && from !== to && !/[\s\ufffd]/.test(from + to));
}
