// The scrolling pane of annotated text, kept in step with the review.

import { html, update } from "../../../display/js/dom.js";
import { Drawing } from "../../../display/js/drawing.js";
import { hasEnds } from "../../../display/js/model.js";
import { remember } from "./places.js";

/** @import { Rulers } from "../../../display/js/fonts.js" */
/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Place } from "./places.js" */

const NOTICE_ROOM = 90;
// How much of a sentence, or of the pane if that is smaller, must be in view for it to count as seen.
const SEEN = 0.8;

export class TextPane {
  /** @type {Element[]} */
  targets = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.content = html("div", { class: "rv-drawing" });
    this.element = html("div", { class: "rv-text", tabindex: 0, "aria-label": "The annotated text" }, this.content);
    this.ticks = html("div", { class: "rv-ticks", "aria-hidden": "true" });

    // It listens before the panels do, since measuring the page after they have changed it would lay it out twice.
    this.review.listen((news) => {
      if (news === "opening") this.drawing.clear();
      if (news === "schema") this.drawing.invalidate();
      if (!this.element.isConnected) return;
      if (news === "document") this.redraw();
      if (news === "selection") this.showSelection();
      if (news === "reveal") this.reveal();
    });
  }

  /** @param {Rulers} rulers */
  start(rulers) {
    const { review } = this;
    this.drawing = new Drawing(this.content, rulers, {
      shown: (sentence) => !review.sections.hides(sentence),
      onResize: () => this.redraw(),
    });
    this.element.addEventListener("scroll", () => this.notePlace());
  }

  /** The sentence at the top of the pane stays there when others grow or shrink, or the width changes. */
  redraw() {
    const { drawing, element, review } = this;
    const { outline } = this.editor;
    const { scrollTop } = element;
    const place = this.place();
    const before = this.offsetOf(place);
    drawing.show(review.model, outline.refresh(), review.showsStatements);
    const after = this.offsetOf(place);
    if (scrollTop && after !== before) element.scrollTop = scrollTop + after - before;

    const reviewed = new Set(review.snapshot.reviewed);
    for (const [index, block] of drawing.blocks.entries()) {
      block?.element.classList.toggle("rv-reviewed", reviewed.has(index));
    }
    drawing.paintFrom(place.sentence);
    outline.show(place.sentence);
    this.showTicks();
    this.showSelection();
  }

  /** Marks beside the scroll bar where the suggestions are. */
  showTicks() {
    const { model, order } = this.review;
    const { height, tops } = this.drawing;
    const pending = order.filter((annotation) => annotation.pending);
    const shares = pending.map((annotation) => ((100 * tops[model.sentenceOf(annotation)]) / height).toFixed(1));
    const isLong = this.review.paper.sections.length > 0 || height > 2000;
    update(this.ticks, isLong ? [...new Set(shares)].map((share) => html("i", { style: `top:${share}%` })) : []);
  }

  /** @returns {Place} */
  place() {
    const { tops, blocks } = this.drawing;
    const y = this.element.scrollTop;
    const last = tops.findLastIndex((top) => top <= y + 1);
    const sentence = Math.max(0, blocks[last] ? last : tops.indexOf(tops[last]));
    const height = blocks[sentence]?.height;
    return { sentence, share: height ? (y - tops[sentence]) / height : 0 };
  }

  /** @param {Place} place */
  offsetOf({ sentence, share }) {
    const { tops, blocks } = this.drawing;
    return (tops[sentence] ?? 0) + share * (blocks[sentence]?.height ?? 0);
  }

  /** @param {Place} [place] */
  goTo(place = { sentence: 0, share: 0 }, { cursor = false } = {}) {
    this.element.scrollTop = this.offsetOf(place);
    if (cursor) this.bringCursor();
    this.notePlace();
  }

  notePlace() {
    const { saving, outline } = this.editor;
    const { snapshot, sections } = this.review;
    if (!this.element.clientWidth || !this.drawing.tops.length) return;
    const place = this.place();
    this.drawing.paintFrom(place.sentence);
    remember(saving.account, snapshot.name, { ...place, unfolded: sections.indices(false) });
    outline.show(place.sentence);
  }

  /** @param {number} sentence */
  showsSentence(sentence) {
    const block = this.drawing.blocks[sentence];
    if (!block) return false;
    const pane = this.element.getBoundingClientRect();
    const { top, bottom, height } = block.element.getBoundingClientRect();
    return Math.min(bottom, pane.bottom) - Math.max(top, pane.top) >= SEEN * Math.min(height, pane.height);
  }

  /** @param {Annotation} annotation */
  shows(annotation) {
    const label = this.drawing.labelOf(annotation);
    if (!label) return this.showsSentence(this.review.model.sentenceOf(annotation));
    const pane = this.element.getBoundingClientRect();
    const { top, bottom } = label.getBoundingClientRect();
    return bottom > pane.top && top < pane.bottom;
  }

  /** Makes the first sentence that is in view the current one. */
  bringCursor() {
    const { sentence } = this.place();
    const whole = [sentence, sentence + 1].find((index) => this.showsSentence(index));
    this.review.selectSentence(whole ?? sentence);
  }

  /** @param {string[]} doomed what would be removed with the selection */
  showSelection(doomed = []) {
    const { drawing, review } = this;
    const { selected, words, model } = review;
    drawing.light({ keys: selected ? [selected.key] : [], arc: review.arc, doomed });

    const fragments = hasEnds(selected) && !words?.moving ? model.anchor(selected).fragments : [];
    const ends = fragments.map(([start, end]) => ({ start, end, name: "rv-ends" }));
    drawing.showRanges(words ? [...ends, { ...words, name: "rv-chosen" }] : ends);

    this.current?.classList.remove("rv-current");
    this.current = drawing.blocks[review.sentence]?.element;
    this.current?.classList.add("rv-current");
  }

  /**
   * Rings the annotations that a link could end on.
   * @param {Annotation[] | null} annotations
   */
  showTargets(annotations) {
    for (const node of this.targets) node.classList.remove("rv-target");
    this.targets = (annotations ?? []).map((annotation) => this.drawing.labelOf(annotation)).filter(Boolean);
    for (const node of this.targets) node.classList.add("rv-target");
  }

  /** @param {Annotation} [annotation] */
  selectionNode(annotation) {
    const { selected, words, arc } = this.review;
    if (words) return this.element.querySelector(".rv-chosen");
    if (arc !== undefined) return this.element.querySelector(".rv-role.rv-selected");
    return (annotation ?? selected) && this.drawing.labelOf(annotation ?? selected);
  }

  /**
   * Where a menu belongs: from the selection's label down to its line of text.
   * @param {Annotation} [annotation]
   */
  selectionBox(annotation) {
    const node = this.selectionNode(annotation);
    if (!node) return null;
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const lines = [...node.parentElement.querySelectorAll(".rv-words")];
    const bottoms = lines.map((line) => line.getBoundingClientRect().bottom);
    return { left, right, top, bottom: bottoms.find((line) => line > top + 2) ?? bottom };
  }

  /** Scrolls only if needed: to the whole sentence where it fits, with room to read on, or else to the selection. */
  reveal() {
    if (!this.current) return;
    const pane = this.element.getBoundingClientRect();
    const room = pane.height - NOTICE_ROOM;
    const sentence = this.current.getBoundingClientRect();
    const { top, bottom } = (sentence.height > room && this.selectionBox()) || sentence;
    if (top >= pane.top && bottom <= pane.top + room) return;
    this.element.scrollTop += top - pane.top - Math.max(0, (room - (bottom - top)) / 4);
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }
}
