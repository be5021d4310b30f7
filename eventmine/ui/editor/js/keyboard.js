// Sends keys to the open menu or to a command, in the order in which they were pressed.

import { COMMANDS, perform } from "./commands.js";

/** @import { Editor } from "./editor.js" */

const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const BY_KEYS = new Map([...COMMANDS.values()].flatMap((command) => command.keys.map((key) => [key, command])));
const ELSEWHERE = "input, textarea, select, [contenteditable], [role=dialog], [role=menu]";
// A key that has waited longer than this was pressed at a page that stood still, not in the rhythm of typing.
const RHYTHM_MS = 500;

/** @param {KeyboardEvent} event */
function commandFor(event) {
  // On a Greek or Cyrillic keyboard, a letter counts by its place.
  const isForeign = /^\p{L}$/u.test(event.key) && /\P{Script=Latin}/u.test(event.key);
  const key = isForeign ? event.code.replace("Key", "") : event.key;
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  if (!/^[a-z]$/i.test(key)) return BY_KEYS.get(control + (NAMES[key] ?? key));
  return event.altKey ? undefined : BY_KEYS.get(`${control}${event.shiftKey ? "Shift+" : ""}${key.toUpperCase()}`);
}

/**
 * @param {Editor} editor
 * @param {KeyboardEvent} event
 * @param {boolean} blind whether the selection has moved since the key was pressed, long ago
 */
function act(editor, event, blind) {
  const { menu, help, guidelines, pdf, review } = editor;
  const command = commandFor(event);
  const name = command?.name;
  if (help.isOpen) return (name === "escape" || name === "help") && help.toggle();
  if (guidelines.isOpen) return (name === "escape" || name === "guidelines") && guidelines.toggle();
  if (pdf.isOpen && (name === "left" || name === "right")) return pdf.turn(name === "left" ? -1 : 1);
  if (pdf.isOpen) return (name === "escape" || name === "pdf") && pdf.toggle();

  if (menu.isOpen && menu.takes(event)) return menu.press(event);
  if (menu.isOpen) return !event.ctrlKey && !event.metaKey && menu.type(event);

  if (command?.final && blind && !review.words) {
    return review.refuse("The server was slow, so the keys that you pressed meanwhile were dropped.");
  }
  return command && perform(editor, name, event);
}

/**
 * @param {Editor} editor
 * @param {KeyboardEvent} event
 */
function isOurs(editor, event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (event.isComposing) return false;
  if (editor.menu.isOpen) return editor.menu.takes(event);
  const scrolls = editor.pdf.isOpen || editor.guidelines.isOpen;
  if (scrolls && (key === "ArrowUp" || key === "ArrowDown")) return false;
  if (!editor.root.contains(target) && target.closest(ELSEWHERE)) return false;
  if (key === "Enter" && target.closest("button, a, summary")) return false;
  // Alt with an arrow is the browser's Back and Forward, except while words are being chosen.
  if (event.altKey && key.startsWith("Arrow") && !editor.review.words) return false;
  // While input waits, any letter may be meant for a menu that has yet to open.
  const isLetter = [...key].length === 1 && !event.ctrlKey && !event.metaKey;
  return Boolean(commandFor(event)) || (editor.turns.busy && isLetter);
}

/** @param {Editor} editor */
export function listenToKeys(editor) {
  const { review, turns, menu } = editor;
  const selection = () => `${review.key} ${review.sentence}`;

  editor.onWindow("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (!isOurs(editor, event)) return;
    event.preventDefault();
    // Streamlit has shortcuts of its own on R and C.
    event.stopPropagation();
    // A key held down by mistake must not decide a whole paper.
    if (event.repeat && !menu.isOpen && (turns.busy || !commandFor(event)?.repeatable)) return;

    const seen = selection();
    const pressed = performance.now();
    turns.take(() => act(editor, event, selection() !== seen && performance.now() - pressed > RHYTHM_MS));
  });

  editor.onWindow("copy", (/** @type {ClipboardEvent} */ event) => {
    const { words, model } = review;
    if (!words || String(getSelection())) return;
    event.clipboardData.setData("text/plain", model.slice(words.start, words.end));
    event.preventDefault();
  });
}
