// The mouse in the text: a click selects, a drag over words marks them, a drag from a label links, and a drag on
// a selected span's end moves it.

import { svg } from "../../../display/js/dom.js";
import { perform } from "./commands.js";
import { between } from "./words.js";

/** @import { Annotation, Range } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Words } from "./review.js" */

/**
 * @typedef {{offset: number, onText: boolean} | null} Letter
 * @typedef {{move: (event: PointerEvent) => void, drop: (event: PointerEvent) => void, stop?: () => void}} Gesture
 */

const STILL = 4; // pixels that a click may wander
const EDGE = 36; // a drag this near the top or bottom scrolls
const SCROLL = 14;

export class Pointer {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.drawing = editor.text.drawing;
    this.scroller = editor.text.element;
    const { element } = this.drawing;
    element.addEventListener("pointerdown", (event) => event.button === 0 && this.press(event));
    element.addEventListener("dblclick", (event) => this.doubleClick(event));
    // Labels also answer a click that no pointer made, such as a screen reader's.
    element.addEventListener("click", (event) => event.detail === 0 && this.click(event.target, null));
    // The second half of a double click must not take back the first.
    element.addEventListener("click", ({ target, detail }) => detail < 2 && this.clickNumber(target));
  }

  annotationOf(node) {
    const { model } = this.review;
    const annotation = model.get(node?.closest("[data-key]")?.dataset.key);
    return annotation && (model.eventsOn(annotation)[0] ?? annotation);
  }

  /**
   * The shortest span on a letter, or its first event.
   * @param {Letter} letter
   */
  annotationAt(letter) {
    const { model } = this.review;
    const covers = (span) => span.fragments?.some(([start, end]) => start <= letter.offset && letter.offset < end);
    const [span] = letter?.onText
      ? model.all.filter(covers).sort((a, b) => model.quote(a).length - model.quote(b).length)
      : [];
    return span && (model.eventsOn(span)[0] ?? span);
  }

  /** @param {PointerEvent} down */
  press(down) {
    const { target } = down;
    const letter = this.drawing.letterAt(down.clientX, down.clientY);
    const gesture = this.gesture(down, letter);
    const listening = new AbortController();
    const { signal } = listening;
    let dragged = false;
    const move = (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > STILL;
      if (!dragged) return;
      const { top, bottom } = this.scroller.getBoundingClientRect();
      if (event.clientY > bottom - EDGE) this.scroller.scrollTop += SCROLL;
      if (event.clientY < top + EDGE) this.scroller.scrollTop -= SCROLL;
      gesture?.move(event);
    };
    const release = (event) => {
      listening.abort();
      gesture?.stop?.();
      if (event.type !== "pointerup") return;
      if (dragged && gesture) gesture.drop(event);
      else this.click(target, letter);
    };
    window.addEventListener("pointermove", move, { signal });
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, release, { signal });
  }

  /**
   * @param {PointerEvent} down
   * @param {Letter} letter
   * @returns {Gesture | null}
   */
  gesture(down, letter) {
    const node = /** @type {HTMLElement} */ (down.target);
    const { grip } = node.dataset;
    if (this.review.snapshot.readOnly) return null;
    if (grip) {
      const [start, end, side] = grip.split(" ");
      return this.choosingWords(side === "start" ? Number(end) - 1 : Number(start), [Number(start), Number(end)]);
    }
    if (node.closest(".rv-chip:not(.rv-statement), .rv-bracket")) return this.linking(this.annotationOf(node), down);
    return letter?.onText ? this.choosingWords(letter.offset) : null;
  }

  /**
   * @param {number} from
   * @param {Range} [moving]
   * @returns {Gesture}
   */
  choosingWords(from, moving) {
    const { review, editor } = this;
    let words = null;
    return {
      move: ({ clientX, clientY, altKey }) => {
        const letter = this.drawing.letterAt(clientX, clientY);
        const range = letter && between(review.letters, from, letter.offset, altKey);
        if (!range) return;
        // A span's other end stays where it is, even inside a word.
        if (moving && from === moving[0] && letter.offset >= from) range.start = from;
        else if (moving && from === moving[1] - 1 && letter.offset <= from) range.end = from + 1;
        words = { ...range, moving };
        review.selectWords(words);
      },
      drop: () => words && editor.turns.take(() => this.annotate(words)),
    };
  }

  /** @param {Words} words */
  annotate(words) {
    this.review.selectWords(words);
    return this.editor.corrections.annotateWords();
  }

  /**
   * @param {Annotation} source
   * @param {PointerEvent} down
   * @returns {Gesture}
   */
  linking(source, down) {
    const { review, editor } = this;
    const line = svg("path");
    const band = svg("svg", { class: "rv-band" }, line);
    const scrolled = this.scroller.scrollTop;
    let choices = null;
    const targetAt = ({ clientX, clientY }) =>
      this.annotationOf(document.elementFromPoint(clientX, clientY)) ??
      this.annotationAt(this.drawing.letterAt(clientX, clientY));
    return {
      move: (event) => {
        if (!band.isConnected) {
          editor.root.append(band);
          choices = source.status === "near" ? null : editor.linking.choices(source, "links");
          choices?.then((found) => {
            const keys = new Set(found?.map(({ target }) => target));
            if (band.isConnected) editor.text.showTargets([...keys].map((key) => review.model.get(key)));
          });
        }
        const [x, y] = [down.clientX, down.clientY + scrolled - this.scroller.scrollTop];
        line.setAttribute(
          "d",
          `M${x} ${y}Q${(x + event.clientX) / 2} ${Math.min(y, event.clientY) - 36} ${event.clientX} ${event.clientY}`,
        );
      },
      stop: () => {
        if (band.isConnected) editor.text.showTargets(null);
        band.remove();
      },
      drop: (event) => {
        const { key } = targetAt(event) ?? source;
        editor.turns.take(() => {
          review.select(source.key);
          const target = review.model.get(key);
          if (review.selected && target && key !== source.key)
            return editor.linking.join(review.selected, target, choices);
        });
      },
    };
  }

  clickNumber(node) {
    const sentence = Number(node.parentElement?.dataset.sentence);
    if (node.matches(".rv-number")) this.editor.turns.take(() => this.editor.decisions.toggleSentence(sentence));
  }

  click(node, letter) {
    if (node.closest(".rv-number, .rv-fold")) return;
    const { review, editor } = this;
    const key = node.closest("[data-key]")?.dataset.key ?? this.annotationAt(letter)?.key;
    const arc = node.closest("[data-arc]")?.dataset.arc;
    const sentence = Number(node.closest("[data-sentence]")?.dataset.sentence);
    editor.turns.take(() => {
      if (!key) return Number.isNaN(sentence) ? review.select(null) : review.selectSentence(sentence);
      review.select(key, { arc: arc && Number(arc) });
      if (review.selected && !letter && !editor.text.shows(review.selected)) review.emit("reveal");
      if (review.arc !== undefined && review.selected) return perform(editor, "type");
    });
  }

  /** @param {MouseEvent} event */
  doubleClick({ target, clientX, clientY }) {
    const { editor, review } = this;
    const isLabel = /** @type {Element} */ (target).closest(".rv-label[data-id], .rv-statement, .rv-bracket");
    if (isLabel) return editor.turns.take(() => perform(editor, "type"));
    const letter = this.drawing.letterAt(clientX, clientY);
    const words = letter?.onText && between(review.letters, letter.offset, letter.offset, false);
    if (words && !review.snapshot.readOnly) editor.turns.take(() => this.annotate(words));
  }
}
