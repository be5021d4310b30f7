// Puts the review page together. Streamlit calls `mount` again with each run of the page and each change of theme.

import { classes, html } from "../../../display/js/dom.js";
import { loadRulers } from "../../../display/js/fonts.js";
import { followTheme, useColours } from "../../../display/js/palette.js";
import { COMMANDS, perform } from "./commands.js";
import { Corrections } from "./corrections.js";
import { Decisions } from "./decisions.js";
import { Graph } from "./graph.js";
import { Guidelines } from "./guidelines.js";
import { Help } from "./help.js";
import { Identifiers } from "./identifiers.js";
import { Inspector } from "./inspector.js";
import { listenToKeys } from "./keyboard.js";
import { isReviewAddress, Layer, loadStyles } from "./layer.js";
import { Linking } from "./linking.js";
import { Lists } from "./lists.js";
import { Menu } from "./menu.js";
import { Navigation } from "./navigation.js";
import { Notice } from "./notice.js";
import { Outline } from "./outline.js";
import { listenToPasting } from "./pasting.js";
import { PdfPage } from "./pdf.js";
import { Pointer } from "./pointer.js";
import { Review } from "./review.js";
import { Saving } from "./saving.js";
import { Statements } from "./statements.js";
import { TextPane } from "./text.js";
import { Toolbar } from "./toolbar.js";
import { Turns } from "./turns.js";

/** @import { Identity } from "./server.js" */
/** @typedef {{data: Identity & {name: string, styles: string[]}, parentElement: HTMLElement}} Component */

export class Editor {
  review = new Review();
  turns = new Turns(() => this.review.emit("saving"));
  help = new Help();
  /** @type {Promise<void>} */
  ready = null;
  root = html("div", { class: "rv rv-review rv-closed", tabindex: -1 });
  layer = new Layer(this.root);

  /** @param {Identity} identity */
  constructor(identity) {
    this.saving = new Saving(this.review, identity);
    this.navigation = new Navigation(this);
    this.guidelines = new Guidelines(this);
    this.menu = new Menu(this);
    this.decisions = new Decisions(this);
    this.corrections = new Corrections(this);
    this.linking = new Linking(this);
    this.statements = new Statements(this);
    this.identifiers = new Identifiers(this);
    this.outline = new Outline(this);
    this.text = new TextPane(this);
    this.inspector = new Inspector(this);
    this.graph = new Graph(this);
    this.lists = new Lists(this);
    this.pdf = new PdfPage(this);

    const pane = html("div", { class: "rv-pane" }, this.text.element, this.text.ticks, new Notice(this).element);
    this.root.append(
      new Toolbar(this).element,
      html("div", { class: "rv-main" }, this.outline.element, pane),
      html("aside", { class: "rv-side" }, this.inspector.element, this.lists.element, this.graph.element),
      this.navigation.element,
      this.help.element,
      this.guidelines.element,
      this.pdf.element,
    );
  }

  /** Whether this page is the one shown, with a document on it. */
  get isActive() {
    return this.root.isConnected && !this.root.classList.contains("rv-closed");
  }

  /** @param {string[]} styles */
  async start(styles) {
    await loadStyles(styles);
    this.text.start(await loadRulers(this.root));
    new Pointer(this);
    listenToKeys(this);
    listenToPasting(this);
    this.review.listen((news) => {
      if (news === "schema") useColours(this.review.paper.colours);
      if (news === "opening" || news === "schema") this.menu.close();
      // Keys that are waiting were meant for another document, or for the result of an edit that has not come.
      if (news === "opening" || news === "interruption") this.turns.clear();
    });
    this.onWindow("pointerdown", ({ target }) => target.closest(".rv-menu") || this.menu.cancel());
    // Another tab may have edited the document meanwhile.
    this.onWindow("focus", ({ target }) => target === window && this.saving.catchUp());
    addEventListener("popstate", (event) => {
      if (!this.isAddressed) return;
      // Until it has drawn the app's frame, Streamlit knows no pages, and would answer Back with its default one.
      if (!document.querySelector(".st-key-curator-corner")) event.stopImmediatePropagation();
      this.navigation.follow(this.fallback, false);
    });
  }

  get isAddressed() {
    return this.root.isConnected && isReviewAddress();
  }

  /**
   * Listens ahead of Streamlit, and only while this page is the one shown.
   * @param {string} type
   * @param {(event: any) => unknown} listener
   */
  onWindow(type, listener) {
    window.addEventListener(type, (event) => this.isActive && listener(event), { capture: true });
  }

  /**
   * A button for a command. It gives the focus back to the text, so that Enter does not press it again.
   * @param {string} name
   * @param {string} label
   * @param {{showKey?: boolean, primary?: boolean, pressed?: boolean}} [options]
   */
  button(name, label, { showKey, primary, pressed } = {}) {
    const { keys, title, repeatable } = COMMANDS.get(name);
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.detail) this.text.focus();
      // The second half of a double click would fall on the next suggestion, or on the next document.
      if (event.detail < 2 || repeatable) this.turns.take(() => perform(this, name));
    };
    const attributes = {
      class: classes(primary && "rv-primary"),
      title: `${title} (${keys[0]})`,
      "aria-pressed": pressed?.toString(),
      onclick,
    };
    return html("button", attributes, label, showKey && html("kbd", { "aria-hidden": "true" }, keys[0]));
  }

  /**
   * Resolves once the document that the address names is drawn.
   * @param {Component["data"]} data
   * @param {Element} anchor the page stays while this element does
   * @param {(variable: string) => string} theme
   */
  async show({ curator, name, styles }, anchor, theme) {
    this.saving.curator = curator;
    this.fallback = name;
    const arriving = this.layer.show(anchor, theme);
    this.ready ??= this.start(styles);
    await this.ready;

    this.graph.setTheme(followTheme(this.root));
    if (arriving) this.text.focus();
    if (this.isAddressed) await this.navigation.follow(name, arriving);
  }
}

/** It outlives the component's element, so that the selection is still there after a visit to another page. */
/** @type {Editor} */
let editor;

/** @param {Identity} identity */
export function editorFor(identity) {
  editor ??= new Editor(identity);
  return editor;
}

/** @param {Component} component */
export function mount({ data, parentElement }) {
  // The server has been started again on another workspace, whose documents may have the same names.
  if (editorFor(data).saving.account !== data.account) return location.reload();
  if (!isReviewAddress() || !parentElement.isConnected) return;

  const style = getComputedStyle(parentElement);
  editor.show(data, parentElement, (variable) => style.getPropertyValue(variable));
}
