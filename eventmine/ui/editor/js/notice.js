// The line at the foot of the text that says what an edit did, or why it was refused.

import { classes, html } from "../../../display/js/dom.js";

const SHOWN_MS = 4000;
const MOST_LINES = 5;

export class Notice {
  constructor(editor) {
    this.editor = editor;
    this.element = html("div", { class: "rv-notices", "aria-live": "polite" });
    editor.review.listen((what) => (what === "notice" || what === "opening") && this.show(editor.review.notice));
  }

  show(notice) {
    const { editor } = this;
    clearTimeout(this.timer);
    this.element.replaceChildren();
    const { lost } = editor.review;
    if (lost.length)
      notice = { message: lost.at(-1).message, lines: lost.map(({ about }) => `Not saved: ${about}`), refused: true };
    if (!notice?.message) return;
    const { message, lines = [], offer, undo, refused, lasting } = notice;
    const shown =
      lines.length > MOST_LINES
        ? [...lines.slice(0, MOST_LINES - 1), `and ${lines.length - MOST_LINES + 1} more`]
        : lines;
    const take = () => editor.turns.take(() => editor.review.notice === notice && offer.run());
    this.element.append(
      html(
        "div",
        { class: classes("rv-notice", refused && "rv-refused"), role: refused && "alert" },
        html(
          "div",
          {},
          message,
          shown.length &&
            html(
              "ul",
              {},
              shown.map((line) => html("li", {}, line)),
            ),
        ),
        offer && html("button", { onclick: take }, offer.label, offer.keys && html("kbd", {}, offer.keys)),
        undo && editor.button("undo", "Undo"),
        html("button", { class: "rv-close", "aria-label": "Close", onclick: () => editor.review.dismiss() }, "×"),
      ),
    );
    if (!lasting && !refused && !offer && !lines.length)
      this.timer = setTimeout(() => this.element.replaceChildren(), SHOWN_MS);
  }
}
