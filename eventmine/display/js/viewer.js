// The drawing without editing, for notebooks and for other pages. A click picks out an annotation.

import { html } from "./dom.js";
import { Drawing } from "./drawing.js";
import { loadRulers } from "./fonts.js";
import { Model } from "./model.js";
import { followTheme, useColours } from "./palette.js";

/** @import { Annotation, Range } from "./model.js" */

/**
 * @typedef {object} Picture as picture.py makes it
 * @property {string} text
 * @property {Range[]} sentences
 * @property {Annotation[]} annotations
 * @property {Range | null} within
 * @property {string[]} highlight
 * @property {Record<string, string>} [colours]
 */

/**
 * @param {Element} parent
 * @param {Picture} picture
 */
export async function view(parent, { text, sentences, annotations, within, highlight, colours = {} }) {
  const element = html("div", { class: "rv-drawing" });
  const root = html("div", { class: "rv" }, element);
  parent.querySelector(":scope > :is(.rv, p)")?.remove();
  parent.append(root);
  followTheme(root);
  useColours(colours);
  const [from, to] = within ?? [0, Infinity];
  const shown = (/** @type {number} */ index) => sentences[index][0] < to && from < sentences[index][1];
  const drawing = new Drawing(element, await loadRulers(root), { shown });
  drawing.show(new Model([...text], sentences, annotations));
  drawing.light({ keys: highlight });
  element.addEventListener("click", ({ target }) => {
    const key = /** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key");
    drawing.light({ keys: key ? [key] : highlight });
  });
}

/** @param {{parentElement: Element, data: Picture}} component */
export function mount({ parentElement, data }) {
  view(parentElement, data);
}
