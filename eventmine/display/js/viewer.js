// The drawing without editing, for notebooks and for other pages. A click picks out an annotation.

import { html } from "./dom.js";
import { Drawing } from "./drawing.js";
import { loadRulers } from "./fonts.js";
import { Model } from "./model.js";
import { followTheme } from "./palette.js";

export async function view(parent, { text, sentences, annotations, within, highlight }) {
  const element = html("div", { class: "rv-drawing" });
  const root = html("div", { class: "rv" }, element);
  parent.querySelector(":scope > :is(.rv, p)")?.remove();
  parent.append(root);
  followTheme(root);
  const [from, to] = within ?? [0, Infinity];
  const drawing = new Drawing(element, await loadRulers(root), (start, end) => start < to && from < end);
  drawing.show(new Model([...text], sentences, annotations));
  drawing.light({ keys: highlight });
  element.addEventListener("click", ({ target }) => {
    const key = target.closest("[data-key]")?.dataset.key;
    drawing.light({ keys: key ? [key] : highlight });
  });
}

export function mount({ parentElement, data }) {
  view(parentElement, data);
}
