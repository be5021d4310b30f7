// The request for a whole document. It needs none of the editor, so the start page sends it while the rest loads.

import { ask } from "./server.js";

const VIEW = "eventmine-shows-statements";

/** @param {boolean} shown */
export const rememberView = (shown) => localStorage.setItem(VIEW, String(shown));

/**
 * @param {import("./server.js").Identity} identity
 * @param {string} name
 * @returns {Promise<import("./review.js").Snapshot>}
 */
export function fetchDocument({ account, curator }, name) {
  const statements = JSON.parse(localStorage.getItem(VIEW));
  return ask(account, "snapshot", { document: name, curator, statements, opening: true });
}
