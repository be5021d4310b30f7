// Carries edits to the server. Streamlit may merge or repeat what a component sends, so each message holds every
// edit that is still unanswered, by number, and the server applies each number once.

const RETRY_MS = 3000;
const UNSURE = "The server restarted while saving. Check your last edits in the history.";

export class Outbox {
  /** `transmit` sends a message, and `onLate` is called while an answer is overdue. */
  constructor(transmit, onLate) {
    Object.assign(this, { transmit, onLate, waiting: [], numbered: 0, messages: 0, historyLimit: 0, late: false });
    this.tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  /**
   * Resolves with `{message, ids, refused, step}`, where `step` is the revision that the edit made, if any.
   * `guess` is what the page shows until then.
   */
  post(edit, { name, revision }, guess) {
    return new Promise((resolve) => {
      this.waiting.push({ number: ++this.numbered, document: name, revision, edit, guess, resolve });
      this.send();
    });
  }

  /** Also asks for the document as it is now. */
  send() {
    const edits = this.waiting.map(({ number, document, revision, edit }) => ({ number, document, revision, edit }));
    this.transmit({ tab: this.tab, session: this.session, count: ++this.messages, history: this.historyLimit, edits });
    this.watch();
  }

  watch() {
    if (this.waiting.length) this.timer ??= setTimeout(() => this.retry(), RETRY_MS);
  }

  retry() {
    this.timer = null;
    this.late = true;
    this.onLate();
    this.send();
  }

  /** Settles the edits that a snapshot answers. `before` is the snapshot that it replaces. */
  receive(snapshot, before) {
    const restarted = this.session && this.session !== snapshot.session;
    this.session = snapshot.session;
    const answers = snapshot.tab === this.tab ? snapshot.answers : {};
    // A new session does not know what the old one applied. Sending again is safe only if nothing was.
    const unsure = restarted &&
      (snapshot.name !== before.name || snapshot.revision !== before.revision) && {
        refused: true,
        unsaved: true,
        message: UNSURE,
        ids: [],
      };
    const answered = this.waiting.filter(({ number }) => answers[number] || unsure);
    this.waiting = this.waiting.slice(answered.length);
    for (const { number, resolve } of answered) resolve(answers[number] ?? unsure);
    if (answered.length) {
      clearTimeout(this.timer);
      Object.assign(this, { timer: null, late: false });
    }
    if (restarted && this.waiting.length) this.send();
    this.watch();
  }
}
