// Puts the review page together. Streamlit calls `mount` again with each snapshot and each change of theme.

import { COMMANDS, perform } from "./commands.js";
import { Corrections } from "./corrections.js";
import { Decisions } from "./decisions.js";
import { classes, html } from "../../../display/js/dom.js";
import { loadRulers } from "../../../display/js/fonts.js";
import { Graph } from "./graph.js";
import { Help } from "./help.js";
import { Inspector } from "./inspector.js";
import { listenToKeys } from "./keyboard.js";
import { Linking } from "./linking.js";
import { Lists } from "./lists.js";
import { Menu } from "./menu.js";
import { Notice } from "./notice.js";
import { Outbox } from "./outbox.js";
import { followTheme } from "../../../display/js/palette.js";
import { Pointer } from "./pointer.js";
import { Review } from "./review.js";
import { TextPane } from "./text.js";
import { Toolbar } from "./toolbar.js";
import { Turns } from "./turns.js";

class Editor {
  constructor() {
    this.outbox = new Outbox(
      (message) => this.root.isConnected && this.transmit(message),
      () => this.toolbar.show(),
    );
    this.review = new Review(this.outbox);
    this.turns = new Turns();
    this.menu = new Menu(this);
    this.decisions = new Decisions(this.review, this.menu);
    this.corrections = new Corrections(this.review, this.menu, this.decisions);
    this.linking = new Linking(this.review, this.menu, this.corrections);
    this.text = new TextPane(this.review);
    this.toolbar = new Toolbar(this);
    this.inspector = new Inspector(this);
    this.graph = new Graph(this);
    this.lists = new Lists(this);
    this.help = new Help();
    const main = html("div", { class: "rv-main" }, this.text.element, new Notice(this).element);
    const side = html("aside", { class: "rv-side" }, this.inspector.element, this.lists.element, this.graph.element);
    this.root = html(
      "div",
      { class: "rv rv-review", tabindex: -1 },
      this.toolbar.element,
      main,
      side,
      this.help.element,
    );
  }

  async start() {
    this.text.start(await loadRulers(this.root));
    new Pointer(this);
    listenToKeys(this);
    this.review.listen((what) => {
      if (what === "opening") this.menu.close();
      // Keys that are waiting were meant for another document, or for the result of an edit that was not made.
      if (what === "opening" || what === "refusal") this.turns.clear();
    });
    this.onWindow("pointerdown", ({ target }) => target.closest(".rv-menu") || this.menu.cancel());
    this.onWindow("beforeunload", (event) => this.outbox.waiting.length && event.preventDefault());
    // Another tab may have edited the document meanwhile.
    this.onWindow("focus", ({ target }) => target === window && this.outbox.send());
  }

  /** Listens ahead of Streamlit, and only while this page is the one shown. */
  onWindow(type, listener) {
    window.addEventListener(type, (event) => this.root.isConnected && listener(event), { capture: true });
  }

  /** A button for a command. It gives the focus back to the text, so that Enter does not press it again. */
  button(name, label, { showKey, primary, pressed } = {}) {
    const { keys, title } = COMMANDS.get(name);
    const onclick = (event) => {
      if (event.detail) this.text.focus();
      this.turns.take(() => perform(this, name));
    };
    const attributes = {
      class: classes(primary && "rv-primary"),
      title: `${title} (${keys[0]})`,
      "aria-pressed": pressed?.toString(),
      onclick,
    };
    return html("button", attributes, label, showKey && html("kbd", { "aria-hidden": "true" }, keys[0]));
  }

  async update({ data, parentElement, setStateValue }) {
    this.transmit = (message) => setStateValue("message", message);
    const arriving = this.root.parentElement !== parentElement;
    if (arriving) parentElement.append(this.root);
    await (this.ready ??= this.start());
    this.graph.setTheme(followTheme(this.root));
    if (arriving) this.text.resume();
    if (data !== this.data) this.review.receive(JSON.parse(new TextDecoder().decode(data)), arriving);
    this.data = data;
    if (arriving && this.outbox.waiting.length) this.outbox.send();
  }
}

// Streamlit may replace the component's element, as it can when it reconnects. Unsaved edits must outlive that.
let editor;

export function mount(component) {
  editor ??= new Editor();
  editor.update(component);
}
