// Shows the page of the PDF that the current sentence is on, with the sentence marked.

import { html } from "../../../display/js/dom.js";

/** @import { Editor } from "./editor.js" */

const RENDERING_MS = 60_000;

export class PdfPage {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const turn = (label, step) => html("button", { onclick: () => editor.turns.take(() => this.turn(step)) }, label);
    this.previous = turn("← Previous", -1);
    this.next = turn("Next →", 1);
    this.caption = html("b");
    this.sheet = html("div", { tabindex: 0, autofocus: "" });
    const close = html("button", { onclick: () => this.element.close() }, "Close", html("kbd", {}, "P"));
    const header = html("header", {}, this.previous, this.caption, this.next, close);
    this.element = html("dialog", { class: "rv-pdf", "aria-label": "The PDF" }, header, this.sheet);
    this.element.addEventListener("click", ({ target }) => target === this.element && this.element.close());
  }

  get isOpen() {
    return this.element.open;
  }

  toggle() {
    const { review, text } = this.editor;
    if (this.isOpen) return this.element.close();
    if (!review.paper.hasPdf) return review.refuse("This document was not read from a PDF.");
    if (!text.showsSentence(review.sentence)) text.bringCursor();
    return this.show(null);
  }

  /** @param {number} step */
  turn(step) {
    const page = this.page + step;
    if (page >= 1 && page <= this.pages) return this.show(page);
  }

  /** @param {number | null} wanted null for the sentence's own page */
  async show(wanted) {
    const { review, saving } = this.editor;
    if (!this.isOpen) review.tell({ message: "Finding the page…" });
    const found = await saving.request("page", { sentence: review.sentence, page: wanted }, RENDERING_MS);
    if (!found) return this.element.close();
    review.tell(null);

    this.page = found.page;
    this.pages = found.pages;
    const missing = wanted === null && found.top === null ? ". The sentence was not found on any page" : "";
    this.caption.textContent = `Page ${found.page} of ${found.pages}${missing}`;
    this.previous.disabled = found.page === 1;
    this.next.disabled = found.page === found.pages;
    const image = html("img", { src: found.image, alt: `Page ${found.page} of the PDF` });
    await image.decode();
    this.sheet.replaceChildren(image);
    if (wanted === null) this.element.showModal();
    this.sheet.scrollTop = (found.top ?? 0) * image.height - this.sheet.clientHeight / 3;
  }
}
