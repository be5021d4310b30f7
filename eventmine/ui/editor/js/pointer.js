// The mouse in the text: a click selects, a drag over words marks them, a drag from a label links, and a drag on
// a selected span's end moves it.

import { perform } from "./commands.js";
import { svg } from "../../../display/js/dom.js";
import { between } from "./words.js";

const STILL = 4; // pixels that a click may wander
const EDGE = 36; // a drag this near the top or bottom scrolls

export class Pointer {
  constructor(editor) {
    Object.assign(this, { editor, review: editor.review, drawing: editor.text.drawing, scroller: editor.text.element });
    const { element } = this.drawing;
    element.addEventListener("pointerdown", (event) => event.button === 0 && this.press(event));
    element.addEventListener("dblclick", (event) => this.doubleClick(event));
    // Labels also answer a click that no pointer made, such as a screen reader's.
    element.addEventListener("click", (event) => event.detail === 0 && this.click(event.target, null));
  }

  annotationOf(node) {
    const { model } = this.review;
    const annotation = model.get(node?.closest("[data-key]")?.dataset.key);
    return annotation && (model.eventsOn(annotation)[0] ?? annotation);
  }

  /** The shortest span on a letter, or its first event. */
  annotationAt(letter) {
    const { model } = this.review;
    const covers = (span) => span.fragments?.some(([start, end]) => start <= letter.offset && letter.offset < end);
    const [span] = letter?.onText
      ? model.all.filter(covers).sort((a, b) => model.quote(a).length - model.quote(b).length)
      : [];
    return span && (model.eventsOn(span)[0] ?? span);
  }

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
      this.scroller.scrollTop += 14 * ((event.clientY > bottom - EDGE) - (event.clientY < top + EDGE));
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

  gesture(down, letter) {
    const { grip } = down.target.dataset;
    if (grip) {
      const [start, end, side] = grip.split(" ");
      return this.choosingWords(side === "start" ? end - 1 : Number(start), [Number(start), Number(end)]);
    }
    if (down.target.closest(".rv-chip, .rv-bracket")) return this.linking(this.annotationOf(down.target), down);
    return letter?.onText ? this.choosingWords(letter.offset) : null;
  }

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
        review.selectWords((words = { ...range, moving }));
      },
      drop: () => words && editor.turns.take(() => this.annotate(words)),
    };
  }

  annotate(words) {
    this.review.selectWords(words);
    return this.editor.corrections.annotateWords();
  }

  linking(source, down) {
    const { review, editor } = this;
    const line = svg("path");
    const band = svg("svg", { class: "rv-band" }, line);
    const scrolled = this.scroller.scrollTop;
    const targetAt = ({ clientX, clientY }) =>
      this.annotationOf(document.elementFromPoint(clientX, clientY)) ??
      this.annotationAt(this.drawing.letterAt(clientX, clientY));
    return {
      move: (event) => {
        if (!band.isConnected) {
          editor.root.append(band);
          editor.text.showTargets(review.model.all.filter((target) => editor.linking.ways(source, target).length));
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
          if (review.selected && target && key !== source.key) return editor.linking.join(review.selected, target);
        });
      },
    };
  }

  click(node, letter) {
    const { review, editor } = this;
    const key = node.closest("[data-key]")?.dataset.key ?? this.annotationAt(letter)?.key;
    const arc = node.closest("[data-arc]")?.dataset.arc;
    const sentence = Number(node.closest("[data-sentence]")?.dataset.sentence);
    editor.turns.take(() => {
      if (node.matches(".rv-number")) return editor.decisions.toggleSentence(sentence);
      if (!key) return Number.isNaN(sentence) ? review.select(null) : review.selectSentence(sentence);
      review.select(key, { arc: arc && Number(arc) });
      if (review.arc !== undefined && review.selected) perform(editor, "type");
    });
  }

  doubleClick({ target, clientX, clientY }) {
    const { editor, review } = this;
    if (target.closest(".rv-label[data-id], .rv-bracket")) return editor.turns.take(() => perform(editor, "type"));
    const letter = this.drawing.letterAt(clientX, clientY);
    const words = letter?.onText && between(review.letters, letter.offset, letter.offset, false);
    if (words) editor.turns.take(() => this.annotate(words));
  }
}
