// Every command, with its keys. The keyboard, the buttons and the ? sheet all read this table.

import { hasEnds } from "../../../display/js/model.js";
import { ACCEPT_FIRST } from "./linking.js";
import { moved, wordFrom } from "./words.js";

/** @import { Editor } from "./editor.js" */

/**
 * @typedef {(editor: Editor, event?: KeyboardEvent) => any} Action
 * @typedef {[name: string, keys: string[], title: string, action: Action]} Row
 */

// These change the selection for good, with no menu that would show it first.
const DECIDING = new Set(["accept", "reject", "enter", "remove", "negation", "speculation", "flip", "swap"]);
const SWEEPING = new Set(["acceptSentence", "finish"]);
const REPEATABLE = new Set(["next", "previous", "left", "right", "up", "down", "undo", "redo"]);
// With nothing selected, these start from the sentences in view.
const FROM_THE_VIEW = new Set(["next", "previous", "accept", "reject", "left", "right", "up", "down", "words", "link"]);
// These change nothing, so they also work in a document that the curator may only read.
const LOOKING = new Set([
  ..."next previous left right up down section fold pdf".split(" "),
  ..."view nearMisses why guidelines history escape help".split(" "),
]);

/** @type {(direction: number) => Action} */
const arrow = (direction) => (editor, event) => {
  const { review } = editor;
  if (!review.words) return review.step(direction);
  const options = { extend: Boolean(event?.shiftKey), exact: event?.altKey };
  review.selectWords(moved(review.letters, review.words, direction, options));
  review.emit("reveal");
};

/** @type {(direction: number) => Action} */
const stepSentence = (direction) => (editor) =>
  editor.review.selectSentence(editor.review.sentence + direction, { reveal: true, direction });

/** @type {Action} */
function chooseWords({ review }) {
  const { model, selected, sentence } = review;
  const from = selected ? model.start(selected) : model.sentences[sentence][0];
  review.selectWords(wordFrom(review.letters, from, 1, false));
  review.emit("reveal");
}

/** @type {Action} */
function moveEnds({ review }) {
  const { selected, model } = review;
  if (!hasEnds(selected)) return;
  const [moving] = model.anchor(selected).fragments;
  review.selectWords({ start: moving[0], end: moving[1], moving });
}

/** @type {Action} */
function nextArc({ review, statements }) {
  const { selected, arc = -1 } = review;
  if (selected.kind === "statement") return statements.chooseSite();
  if (selected.kind !== "event") return;
  review.select(selected.key, { arc: arc + 1 < selected.arguments.length ? arc + 1 : undefined });
}

/** @type {Action} */
function enter({ review, corrections, linking, decisions }) {
  if (review.words) return corrections.annotateWords();
  return review.arc === undefined ? decisions.accept() : linking.changeArc();
}

/** @type {Action} */
function clear({ review, graph, saving }) {
  if (graph.large) return graph.toggleSize();
  if (review.words) return review.selectWords(null);
  review.select(null);
  saving.outbox.dismiss();
  review.tell(null);
}

/** @type {Action} */
function changeType({ review, linking, corrections, statements }) {
  if (review.selected.kind === "statement") return statements.chooseEffect();
  if (review.selected.kind === "link") return linking.changeLink();
  return review.arc === undefined ? corrections.changeType() : linking.changeArc();
}

/** @type {(type: string, field: "negated" | "speculated") => Action} */
function toggle(type, field) {
  return ({ review: { selected }, corrections, statements }) =>
    selected.kind === "statement" ? statements.change({ [field]: !selected[field] }) : corrections.toggle(type);
}

/** @type {Action} */
function link({ review, linking, statements }) {
  const { selected } = review;
  if (review.showsStatements && !selected?.coreference) return statements.add();
  if (!selected) return review.refuse("Select an annotation first.");
  return selected.status === "near" ? review.refuse(ACCEPT_FIRST) : linking.chooseTarget();
}

/** @type {Action} */
function swap({ review: { selected }, saving, statements }) {
  if (selected.kind === "link") return saving.edit({ kind: "ReverseRelation", id: selected.id });
  return statements.change({ swap: true });
}

/** @type {Action} */
const reopen = ({ saving }) => saving.edit({ kind: "Reopen" }, { about: "Reopen", select: false });

/** @type {{title: string, needsSelection?: boolean, rows: Row[]}[]} */
export const GROUPS = [
  {
    title: "Review",
    rows: [
      ["next", ["J"], "Next suggestion", ({ review }) => review.stepSuggestions(1)],
      ["previous", ["K"], "Previous suggestion", ({ review }) => review.stepSuggestions(-1)],
      ["accept", ["A"], "Accept, and go to the next", ({ decisions }) => decisions.accept()],
      ["reject", ["X"], "Reject, and go to the next", ({ decisions }) => decisions.reject()],
      ["acceptSentence", ["Shift+A"], "Accept the rest of the sentence", ({ decisions }) => decisions.acceptSentence()],
      ["link", ["L"], "Add a statement, an argument or a link", link],
      ["view", ["V"], "Show statements or events", ({ statements }) => statements.toggleView()],
      ["followLink", ["U"], "Update to a corrected link", ({ linking }) => linking.followLink()],
      ["nearMisses", ["M"], "Show or hide near misses", ({ review }) => review.showNearMisses(!review.nearMisses)],
      ["refresh", ["R"], "Refresh the unreviewed suggestions", ({ saving }) => saving.refresh()],
      ["finish", ["Shift+F"], "Finish, and open the next document", ({ decisions }) => decisions.finish()],
      ["reopen", ["Shift+R"], "Reopen a finished document", reopen],
      ["undo", ["Ctrl+Z"], "Undo", ({ decisions }) => decisions.undo()],
      ["redo", ["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", ({ decisions }) => decisions.redo()],
    ],
  },
  {
    title: "Correct the selection",
    needsSelection: true,
    rows: [
      ["remove", ["Delete", "Backspace"], "Remove", ({ decisions }) => decisions.remove()],
      ["type", ["T"], "Change its type, effect or arc", changeType],
      ["flip", ["F"], "Flip a statement's sign", ({ statements }) => statements.flip()],
      ["swap", ["D"], "Swap a statement's or a relation's ends", swap],
      ["arc", ["O"], "Its site, or its next arc", nextArc],
      ["ends", ["E"], "Move its ends", moveEnds],
      ["negation", ["N"], "Negation on or off", toggle("Negation", "negated")],
      ["speculation", ["S"], "Speculation on or off", toggle("Speculation", "speculated")],
      ["attribute", ["B"], "Other attributes", ({ corrections }) => corrections.chooseAttribute()],
      ["identifier", ["I"], "Database identifier", ({ identifiers }) => identifiers.choose()],
      ["note", ["C"], "Leave a note", ({ corrections }) => corrections.setNote()],
    ],
  },
  {
    title: "Move and look",
    rows: [
      ["right", ["→"], "Next annotation, or word", arrow(1)],
      ["left", ["←"], "Previous annotation, or word", arrow(-1)],
      ["down", ["↓"], "Next sentence", stepSentence(1)],
      ["up", ["↑"], "Previous sentence", stepSentence(-1)],
      ["section", ["G"], "Go to a section", ({ outline }) => outline.choose()],
      ["fold", ["Z"], "Fold or unfold Methods", ({ outline }) => outline.toggle()],
      ["pdf", ["P"], "The sentence on its PDF page", ({ pdf }) => pdf.toggle()],
      ["words", ["W"], "Choose words to mark", chooseWords],
      ["enter", ["Enter"], "Mark the chosen words, or accept", enter],
      ["everywhere", ["*"], "Repeat a fix on every like mention", ({ decisions }) => decisions.repeatEverywhere()],
      ["why", ["Y"], "Why was this suggested?", ({ inspector }) => inspector.toggleWhy()],
      ["guidelines", ["Q"], "The project's guidelines", ({ guidelines }) => guidelines.toggle()],
      ["history", ["H"], "History", ({ lists }) => lists.toggleHistory()],
      ["escape", ["Esc"], "Clear the selection", clear],
      ["help", ["?"], "This sheet", ({ help }) => help.toggle()],
    ],
  },
];

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} keys
 * @property {string} title
 * @property {Action} action
 * @property {boolean} needsSelection
 * @property {boolean} repeatable
 * @property {boolean} final whether it edits at once
 */

/** @type {Map<string, Command>} */
export const COMMANDS = new Map();
for (const { rows, needsSelection } of GROUPS) {
  for (const [name, keys, title, action] of rows) {
    const final = DECIDING.has(name) || SWEEPING.has(name);
    COMMANDS.set(name, { name, keys, title, action, needsSelection, repeatable: REPEATABLE.has(name), final });
  }
}

/**
 * @param {Editor} editor
 * @param {string} name
 * @param {KeyboardEvent} [event] none for a button, whose card shows what it acts on
 */
export function perform(editor, name, event) {
  const { action, needsSelection } = COMMANDS.get(name);
  const { review, text, navigation } = editor;
  const { selected, words } = review;
  if (DECIDING.has(name) && navigation.hasJustMoved && navigation.startsOnFirst) return;
  if (review.snapshot.readOnly && !LOOKING.has(name)) return review.refuse(review.snapshot.readOnly);
  if (needsSelection && !selected) return review.refuse("Select an annotation first.");

  if (FROM_THE_VIEW.has(name) && !selected && !words && !text.showsSentence(review.sentence)) text.bringCursor();
  if (event && selected && !words && (needsSelection || DECIDING.has(name)) && !text.shows(selected)) {
    review.emit("reveal");
    review.emit("interruption");
    return review.tell({ message: "The selection was out of view. Here it is: press the key again.", lasting: true });
  }

  // A badge can be removed by itself. Any other correction is meant for what it marks.
  if (needsSelection && name !== "remove") {
    if (review.model.isBadge(selected)) review.select(selected.references[0]);
    if (review.selected.status === "near") return review.refuse(ACCEPT_FIRST);
  }
  return action(editor, event);
}
