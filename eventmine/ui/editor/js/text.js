// The scrolling pane of annotated text, kept in step with the review.

import { html } from "./dom.js";
import { Drawing } from "./drawing.js";

export class TextPane {
  constructor(review) {
    this.review = review;
    this.element = html(
      "div",
      { class: "em-text", tabindex: 0, "aria-label": "The annotated text" },
      html("div", { class: "em-drawing" }),
    );
    this.targets = [];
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
    drawing.blocks.forEach((block, index) => block.element.classList.toggle("em-reviewed", reviewed.has(index)));
  }

  showSelection(doomed = []) {
    const { drawing, review } = this;
    const { selected, words, model } = review;
    drawing.light({ keys: selected ? [selected.key] : [], arc: review.arc, doomed });
    const resizable = selected?.kind === "span" || selected?.kind === "event";
    const ends =
      resizable && !words?.moving
        ? model.anchor(selected).fragments.map(([start, end]) => ({ start, end, name: "em-ends" }))
        : [];
    drawing.showRanges(words ? [...ends, { ...words, name: "em-chosen" }] : ends);
    this.current?.classList.remove("em-current");
    this.current = drawing.blocks[review.sentence]?.element;
    this.current?.classList.add("em-current");
  }

  /** Rings the annotations that a link could end on. */
  showTargets(annotations) {
    for (const node of this.targets) node.classList.remove("em-target");
    this.targets = (annotations ?? []).map((each) => this.drawing.labelOf(each)).filter(Boolean);
    for (const node of this.targets) node.classList.add("em-target");
  }

  selectionNode(annotation) {
    const { selected, words, arc } = this.review;
    if (words) return this.element.querySelector(".em-chosen");
    if (arc !== undefined) return this.element.querySelector(".em-role.em-selected");
    return (annotation ?? selected) && this.drawing.labelOf(annotation ?? selected);
  }

  /** Where a menu belongs: from the selection's label down to its line of text. */
  selectionBox(annotation) {
    const node = this.selectionNode(annotation);
    if (!node) return null;
    const { left, right, top } = node.getBoundingClientRect();
    const lines = [...node.parentElement.querySelectorAll(".em-words")].map(
      (line) => line.getBoundingClientRect().bottom,
    );
    return { left, right, top, bottom: lines.find((bottom) => bottom > top + 2) };
  }

  /** Scrolls only if the selection is out of sight, and then shows what follows it too. */
  reveal() {
    const pane = this.element.getBoundingClientRect();
    const sentence = this.current?.getBoundingClientRect();
    const box = this.selectionBox() ?? sentence;
    if (!box || (box.top >= pane.top && box.bottom <= pane.bottom)) return;
    const top = box.bottom - sentence.top < pane.height * 0.7 ? sentence.top : box.top;
    this.element.scrollTop += top - pane.top - pane.height * 0.15;
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }
}
