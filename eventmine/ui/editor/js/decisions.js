// Deciding on suggestions, and moving through a review.

import { count } from "../../../display/js/dom.js";
import { awaitsDecision, isOpen } from "../../../display/js/model.js";

const keysOf = (annotations) => annotations.map((each) => each.key);

export class Decisions {
  constructor(review, menu) {
    Object.assign(this, { review, menu });
  }

  advance() {
    const { review } = this;
    if (review.step(1, awaitsDecision) || review.notice) return;
    review.tell({
      message: "No suggestions are left.",
      offer: { label: "Finish", keys: "Shift+F", run: () => this.finish() },
    });
  }

  /** With nothing selected it only finds the next suggestion, so that nothing is accepted unseen. */
  accept() {
    const { review } = this;
    const accepted = review.selected ? review.acceptance(review.selected) : [];
    if (accepted.length) review.decide({ kind: "Accept", id: review.selected.id }, { accepted: keysOf(accepted) });
    this.advance();
  }

  reject() {
    const { selected, arc } = this.review;
    if (!selected) return this.advance();
    const result = this.remove();
    if (isOpen(selected) && arc === undefined && !result) this.advance();
    return result;
  }

  remove() {
    const { review } = this;
    const { selected, model } = review;
    if (!selected) return;
    if (review.arc !== undefined) {
      const [role, target] = selected.arguments[review.arc];
      review.arc = undefined;
      return review.edit({ kind: "RemoveArgument", id: selected.id, role, target });
    }
    if (selected.kind === "equivalence") return this.leaveEquivalence(selected);
    const gone = review.removal(selected);
    const others = gone.filter((each) => each !== selected && each.arguments);
    const edit = { kind: "Remove", id: selected.id };
    const words = this.recurring(selected);
    const answer = review.decide(edit, { removed: keysOf(gone) });
    if (!others.length && !words && isOpen(selected)) return;
    const what = selected.phrase ?? `${selected.type} “${model.quote(selected)}”`;
    review.tell({
      message: `${isOpen(selected) ? "Rejected" : "Removed"} ${what}${others.length ? ", and with it:" : "."}`,
      lines: others.map((each) => each.phrase),
      offer: words && this.everywhere(edit, words, answer),
      undo: true,
    });
  }

  leaveEquivalence({ references }) {
    const { review } = this;
    const leave = (id) => review.edit({ kind: "RemoveEquivalent", id });
    if (references.length === 2) return leave(references[1]);
    const items = references.map((id) => ({ label: review.model.quote(review.model.get(id)), run: () => leave(id) }));
    this.menu.open({ title: "Take out of this Equiv", items });
  }

  /** An entity's words, if the text has them more than once. */
  recurring(span) {
    const { model, snapshot } = this.review;
    if (span.kind !== "span" || span.coreference || (span.key && model.isTrigger(span))) return null;
    const words = model.slice(...span.fragments[0]);
    return snapshot.text.indexOf(words) === snapshot.text.lastIndexOf(words) ? null : words;
  }

  /** An offer to repeat an entity's fix wherever its words recur. The fix is undone first, so all is one undo step. */
  everywhere(edit, words, answer) {
    const { review } = this;
    const run = async () => {
      const { refused, step } = await answer;
      if (refused) return;
      // Only the fix itself may be undone: it may have changed nothing, and another tab may have edited since.
      if (step && (await review.edit({ kind: "Undo" }, { select: false, revision: step })).refused) return;
      await review.edit({ ...edit, everywhere: true });
    };
    return { label: `Do this to every “${words}”`, keys: "*", run, everywhere: true };
  }

  repeatEverywhere() {
    const offer = this.review.notice?.offer;
    if (offer?.everywhere) return offer.run();
    this.review.tell({ message: "Fix an entity first. Then * does the same to every like mention." });
  }

  async acceptSentence() {
    const { review } = this;
    const { sentence } = review;
    const { refused } = await review.edit({ kind: "AcceptSentence", sentence }, { select: false });
    if (refused) return;
    review.selectSentence(sentence + 1, { reveal: true });
    review.tell(null);
    this.advance();
  }

  toggleSentence(sentence) {
    const reviewed = this.review.snapshot.reviewed.includes(sentence);
    return this.review.edit({ kind: reviewed ? "ReopenSentence" : "AcceptSentence", sentence }, { select: false });
  }

  finish() {
    const { review } = this;
    const incomplete = review.model.order.find((each) => each.faults?.length && !isOpen(each));
    if (incomplete) {
      review.select(incomplete.key, { reveal: true });
      return review.tell({
        message: `${incomplete.faults[0]}. Complete or remove it before you finish.`,
        refused: true,
      });
    }
    const finish = async (rest) => {
      const { name } = review.snapshot;
      const { refused } = await review.edit({ kind: "Finish", rest }, { select: false });
      if (refused) return;
      if (review.snapshot.name === name)
        return review.tell({ message: "Finished. No other document is waiting for you.", lasting: true });
      review.tell({ message: `Finished ${name}.` });
    };
    const { left } = review.model;
    if (!left) return finish(null);
    const items = [
      { label: "Go to the next one", run: () => review.stepSuggestions(1) },
      { label: "Accept the rest and finish", run: () => finish("accept") },
      { label: "Reject the rest and finish", run: () => finish("reject") },
    ];
    this.menu.open({ title: `${count(left, "suggestion")} left`, items, centred: true });
  }
}
