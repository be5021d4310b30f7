// The ? sheet.

import { html } from "../../../display/js/dom.js";
import { GROUPS } from "./commands.js";

const MOUSE = [
  ["Drag over words", "Mark an entity, a trigger or a mention. Hold Alt for part of a word."],
  ["Drag from a label", "Add an argument, a coreference link or an Equiv."],
  ["Click an arc", "Change or remove it."],
  ["Drag a selected span's end", "Move it."],
  ["Paste a text", "Import it, and open it."],
  ["Click a sentence's number", "Accept the rest of it, or reopen it."],
];

export class Help {
  constructor() {
    const line = (what, how) => html("div", {}, html("span", {}, what), html("span", {}, how));
    const groups = GROUPS.map(({ title, rows }) =>
      html(
        "section",
        {},
        html("h2", {}, title),
        rows.map(([, keys, what]) => line(what, html("kbd", {}, keys[0]))),
      ),
    );
    const mouse = html(
      "section",
      { class: "rv-mouse" },
      html("h2", {}, "With the mouse, and the clipboard"),
      MOUSE.map(([how, what]) => line(html("b", {}, how), what)),
    );
    const attributes = { class: "rv-help", "aria-label": "Keys", onclick: () => this.element.close() };
    this.element = html("dialog", attributes, html("div", {}, groups, mouse));
  }

  get isOpen() {
    return this.element.open;
  }

  toggle() {
    if (this.isOpen) this.element.close();
    else this.element.showModal();
  }
}
