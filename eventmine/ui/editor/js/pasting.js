// Text that is pasted onto the page becomes the next document, without a visit to Import.

import { count } from "../../../display/js/dom.js";
import { shorten } from "../../../display/js/fonts.js";
import { EXTRACTION_MS } from "./saving.js";

/** @import { Editor } from "./editor.js" */

/**
 * @param {Editor} editor
 * @param {string} text
 * @param {boolean} blind
 */
async function importText(editor, text, blind) {
  const { review, saving, navigation } = editor;
  review.tell({ message: "Importing…", lasting: true });
  /** @type {{name: string, notes: string[], isNew: boolean}} */
  const answer = await saving.request("import", { text, blind }, EXTRACTION_MS);
  if (!answer || !editor.isAddressed || !(await navigation.visit(answer.name))) return;
  const message = answer.isNew ? `Imported as ${answer.name}.` : "The workspace has this text already.";
  review.tell({ message, lines: answer.notes });
}

/**
 * It asks first, since a paste can be a slip. The first entry treats the text as the open document was treated.
 * @param {Editor} editor
 * @param {string} text
 */
function offerImport(editor, text) {
  const items = [false, true].map((blind) => ({
    label: blind ? "Import it blind, with no suggestions" : "Import it with suggestions",
    usual: blind === editor.review.paper.blind,
    run: () => importText(editor, text, blind),
  }));
  const title = `“${shorten(text.trim(), 70)}” (${count(text.trim().split(/\s+/).length, "word")})`;
  editor.menu.open({ title, items, centred: true });
}

/** @param {Editor} editor */
export function listenToPasting(editor) {
  editor.onWindow("paste", (/** @type {ClipboardEvent} */ event) => {
    const text = event.clipboardData.getData("text/plain");
    const isForAnother = /** @type {Element} */ (event.target).closest("input, textarea, dialog");
    if (isForAnother || !text.trim()) return;
    event.preventDefault();
    editor.turns.take(() => offerImport(editor, text));
  });
}
