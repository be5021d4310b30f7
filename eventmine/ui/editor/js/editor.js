// Puts the review page together. Streamlit calls `mount` again with each snapshot and each change of theme.

import { COMMANDS, perform } from "./commands.js";
import { Corrections } from "./corrections.js";
import { Decisions } from "./decisions.js";
import { classes, html } from "./dom.js";
import { loadRulers } from "./fonts.js";
import { Graph } from "./graph.js";
import { Help } from "./help.js";
import { Inspector } from "./inspector.js";
import { listenToKeys } from "./keyboard.js";
import { Linking } from "./linking.js";
import { Lists } from "./lists.js";
import { Menu } from "./menu.js";
import { Notice } from "./notice.js";
import { Outbox } from "./outbox.js";
import { followTheme } from "./palette.js";
import { Pointer } from "./pointer.js";
import { Review } from "./review.js";
import { TextPane } from "./text.js";
import { Toolbar } from "./toolbar.js";
import { Turns } from "./turns.js";

class Editor {
  constructor(parent) {
    this.outbox = new Outbox(
      (message) => this.transmit(message),
      () => this.toolbar.show(),
    );
    this.review = new Review(this.outbox);
    this.turns = new Turns();
    this.menu = new Menu(this);
    this.decisions = new Decisions(this.review, this.menu, this.turns);
    this.corrections = new Corrections(this.review, this.menu, this.decisions);
    this.linking = new Linking(this.review, this.menu, this.corrections);
    this.text = new TextPane(this.review);
    this.toolbar = new Toolbar(this);
    this.inspector = new Inspector(this);
    this.graph = new Graph(this);
    this.lists = new Lists(this);
    this.help = new Help();
    const main = html("div", { class: "em-main" }, this.text.element, new Notice(this).element);
    const side = html("aside", { class: "em-side" }, this.inspector.element, this.lists.element, this.graph.element);
    this.root = html("div", { class: "em em-review" }, this.toolbar.element, main, side, this.help.element);
    this.listening = new AbortController();
    parent.append(this.root);
    this.ready = this.start();
  }

  async start() {
    const { signal } = this.listening;
    this.text.start(await loadRulers(this.root));
    new Pointer(this);
    listenToKeys(this, signal);
    this.review.listen((what) => what === "opening" && this.menu.close());
    window.addEventListener("pointerdown", ({ target }) => target.closest(".em-menu") || this.menu.cancel(), {
      capture: true,
      signal,
    });
    window.addEventListener("beforeunload", (event) => this.outbox.waiting.length && event.preventDefault(), {
      signal,
    });
    // Another tab may have edited the document meanwhile.
    window.addEventListener("focus", () => this.outbox.send(), { signal });
  }

  /** A button for a command. It gives the focus back to the text, so that Enter does not press it again. */
  button(name, label, { showKey, primary, pressed } = {}) {
    const { keys, title } = COMMANDS.get(name);
    const onclick = (event) => {
      if (event.detail) this.text.focus();
      this.turns.take(() => perform(this, name));
    };
    const attributes = {
      class: classes(primary && "em-primary"),
      title: `${title} (${keys[0]})`,
      "aria-pressed": pressed?.toString(),
      onclick,
    };
    return html("button", attributes, label, showKey && html("kbd", { "aria-hidden": "true" }, keys[0]));
  }

  async update({ data, setStateValue }) {
    this.transmit = (message) => setStateValue("message", message);
    await this.ready;
    this.graph.setTheme(followTheme(this.root));
    if (data !== this.review.snapshot) this.review.receive(data);
  }

  close() {
    this.listening.abort();
    this.outbox.stopWaiting();
    this.text.drawing?.close();
    this.graph.close();
    this.root.remove();
  }
}

const editors = new WeakMap();

export function mount(component) {
  const { parentElement } = component;
  if (!editors.has(parentElement)) editors.set(parentElement, new Editor(parentElement));
  const editor = editors.get(parentElement);
  editor.update(component);
  // Streamlit also runs the cleanup of a call that a newer one overtook, so only leaving the page may close it.
  return () => setTimeout(() => parentElement.isConnected || editor.close());
}
