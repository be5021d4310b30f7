// The sections above the text, each with how many suggestions it has left, and the bars that fold Methods away.

import { classes, count, html, update } from "../../../display/js/dom.js";
import { shorten } from "../../../display/js/fonts.js";

/** @import { Editor } from "./editor.js" */
/** @import { Part } from "./sections.js" */

export class Outline {
  /** @type {Map<Part, number>} */
  left = new Map();
  /** @type {WeakMap<Part, HTMLElement>} */
  bars = new WeakMap();

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.element = html("nav", { class: "rv-outline", "aria-label": "Sections", hidden: "" });
    this.review.listen((news) => news === "opening" && this.element.replaceChildren());
  }

  /** Counts the suggestions, and returns the bars that stand in the text, by the sentence that each comes before. */
  refresh() {
    const { model, sections } = this.review;
    this.left = new Map();
    for (const annotation of model.all.filter(({ pending }) => pending)) {
      const part = sections.at(model.sentenceOf(annotation));
      this.left.set(part, (this.left.get(part) ?? 0) + 1);
    }
    this.element.hidden = sections.parts.length < 2;
    return new Map(sections.foldable.map((part) => [part.first, this.bar(part)]));
  }

  /** @param {number} sentence the one at the top of the pane */
  show(sentence) {
    const { sections } = this.review;
    const buttons = sections.parts.map((part) => {
      const left = this.left.get(part);
      const attributes = {
        class: classes(part.folded && "rv-folded"),
        title: `${part.heading}: ${this.state(part)}`,
        "aria-current": sections.at(sentence) === part && "true",
        onclick: () => this.editor.turns.take(() => this.jump(part)),
      };
      return html("button", attributes, html("span", {}, shorten(part.heading, 24)), left && html("b", {}, `${left}`));
    });
    update(this.element, buttons);
  }

  /** @param {Part} part */
  state(part) {
    const unread = part.sections.some((index) => this.review.snapshot.unread.includes(index));
    if (unread) return "left unread. Reopen the document to review it";
    const left = `${count(this.left.get(part) ?? 0, this.review.noun)} left`;
    return part.folded && !this.review.snapshot.finished
      ? `${left}. While folded, it does not count as reviewed`
      : left;
  }

  /** @param {Part} part */
  bar(part) {
    if (!this.bars.has(part)) this.bars.set(part, html("div", { class: "rv-fold" }));
    const onclick = (event) => event.detail < 2 && this.editor.turns.take(() => this.toggle(part));
    const button = html(
      "button",
      { "aria-expanded": String(!part.folded), onclick },
      html("b", {}, part.heading),
      html("span", {}, this.state(part)),
      html("kbd", {}, "Z"),
    );
    update(this.bars.get(part), [button]);
    return this.bars.get(part);
  }

  /** @param {Part} part */
  jump(part, sentence = part.first) {
    const { text } = this.editor;
    if (!part.folded) this.review.selectSentence(sentence);
    text.goTo({ sentence, share: 0 });
    text.focus();
  }

  /** @param {Part} [part] without one, the Methods that are nearest to the top of the pane */
  toggle(part) {
    const { sentence } = this.editor.text.place();
    const distance = ({ first, last }) => Math.max(first - sentence, sentence - last, 0);
    const chosen = part ?? this.review.sections.foldable.toSorted((a, b) => distance(a) - distance(b))[0];
    if (!chosen) return this.review.tell({ message: "This document has no Methods section to fold." });
    this.review.fold(chosen, !chosen.folded);
    this.jump(chosen);
  }

  /** A menu of the sections, with each caption by itself. */
  choose() {
    const { sections, paper, model } = this.review;
    const items = sections.parts.flatMap((part) => {
      if (part.kind !== "caption") {
        const detail = `${this.left.get(part) ?? 0} left${part.folded ? ", folded" : ""}`;
        return [{ label: part.heading, detail, run: () => this.jump(part) }];
      }
      return part.sections.map((index) => {
        const { heading, start } = paper.sections[index];
        return { label: heading || "Caption", detail: "", run: () => this.jump(part, model.sentenceAt(start)) };
      });
    });
    if (items.length) this.editor.menu.open({ title: "Go to", items, centred: true });
    else this.review.refuse("This document has no sections.");
  }
}
