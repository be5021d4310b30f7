// The state of a review: the server's last snapshot, the decisions still on their way there, and the selection.

import { awaitsDecision, compareRanks, isOpen, Model } from "../../../display/js/model.js";

export class Review {
  constructor(outbox) {
    Object.assign(this, { outbox, listeners: [], nearMisses: false, notice: null });
    // Decisions that were refused after the curator had moved on. They are shown until they are dismissed.
    this.lost = [];
  }

  /** Listeners hear "opening", "document", "selection", "reveal", "notice" and "refusal". */
  listen(listener) {
    this.listeners.push(listener);
  }

  emit(what) {
    for (const listener of this.listeners) listener(what);
  }

  /** `arriving` says that the curator has come from another page. */
  receive(snapshot, arriving) {
    const before = this.snapshot;
    this.snapshot = snapshot;
    this.outbox.receive(snapshot, before);
    if (before?.name !== snapshot.name || before.text !== snapshot.text || before.curator !== snapshot.curator) {
      Object.assign(this, {
        letters: [...snapshot.text],
        key: null,
        arc: undefined,
        place: [0, 0, 0],
        words: null,
        notice: null,
      });
      this.emit("opening");
    }
    this.rebuild();
    if (snapshot.open && (arriving || snapshot.open !== before?.open || snapshot.name !== before.name))
      this.open(snapshot.open);
  }

  open(id) {
    if (this.model.get(id)) this.select(id, { reveal: true });
    else this.tell({ message: `This document has no annotation ${id} in your review.`, refused: true });
  }

  /** Accepting and removing show at once. The server's answer replaces the guess. */
  rebuild() {
    const guesses = this.outbox.waiting.filter(({ guess, document }) => guess && document === this.snapshot.name);
    const accepted = new Set(guesses.flatMap(({ guess }) => guess.accepted ?? []));
    const removed = new Set(guesses.flatMap(({ guess }) => guess.removed ?? []));
    let annotations = this.snapshot.annotations
      .map((each) => (accepted.has(each.key) ? { ...each, status: "accepted", pending: false } : each))
      .filter((each) => !removed.has(each.key) && (this.nearMisses || each.status !== "near"));
    for (let size; size !== annotations.length;) {
      size = annotations.length;
      const present = new Set(annotations.map((each) => each.key));
      annotations = annotations.filter((each) => each.references.every((key) => present.has(key)));
    }
    this.model = new Model(this.letters, this.snapshot.sentences, annotations);
    if (!this.selected) this.key = null;
    if (!this.selected?.arguments?.[this.arc]) this.arc = undefined;
    this.emit("document");
  }

  get selected() {
    return this.model.get(this.key);
  }

  get sentence() {
    return this.place[0];
  }

  /** `place` outlives the selection, so that stepping goes on from where something was removed. */
  select(key, { arc, reveal = false } = {}) {
    Object.assign(this, { key, arc, words: null });
    if (this.selected) this.place = this.model.rank(this.selected);
    this.emit("selection");
    if (reveal) this.emit("reveal");
  }

  selectSentence(index, options) {
    this.place = [Math.max(0, Math.min(index, this.model.sentences.length - 1)), -1, 0];
    this.select(null, options);
  }

  /** Chooses `{start, end}` in the text. `moving` is the range of the selected span that they will replace. */
  selectWords(words) {
    this.words = words;
    if (words && !this.selected) this.place = [this.model.sentenceAt(words.start), -1, 0];
    this.emit("selection");
  }

  /** Selects the next or previous annotation that passes `wanted`, going round at the ends. */
  step(direction, wanted = () => true) {
    const { order } = this.model;
    const at = order.indexOf(this.selected);
    const ahead = at >= 0 ? at + 1 : order.filter((each) => compareRanks(this.model.rank(each), this.place) < 0).length;
    const round = [...order.slice(ahead), ...order.slice(0, ahead)].filter((each) => each.key !== this.key);
    const found = direction > 0 ? round.find(wanted) : round.findLast(wanted);
    if (found) this.select(found.key, { reveal: true });
    return Boolean(found);
  }

  stepSuggestions(direction) {
    const left = this.model.order.some(awaitsDecision);
    if (!this.step(direction, left ? awaitsDecision : (each) => each.arguments)) this.emit("reveal");
  }

  showNearMisses(shown) {
    this.nearMisses = shown;
    this.rebuild();
  }

  /** What goes when an annotation is removed: whatever stands on it, and triggers and mentions left unused. */
  removal(annotation) {
    const { model } = this;
    const gone = new Set(
      [...model.dependents(annotation)].filter((each) => each.kind !== "equivalence" || each === annotation),
    );
    for (const user of [...gone]) {
      const served = user.references
        .map((key) => model.get(key))
        .filter((each) => each.key === user.trigger || (user.arguments && each.coreference));
      for (const span of served)
        if (model.users.get(span.key).every((other) => gone.has(other) || !other.arguments)) gone.add(span);
    }
    return [...gone];
  }

  /** What is kept when an annotation is accepted. A trigger stands for its events. */
  acceptance(annotation) {
    const { model } = this;
    const parts = [annotation, ...model.eventsOn(annotation)].flatMap((each) => [...model.parts(each)]).filter(isOpen);
    return [
      ...parts,
      ...parts.flatMap((part) =>
        model.badges(part).filter((each) => each.kind === "attribute" && each.status === part.status),
      ),
    ];
  }

  tell(notice) {
    this.notice = notice;
    this.emit("notice");
  }

  dismiss() {
    this.lost = [];
    this.tell(null);
  }

  /** Sends an edit whose effect is known, so that the curator need not wait for it. */
  decide(edit, guess) {
    const about = this.selected.phrase ?? this.model.quote(this.selected);
    const answered = this.outbox.post(edit, this.snapshot, guess);
    answered.then(({ refused, message }) => {
      if (!refused) return;
      this.lost.push({ about, message });
      this.emit("notice");
    });
    this.tell(null);
    this.rebuild();
    return answered;
  }

  /** Sends an edit and waits. With `select`, what it made or touched becomes the selection. */
  async edit(edit, { select = true, revision = this.snapshot.revision } = {}) {
    const answered = this.outbox.post(edit, { name: this.snapshot.name, revision });
    this.tell(null);
    const answer = await answered;
    const found = answer.ids.find((id) => this.model.get(id));
    if (select && found) this.select(found, { reveal: true });
    else this.selectWords(null);
    if (answer.refused) this.emit("refusal");
    this.tell(answer);
    return answer;
  }
}
