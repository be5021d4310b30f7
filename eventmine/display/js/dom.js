// Elements are built here and nowhere else. Strings become text nodes, so a user's markup stays text.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {Element} Filled
 * @param {Filled} node
 * @param {Record<string, any>} attributes
 * @param {any[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/**
 * Attributes and children that are false, null or undefined are left out. An `on…` attribute is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {...any} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {...any} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** @param {...unknown} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export function place(x, y, width, height) {
  return `left:${x.toFixed(1)}px;top:${y}px;width:${width.toFixed(1)}px;height:${height}px;`;
}

/**
 * Makes `nodes` the children of `parent`, touching only those that differ.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
export function setChildren(parent, nodes) {
  const kept = new Set(nodes);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const node of nodes) {
    if (node === next) next = next.nextElementSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * Replaces the children unless they are the same, since a button must outlive a click on it.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
export function update(parent, nodes) {
  const same =
    nodes.length === parent.children.length && nodes.every((node, at) => node.isEqualNode(parent.children[at]));
  if (!same) parent.replaceChildren(...nodes);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
