// The annotated text: one block for each sentence, laid out again only when it or the width changes.

import { html, place, setChildren } from "./dom.js";
import { layOut, TEXT } from "./layout.js";
import { paint } from "./paint.js";
import { scenes } from "./scene.js";

/** @import { Rulers } from "./fonts.js" */
/** @import { Annotation, Model } from "./model.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {{keys: string[], arc?: number, doomed?: string[]}} Highlight
 * @typedef {{start: number, end: number, name: string}} Overlay
 */

const MARGINS = 40 + 16; // a sentence's number, and the room to its right
const NARROWEST = 280;
const DIVIDER = 44;
const PAINTED_AT_ONCE = 50; // sentences: more than a screen holds
// The browser skips the passages that are out of view. Watching each sentence by itself would slow every frame.
const PASSAGE = 8; // sentences

/** One sentence. Its height is known at once, and its elements are made when they are first needed. */
class Block {
  /** @type {HTMLElement} */
  painted = null;

  /**
   * @param {HTMLElement} element
   * @param {ReturnType<typeof layOut>} layout
   * @param {string} signature of its scene
   */
  constructor(element, layout, signature) {
    this.element = element;
    this.layout = layout;
    this.signature = signature;
    this.rows = layout.rows;
    this.height = layout.height;
    element.style.height = `${layout.height}px`;
  }

  get canvas() {
    return this.painted ?? this.paint();
  }

  paint() {
    const style = `top:${this.rows[0]?.top ?? 0}px`;
    const number = html("div", { class: "rv-number", style, "data-number": Number(this.element.dataset.sentence) + 1 });
    this.painted = paint(this.layout);
    this.element.replaceChildren(number, this.painted);
    return this.painted;
  }
}

export class Drawing {
  /** Null for a sentence that is not shown. @type {(Block | null)[]} */
  blocks = [];
  /** How far down each sentence starts, with any divider before it. @type {number[]} */
  tops = [];
  height = 0;
  /** @type {HTMLElement[]} */
  passages = [];
  /** @type {Element[]} */
  lit = [];
  /** @type {Element[]} */
  overlays = [];

  /**
   * @param {HTMLElement} element
   * @param {Rulers} rulers
   * @param {{shown: (sentence: number) => boolean, onResize?: () => void}} options
   */
  constructor(element, rulers, { shown, onResize = () => this.show(this.model) }) {
    this.element = element;
    this.rulers = rulers;
    this.shown = shown;
    const resize = () => this.blocks.length && element.clientWidth && this.room() !== this.width && onResize();
    new ResizeObserver(() => requestAnimationFrame(resize)).observe(element);
  }

  room() {
    return Math.max(NARROWEST, this.element.clientWidth - MARGINS);
  }

  /** Makes the next showing paint every sentence again, as it must when colours have changed. */
  invalidate() {
    this.width = null;
  }

  /** Makes way for another document. */
  clear() {
    this.blocks = [];
    this.tops = [];
    this.passages = [];
    this.element.replaceChildren();
  }

  /**
   * @param {Model} model
   * @param {Map<number, HTMLElement>} dividers by the sentence that each stands before
   * @param {boolean} plain whether events have only their labels
   */
  show(model, dividers = new Map(), plain = false) {
    const width = this.room();
    const reusable = width === this.width ? this.blocks : [];
    this.model = model;
    this.width = width;
    this.blocks = scenes(model, plain).map((scene, index) => {
      if (!this.shown(index)) return null;
      const signature = JSON.stringify(scene);
      return reusable[index]?.signature === signature ? reusable[index] : this.block(scene, index, signature);
    });

    this.stack(dividers);
    this.paintFrom(0);
    this.element.classList.toggle("rv-plain", plain);
    this.light(this.highlight);
  }

  /**
   * Puts the sentences and dividers under one another, in passages.
   * @param {Map<number, HTMLElement>} dividers
   */
  stack(dividers) {
    const passages = [];
    this.tops = [];
    this.height = 0;
    for (let first = 0; first < this.blocks.length; first += PASSAGE) {
      const children = [];
      for (const block of this.blocks.slice(first, first + PASSAGE)) {
        const divider = dividers.get(this.tops.length);
        this.tops.push(this.height);
        this.height += (divider ? DIVIDER : 0) + (block?.height ?? 0);
        children.push(divider, block?.element);
      }

      const passage = this.passages[passages.length] ?? html("div", { class: "rv-passage" });
      passage.style.height = `${this.height - this.tops[first]}px`;
      setChildren(passage, children.filter(Boolean));
      passages.push(passage);
    }
    this.passages = passages;
    setChildren(
      this.element,
      passages.filter((passage) => passage.firstChild),
    );
  }

  /**
   * @param {Scene} scene
   * @param {number} index
   * @param {string} signature
   * @returns {Block}
   */
  block(scene, index, signature) {
    const layout = layOut(this.model.letters, scene, this.width, this.rulers);
    const old = this.blocks[index];
    const element = old?.element ?? html("div", { class: "rv-sentence", "data-sentence": index });
    const block = new Block(element, layout, signature);
    if (old?.painted) block.paint();
    return block;
  }

  /**
   * Paints the sentences from this one on, and the rest of a long paper in later turns, so that it opens at once.
   * @param {number} sentence
   */
  paintFrom(sentence) {
    const near = this.blocks.slice(Math.max(0, sentence - 5)).filter(Boolean);
    for (const block of near.slice(0, PAINTED_AT_ONCE)) if (!block.painted) block.paint();

    clearTimeout(this.timer);
    const next = this.blocks.findIndex((block) => block && !block.painted);
    if (next >= 0) this.timer = setTimeout(() => this.paintFrom(next), 30);
  }

  /**
   * The elements of an annotation. Its arcs can end in other sentences than its own.
   * @param {Annotation} annotation
   * @returns {HTMLElement[]}
   */
  elementsOf(annotation) {
    const { model } = this;
    const ends = [annotation, ...annotation.references.map((key) => model.get(key))];
    const edges = annotation.fragments?.flatMap(([start, end]) => [start, end - 1]);
    const offsets = edges ?? ends.map((end) => model.start(end));
    const blocks = [...new Set(offsets.map((offset) => this.blocks[model.sentenceAt(offset)]))].filter(Boolean);
    const selector = `[data-key="${CSS.escape(annotation.key)}"]`;
    return blocks.flatMap(({ canvas }) => /** @type {HTMLElement[]} */ ([...canvas.querySelectorAll(selector)]));
  }

  /**
   * Picks out annotations, with what they stand on, and dims the rest.
   * @param {Highlight} [highlight]
   */
  light(highlight = { keys: [] }) {
    const { model } = this;
    const { keys, arc, doomed = [] } = highlight;
    this.highlight = highlight;
    for (const node of this.lit) node.classList.remove("rv-lit", "rv-selected", "rv-doomed");
    this.lit = [];

    const mark = (/** @type {Element[]} */ nodes, /** @type {string} */ name) => {
      for (const node of nodes) node.classList.add(name);
      this.lit.push(...nodes);
    };
    const existing = (/** @type {string[]} */ some) => some.map((key) => model.get(key)).filter(Boolean);
    for (const annotation of existing(keys)) {
      const related = [...model.parts(annotation)].flatMap((part) => [part, ...model.badges(part)]);
      for (const part of related) mark(this.elementsOf(part), "rv-lit");
      const own = this.elementsOf(annotation).filter((node) => arc === undefined || node.dataset.arc === String(arc));
      mark(own, "rv-selected");
    }
    for (const annotation of existing(doomed)) mark(this.elementsOf(annotation), "rv-doomed");

    const isStructure = existing(keys).some((annotation) => annotation.arguments ?? annotation.ends);
    this.element.classList.toggle("rv-one-arc", arc !== undefined);
    this.element.classList.toggle("rv-dimmed", isStructure);
  }

  /**
   * The rectangles of a range of text, each in the coordinates of its sentence's canvas.
   * @param {number} start
   * @param {number} end
   */
  rectangles(start, end) {
    const found = [];
    for (const block of this.blocks.slice(this.model.sentenceAt(start), this.model.sentenceAt(end) + 1)) {
      for (const { line, top } of block?.rows ?? []) {
        const extent = line.extent(start, end);
        if (extent) found.push({ canvas: block.canvas, left: extent[0], right: extent[1], top });
      }
    }
    return found;
  }

  /**
   * Overlays ranges, such as the words being chosen. A selected span's ends get grips.
   * @param {Overlay[]} ranges
   */
  showRanges(ranges) {
    for (const node of this.overlays) node.remove();
    this.overlays = [];
    for (const { start, end, name } of ranges) {
      const rectangles = this.rectangles(start, end);
      const grip = (side) => html("i", { "data-grip": `${start} ${end} ${side}`, title: `Drag to move the ${side}` });
      for (const [index, { canvas, left, right, top }] of rectangles.entries()) {
        const grips = name === "rv-ends" && [
          index === 0 && grip("start"),
          index === rectangles.length - 1 && grip("end"),
        ];
        const overlay = html("div", { class: name, style: place(left, top, right - left, TEXT) }, grips);
        this.overlays.push(canvas.appendChild(overlay));
      }
    }
  }

  /**
   * The letter nearest to a point on the screen, and whether the point is on its line of text.
   * @param {number} x
   * @param {number} y
   */
  letterAt(x, y) {
    const sentence = document.elementsFromPoint(x, y).find((node) => node.matches(".rv-sentence"));
    const block = this.blocks[sentence?.getAttribute("data-sentence")];
    if (!block?.rows.length) return null;
    const corner = block.canvas.getBoundingClientRect();
    const [left, top] = [x - corner.left, y - corner.top];
    const { line, top: lineTop } = block.rows.find((row) => top < row.top + TEXT + 4) ?? block.rows.at(-1);
    return {
      offset: line.letterAt(left),
      onText: top >= lineTop - 2 && left >= -4 && left <= line.x(line.end, true) + 4,
    };
  }

  /**
   * The element that names an annotation.
   * @param {Annotation} annotation
   */
  labelOf(annotation) {
    return this.elementsOf(annotation).find((node) => node.dataset.id || annotation.kind === "statement");
  }
}
