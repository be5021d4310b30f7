// The annotated text: one block for each sentence, laid out again only when it or the width changes.

import { html, place, setChildren } from "./dom.js";
import { layOut, TEXT } from "./layout.js";
import { paint } from "./paint.js";
import { scenes } from "./scene.js";

const MARGINS = 40 + 16; // a sentence's number, and the room to its right
const NARROWEST = 280;

export class Drawing {
  /** `shown` says whether to draw a sentence, given its start and end. */
  constructor(element, rulers, shown = () => true) {
    Object.assign(this, { element, rulers, shown, blocks: [], lit: [], overlays: [], selection: null });
    new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(element);
  }

  resize() {
    if (this.model && this.element.clientWidth && this.room() !== this.width) this.show(this.model);
  }

  room() {
    return Math.max(NARROWEST, this.element.clientWidth - MARGINS);
  }

  show(model) {
    const width = this.room();
    const reusable = width === this.width && model.letters === this.model.letters ? this.blocks : [];
    Object.assign(this, { model, width });
    this.blocks = scenes(model).map((scene, index) => {
      if (!this.shown(scene.start, scene.end)) return null;
      const signature = JSON.stringify(scene);
      return reusable[index]?.signature === signature ? reusable[index] : this.block(scene, index, signature);
    });
    setChildren(
      this.element,
      this.blocks.filter(Boolean).map((block) => block.element),
    );
    this.light(this.selection);
    this.showRanges(this.ranges ?? []);
  }

  block(scene, index, signature) {
    const layout = layOut(this.model.letters, scene, this.width, this.rulers);
    const canvas = paint(layout);
    const number = html("div", {
      class: "rv-number",
      style: `top:${layout.rows[0]?.top ?? 0}px`,
      "data-number": index + 1,
    });
    // The old element stays, so that the browser's scroll anchoring has something to hold on to.
    const element = this.blocks[index]?.element ?? html("div", { class: "rv-sentence", "data-sentence": index });
    element.style.height = `${layout.height}px`;
    element.replaceChildren(number, canvas);
    return { element, canvas, signature, rows: layout.rows };
  }

  /** The elements of an annotation. Its arcs can end in other sentences than its own. */
  elementsOf(annotation) {
    const { model } = this;
    const ends = [annotation, ...annotation.references.map((key) => model.get(key))];
    const offsets =
      annotation.fragments?.flatMap(([start, end]) => [start, end - 1]) ?? ends.map((each) => model.start(each));
    const blocks = [...new Set(offsets.map((offset) => this.blocks[model.sentenceAt(offset)]))].filter(Boolean);
    return blocks.flatMap(({ canvas }) => [...canvas.querySelectorAll(`[data-key="${CSS.escape(annotation.key)}"]`)]);
  }

  /** Picks out `{keys, arc, doomed}`, with what they stand on, and dims the rest. Null clears it. */
  light(selection) {
    this.selection = selection;
    for (const node of this.lit) node.classList.remove("rv-lit", "rv-selected", "rv-doomed");
    this.lit = [];
    const mark = (node, name) => {
      node.classList.add(name);
      this.lit.push(node);
    };
    const existing = (keys = []) => keys.map((key) => this.model.get(key)).filter(Boolean);
    const chosen = existing(selection?.keys);
    for (const annotation of chosen) {
      const related = [...this.model.parts(annotation)].flatMap((part) => [part, ...this.model.badges(part)]);
      for (const node of related.flatMap((each) => this.elementsOf(each))) mark(node, "rv-lit");
      for (const node of this.elementsOf(annotation)) {
        if (selection.arc === undefined || node.dataset.arc === String(selection.arc)) mark(node, "rv-selected");
      }
    }
    for (const node of existing(selection?.doomed).flatMap((each) => this.elementsOf(each))) mark(node, "rv-doomed");
    this.element.classList.toggle("rv-one-arc", selection?.arc !== undefined);
    this.element.classList.toggle(
      "rv-dimmed",
      chosen.some((each) => each.arguments),
    );
  }

  /** The rectangles of a range of text, each in the coordinates of its sentence's canvas. */
  rectangles(start, end) {
    const blocks = this.blocks.slice(this.model.sentenceAt(start), this.model.sentenceAt(end) + 1).filter(Boolean);
    return blocks.flatMap(({ canvas, rows }) =>
      rows.flatMap(({ line, top }) => {
        const extent = line.extent(start, end);
        return extent ? [{ canvas, left: extent[0], right: extent[1], top }] : [];
      }),
    );
  }

  /** Overlays `{start, end, name}` ranges, such as the words being chosen. The first and last piece of each is marked. */
  showRanges(ranges) {
    this.ranges = ranges;
    for (const node of this.overlays) node.remove();
    this.overlays = ranges.flatMap(({ start, end, name }) =>
      this.rectangles(start, end).map(({ canvas, left, right, top }, index, all) => {
        const grips = name === "rv-ends" && [
          index === 0 && html("i", { "data-grip": `${start} ${end} start`, title: "Drag to move the start" }),
          index === all.length - 1 && html("i", { "data-grip": `${start} ${end} end`, title: "Drag to move the end" }),
        ];
        return canvas.appendChild(html("div", { class: name, style: place(left, top, right - left, TEXT) }, grips));
      }),
    );
  }

  /** The letter nearest to a point on the screen, and whether the point is on its line of text. */
  letterAt(x, y) {
    const sentence = document.elementsFromPoint(x, y).find((node) => node.matches(".rv-sentence"));
    const block = this.blocks[sentence?.dataset.sentence];
    if (!block?.rows.length) return null;
    const corner = block.canvas.getBoundingClientRect();
    const [left, top] = [x - corner.left, y - corner.top];
    const { line, top: lineTop } = block.rows.find((row) => top < row.top + TEXT + 4) ?? block.rows.at(-1);
    return {
      offset: line.letterAt(left),
      onText: top >= lineTop - 2 && left >= -4 && left <= line.x(line.end, true) + 4,
    };
  }

  /** The element that names an annotation. */
  labelOf(annotation) {
    return this.elementsOf(annotation).find((node) => node.dataset.id);
  }
}
