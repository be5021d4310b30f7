// The bar above the text: the document's name, how much is left, whether all is saved, and the main commands.

import { count, html } from "../../../display/js/dom.js";
import { heldUp } from "./courier.js";

/** @import { Editor } from "./editor.js" */

export class Toolbar {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.name = html("h1");
    this.progress = html("span", { class: "rv-progress" });
    this.saved = html("span", { class: "rv-saved", role: "status" });
    this.buttons = {
      view: editor.button("view", "Events", { showKey: true }),
      undo: editor.button("undo", "Undo"),
      redo: editor.button("redo", "Redo"),
      nearMisses: editor.button("nearMisses", "Near misses"),
      refresh: editor.button("refresh", "Refresh"),
      pdf: editor.button("pdf", "PDF", { showKey: true }),
      guidelines: editor.button("guidelines", "Guidelines", { showKey: true }),
      help: editor.button("help", "Keys", { showKey: true }),
      reopen: editor.button("reopen", "Reopen"),
      finish: editor.button("finish", "Finish", { primary: true }),
    };
    const offline = html("span", { class: "rv-offline" }, "No connection. Edits will wait for it.");
    const about = html("div", { class: "rv-about" }, this.name, this.progress, this.saved, offline);
    this.element = html("header", { class: "rv-toolbar" }, about, html("nav", {}, Object.values(this.buttons)));

    editor.review.listen((news) => {
      if (news === "document") this.showDocument();
      if (news === "document" || news === "notice" || news === "saving") this.showSaving();
    });
  }

  showDocument() {
    const { snapshot, paper, annotations, nearMisses, left, noun, showsStatements } = this.editor.review;
    const { buttons } = this;
    this.name.textContent = snapshot.name;
    this.name.title = paper.title || snapshot.name;

    let progress = left ? `${count(left, noun)} left` : `No ${noun}s left`;
    if (snapshot.settling) progress = `Settling: ${count(left, "difference")} left`;
    if (snapshot.finished) progress = snapshot.unread.length ? "Finished, with Methods unread" : "Finished";
    if (paper.blind && !left && !snapshot.settling && !snapshot.finished) progress = "Blind: no suggestions";
    this.progress.textContent = snapshot.readOnly ? `${progress}. Read only: a lead settles it` : progress;
    this.editor.root.classList.toggle("rv-read-only", Boolean(snapshot.readOnly));

    const misses = [...annotations.values()].filter(
      ({ status, kind }) => status === "near" && (kind === "event" || kind === "link"),
    );
    buttons.nearMisses.firstChild.textContent = `Near misses (${misses.length})`;
    buttons.nearMisses.setAttribute("aria-pressed", String(nearMisses));
    buttons.view.firstChild.textContent = showsStatements ? "Show events" : "Show statements";
    buttons.view.hidden = !showsStatements && !paper.hasStatements;
    buttons.nearMisses.hidden = paper.blind;
    buttons.refresh.hidden = paper.blind || Boolean(snapshot.readOnly);
    buttons.guidelines.hidden = !this.editor.guidelines.exist;
    for (const button of [buttons.undo, buttons.redo, buttons.finish]) button.hidden = Boolean(snapshot.readOnly);
    buttons.pdf.hidden = !paper.hasPdf;
    buttons.reopen.hidden = !snapshot.finished || Boolean(snapshot.readOnly);
    buttons.finish.firstChild.textContent = snapshot.finished ? "Next document" : "Finish";
  }

  showSaving() {
    const { review, saving, navigation } = this.editor;
    this.buttons.undo.disabled = !review.snapshot.canUndo && !saving.waiting.length && !navigation.finished;
    this.buttons.redo.disabled = !review.snapshot.canRedo;
    const [state, words] = this.savingState();
    if (words !== this.saved.textContent) [this.saved.dataset.state, this.saved.textContent] = [state, words];
  }

  savingState() {
    const { review, saving, turns } = this.editor;
    const { outbox } = saving;
    if (outbox.trouble && outbox.waiting.length) return ["late", heldUp(outbox)];
    if (outbox.lost.length) return ["refused", `${count(outbox.lost.length, "edit")} not saved`];
    if (saving.extracting) return ["saving", "Extracting again…"];
    if (outbox.waiting.length) return ["saving", "Saving…"];
    if (turns.busy) return ["saving", "Working…"];
    return review.notice?.unsaved ? ["refused", "Last edit not saved"] : ["saved", "Saved"];
  }
}
