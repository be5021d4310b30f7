// The bar above the text: the document's name, how much is left, whether all is saved, and the main commands.

import { count, html } from "../../../display/js/dom.js";

export class Toolbar {
  constructor(editor) {
    const { review } = editor;
    this.review = review;
    this.name = html("h1");
    this.progress = html("span", { class: "rv-progress" });
    this.saved = html("span", { class: "rv-saved", role: "status" });
    this.buttons = {
      undo: editor.button("undo", "Undo"),
      redo: editor.button("redo", "Redo"),
      nearMisses: editor.button("nearMisses", "Near misses"),
      refresh: editor.button("refresh", "Refresh"),
      help: editor.button("help", "Keys", { showKey: true }),
      reopen: editor.button("reopen", "Reopen"),
      finish: editor.button("finish", "Finish", { primary: true }),
    };
    const about = html("div", { class: "rv-about" }, this.name, this.progress, this.saved);
    this.element = html("header", { class: "rv-toolbar" }, about, html("nav", {}, Object.values(this.buttons)));
    review.listen((what) => (what === "document" || what === "notice") && this.show());
  }

  show() {
    const { snapshot, model, nearMisses, outbox, notice, lost } = this.review;
    const { undo, redo, finish, reopen } = this.buttons;
    this.name.textContent = this.name.title = snapshot.name;
    const { left } = model;
    const todo = snapshot.settling
      ? `Settling: ${count(left, "difference")} left`
      : left
        ? `${count(left, "suggestion")} left`
        : "No suggestions left";
    this.progress.textContent = snapshot.finished ? "Finished" : todo;
    undo.disabled = !snapshot.canUndo && !outbox.waiting.length;
    redo.disabled = !snapshot.canRedo;
    reopen.hidden = !snapshot.finished;
    finish.firstChild.textContent = snapshot.finished ? "Next document" : "Finish";
    const misses = snapshot.annotations.filter((each) => each.status === "near" && each.kind === "event").length;
    this.buttons.nearMisses.firstChild.textContent = `Near misses (${misses})`;
    this.buttons.nearMisses.setAttribute("aria-pressed", nearMisses);

    let [state, text] = ["saved", "Saved"];
    if (notice?.unsaved) [state, text] = ["refused", "Last edit not saved"];
    if (outbox.waiting.length) [state, text] = ["saving", "Saving…"];
    if (lost.length) [state, text] = ["refused", `${count(lost.length, "edit")} not saved`];
    if (outbox.late)
      [state, text] = ["late", `${count(outbox.waiting.length, "edit")} not saved yet: waiting for the server`];
    if (outbox.waiting[0]?.edit.kind === "Refresh") [state, text] = ["saving", "Extracting again…"];
    this.saved.dataset.state = state;
    this.saved.textContent = text;
  }
}
