// A type keeps its hue in every document and theme. The CSS turns a hue into fills and lines.

import { html } from "./dom.js";

const FAMILIAR = {
  Protein: 250,
  Entity: 200,
  Gene_expression: 85,
  Transcription: 115,
  Protein_catabolism: 45,
  Phosphorylation: 330,
  Localization: 185,
  Binding: 295,
  Regulation: 60,
  Positive_regulation: 150,
  Negative_regulation: 20,
  increases: 150,
  decreases: 20,
  regulates: 60,
  binds: 295,
  Exp: 350,
  Coref: 350,
};

const FULL_CHROMA = 0.1;

/** @typedef {{hue: number, chroma: number}} Shade `chroma` is 0 for grey, and 1 for the usual strength */

/** @type {Map<string, Shade>} */
let chosen = new Map();

/**
 * A project's own colours give the hue. Lightness stays the theme's, so that every label can be read.
 * @param {Record<string, string>} colours
 */
export function useColours(colours) {
  const probe = document.body.appendChild(html("i"));
  chosen = new Map();
  for (const [type, colour] of Object.entries(colours)) {
    probe.style.color = `oklch(from ${colour} l c h)`;
    const [, chroma, hue] = getComputedStyle(probe).color.split(" ").map(Number.parseFloat);
    const strength = Math.min(1, chroma / FULL_CHROMA) || 0;
    chosen.set(type, { hue: hue || 0, chroma: Number(strength.toFixed(2)) });
  }
  probe.remove();
}

/** @param {string} type */
function usualHue(type) {
  if (Object.hasOwn(FAMILIAR, type)) return FAMILIAR[type];
  let hash = 7;
  for (const letter of type) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
  return (hash * 137) % 360;
}

/** @param {string} type */
export const shade = (type) => chosen.get(type) ?? { hue: usualHue(type), chroma: 1 };

/**
 * The style that gives an element a type's colour.
 * @param {string} type
 */
export function tint(type) {
  const { hue, chroma } = shade(type);
  return `--hue:${hue};--chroma:${chroma};`;
}

/**
 * Follows the colour of the surrounding text, since neither Streamlit nor Jupyter names its theme.
 * @param {Element} root
 */
export function followTheme(root) {
  const [red, green, blue] = getComputedStyle(root)
    .color.match(/[\d.]+/g)
    .map(Number);
  const dark = red + green + blue > 384;
  root.classList.toggle("rv-dark", dark);
  return dark;
}
