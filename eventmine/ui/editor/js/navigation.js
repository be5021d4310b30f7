// Which document is open. The address says so, and Finish, Undo and the browser's Back move from one to another.

import { html } from "../../../display/js/dom.js";
import { recall } from "./places.js";
import { Refusal } from "./server.js";

/** @import { Editor } from "./editor.js" */

const UNFINISHED = "eventmine-unfinished";
const RETRY_MS = 1000;
// Input this soon after a Finish was meant for the document before.
const STRAY_MS = 800;

export class Navigation {
  /** The Finish that led to the open document. @type {{name: string, receipt: string} | null} */
  finished = null;
  arrivedAt = -Infinity;
  requests = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.element = html("div", { class: "rv-problem", role: "alert", hidden: "" });
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    this.reloaded = entry?.type === "reload" && entry.name === location.href;

    editor.review.listen((news) => {
      const { snapshot } = editor.review;
      if (news === "document") sessionStorage.setItem(UNFINISHED, snapshot.finished ? "" : snapshot.name);
    });
  }

  get hasJustMoved() {
    return performance.now() - this.arrivedAt < STRAY_MS;
  }

  /** Whether a document opens with its first suggestion selected. The event view would be dimmed by that. */
  get startsOnFirst() {
    const { showsStatements, snapshot } = this.editor.review;
    return showsStatements || snapshot.settling;
  }

  /**
   * Opens what the address names.
   * @param {string} fallback for an address that names no document
   * @param {boolean} arriving whether the curator has come from another page
   */
  async follow(fallback, arriving) {
    const { review, saving, text } = this.editor;
    const named = new URLSearchParams(location.search).get("doc");
    const resumed = sessionStorage.getItem(UNFINISHED);
    const name = named || resumed || fallback;
    const event = new URLSearchParams(location.search).get("event");
    const address = JSON.stringify([name, event, saving.curator]);
    if (!named) history.replaceState(history.state, "", `?${new URLSearchParams({ doc: name })}`);
    if (address === this.address && !arriving) return;
    this.address = address;

    const isOpen = saving.isOpen({ document: name, curator: saving.curator }) && this.element.hidden;
    // The document before must not take keys that are meant for this one.
    this.editor.root.classList.toggle("rv-closed", !isOpen);
    if (isOpen) {
      this.requests++;
      saving.show();
      text.goTo(recall(saving.account, name));
      await saving.catchUp({ whole: true });
    } else if (!(await this.open(name))) {
      if (named || name === fallback || this.address !== address) return;
      // The document that was left unfinished has since been deleted or renamed.
      history.replaceState(history.state, "", `?${new URLSearchParams({ doc: fallback })}`);
      return this.follow(fallback, false);
    }

    // After a reload the place where the curator was counts, not the link that first led there.
    const resuming = this.reloaded && recall(saving.account, name);
    this.reloaded = false;
    if (!event || (resuming && !(review.model.get(event) && text.shows(review.model.get(event))))) return;
    if (review.model.get(event)) review.select(review.standIn([event]).key, { reveal: true });
    else review.refuse(`This document has no annotation ${event} in your review.`);
  }

  /**
   * Keeps trying while the server is away. False if it refuses, or if another document is wanted meanwhile.
   * @param {string} name
   */
  async open(name) {
    const { review, saving, text } = this.editor;
    const request = ++this.requests;
    const wanted = () => request === this.requests;
    const place = recall(saving.account, name);
    this.finished = null;
    while (wanted()) {
      try {
        await saving.open(name, wanted);
        if (!wanted()) break;
        this.showProblem(null);
        text.goTo(place, { cursor: true });
        text.focus();
        if (this.startsOnFirst && review.left && !(place?.sentence > 0)) review.stepSuggestions(1);
        return true;
      } catch (error) {
        if (!wanted()) break;
        this.showProblem(error instanceof Refusal ? error.message : `${name} cannot be opened yet: ${error.message}.`);
        if (error instanceof Refusal) break;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    return false;
  }

  /**
   * Opens another document, as a step that Back takes back.
   * @param {string} name
   */
  async visit(name) {
    if (name !== this.editor.review.snapshot.name) history.pushState({}, "", `?${new URLSearchParams({ doc: name })}`);
    this.address = JSON.stringify([name, null, this.editor.saving.curator]);
    const opened = await this.open(name);
    this.arrivedAt = performance.now();
    return opened;
  }

  /** @param {string | null} message */
  showProblem(message) {
    this.element.hidden = !message;
    this.editor.root.classList.toggle("rv-closed", Boolean(message));
    this.element.replaceChildren(html("p", {}, message), html("a", { href: "./" }, "Choose a document"));
    if (message) this.editor.turns.clear();
  }
}
