// Requests to the routes of routes.py.

const TIMEOUT_MS = 30_000;
const FINAL = new Set([413, 422]);
// This module is served at eventmine/code/VERSION/ui/editor/js/.
const ROUTES = new URL("../../../../../", import.meta.url);

export const NO_ANSWER = "waiting for the server";

/** The server has said no, and would say so again. Any other failure may pass. */
export class Refusal extends Error {}

/**
 * @typedef {object} Identity
 * @property {string} account the workspace and, on a team's server, who is signed in
 * @property {string} curator
 */

/**
 * @param {string} account
 * @param {string} route
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function ask(account, route, body, timeout = TIMEOUT_MS) {
  let response;
  let text;
  try {
    response = await fetch(new URL(route, ROUTES), {
      method: "POST",
      headers: { "Content-Type": "application/json", "EventMine-Account": account },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeout),
    });
    text = await response.text();
  } catch {
    throw new Error(NO_ANSWER);
  }
  const type = response.headers.get("Content-Type") ?? "";
  if (response.ok && type.includes("json")) return JSON.parse(text);
  if (FINAL.has(response.status)) throw new Refusal(text);
  // A proxy's own error page has nothing to tell a curator.
  throw new Error(type.startsWith("text/plain") ? text : NO_ANSWER);
}
