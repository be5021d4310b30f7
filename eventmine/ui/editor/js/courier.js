// The tab's one outbox. It goes on delivering on every page of the app, and warns there while edits are unsaved.

import { count, html } from "../../../display/js/dom.js";
import { Outbox } from "./outbox.js";
import { ask, NO_ANSWER, Refusal } from "./server.js";

/** @import { Answer, Posted } from "./outbox.js" */
/** @import { Identity } from "./server.js" */

export class Courier {
  /**
   * The review page puts here what it has of a document, so that an answer brings only the changes.
   * @type {(posted: Posted) => object}
   */
  has = () => ({});

  /** @param {string} account */
  constructor(account) {
    this.account = account;
    const send = (/** @type {Posted} */ posted) => this.send(posted);
    this.outbox = new Outbox(localStorage, `eventmine-edit:${account}:`, send, { lateMessage: NO_ANSWER });
    this.warning = html("div", { class: "rv-unsaved", role: "alert", hidden: "" });
    document.body.append(this.warning);

    this.outbox.listen(() => this.warn());
    addEventListener("focus", () => this.outbox.adopt());
    addEventListener("beforeunload", (event) => this.outbox.waiting.length && event.preventDefault());
    new MutationObserver(() => this.closeConnectionDialog()).observe(document.body, { childList: true });
    this.outbox.adopt();
  }

  /**
   * @param {Posted} posted
   * @returns {Promise<Answer>}
   */
  async send(posted) {
    const { document, curator, revision, edit, tab, number, shown, undoes } = posted;
    const submission = { tab, number, shown, undoes };
    try {
      return await ask(this.account, "edit", { document, curator, revision, edit, submission, ...this.has(posted) });
    } catch (error) {
      if (error instanceof Refusal) return { message: error.message, refused: true };
      throw error;
    }
  }

  /** The review page says the same in its own way, and its styles hide this. */
  warn() {
    const { waiting, lost, trouble } = this.outbox;
    const dismiss = html("button", { onclick: () => this.outbox.dismiss() }, "Close");
    // Once it is shown, the warning stays until the last of the waiting edits is saved.
    if (!trouble && waiting.length && !lost.length) return;
    this.warning.hidden = !(trouble && waiting.length) && !lost.length;
    if (trouble) this.warning.replaceChildren(heldUp(this.outbox));
    else
      this.warning.replaceChildren(
        ...lost.map((posted) => html("p", {}, notSaved(posted), " ", posted.refusal)),
        dismiss,
      );
  }

  /** Streamlit's dialog would cover the warning and take the keys, while the review page goes on without it. */
  closeConnectionDialog() {
    if (!this.outbox.waiting.length && !document.querySelector(".rv-review")) return;
    for (const dialog of document.querySelectorAll("[role=dialog]")) {
      /** @type {HTMLElement} */
      const close = dialog.querySelector("[aria-label=Close]");
      if (dialog.textContent.includes("Connection error")) close?.click();
    }
  }
}

/** @param {Outbox} outbox */
export const heldUp = ({ waiting, trouble }) => `${count(waiting.length, "edit")} not saved yet: ${trouble}`;

/** @param {Posted} posted */
export const notSaved = ({ about, document }) => `Not saved in ${document}: ${about}.`;

/** @type {Map<string, Courier>} */
const couriers = new Map();

/** @param {Identity} identity */
export function courierFor({ account }) {
  if (!couriers.has(account)) couriers.set(account, new Courier(account));
  return couriers.get(account);
}

/** @param {{data: Identity}} component */
export function mount({ data }) {
  courierFor(data);
}
