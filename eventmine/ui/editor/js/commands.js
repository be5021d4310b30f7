// Every command, with its keys. The keyboard, the buttons and the ? sheet all read this table.

import { ACCEPT_FIRST } from "./linking.js";
import { hasEnds } from "../../../display/js/model.js";
import { moved, wordFrom } from "./words.js";

function arrow(editor, direction, { shiftKey, altKey } = {}) {
  const { review } = editor;
  if (!review.words) return review.step(direction);
  review.selectWords(moved(review.letters, review.words, direction, { extend: Boolean(shiftKey), exact: altKey }));
  review.emit("reveal");
}

function chooseWords({ review }) {
  const { model, selected, sentence } = review;
  const word = wordFrom(review.letters, selected ? model.start(selected) : model.sentences[sentence][0], 1, false);
  review.selectWords(word);
  review.emit("reveal");
}

function moveEnds({ review }) {
  const { selected, model } = review;
  if (!hasEnds(selected)) return;
  const moving = model.anchor(selected).fragments[0];
  review.selectWords({ start: moving[0], end: moving[1], moving });
}

function nextArc({ review }) {
  const { selected, arc = -1 } = review;
  if (selected.kind === "event")
    review.select(selected.key, { arc: arc + 1 < selected.arguments.length ? arc + 1 : undefined });
}

function enter({ review, corrections, linking, decisions }) {
  if (review.words) return corrections.annotateWords();
  return review.arc === undefined ? decisions.accept() : linking.changeArc();
}

function escape({ review, graph }) {
  if (graph.large) return graph.toggleSize();
  if (review.words) return review.selectWords(null);
  review.select(null);
  review.dismiss();
}

function changeType({ review, linking, corrections }) {
  if (review.selected.kind === "link") return linking.changeLink();
  return review.arc === undefined ? corrections.changeType() : linking.changeArc();
}

const stepSentence =
  (direction) =>
  ({ review }) =>
    review.selectSentence(review.sentence + direction, { reveal: true });

// Each row is [name, keys, what it does, action]. Those of a group that `needsSelection` act on the selected annotation.
export const GROUPS = [
  {
    title: "Review",
    rows: [
      ["next", ["J"], "Next suggestion", ({ review }) => review.stepSuggestions(1)],
      ["previous", ["K"], "Previous suggestion", ({ review }) => review.stepSuggestions(-1)],
      ["accept", ["A"], "Accept, and go to the next", ({ decisions }) => decisions.accept()],
      ["reject", ["X"], "Reject, and go to the next", ({ decisions }) => decisions.reject()],
      ["acceptSentence", ["Shift+A"], "Accept the rest of the sentence", ({ decisions }) => decisions.acceptSentence()],
      ["nearMisses", ["M"], "Show or hide near misses", ({ review }) => review.showNearMisses(!review.nearMisses)],
      [
        "refresh",
        ["R"],
        "Refresh the unreviewed suggestions",
        ({ review }) => review.edit({ kind: "Refresh" }, { select: false }),
      ],
      ["finish", ["Shift+F"], "Finish, and open the next document", ({ decisions }) => decisions.finish()],
      [
        "reopen",
        ["Shift+R"],
        "Reopen a finished document",
        ({ review }) => review.edit({ kind: "Reopen" }, { select: false }),
      ],
      ["undo", ["Ctrl+Z"], "Undo", ({ review }) => review.edit({ kind: "Undo" })],
      ["redo", ["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", ({ review }) => review.edit({ kind: "Redo" })],
    ],
  },
  {
    title: "Correct the selection",
    needsSelection: true,
    rows: [
      ["remove", ["Delete", "Backspace"], "Remove", ({ decisions }) => decisions.remove()],
      ["type", ["T"], "Change its type, or an arc", changeType],
      ["link", ["L"], "Add an argument, a link or an Equiv", ({ linking }) => linking.chooseTarget()],
      ["arc", ["O"], "Select its next arc", nextArc],
      ["ends", ["E"], "Move its ends", moveEnds],
      ["negation", ["N"], "Negation on or off", ({ corrections }) => corrections.toggle("Negation")],
      ["speculation", ["S"], "Speculation on or off", ({ corrections }) => corrections.toggle("Speculation")],
      ["attribute", ["B"], "Other attributes", ({ corrections }) => corrections.chooseAttribute()],
      ["identifier", ["I"], "Database identifier", ({ corrections }) => corrections.setIdentifier()],
      ["note", ["C"], "Leave a note", ({ corrections }) => corrections.setNote()],
    ],
  },
  {
    title: "Move and look",
    rows: [
      ["right", ["→"], "Next annotation, or word", (editor, event) => arrow(editor, 1, event)],
      ["left", ["←"], "Previous annotation, or word", (editor, event) => arrow(editor, -1, event)],
      ["down", ["↓"], "Next sentence", stepSentence(1)],
      ["up", ["↑"], "Previous sentence", stepSentence(-1)],
      ["words", ["W"], "Choose words to mark", chooseWords],
      ["enter", ["Enter"], "Mark the chosen words, or accept", enter],
      ["everywhere", ["*"], "Repeat a fix on every like mention", ({ decisions }) => decisions.repeatEverywhere()],
      ["why", ["Y"], "Why was this suggested?", ({ inspector }) => inspector.toggleWhy()],
      ["history", ["H"], "History", ({ lists }) => lists.toggleHistory()],
      ["escape", ["Esc"], "Clear the selection", escape],
      ["help", ["?"], "This sheet", ({ help }) => help.toggle()],
    ],
  },
];

export const COMMANDS = new Map(
  GROUPS.flatMap(({ rows, needsSelection }) =>
    rows.map(([name, keys, title, action]) => [name, { name, keys, title, action, needsSelection }]),
  ),
);

export function perform(editor, name, event) {
  const { action, needsSelection } = COMMANDS.get(name);
  const { review } = editor;
  if (needsSelection && !review.selected) return review.tell({ message: "Select an annotation first." });
  // A badge can be removed by itself. Any other correction is meant for what it marks.
  if (needsSelection && name !== "remove" && review.model.isBadge(review.selected))
    review.select(review.selected.references[0]);
  if (needsSelection && name !== "remove" && review.selected.status === "near")
    return review.tell({ message: ACCEPT_FIRST });
  return action(editor, event);
}
