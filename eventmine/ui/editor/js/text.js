// The scrolling pane of annotated text, kept in step with the review.

import { html } from "../../../display/js/dom.js";
import { Drawing } from "../../../display/js/drawing.js";
import { hasEnds } from "../../../display/js/model.js";

const NOTICE_ROOM = 90;

export class TextPane {
  constructor(review) {
    this.review = review;
    this.element = html(
      "div",
      { class: "rv-text", tabindex: 0, "aria-label": "The annotated text" },
      html("div", { class: "rv-drawing" }),
    );
    this.targets = [];
    this.element.addEventListener("scroll", () => (this.scrolled = this.element.scrollTop));
  }

  start(rulers) {
    const { review } = this;
    this.drawing = new Drawing(this.element.firstChild, rulers);
    review.listen((what) => {
      if (what === "opening") this.element.scrollTop = 0;
      if (what === "document") this.redraw();
      if (what === "document" || what === "selection") this.showSelection();
      if (what === "reveal") this.reveal();
    });
  }

  /** Keeps the sentence at the top of the pane in place when those above it grow or shrink. */
  redraw() {
    const { drawing, element, review } = this;
    const { scrollTop } = element;
    const above = drawing.blocks.filter(
      (block) => block.element.offsetTop + block.element.offsetHeight <= scrollTop,
    ).length;
    const anchor = drawing.blocks[above]?.element;
    const before = anchor?.offsetTop;
    drawing.show(review.model);
    if (anchor?.isConnected && scrollTop) element.scrollTop = scrollTop + anchor.offsetTop - before;
    const reviewed = new Set(review.snapshot.reviewed);
    drawing.blocks.forEach((block, index) => block.element.classList.toggle("rv-reviewed", reviewed.has(index)));
  }

  showSelection(doomed = []) {
    const { drawing, review } = this;
    const { selected, words, model } = review;
    drawing.light({ keys: selected ? [selected.key] : [], arc: review.arc, doomed });
    const ends =
      hasEnds(selected) && !words?.moving
        ? model.anchor(selected).fragments.map(([start, end]) => ({ start, end, name: "rv-ends" }))
        : [];
    drawing.showRanges(words ? [...ends, { ...words, name: "rv-chosen" }] : ends);
    this.current?.classList.remove("rv-current");
    this.current = drawing.blocks[review.sentence]?.element;
    this.current?.classList.add("rv-current");
  }

  /** Rings the annotations that a link could end on. */
  showTargets(annotations) {
    for (const node of this.targets) node.classList.remove("rv-target");
    this.targets = (annotations ?? []).map((each) => this.drawing.labelOf(each)).filter(Boolean);
    for (const node of this.targets) node.classList.add("rv-target");
  }

  selectionNode(annotation) {
    const { selected, words, arc } = this.review;
    if (words) return this.element.querySelector(".rv-chosen");
    if (arc !== undefined) return this.element.querySelector(".rv-role.rv-selected");
    return (annotation ?? selected) && this.drawing.labelOf(annotation ?? selected);
  }

  /** Where a menu belongs: from the selection's label down to its line of text. */
  selectionBox(annotation) {
    const node = this.selectionNode(annotation);
    if (!node) return null;
    const { left, right, top } = node.getBoundingClientRect();
    const lines = [...node.parentElement.querySelectorAll(".rv-words")].map(
      (line) => line.getBoundingClientRect().bottom,
    );
    return { left, right, top, bottom: lines.find((bottom) => bottom > top + 2) };
  }

  /** Scrolls only if needed: to the whole sentence where it fits, with room to read on, or else to the selection. */
  reveal() {
    const pane = this.element.getBoundingClientRect();
    const room = pane.height - NOTICE_ROOM;
    const sentence = this.current.getBoundingClientRect();
    const { top, bottom } = (sentence.height > room && this.selectionBox()) || sentence;
    if (top >= pane.top && bottom <= pane.top + room) return;
    this.element.scrollTop += top - pane.top - Math.max(0, (room - (bottom - top)) / 4);
  }

  /** An element forgets its scroll position when it leaves the page. */
  resume() {
    this.element.scrollTop = this.scrolled ?? 0;
    this.focus();
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }
}
