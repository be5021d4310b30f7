// Breaks a sentence into lines, and spaces its words so that the labels of neighbours sit side by side.

/** @import { Ruler } from "./fonts.js" */
/** @import { Scene, SceneSpan } from "./scene.js" */

/**
 * @typedef {object} Piece
 * @property {number} start
 * @property {number} end
 * @property {string} text
 * @property {boolean} blank
 * @property {boolean} opens whether a line may start with it
 * @property {number} [width]
 * @property {number} [x]
 * @property {{first: number, end: number, label: number, words?: number}} [group] the labelled words that it starts
 */

const LABEL_GAP = 6;
const LONGEST_PIECE = 16;
const BLANK = /[\s\p{Cc}]/u;
const JOINS = /[\p{M}\p{Emoji_Modifier}\u200d]/u;

/** @param {string} letter */
export const isBlank = (letter) => letter <= " " || (letter > "~" && BLANK.test(letter));

const joinsPrevious = (letters, offset) => JOINS.test(letters[offset]) || letters[offset - 1] === "\u200d";

/**
 * Runs of letters that end at a blank or at a span's edge. A line may break before those that start a word.
 * @param {string[]} letters
 * @param {Scene} scene
 * @param {Ruler} ruler
 */
function pieces(letters, scene, ruler) {
  const edges = new Set(scene.spans.flatMap((span) => span.fragments.flat()));
  /** @type {Piece[]} */
  const found = [];
  for (let offset = scene.start; offset < scene.end; offset++) {
    const blank = isBlank(letters[offset]);
    const last = found.at(-1);
    const full = last && offset - last.start >= LONGEST_PIECE && !joinsPrevious(letters, offset);
    if (!last || last.blank !== blank || edges.has(offset) || full) {
      found.push({ start: offset, end: offset, text: "", blank, opens: !last || (last.blank && !blank) });
    }
    const piece = found.at(-1);
    piece.text += blank ? " " : letters[offset];
    piece.end = offset + 1;
  }
  for (const piece of found) piece.width = ruler(piece.text);
  return found;
}

/**
 * Tells each piece that starts labelled words how wide the words and their widest label are.
 * @param {Piece[]} all
 * @param {Scene} scene
 * @param {(span: SceneSpan) => number} labelWidth
 */
function reserve(all, scene, labelWidth) {
  const indexOf = new Map(all.map((piece, index) => [piece.start, index]));
  const labelled = scene.spans.filter((span) => span.home).map((span) => [...span.fragments[0], labelWidth(span)]);
  let group = null;
  for (const [start, end, width] of labelled.sort((a, b) => a[0] - b[0])) {
    if (!indexOf.has(start)) continue;
    if (!group || start >= group.end) {
      group = { end, label: 0, first: indexOf.get(start) };
      all[group.first].group = group;
    }
    group.end = Math.max(group.end, end);
    group.label = Math.max(group.label, width);
  }
  for (const { group } of all.filter((piece) => piece.group)) {
    group.words = 0;
    for (let index = group.first; all[index]?.start < group.end; index++) {
      group.words += all[index].width;
      // A short span moves to the next line whole.
      if (index > group.first && group.end - all[group.first].start < 30) all[index].opens = false;
    }
  }
}

/**
 * Places pieces from `first` until the line is full, and returns the index of the first one left.
 * @param {Piece[]} all
 * @param {number} first
 * @param {number} width
 */
function fill(all, first, width) {
  let [x, labelsEnd, lastOpening, lastLabelled] = [0, -LABEL_GAP, first, -1];
  for (let index = first; index < all.length; index++) {
    const piece = all[index];
    if (piece.opens) lastOpening = index;
    let right = x + piece.width;
    if (piece.group) {
      const overhang = (piece.group.label - piece.group.words) / 2;
      const shift = Math.max(0, labelsEnd + LABEL_GAP + overhang - x);
      x += shift;
      // The gap goes before an opening bracket or a prefix, unless that has a label too.
      if (lastOpening > lastLabelled) for (const before of all.slice(lastOpening, index)) before.x += shift;
      lastLabelled = index;
      labelsEnd = x + piece.group.words + overhang;
      right = overhang > 0 ? labelsEnd : x + piece.width;
    }
    if (right > width && !piece.blank && index > first) return lastOpening > first ? lastOpening : index;
    piece.x = x;
    x += piece.width;
  }
  return all.length;
}

export class Line {
  /**
   * @param {Piece[]} pieces
   * @param {Ruler} ruler
   */
  constructor(pieces, ruler) {
    this.pieces = pieces;
    this.ruler = ruler;
    this.start = pieces[0].start;
    this.end = pieces.at(-1).end;
  }

  /**
   * The left edge of the letter at `offset`, or with `after` the right edge of the one before it.
   * @param {number} offset
   */
  x(offset, after = false) {
    const piece = this.pieces.find((other) => (after ? offset <= other.end : offset < other.end)) ?? this.pieces.at(-1);
    if (offset >= piece.end) return piece.x + piece.width;
    return piece.x + this.ruler([...piece.text].slice(0, Math.max(0, offset - piece.start)).join(""));
  }

  /**
   * The left and right of the part of a range that is on this line, if any.
   * @param {number} start
   * @param {number} end
   */
  extent(start, end) {
    if (start >= this.end || end <= this.start) return null;
    return [this.x(Math.max(start, this.start)), this.x(Math.min(end, this.end), true)];
  }

  /**
   * The offset of the letter under `x`, or of the nearest one.
   * @param {number} x
   */
  letterAt(x) {
    const piece = this.pieces.find((other) => x < other.x + other.width) ?? this.pieces.at(-1);
    let offset = piece.start;
    while (offset + 1 < piece.end && this.x(offset + 1) <= x) offset++;
    return offset;
  }

  /** Stretches of text with no added space inside. */
  get runs() {
    const runs = [];
    for (const { x, width, text } of this.pieces) {
      const last = runs.at(-1);
      if (last && Math.abs(last.x + last.width - x) < 0.01)
        Object.assign(last, { text: last.text + text, width: last.width + width });
      else runs.push({ x, width, text });
    }
    return runs;
  }
}

/**
 * @param {string[]} letters
 * @param {Scene} scene
 * @param {number} width
 * @param {Ruler} ruler
 * @param {(span: SceneSpan) => number} labelWidth
 */
export function breakLines(letters, scene, width, ruler, labelWidth) {
  const all = pieces(letters, scene, ruler);
  reserve(all, scene, labelWidth);
  const lines = [];
  for (let first = 0; first < all.length; ) {
    const next = fill(all, first, width);
    lines.push(new Line(all.slice(first, next), ruler));
    first = next;
  }
  return lines;
}
