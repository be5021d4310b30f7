// The project's guidelines: all of them in a sheet, and one type's beside its menu entry or its annotation.

import { html } from "../../../display/js/dom.js";
import { readable } from "../../../display/js/model.js";
import { tint } from "../../../display/js/palette.js";

/** @import { Editor } from "./editor.js" */

/**
 * @typedef {string | {tag: any, children: Markup[], address?: string, start?: number}} Markup as guidelines.py makes it
 * @typedef {{project: Markup[], types: Record<string, Markup[]>}} GuidelineTexts
 */

/**
 * @param {Markup} node
 * @returns {string | HTMLElement}
 */
function element(node) {
  if (typeof node === "string") return node;
  const link = node.address && { href: node.address, target: "_blank", rel: "noopener noreferrer" };
  return html(node.tag, { start: node.start, ...link }, node.children.map(element));
}

/** @param {Markup[]} nodes */
const prose = (nodes) => html("div", { class: "rv-prose" }, nodes.map(element));

export class Guidelines {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    // Only the backdrop belongs to the dialog itself.
    const onclick = ({ target }) => target === this.element && this.element.close();
    this.element = html("dialog", { class: "rv-guidelines", "aria-label": "Guidelines", onclick });
  }

  get isOpen() {
    return this.element.open;
  }

  get exist() {
    const { project, types } = this.review.paper.guidelines;
    return project.length > 0 || Object.keys(types).length > 0;
  }

  /**
   * Null if the type has none.
   * @param {string} [type]
   */
  forType(type) {
    const { types } = this.review.paper.guidelines;
    return Object.hasOwn(types, type) ? prose(types[type]) : null;
  }

  /** The sheet opens at the selection's type. */
  toggle() {
    if (this.isOpen) return this.element.close();
    if (!this.exist) return this.review.tell({ message: "This project has no guidelines. Settings takes them." });

    const { project, types } = this.review.paper.guidelines;
    const sections = new Map(Object.keys(types).map((type) => [type, this.section(type)]));
    const close = html("button", { onclick: () => this.element.close() }, "Close", html("kbd", {}, "Q"));
    const body = html("div", { tabindex: 0, autofocus: "" }, prose(project), [...sections.values()]);
    this.element.replaceChildren(html("header", {}, html("h2", {}, "Guidelines"), close), body);
    this.element.showModal();
    sections.get(this.review.selected?.type)?.scrollIntoView();
  }

  /** @param {string} type */
  section(type) {
    const heading = html("h2", { style: tint(type) }, html("i", { class: "rv-dot" }), readable(type));
    return html("section", {}, heading, this.forType(type));
  }
}
