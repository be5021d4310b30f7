// Choosing a range of the text, with the mouse or the keyboard. It snaps to words unless `exact`.

import { isBlank } from "../../../display/js/lines.js";

/** @import { Words } from "./review.js" */

const WORD = /[\p{L}\p{N}\p{M}]/u;

/** Whether `offset` falls inside a word. */
const splitsWord = (letters, offset) => WORD.test(letters[offset - 1] ?? "") && WORD.test(letters[offset] ?? "");

/**
 * The range that covers two letters, without blanks at its ends. Null if it holds nothing else.
 * @param {string[]} letters
 * @param {number} one
 * @param {number} other
 * @param {boolean} exact
 */
export function between(letters, one, other, exact) {
  let [start, end] = [Math.min(one, other), Math.max(one, other) + 1];
  while (start < end && isBlank(letters[start])) start++;
  while (start < end && isBlank(letters[end - 1])) end--;
  if (start === end) return null;
  while (!exact && splitsWord(letters, start)) start--;
  while (!exact && splitsWord(letters, end)) end++;
  return { start, end };
}

/**
 * The nearest word, or letter, that starts at or after `offset`; going back, that ends at or before it.
 * @param {string[]} letters
 * @param {number} offset
 * @param {number} direction
 * @param {boolean} exact
 */
export function wordFrom(letters, offset, direction, exact) {
  let at = direction > 0 ? offset : offset - 1;
  while (letters[at] && isBlank(letters[at])) at += direction;
  return letters[at] ? between(letters, at, at, exact) : null;
}

/**
 * An arrow moves the range along, or the start of a span being reshaped. With `extend` it moves the end.
 * @param {string[]} letters
 * @param {Words} words
 * @param {number} direction
 * @param {{extend: boolean, exact: boolean}} keys
 */
export function moved(letters, words, direction, { extend, exact }) {
  const { start, end, moving } = words;
  if (!extend && !moving) return wordFrom(letters, direction > 0 ? end : start, direction, exact) ?? words;
  const edge = extend ? end : start;
  let word = wordFrom(letters, edge, direction, exact);
  // Shrinking gives up the word at the edge, and stops at the one beyond it.
  if (word && extend === direction < 0)
    word = wordFrom(letters, direction > 0 ? word.end : word.start, direction, exact);
  const next = word && (extend ? { ...words, end: word.end } : { ...words, start: word.start });
  return next && next.start < next.end ? next : words;
}
