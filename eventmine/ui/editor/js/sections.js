// A paper's sections as runs of sentences, and which of them are folded away.

/** @import { Snapshot } from "./review.js" */

/**
 * @typedef {{heading: string, kind: string, start: number, end: number}} Section
 *
 * @typedef {object} Part a section, or several Methods sections or captions in a row
 * @property {string} heading
 * @property {string} kind
 * @property {number[]} sections
 * @property {number} first sentence
 * @property {number} last sentence
 * @property {boolean} folded
 */

const NAMES = { title: "Title", abstract: "Abstract", methods: "Methods", caption: "Captions" };

export class Sections {
  /** @type {Part[]} */
  parts = [];
  /** @type {Part[]} */
  bySentence = [];

  /**
   * Methods start folded, unless they were read before the document was finished.
   * @param {Snapshot} snapshot a whole one
   * @param {number[]} [unfolded]
   */
  constructor({ paper, unread, finished, settling }, unfolded = []) {
    const starts = paper.sentences.map(([start]) => start);
    this.count = starts.length;
    for (const [index, { heading, kind, start, end }] of paper.sections.entries()) {
      const first = starts.findIndex((offset) => start <= offset && offset < end);
      if (first < 0) continue;
      const last = starts.findLastIndex((offset) => offset < end);

      let part = this.parts.at(-1);
      if (part?.kind !== kind || !["methods", "caption"].includes(kind)) {
        const wasRead = (finished || settling) && !unread.includes(index);
        const folded = kind === "methods" && !wasRead && !unfolded.includes(index);
        const name = kind === "title" || kind === "caption" ? NAMES[kind] : heading || NAMES[kind] || "Text";
        part = { heading: name, kind, sections: [], first, last, folded };
        this.parts.push(part);
      }
      part.sections.push(index);
      part.last = last;
      for (let sentence = first; sentence <= last; sentence++) this.bySentence[sentence] = part;
    }
  }

  /** @param {number} sentence */
  at(sentence) {
    return this.bySentence[sentence];
  }

  /** @param {number} sentence */
  hides(sentence) {
    return this.bySentence[sentence]?.folded ?? false;
  }

  /**
   * @param {number} sentence
   * @param {number} direction the one to try first
   */
  nearestShown(sentence, direction) {
    const from = Math.max(0, Math.min(sentence, this.count - 1));
    for (const step of [direction, -direction]) {
      for (let index = from; index >= 0 && index < this.count; index += step) {
        if (!this.hides(index)) return index;
      }
    }
    return from;
  }

  get foldable() {
    return this.parts.filter((part) => part.kind === "methods");
  }

  /**
   * The indices of the sections that are folded, or of those that could be and are not.
   * @param {boolean} folded
   */
  indices(folded) {
    return this.foldable.filter((part) => part.folded === folded).flatMap((part) => part.sections);
  }
}
