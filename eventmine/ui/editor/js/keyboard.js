// Sends keys to the open menu or to a command, in the order in which they were pressed.

import { COMMANDS, perform } from "./commands.js";

const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const BY_KEYS = new Map([...COMMANDS.values()].flatMap(({ name, keys }) => keys.map((each) => [each, name])));
const REPEATABLE = new Set(["next", "previous", "left", "right", "up", "down", "undo", "redo"]);
const ELSEWHERE = "input, textarea, select, [contenteditable], [role=dialog], [role=menu]";

function commandFor({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  // On a Greek or Cyrillic keyboard, a letter counts by its place.
  if (/^\p{L}$/u.test(key) && /\P{Script=Latin}/u.test(key)) key = code.replace("Key", "");
  const control = ctrlKey || metaKey ? "Ctrl+" : "";
  if (!/^[a-z]$/i.test(key)) return BY_KEYS.get(control + (NAMES[key] ?? key));
  return altKey ? undefined : BY_KEYS.get(`${control}${shiftKey ? "Shift+" : ""}${key.toUpperCase()}`);
}

function act(editor, event) {
  const { menu, help } = editor;
  const name = commandFor(event);
  if (help.isOpen) return (name === "escape" || name === "help") && help.toggle();
  if (!menu.isOpen) return name && perform(editor, name, event);
  if (menu.takes(event)) return menu.press(event);
  if (!event.ctrlKey && !event.metaKey) menu.type(event);
}

function isOurs(editor, event) {
  const { target, key } = event;
  if (event.isComposing) return false;
  if (editor.menu.isOpen) return editor.menu.takes(event);
  if (!editor.root.contains(target) && target.closest(ELSEWHERE)) return false;
  if (key === "Enter" && target.closest("button, a, summary")) return false;
  // Alt with an arrow is the browser's Back and Forward, except while words are being chosen.
  if (event.altKey && key.startsWith("Arrow") && !editor.review.words) return false;
  // While input waits, any letter may be meant for a menu that has yet to open.
  return Boolean(commandFor(event)) || (editor.turns.busy && [...key].length === 1 && !event.ctrlKey && !event.metaKey);
}

export function listenToKeys(editor) {
  const onKey = (event) => {
    if (!isOurs(editor, event)) return;
    event.preventDefault();
    // Streamlit has shortcuts of its own on R and C.
    event.stopPropagation();
    // A key held down by mistake must not decide a whole paper.
    if (event.repeat && !editor.menu.isOpen && (editor.turns.busy || !REPEATABLE.has(commandFor(event)))) return;
    editor.turns.take(() => act(editor, event));
  };
  const onCopy = (event) => {
    const { words, model } = editor.review;
    if (!words || String(getSelection())) return;
    event.clipboardData.setData("text/plain", model.slice(words.start, words.end));
    event.preventDefault();
  };
  editor.onWindow("keydown", onKey);
  editor.onWindow("copy", onCopy);
}
