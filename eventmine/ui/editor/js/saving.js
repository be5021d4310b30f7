// Keeps the review in step with the server: opens documents, sends edits, and takes in the answers.

import { isOpen } from "../../../display/js/model.js";
import { courierFor } from "./courier.js";
import { fetchDocument, rememberView } from "./fetching.js";
import { receipt } from "./outbox.js";
import { recall } from "./places.js";
import { ask, Refusal } from "./server.js";

/** @import { Answer, Draft, Posted } from "./outbox.js" */
/** @import { Preview, Review, Snapshot } from "./review.js" */
/** @import { Identity } from "./server.js" */

/**
 * @typedef {object} EditOptions
 * @property {string} [about] the edit in words, for when it cannot be saved
 * @property {Preview} [preview]
 * @property {string[]} [shown]
 * @property {string} [undoes]
 * @property {boolean} [select] whether what it made or touched becomes the selection
 *
 * @typedef {Answer & {waiting?: boolean, receipt?: string}} Result `waiting` says that the answer is still to come
 */

const QUICK_MS = 5000;
export const EXTRACTION_MS = 600_000;

export class Saving {
  /** @type {WeakMap<Posted, Preview>} */
  previews = new WeakMap();
  /** The waiting edits that an Undo is on its way for. @type {WeakSet<Posted>} */
  undone = new WeakSet();
  /** How many steps this tab has made since the document opened, less those that it has undone. */
  steps = 0;
  extracting = false;
  /** The document that the start page has asked for. Null if that failed. @type {Promise<Snapshot | null>} */
  early = null;

  /**
   * @param {Review} review
   * @param {Identity} identity
   */
  constructor(review, identity) {
    this.review = review;
    this.account = identity.account;
    this.curator = identity.curator;
    const courier = courierFor(identity);
    courier.has = (posted) => (this.isOpen(posted) ? this.has : {});
    this.outbox = courier.outbox;
    this.outbox.listen((posted, answer) => this.hear(posted, answer));
  }

  get has() {
    const { snapshot, showsStatements } = this.review;
    return { has: [snapshot.revision, snapshot.schemaDigest], statements: showsStatements };
  }

  /** This tab's unanswered edits of the open document. */
  get waiting() {
    return this.outbox.waiting.filter((posted) => posted.tab === this.outbox.tab && this.isOpen(posted));
  }

  /** @param {{document: string, curator: string}} request */
  isOpen({ document, curator }) {
    return document === this.review.snapshot?.name && curator === this.shownCurator;
  }

  /**
   * Rejects if the server refuses or cannot be reached.
   * @param {string} name
   * @param {() => boolean} stillWanted
   */
  async open(name, stillWanted) {
    await this.outbox.emptied();
    const { curator } = this;
    const early = await this.early;
    this.early = null;
    const snapshot = early?.name === name ? early : await fetchDocument({ account: this.account, curator }, name);
    if (!stillWanted()) return;
    this.shownCurator = curator;
    this.steps = 0;
    this.review.open(snapshot, recall(this.account, name)?.unfolded);
    this.show();
  }

  /** Fetches what other tabs have changed. False if the server cannot be reached. */
  async catchUp({ whole = false } = {}) {
    const request = { document: this.review.snapshot.name, curator: this.shownCurator };
    try {
      const snapshot = await ask(
        this.account,
        "snapshot",
        { ...request, ...this.has, ...(whole && { has: null }) },
        QUICK_MS,
      );
      if (this.isOpen(request)) this.receive(snapshot);
      return true;
    } catch (error) {
      return error instanceof Refusal;
    }
  }

  /**
   * Chooses between statements and events, also for the documents to come. False if the server cannot give them.
   * @param {boolean} shown
   */
  async showStatements(shown) {
    const { review } = this;
    if (shown) {
      const snapshot = await this.request("snapshot", { statements: true });
      if (!snapshot) return false;
      review.take(snapshot);
    }
    review.showsStatements = shown;
    rememberView(shown);
    this.show();
    return true;
  }

  /** @param {Snapshot} snapshot */
  receive(snapshot) {
    const { review } = this;
    if (snapshot.paper && snapshot.paper.text !== review.paper.text) review.open(snapshot);
    else if (!review.take(snapshot) || (review.showsStatements && !snapshot.statements)) this.catchUp({ whole: true });
    this.show();
  }

  show() {
    const live = this.waiting.filter((posted) => !this.undone.has(posted));
    const previews = live.map((posted) => this.previews.get(posted) ?? {});
    // An edit that is answered in time shows its result too soon to need a mark.
    this.review.previews = previews.filter((preview) => !preview.waits || this.outbox.trouble);
    this.review.rebuild();
  }

  /**
   * @param {Posted} [posted]
   * @param {Answer} [answer]
   */
  hear(posted, answer) {
    const { review } = this;
    if (!review.snapshot) return;
    if (posted && review.notice?.until === receipt(posted)) review.tell(null);
    if (posted && this.isOpen(posted)) {
      if (answer.changed) this.steps += posted.edit.kind === "Undo" ? -1 : 1;
      if (answer.snapshot) this.receive(answer.snapshot);
      else this.catchUp().then(() => this.show());
    } else if (this.outbox.trouble) {
      this.show();
    }
    if (answer?.refused) review.emit("interruption");
    review.emit("saving");
  }

  /**
   * Sends an edit without waiting for it.
   * @param {Draft["edit"]} edit
   * @param {EditOptions} options
   */
  post(edit, { about, preview, shown, undoes }) {
    const { snapshot, selected, words, model } = this.review;
    const what = words ? model.slice(words.start, words.end) : selected && (selected.phrase ?? model.quote(selected));
    const action = edit.kind.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const posted = this.outbox.post({
      document: snapshot.name,
      curator: this.shownCurator,
      revision: snapshot.revision,
      edit,
      about: about ?? (what ? `${action}, “${what}”` : action),
      shown,
      undoes,
    });
    this.previews.set(posted, preview ?? { waits: edit.id });
    this.review.tell(null);
    if ((preview && !preview.waits) || this.outbox.trouble) this.show();
    return posted;
  }

  /**
   * Sends an edit and waits for it, unless the server is late. The edit then stays in the outbox.
   * @param {Draft["edit"]} edit
   * @param {EditOptions} options
   * @returns {Promise<Result>}
   */
  async edit(edit, { select = true, ...options } = {}) {
    const { review } = this;
    const posted = this.post(edit, options);
    const answer = await this.outbox.answer(posted);
    if (!answer) {
      review.emit("interruption");
      review.selectWords(null);
      const message = `${posted.about}: this will show when the server is back.`;
      review.tell({ message, lasting: true, until: receipt(posted) });
      return { message: "", waiting: true };
    }

    const found = review.standIn(answer.ids ?? []);
    if (select && found) review.select(found.key, { reveal: true });
    else review.selectWords(null);
    review.tell({ ...answer, unsaved: answer.refused });
    return { ...answer, receipt: receipt(posted) };
  }

  /** The events and links that the page shows as undecided. An edit of "the rest" may decide no others. */
  undecided() {
    const open = this.review.model.all.filter((annotation) => annotation.arguments && isOpen(annotation));
    return open.map((annotation) => annotation.key);
  }

  /** Takes back this tab's last waiting edit. Null if there is none. */
  undoWaiting() {
    const isLive = (posted) => !this.undone.has(posted) && !["Undo", "Redo"].includes(posted.edit.kind);
    const last = this.waiting.findLast(isLive);
    if (!last) return null;
    if (this.outbox.trouble && this.outbox.withdraw(last)) {
      this.review.tell({ message: `Undid: ${last.about}` });
      return Promise.resolve();
    }
    this.undone.add(last);
    return this.edit({ kind: "Undo" }, { about: `Undo ${last.about}`, undoes: receipt(last), preview: {} });
  }

  /**
   * Asks something that cannot wait for the server, after the edits before it. Null if it failed, which is then said.
   * @param {string} route
   * @param {object} body
   * @returns {Promise<any>}
   */
  async request(route, body, timeout = QUICK_MS * 2) {
    const asked = { document: this.review.snapshot.name, curator: this.shownCurator, ...body };
    try {
      if (await this.outbox.emptied()) return await ask(this.account, route, asked, timeout);
    } catch (error) {
      if (error instanceof Refusal) {
        this.review.refuse(error.message);
        this.catchUp();
        return null;
      }
    }
    this.needsServer();
    return null;
  }

  needsServer() {
    this.review.refuse("That needs the server, which cannot be reached. Nothing was done.");
  }

  /**
   * Changes the schema or extracts again. Neither is kept for later, since the curator must see what comes of it.
   * @param {Draft["edit"]} edit
   * @param {number} [timeout]
   */
  async change(edit, timeout) {
    const { review } = this;
    const request = { document: review.snapshot.name, curator: this.shownCurator };
    /** @type {Answer} */
    const answer = await this.request("edit", { edit }, timeout);
    if (!answer || !this.isOpen(request)) return false;
    if (answer.changed) this.steps++;
    await this.catchUp();
    if (answer.refused) review.refuse(answer.message);
    else review.tell(answer);
    return !answer.refused;
  }

  async refresh() {
    if (this.review.paper.blind) return this.review.refuse("This document is reviewed blind, with no suggestions.");
    if (this.extracting) return;
    if (this.outbox.trouble || !(await this.catchUp())) return this.needsServer();
    this.extracting = true;
    this.review.emit("saving");
    this.change({ kind: "Refresh" }, EXTRACTION_MS).finally(() => {
      this.extracting = false;
      this.review.emit("saving");
    });
  }
}
