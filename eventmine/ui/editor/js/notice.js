// The line at the foot of the text that says what an edit did, or why it was refused.

import { classes, html } from "../../../display/js/dom.js";
import { notSaved } from "./courier.js";

/** @import { Editor } from "./editor.js" */
/** @import { Message } from "./review.js" */

const SHOWN_MS = 4000;
const MOST_LINES = 5;

export class Notice {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.element = html("div", { class: "rv-notices", "aria-live": "polite" });
    editor.review.listen((news) => {
      const lostChanged = news === "saving" && editor.saving.outbox.lost.length !== this.lostShown;
      if (news === "notice" || news === "opening" || lostChanged) this.show();
    });
  }

  /** Edits that were not saved stay in view, above any other notice, until they are dismissed. */
  show() {
    const { review, saving } = this.editor;
    const { lost } = saving.outbox;
    this.lostShown = lost.length;
    const losses = lost.length && { message: lost.at(-1).refusal, lines: lost.map(notSaved), refused: true };
    const boxes = [
      losses && this.box(losses, () => saving.outbox.dismiss()),
      review.notice?.message && this.box(review.notice, () => review.tell(null)),
    ];
    this.element.replaceChildren(...boxes.filter(Boolean));

    clearTimeout(this.timer);
    const { lasting, refused, offer, lines } = review.notice ?? {};
    const [, passing] = boxes;
    if (passing && !lasting && !refused && !offer && !lines?.length) {
      this.timer = setTimeout(() => passing.remove(), SHOWN_MS);
    }
  }

  /**
   * @param {Message} notice
   * @param {() => void} close
   */
  box(notice, close) {
    const { editor } = this;
    const { message, lines = [], offer, undo, refused } = notice;
    const rest = lines.length - MOST_LINES + 1;
    const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), `and ${rest} more`] : lines;
    const items = shown.map((line) => html("li", {}, line));
    const take = () => editor.turns.take(() => editor.review.notice === notice && offer.run());
    return html(
      "div",
      { class: classes("rv-notice", refused && "rv-refused"), role: refused && "alert" },
      html("div", {}, message, items.length && html("ul", {}, items)),
      offer && html("button", { onclick: take }, offer.label, html("kbd", {}, offer.keys)),
      undo && editor.button("undo", "Undo"),
      html("button", { class: "rv-close", "aria-label": "Close", onclick: close }, "×"),
    );
  }
}
