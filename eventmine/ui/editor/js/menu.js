// A small menu beside the selection. Typing narrows it, the arrows move in it, and Enter picks.

import { classes, html } from "../../../display/js/dom.js";
import { readable } from "../../../display/js/model.js";
import { tint } from "../../../display/js/palette.js";

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */

/**
 * @typedef {object} Item
 * @property {() => unknown} run
 * @property {string} [label] without one, its type is its label
 * @property {string} [type]
 * @property {string} [group]
 * @property {string} [detail]
 * @property {string} [about] the type whose guideline applies, if that is not `type`
 * @property {boolean} [usual] the menu opens on it
 * @property {string} [shows] the annotation to ring in the text
 * @property {boolean} [danger] Delete picks it
 * @property {boolean} [deliberate] it is never picked by Enter alone
 *
 * @typedef {object} MenuOptions
 * @property {string} title
 * @property {Item[]} [items]
 * @property {string} [hint]
 * @property {string} [placeholder]
 * @property {string} [value]
 * @property {boolean} [centred]
 * @property {boolean} [wide]
 * @property {(typed: string) => Promise<{items: Item[], hint: string}>} [search] in place of `items`
 * @property {Annotation} [beside]
 * @property {(typed: string) => Item[]} [invent]
 * @property {(typed: string) => unknown} [submit]
 * @property {() => void} [onCancel]
 */

const MOST_SHOWN = 80;
const HEADER = 56;
const GUIDELINE_ROOM = 330;
/** @param {Item} item */
const labelOf = (item) => item.label ?? readable(item.type);

/**
 * 2 if the label starts with what was typed, 1 if it holds each typed word, else 0.
 * @param {Item} item
 * @param {string} typed
 */
function match(item, typed) {
  const label = labelOf(item).toLowerCase();
  const all = `${label} ${item.detail ?? ""}`.toLowerCase();
  return label.startsWith(typed) ? 2 : Number(typed.split(" ").every((word) => all.includes(word)));
}

export class Menu {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  get isOpen() {
    return Boolean(this.element);
  }

  /**
   * `invent` makes items from a typed name that no item has.
   * @param {MenuOptions} options
   */
  open({ title, items = [], hint, placeholder, value = "", ...options }) {
    this.close();
    this.items = items;
    this.options = this.editor.review.paper.isLead ? options : { ...options, invent: null };
    placeholder ??= this.options.invent ? "Type to filter, or a new name" : "Type to filter";
    this.input = html("input", { placeholder, "aria-label": title, spellcheck: "false", oninput: () => this.filter() });
    this.input.value = value;
    this.hint = html("p", {}, hint);
    this.searching = null;
    this.shown = [];
    this.rows = [];
    this.list = html("div", { class: "rv-options", role: "listbox" });
    this.element = html(
      "div",
      { class: classes("rv-menu", options.wide && "rv-wide"), role: "dialog" },
      html("header", {}, title),
      this.input,
      this.list,
      this.hint,
    );
    this.editor.root.append(this.element);
    this.filter();
    this.position();
    this.rows[this.index]?.scrollIntoView({ block: "nearest" });
    this.input.focus({ preventScroll: true });
  }

  /**
   * Asks for a line of text.
   * @param {MenuOptions & {run: (typed: string) => unknown}} options
   */
  ask({ run, ...options }) {
    this.open({ ...options, hint: "Enter saves. Esc cancels.", submit: run });
  }

  /** Below the selection's line, or above it if there is much more room. A long list scrolls rather than cover it. */
  position() {
    const { width } = this.element.getBoundingClientRect();
    const middle = { left: (innerWidth - width) / 2, top: innerHeight / 4, bottom: innerHeight / 4 };
    const box = (!this.options.centred && this.editor.text.selectionBox(this.options.beside)) || middle;
    const [top, bottom] = [box.top, box.bottom].map((y) => Math.max(HEADER, Math.min(y, innerHeight)));
    const [above, below] = [top - HEADER, innerHeight - bottom];
    const downward = below > 260 || below > above;
    const left = Math.max(8, Math.min(box.left, innerWidth - width - 8));
    this.element.classList.toggle("rv-upward", !downward);
    this.element.classList.toggle("rv-at-right", innerWidth - left - width < Math.min(left, GUIDELINE_ROOM));
    Object.assign(this.element.style, {
      left: `${left}px`,
      [downward ? "top" : "bottom"]: `${(downward ? bottom : innerHeight - top) + 8}px`,
      maxHeight: `${Math.max(160, (downward ? below : above) - 16)}px`,
    });
  }

  filter() {
    const { invent, search } = this.options;
    if (search) return this.search();
    const typed = this.input.value.replaceAll("_", " ").trim().toLowerCase();
    this.shown = [2, 1]
      .flatMap((score) => this.items.filter((item) => match(item, typed) === score))
      .slice(0, MOST_SHOWN);

    if (typed && invent && !this.items.some((item) => labelOf(item).toLowerCase() === typed))
      this.shown.push(...invent(this.input.value));
    this.showItems();
  }

  /** One question is on its way at a time, and the last is about what has been typed by then. */
  search() {
    const { input, options } = this;
    const run = async () => {
      let typed;
      let found;
      while (typed !== input.value) {
        typed = input.value;
        found = await options.search(typed);
      }
      if (this.input !== input || !this.isOpen) return;
      this.searching = null;
      this.shown = found.items;
      this.hint.textContent = found.hint;
      this.showItems();
    };
    this.searching ??= run();
  }

  showItems() {
    this.rows = this.shown.map((item, index) => {
      const attributes = {
        class: classes("rv-option", item.danger && "rv-danger"),
        role: "option",
        style: item.type && tint(item.type),
        onclick: () => this.editor.turns.take(() => this.pick(item)),
        onpointermove: () => this.highlight(index),
      };
      return html(
        "div",
        attributes,
        item.type && html("i", { class: "rv-dot" }),
        html("span", {}, labelOf(item)),
        item.detail && html("small", {}, item.detail),
      );
    });
    const heading = (/** @type {Item} */ { group }, index) =>
      group && group !== this.shown[index - 1]?.group && html("h6", {}, group);
    this.list.replaceChildren(
      ...this.shown.flatMap((item, index) => [heading(item, index), this.rows[index]]).filter(Boolean),
    );
    // A slip of the finger and Enter must not add to the schema, so such an item has to be moved to.
    const usual = this.input.value ? -1 : this.shown.findIndex((item) => item.usual);
    this.highlight(this.shown[0]?.deliberate ? -1 : Math.max(0, usual));
  }

  /** @param {number} index */
  highlight(index) {
    this.index = index;
    for (const [at, row] of this.rows.entries()) row.setAttribute("aria-selected", String(at === index));
    const item = this.shown[index];
    this.guideline?.remove();
    this.guideline = this.editor.guidelines.forType(item?.about ?? item?.type);
    if (this.guideline) this.element.append(this.guideline);

    const shown = this.editor.review.model.get(item?.shows);
    this.editor.text.showTargets(shown ? [shown] : null);
  }

  /**
   * Whether the menu acts on this key itself, rather than its text box.
   * @param {KeyboardEvent} event
   */
  takes({ key }) {
    return ["Escape", "Enter", "ArrowDown", "ArrowUp", "Tab"].includes(key) || (key === "Delete" && !this.input.value);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, shiftKey } = event;
    if (key === "Escape") return this.cancel();
    if (this.searching) return this.searching.then(() => this.isOpen && this.press(event));
    if (key === "Delete") return this.pick(this.shown.find((item) => item.danger));
    const { submit } = this.options;
    const { value } = this.input;
    if (key === "Enter") return this.pick(submit ? { run: () => submit(value) } : this.shown[this.index]);
    if (!this.rows.length) return;
    const step = key === "ArrowUp" || shiftKey ? -1 : 1;
    this.highlight((Math.max(this.index, step < 0 ? 0 : -1) + step + this.rows.length) % this.rows.length);
    this.rows[this.index].scrollIntoView({ block: "nearest" });
  }

  /**
   * Enters a key that was pressed before the menu had opened.
   * @param {KeyboardEvent} event
   */
  type({ key }) {
    if (key === "Backspace") this.input.value = [...this.input.value].slice(0, -1).join("");
    else if ([...key].length === 1) this.input.value += key;
    this.filter();
  }

  /** @param {Item} [item] */
  pick(item) {
    if (!item) return;
    this.close();
    return item.run();
  }

  cancel() {
    if (!this.isOpen) return;
    this.close();
    this.options.onCancel?.();
  }

  close() {
    if (!this.isOpen) return;
    this.element.remove();
    this.element = null;
    this.editor.text.showTargets(null);
    this.editor.text.focus();
  }
}
