// Text is measured on a canvas, so that laying out a paper never waits for the browser's own layout.

/** @typedef {{text: Ruler, label: Ruler}} Rulers */
/** @typedef {(text: string) => number} Ruler gives a width in pixels */

const LONGEST_LABEL = 26;

/** @param {string} text */
export function shorten(text, most = LONGEST_LABEL) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/**
 * @param {string} font
 * @returns {Ruler}
 */
function ruler(font) {
  const context = document.createElement("canvas").getContext("2d");
  context.font = font;
  context.fontKerning = "none";
  const widths = new Map();
  return (text) => {
    if (!widths.has(text)) widths.set(text, context.measureText(text).width);
    return widths.get(text);
  };
}

/**
 * The fonts of drawing.css in the element's family, once they have loaded.
 * @param {Element} element
 * @returns {Promise<Rulers>}
 */
export async function loadRulers(element) {
  const family = getComputedStyle(element).fontFamily;
  const [text, label] = [`400 17px ${family}`, `600 11px ${family}`];
  await Promise.allSettled([document.fonts.load(text), document.fonts.load(label)]);
  return { text: ruler(text), label: ruler(label) };
}
