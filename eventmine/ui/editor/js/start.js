// Runs first on the page of start_page.py: opens the document, and only then starts Streamlit.

import { html } from "../../../display/js/dom.js";
import { fetchDocument } from "./fetching.js";

const BUNDLE = new URL("bundle.js", import.meta.url);
const RETRY_MS = 1000;
// A document that is slow to come must not keep the top bar away.
const PATIENCE_MS = 1500;
const FIRST_FRAMES_MS = 100;

const pause = (/** @type {number} */ time) => new Promise((resolve) => setTimeout(resolve, time));

/** The theme that Streamlit will take: the one chosen in its menu, or else the system's. */
function themeName() {
  const chosen = JSON.parse(localStorage.getItem(`stActiveTheme-${location.pathname}-v2`))?.toLowerCase();
  if (chosen === "light" || chosen === "dark") return chosen;
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

/**
 * @param {import("./editor.js").Component["data"]} data
 * @param {Record<string, string>} theme
 */
async function open(data, theme) {
  const early = fetchDocument(data, new URLSearchParams(location.search).get("doc")).catch(() => null);
  const { modules } = await import(BUNDLE.href);
  /** @type {import("./editor.js").Editor} */
  const editor = modules["ui/editor/js/editor.js"].editorFor(data);
  // Edits that were left in the browser must be saved first.
  if (!editor.saving.outbox.waiting.length) editor.saving.early = early;
  // Text is measured once, so the style sheets that name its font must be there.
  if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
  await editor.show(data, document.body, (variable) => theme[variable]);
}

/**
 * A browser does not try a script again, so it is added once the server is known to be there.
 * @param {string} address
 */
async function startStreamlit(address) {
  while (!(await fetch(address, { method: "HEAD" }).catch(() => null))?.ok) await pause(RETRY_MS);
  document.head.append(html("script", { type: "module", src: address }));
}

const { streamlit, themes, ...data } = JSON.parse(document.getElementById("eventmine-start").textContent);
const theme = themes[themeName()];
document.body.style.background = theme["--st-background-color"];

await Promise.race([open(data, theme).catch(reportError), pause(PATIENCE_MS)]);
await pause(FIRST_FRAMES_MS);
await startStreamlit(streamlit);
