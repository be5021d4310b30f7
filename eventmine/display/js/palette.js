// A type keeps its hue in every document and theme. The CSS turns a hue into fills and lines.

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

/** @param {string} type */
export function hue(type) {
  if (Object.hasOwn(FAMILIAR, type)) return FAMILIAR[type];
  let hash = 7;
  for (const letter of type) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
  return (hash * 137) % 360;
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
