// The graph of events and links beside the text, drawn by vis-network. It shares the text's selection.

import { html } from "../../../display/js/dom.js";
import { shorten } from "../../../display/js/fonts.js";
import { isOpen, readable } from "../../../display/js/model.js";
import { shade } from "../../../display/js/palette.js";
import { arrange, connectedGroups, LAYER } from "./arrange.js";

/** @import { Annotation, Model } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */

// The small panel holds the part of a long paper around the selection. Enlarged, it holds all.
const MOST_NODES = 120;
// The text comes first, and keys pressed in a row need only the last picture.
const DELAY_MS = 90;

const LIBRARY = new URL("../../../vis-network.js", import.meta.url);
const DIMMED = 0.3;

const OPTIONS = {
  physics: false,
  layout: { improvedLayout: false },
  interaction: { selectConnectedEdges: false, dragNodes: false },
  nodes: {
    shape: "box",
    margin: 6,
    borderWidthSelected: 3,
    scaling: { label: { drawThreshold: 2 } },
    labelHighlightBold: false,
  },
  edges: { labelHighlightBold: false, selectionWidth: 2 },
};

/**
 * Statements as edges between their ends. Mentions of one thing are one node.
 * @param {Model} model
 */
function statementContents(model) {
  const nodeNamed = new Map();
  const nodeAt = new Map();
  const labels = new Map();
  const edges = [];
  for (const owner of model.all.filter(({ kind }) => kind === "statement")) {
    const [from, to] = owner.ends.map(({ span, identifier, name }) => {
      if (!nodeNamed.has(identifier || name)) nodeNamed.set(identifier || name, span);
      nodeAt.set(span, nodeNamed.get(identifier || name));
      if (!labels.has(nodeAt.get(span))) labels.set(nodeAt.get(span), name);
      return nodeAt.get(span);
    });
    edges.push({ from, to, label: owner.negated ? "not" : "", owner });
  }
  return { keys: new Set(labels.keys()), edges, labels, nodeOf: ({ key }) => nodeAt.get(key) };
}

/**
 * The events and links with what they lead to, each edge with the annotation that it is a part of.
 * @param {Model} model
 */
function contents(model) {
  const standing = model.all.filter(({ status }) => status !== "near");
  // A mention on an entity's own words is that entity, so that a link leads on to its events.
  const entities = standing.filter((span) => span.fragments && !span.coreference && !model.isTrigger(span));
  const entityOn = new Map(entities.map((span) => [String(span.fragments), span.key]));
  const nodeOf = (/** @type {Annotation} */ end) => {
    if (end.kind === "event") return end.key;
    const span = model.anchor(end);
    return (span.coreference && entityOn.get(String(span.fragments))) || span.key;
  };

  const keys = new Set();
  const edges = [];
  const structures = standing.filter((annotation) => annotation.arguments);
  // An Equiv only joins names that are there for another reason.
  const isEquivalence = ({ kind }) => Number(kind === "equivalence");
  for (const owner of structures.toSorted((a, b) => isEquivalence(a) - isEquivalence(b))) {
    const from = nodeOf(model.origin(owner));
    if (!isEquivalence(owner)) keys.add(from);
    for (const { role, target } of model.arcs(owner)) {
      const to = nodeOf(target);
      const label = owner.kind === "event" ? model.roleName(owner, role) : readable(owner.type);
      if (!isEquivalence(owner)) keys.add(to);
      if (keys.has(from) && keys.has(to)) edges.push({ from, to, label, owner });
    }
  }
  return { keys, edges, nodeOf, labels: new Map() };
}

/**
 * As pathway diagrams have them: an arrow activates, a bar inhibits, a dot has no sign, and binding has no direction.
 * @param {Annotation} owner
 */
function arrowhead({ kind, type, symmetric }) {
  if (kind !== "statement") return { enabled: kind !== "equivalence" && !symmetric, scaleFactor: 0.45 };
  return {
    enabled: type !== "binds",
    scaleFactor: 0.7,
    type: { decreases: "bar", regulates: "circle" }[type] ?? "arrow",
  };
}

export class Graph {
  /** @type {Promise<void>} */
  loaded = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.large = false;
    this.drawn = new Map();
    this.canvas = html("div", { class: "rv-network", role: "img", "aria-label": "The graph of events and links" });
    this.title = html(
      "button",
      { "aria-selected": "true", title: "Fit it all in", onclick: () => this.network?.fit() },
      "Graph",
    );
    this.sizer = html("button", { onclick: () => this.toggleSize() }, "Enlarge");
    this.element = html(
      "section",
      { class: "rv-graph" },
      html("div", { class: "rv-tabs" }, this.title, this.sizer),
      this.canvas,
    );
    this.review.listen((news) => (news === "document" || news === "selection") && this.schedule());
  }

  /** @param {boolean} dark */
  setTheme(dark) {
    if (dark !== this.dark) this.schedule();
    this.dark = dark;
  }

  toggleSize() {
    this.large = this.element.classList.toggle("rv-large");
    this.sizer.textContent = this.large ? "Close" : "Enlarge";
    this.framed = null;
    this.editor.text.focus();
    this.schedule();
  }

  schedule() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.show(), DELAY_MS);
  }

  async load() {
    await import(LIBRARY.href);
    const { DataSet, Network } = /** @type {any} */ (window).vis;
    this.data = { nodes: new DataSet(), edges: new DataSet() };
    this.network = new Network(this.canvas, this.data, OPTIONS);
    this.network.on("click", ({ nodes: [node], edges: [edge] }) => {
      const key = node ?? (edge && this.data.edges.get(edge).owner);
      this.editor.turns.take(() => this.review.select(key ?? null, { reveal: Boolean(key) }));
    });
  }

  async show() {
    if (!this.editor.isActive) return;
    // The library may not come while the server is away. The text does without the graph.
    this.loaded ??= this.load().catch(() => this.canvas.replaceChildren("Reload the page to see the graph."));
    await this.loaded;
    if (!this.network || !this.editor.isActive) return;

    const { model, selected } = this.review;
    const {
      keys,
      edges: allEdges,
      nodeOf,
      labels,
    } = this.review.showsStatements ? statementContents(model) : contents(model);
    const inOrder = [...keys].sort((a, b) => model.start(model.get(a)) - model.start(model.get(b)));
    const groups = this.nearby(connectedGroups(inOrder, allEdges));
    const positions = arrange(groups, allEdges, this.canvas.clientWidth / this.canvas.clientHeight);
    const style = getComputedStyle(this.element);
    const theme = { face: style.fontFamily, paper: style.getPropertyValue("--paper") };
    const parts = selected
      ? [...model.parts(selected), ...model.eventsOn(selected)].map(nodeOf).filter((key) => positions.has(key))
      : [];
    const opacity = (id) => (!parts.length || parts.includes(id) ? 1 : DIMMED);
    const nodes = [...positions].map(([id, position]) => ({
      ...this.node(model.get(id), theme, opacity(id)),
      ...(labels.has(id) && { label: shorten(labels.get(id), 20) }),
      ...position,
    }));
    const edges = allEdges
      .filter(({ from }) => positions.has(from))
      .map((edge) => this.edge(edge, theme, positions, Math.min(opacity(edge.from), opacity(edge.to))));
    this.replace(this.data.nodes, nodes);
    this.replace(this.data.edges, edges);
    this.title.textContent = positions.size < keys.size ? "Graph of this part" : "Graph";

    const own = positions.has(selected?.key) ? [selected.key] : [];
    this.network.setSelection(
      { nodes: own, edges: edges.filter(({ owner }) => owner === selected?.key).map(({ id }) => id) },
      { highlightEdges: false },
    );
    this.element.dataset.selected = this.network.getSelectedNodes().join();
    this.frame(this.large || !parts.length ? null : groups.find((group) => group.includes(parts[0])), parts, positions);
  }

  /** Moves the view only when there is something else to look at, so that a curator's own zoom is kept. */
  frame(group, parts, positions) {
    const nodes = !group ? [...positions.keys()] : group.length <= 8 ? group : parts;
    const framed = JSON.stringify([this.large, this.large ? nodes.length : nodes.map((id) => positions.get(id))]);
    if (framed === this.framed) return;
    this.framed = framed;
    this.network.setSize();
    this.network.fit({ nodes, maxZoomLevel: 1 });
  }

  /**
   * The groups on the page of `MOST_NODES` nodes that the current sentence belongs to.
   * @param {string[][]} groups
   */
  nearby(groups) {
    const { model, sentence, key } = this.review;
    if (this.large) return groups;
    let total = 0;
    const pageOf = (group) => {
      total += group.length;
      return Math.floor(total / MOST_NODES);
    };
    const pages = [...Map.groupBy(groups, pageOf).values()];
    const holding = pages.find((page) => page.some((group) => group.includes(key)));
    return holding ?? pages.findLast(([[first]]) => model.sentenceOf(model.get(first)) <= sentence) ?? pages[0] ?? [];
  }

  /**
   * Not mixed in sRGB: vis-network takes any colour with "rgb" in it for one that it can rewrite.
   * @param {string} type
   * @param {number} opacity
   */
  colours(type, opacity) {
    const style = getComputedStyle(this.element);
    const value = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const { hue, chroma } = shade(type);
    return ["fill", "line", "ink"].map((part) => {
      const colour = `oklch(${value(`${part}-light`)} ${Number(value(`${part}-chroma`)) * chroma} ${hue})`;
      return `color-mix(in oklab, ${colour} ${opacity * 100}%, ${value("paper")})`;
    });
  }

  /**
   * @param {Annotation} annotation
   * @param {{face: string, paper: string}} theme
   * @param {number} opacity
   */
  node(annotation, { face, paper }, opacity) {
    const [fill, line, ink] = this.colours(annotation.type, opacity);
    const isEvent = annotation.kind === "event";
    const marks = this.review.model
      .badges(annotation)
      .filter(({ kind }) => kind === "attribute")
      .map(({ type, value }) => value ?? type);
    const lines = [
      shorten(isEvent ? readable(annotation.type) : this.review.model.quote(annotation), 20),
      marks.join(", "),
    ];
    const look = { background: isOpen(annotation) ? paper : fill, border: line };
    return {
      id: annotation.key,
      label: lines.filter(Boolean).join("\n"),
      color: { ...look, highlight: look },
      font: { face, size: 12, color: ink },
      shapeProperties: { borderRadius: isEvent ? 3 : 12, borderDashes: isOpen(annotation) && [4, 2] },
    };
  }

  edge({ from, to, label, owner }, { face, paper }, positions, opacity) {
    const [start, end] = [positions.get(from), positions.get(to)];
    const [, line, ink] = this.colours(owner.type, opacity);
    return {
      id: JSON.stringify([owner.key, to, label]),
      from,
      to,
      owner: owner.key,
      label,
      arrows: { to: arrowhead(owner) },
      // An edge that skips a layer bends around the nodes in it.
      smooth: { enabled: start.x + LAYER < end.x, type: end.y > start.y ? "curvedCCW" : "curvedCW", roundness: 0.22 },
      dashes: (owner.coreference || owner.kind === "equivalence" || (owner.kind !== "event" && isOpen(owner))) && [
        2, 4,
      ],
      color: { color: line, highlight: line },
      font: { face, size: 9, color: ink, strokeColor: paper, strokeWidth: 4, align: "top" },
    };
  }

  /** Hands vis-network only what has changed. */
  replace(dataSet, items) {
    const before = this.drawn.get(dataSet) ?? new Map();
    const now = new Map(items.map((item) => [item.id, JSON.stringify(item)]));
    const [gone, changed] = [
      [...before.keys()].filter((id) => !now.has(id)),
      items.filter(({ id }) => before.get(id) !== now.get(id)),
    ];
    if (gone.length) dataSet.remove(gone);
    if (changed.length) dataSet.update([...new Map(changed.map((item) => [item.id, item])).values()]);
    this.drawn.set(dataSet, now);
  }
}
