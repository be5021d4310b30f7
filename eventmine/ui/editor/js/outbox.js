// Keeps each edit in the browser's storage until the server has answered it, and sends them one at a time, in order.
// Sending an edit twice is safe, so any tab may deliver what another has left behind.

/**
 * @typedef {object} Draft an edit as the page hands it in
 * @property {string} document
 * @property {string} curator
 * @property {number} revision the one that the curator saw
 * @property {{kind: string, [field: string]: any}} edit
 * @property {string} about the edit in words
 * @property {string[]} [shown] the annotations that the page showed it to affect
 * @property {string} [undoes] the receipt of the edit that an Undo is meant for
 *
 * @typedef {Draft & {tab: string, number: number, time: number, refusal?: string}} Posted
 *
 * @typedef {object} Answer
 * @property {string} message
 * @property {boolean} [refused]
 * @property {boolean} [changed] whether it can be undone
 * @property {string[]} [ids] what it made or was about
 * @property {string} [next] after a Finish, the document to open
 * @property {any} [snapshot]
 */

/** @param {Posted} posted */
export const receipt = ({ tab, number }) => `${tab}:${number}`;

export class Outbox {
  /** @type {Posted[]} */
  waiting = [];
  /** Edits that were refused after the curator had moved on, until they are dismissed. @type {Posted[]} */
  lost = [];
  /** Why edits are held up, if they are. @type {string | null} */
  trouble = null;
  tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  #numbered = 0;
  #sending = false;
  /** @type {((posted?: Posted, answer?: Answer) => void)[]} */
  #listeners = [];
  /** @type {Map<Posted, (answer: Answer | null) => void>} */
  #watchers = new Map();

  /**
   * @param {Storage} storage
   * @param {string} prefix of this outbox's keys in the storage
   * @param {(posted: Posted) => Promise<Answer>} send rejects if the edit should be sent again
   * @param {{lateMessage: string, patience?: number, pause?: number}} options the times are in milliseconds
   */
  constructor(storage, prefix, send, { lateMessage, patience = 2000, pause = 700 }) {
    this.storage = storage;
    this.prefix = prefix;
    this.send = send;
    this.lateMessage = lateMessage;
    this.patience = patience;
    this.pause = pause;
  }

  /** @param {(posted?: Posted, answer?: Answer) => void} listener hears each answer, and any other change */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Draft} draft */
  post(draft) {
    const posted = { ...draft, tab: this.tab, number: ++this.#numbered, time: Date.now() };
    this.#store(posted);
    this.waiting.push(posted);
    this.#deliver();
    return posted;
  }

  /**
   * The answer to a waiting edit, or null as soon as it is held up.
   * @param {Posted} posted
   * @returns {Promise<Answer | null>}
   */
  answer(posted) {
    return new Promise((resolve) => (this.trouble ? resolve(null) : this.#watchers.set(posted, resolve)));
  }

  /** Resolves with true once nothing waits, and with false as soon as edits are held up. */
  async emptied() {
    while (this.waiting.length && !this.trouble) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return !this.waiting.length;
  }

  /**
   * Takes back an edit if it cannot have reached the server.
   * @param {Posted} posted
   */
  withdraw(posted) {
    if (this.waiting.indexOf(posted) < 1 || !this.#stored(posted)) return false;
    this.#forget(posted);
    this.#emit();
    return true;
  }

  /** Takes on what other tabs, and this one before a reload, have left in the storage. */
  adopt() {
    const keys = Array.from({ length: this.storage.length }, (_, index) => this.storage.key(index));
    /** @type {Posted[]} */
    const found = keys.filter((key) => key.startsWith(this.prefix)).map((key) => JSON.parse(this.storage.getItem(key)));
    // A clock can be set back, so within one tab only the numbers count.
    found.sort((a, b) => a.number - b.number);
    const tabs = new Set(found.toSorted((a, b) => a.time - b.time).map(({ tab }) => tab));
    const ordered = [...tabs].flatMap((tab) => found.filter((posted) => posted.tab === tab));

    const known = new Set([...this.waiting, ...this.lost].map(receipt));
    for (const posted of ordered) {
      if (!known.has(receipt(posted))) (posted.refusal ? this.lost : this.waiting).push(posted);
    }
    this.#deliver();
    this.#emit();
  }

  dismiss() {
    for (const posted of this.lost.splice(0)) this.#forget(posted);
    this.#emit();
  }

  async #deliver() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length) {
      const [posted] = this.waiting;
      const answer = await this.#attempt(posted);
      if (answer) this.#settle(posted, answer);
      else await new Promise((resolve) => setTimeout(resolve, this.pause));
    }
    this.#sending = false;
  }

  /**
   * @param {Posted} posted
   * @returns {Promise<Answer | null>}
   */
  async #attempt(posted) {
    // Another tab may have had the answer already, or the edit's own tab may have taken it back.
    const stored = this.#stored(posted);
    if (stored?.refusal) return { message: stored.refusal, refused: true };
    if (!stored && posted.tab !== this.tab) return { message: "" };

    const timer = setTimeout(() => this.#holdUp(this.trouble ?? this.lateMessage), this.patience);
    try {
      return await this.send(posted);
    } catch (error) {
      this.#holdUp(error.message);
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {Posted} posted
   * @param {Answer} answer
   */
  #settle(posted, answer) {
    const watcher = this.#watchers.get(posted);
    this.#watchers.delete(posted);
    this.#forget(posted);
    this.trouble = null;
    if (answer.refused && !watcher) {
      const lost = { ...posted, refusal: answer.message };
      this.lost.push(lost);
      this.#store(lost);
    }
    this.#emit(posted, answer);
    watcher?.(answer);
  }

  /** @param {string} reason */
  #holdUp(reason) {
    for (const watcher of this.#watchers.values()) watcher(null);
    this.#watchers.clear();
    if (reason === this.trouble) return;
    this.trouble = reason;
    this.#emit();
  }

  /**
   * @param {Posted} [posted]
   * @param {Answer} [answer]
   */
  #emit(posted, answer) {
    for (const listener of this.#listeners) {
      try {
        listener(posted, answer);
      } catch (error) {
        // A fault in drawing must not stop the saving.
        reportError(error);
      }
    }
  }

  /** @param {Posted} posted */
  #store(posted) {
    try {
      this.storage.setItem(this.prefix + receipt(posted), JSON.stringify(posted));
    } catch {
      // With the storage full, the edit is still sent, and leaving the page still asks first.
    }
  }

  /**
   * @param {Posted} posted
   * @returns {Posted | null}
   */
  #stored(posted) {
    return JSON.parse(this.storage.getItem(this.prefix + receipt(posted)));
  }

  /** @param {Posted} posted */
  #forget(posted) {
    this.storage.removeItem(this.prefix + receipt(posted));
    this.waiting = this.waiting.filter((other) => other !== posted);
  }
}
