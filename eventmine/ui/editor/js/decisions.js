// Deciding on suggestions, taking decisions back, and moving through a review.

import { count } from "../../../display/js/dom.js";
import { awaitsDecision, isOpen, readable } from "../../../display/js/model.js";
import { receipt } from "./outbox.js";

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Draft } from "./outbox.js" */

export class Decisions {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.saving = editor.saving;
  }

  advance() {
    const { review } = this;
    if (review.step(1, awaitsDecision) || review.notice) return;
    const folded = review.sections.indices(true).length > 0;
    review.tell({
      message: `No ${review.noun}s are left${folded ? " outside the folded Methods" : ""}.`,
      offer: { label: "Finish", keys: "Shift+F", run: () => this.finish() },
    });
  }

  /** With nothing selected it only finds the next suggestion, so that nothing is accepted unseen. */
  accept() {
    const { selected } = this.review;
    const accepted = selected?.accepts ?? (selected?.outdated && [selected.key]);
    if (selected?.kind === "statement") this.editor.statements.accept([selected]);
    else if (accepted)
      this.saving.post({ kind: "Accept", id: selected.id }, { preview: { accepted }, shown: accepted });
    this.advance();
  }

  reject() {
    const { selected, arc } = this.review;
    if (!selected) return this.advance();
    const result = this.remove();
    if (!isOpen(selected) || arc !== undefined) return result;
    return result ? result.then(() => this.review.selected || this.advance()) : this.advance();
  }

  remove() {
    const { review, saving } = this;
    const { selected, model } = review;
    if (!selected) return;
    if (review.arc !== undefined) {
      const [role, target] = selected.arguments[review.arc];
      review.arc = undefined;
      return saving.edit({ kind: "RemoveArgument", id: selected.id, role, target });
    }
    if (selected.kind === "statement") return this.editor.statements.reject(selected);
    if (selected.kind === "equivalence") return this.leaveEquivalence(selected);

    const edit = { kind: "Remove", id: selected.id };
    const removed = [selected.key, ...(selected.removes ?? [])];
    const others = review.removedWith(selected);
    const words = this.recurring(selected);
    const what = selected.phrase ?? `${readable(selected.type)} “${model.quote(selected)}”`;
    const posted = saving.post(edit, { preview: { removed }, shown: removed });
    if (!others.length && !words && isOpen(selected)) return;
    review.tell({
      message: `${isOpen(selected) ? "Rejected" : "Removed"} ${what}${others.length ? ", and with it:" : "."}`,
      lines: others.map((other) => other.phrase),
      offer: words && this.everywhere(edit, words, receipt(posted)),
      undo: true,
    });
  }

  /** @param {Annotation} equivalence */
  leaveEquivalence({ references }) {
    const { model } = this.review;
    const leave = (id) => this.saving.edit({ kind: "RemoveEquivalent", id });
    if (references.length === 2) return leave(references[1]);
    const items = references.map((id) => ({ label: model.quote(model.get(id)), run: () => leave(id) }));
    this.editor.menu.open({ title: "Take out of this Equiv", items });
  }

  /**
   * An entity's words, if the text has them more than once.
   * @param {Partial<Annotation>} span
   */
  recurring(span) {
    const { model, paper } = this.review;
    if (span.kind !== "span" || span.coreference || (span.key && model.isTrigger(model.get(span.key)))) return null;
    const words = model.slice(...span.fragments[0]);
    return paper.text.indexOf(words) === paper.text.lastIndexOf(words) ? null : words;
  }

  /**
   * An offer to repeat an entity's fix wherever its words recur. The fix is undone first, so all is one undo step.
   * @param {Draft["edit"]} edit
   * @param {string} words
   * @param {string} undoes the fix's receipt
   */
  everywhere(edit, words, undoes) {
    const { saving } = this;
    const run = async () => {
      if (!(await saving.outbox.emptied())) return saving.needsServer();
      const { refused } = await saving.edit({ kind: "Undo" }, { select: false, undoes });
      if (!refused) await saving.edit({ ...edit, everywhere: true });
    };
    return { label: `Do this to every “${words}”`, keys: "*", run };
  }

  repeatEverywhere() {
    const offer = this.review.notice?.offer;
    if (offer?.keys === "*") return offer.run();
    this.review.tell({ message: "Fix an entity first. Then * does the same to every like mention." });
  }

  /** The current sentence is accepted only while it is in view. */
  async acceptSentence() {
    const { review } = this;
    const { text } = this.editor;
    if (!text.showsSentence(review.sentence)) {
      if (review.selected && text.shows(review.selected)) text.reveal();
      else text.bringCursor();
      review.emit("interruption");
      const message = `Sentence ${review.sentence + 1} is marked. Press Shift+A to accept it, or click another.`;
      return review.tell({ message, lasting: true });
    }

    const { sentence } = review;
    const { refused } = await this.acceptRestOf(sentence);
    if (refused) return;
    review.selectSentence(sentence + 1, { reveal: true });
    review.tell(null);
    this.advance();
  }

  /** @param {number} sentence */
  async acceptRestOf(sentence) {
    const { model, showsStatements } = this.review;
    // The events that no statement shows have not been seen, so the sentence is not called complete.
    if (showsStatements) {
      this.editor.statements.acceptAllIn(sentence);
      return { refused: false };
    }
    const here = model.all.filter((other) => other.status === "suggested" && model.sentenceOf(other) === sentence);
    const accepted = here.flatMap((annotation) => annotation.accepts ?? []);
    const about = `Accept the rest of sentence ${sentence + 1}`;
    const options = { about, select: false, shown: accepted, preview: { accepted } };
    return this.saving.edit({ kind: "AcceptSentence", sentence }, options);
  }

  /** @param {number} sentence */
  toggleSentence(sentence) {
    if (this.editor.navigation.hasJustMoved) return;
    if (this.review.snapshot.readOnly) return this.review.refuse(this.review.snapshot.readOnly);
    if (!this.review.snapshot.reviewed.includes(sentence)) return this.acceptRestOf(sentence);
    const about = `Reopen sentence ${sentence + 1}`;
    return this.saving.edit({ kind: "ReopenSentence", sentence }, { about, select: false });
  }

  finish() {
    const { review } = this;
    const { menu, navigation } = this.editor;
    if (navigation.hasJustMoved) return;
    const isUnfit = (annotation) => (annotation.faults || annotation.outdated) && !isOpen(annotation);
    const unfit = review.model.order.find(isUnfit);
    if (unfit) {
      review.select(unfit.key, { reveal: true });
      const advice = unfit.faults
        ? `${unfit.faults[0]}. Complete or remove it`
        : "This event rests on a corrected link. Update, keep or remove it";
      return review.refuse(`${advice} before you finish.`);
    }

    const { left } = review;
    if (!left) return this.finishWith(null);
    const items = [
      { label: "Go to the next one", run: () => review.stepSuggestions(1) },
      { label: "Accept the rest and finish", run: () => this.finishWith("accept") },
      { label: "Reject the rest and finish", run: () => this.finishWith("reject") },
    ];
    const hint = review.sections.indices(true).length ? "The folded Methods stay unreviewed." : null;
    menu.open({ title: `${count(left, review.noun)} left`, items, hint, centred: true });
  }

  /** @param {"accept" | "reject" | null} rest */
  async finishWith(rest) {
    const { review, saving } = this;
    const { navigation } = this.editor;
    const { name } = review.snapshot;
    const edit = {
      kind: "Finish",
      rest,
      folded: review.sections.indices(true),
      statements_only: review.showsStatements,
    };
    const result = await saving.edit(edit, { about: "Finish", select: false, shown: saving.undecided() });
    if (result.refused || result.waiting || !this.editor.isAddressed || review.snapshot.name !== name) return;

    const unread = review.snapshot.unread.length ? ", with its Methods unread" : "";
    if (!result.next) {
      const rest = review.snapshot.settling
        ? "No other document is left for you to settle."
        : "No other document is waiting for you. Paste a text here to go on with it.";
      return review.tell({ message: `Finished${unread}. ${rest}`, lasting: true });
    }
    if (!(await navigation.visit(result.next))) return;
    navigation.finished = { name, receipt: result.receipt };
    review.tell({ message: `Finished ${name}${unread}.`, undo: true });
  }

  /** Undo goes back along what this tab did: waiting edits, then saved ones, then the Finish that led here. */
  async undo() {
    const { saving } = this;
    const { navigation } = this.editor;
    const withdrawn = saving.undoWaiting();
    if (withdrawn) return withdrawn;
    if (saving.outbox.trouble) return saving.needsServer();

    const { finished } = navigation;
    if (!finished || saving.steps > 0) return saving.edit({ kind: "Undo" }, { about: "Undo" });
    if (await navigation.visit(finished.name)) {
      await saving.edit({ kind: "Undo" }, { about: "Undo Finish", undoes: finished.receipt });
    }
  }

  redo() {
    const { saving } = this;
    return saving.outbox.trouble ? saving.needsServer() : saving.edit({ kind: "Redo" }, { about: "Redo" });
  }
}
