// Says what each sentence shows, as plain data. A sentence is laid out again only when its scene changes.

import { shorten } from "./fonts.js";
import { readable, STATUS_SIGNS } from "./model.js";

/** @import { Annotation, Model, Range } from "./model.js" */

/**
 * @typedef {ReturnType<typeof chip>} Chip what an annotation's label says
 * @typedef {Chip & {fragments: Range[], trigger: boolean, home: boolean}} SceneSpan `home` holds its label
 * @typedef {{key: string, span: string, offset: number, words: string}} End
 * @typedef {{index: number, label: string, target: End}} Arc
 * @typedef {Chip & {isEvent: boolean, style: string, directed: boolean, depth: number, origin: End, arcs: Arc[]}} Structure
 * @typedef {Pick<Annotation, "key" | "type" | "status" | "phrase" | "confidence" | "waiting">} StatementRow
 * @typedef {{start: number, end: number, spans: SceneSpan[], structures: Structure[], statements: StatementRow[]}} Scene
 */

const SIGNS = { Negation: "not", Speculation: "maybe", note: "note", normalization: "ID" };

/** @param {Annotation} annotation */
function badge(annotation) {
  const { key, id, kind, type, status, value, text, identifier, unknown, pending } = annotation;
  const sign = kind === "attribute" ? type : kind;
  const label = value ?? (Object.hasOwn(SIGNS, sign) ? SIGNS[sign] : readable(type));
  return {
    key,
    id,
    kind,
    type,
    // An identifier that needs no decision looks the same in every state.
    status: kind === "attribute" || pending ? status : "given",
    label: unknown ? `${label}?` : shorten(label, 12),
    title: text ?? identifier ?? (value ? `${readable(type)}: ${value}` : readable(type)),
  };
}

/**
 * A link has no label but its arc's, so that carries the sign of its status.
 * @param {Annotation} link
 */
function signed({ kind, type, status, faults, waiting }) {
  const sign = (waiting && "○") || (faults && "!") || STATUS_SIGNS[status];
  return kind === "link" && sign ? `${sign} ${readable(type)}` : readable(type);
}

/**
 * @param {Model} model
 * @param {Annotation} annotation
 */
function chip(model, annotation) {
  const { key, id, type, status, faults, outdated, waiting } = annotation;
  // A trigger has no label of its own, so its first event carries its badges.
  const trigger = model.get(annotation.trigger);
  const marked = trigger && model.eventsOn(trigger)[0] === annotation ? [annotation, trigger] : [annotation];
  const badges = marked.flatMap((owner) => model.badges(owner)).map(badge);
  return {
    key,
    id,
    type,
    status,
    label: shorten(readable(type)),
    badges,
    faulty: Boolean(faults || outdated),
    waiting,
  };
}

/**
 * @param {Scene[]} scenes
 * @param {Model} model
 * @param {Annotation} span
 */
function addSpan(scenes, model, span) {
  const trigger = model.isTrigger(span);
  // A long type over a short word would pull the text apart.
  const [[first, end]] = span.fragments;
  const label = shorten(shorten(readable(span.type)), Math.max(11, Math.round(1.5 * (end - first))));
  const home = model.sentenceOf(span);
  const last = model.sentenceAt(Math.max(...span.fragments.map(([, end]) => end - 1)));
  for (let index = home; index <= Math.max(home, last); index++) {
    const [from, to] = model.sentences[index];
    const fragments = span.fragments
      .map(([start, end]) => /** @type {Range} */ ([Math.max(start, from), Math.min(end, to)]))
      .filter(([start, end], part) => start < end || (index === home && part === 0));
    if (fragments.length)
      scenes[index].spans.push({ ...chip(model, span), label, fragments, trigger, home: index === home });
  }
}

/**
 * @param {Scene[]} scenes
 * @param {Model} model
 * @param {Annotation} annotation
 * @param {boolean} plain
 */
function addStructure(scenes, model, annotation, plain) {
  const end = (target) => ({
    key: target.kind === "event" ? target.key : model.anchor(target).key,
    span: model.anchor(target).key,
    offset: model.start(target),
    words: shorten(model.quote(target), 16),
  });
  const isEvent = annotation.kind === "event";
  const arcs = (plain && isEvent ? [] : model.arcs(annotation)).map(({ role, target, index }) => ({
    index,
    label: shorten(isEvent ? model.roleName(annotation, role) : signed(annotation), 22),
    target: end(target),
  }));
  const origin = end(model.origin(annotation));
  const style = annotation.coreference ? "coreference" : annotation.kind;
  const directed = annotation.kind !== "equivalence" && !annotation.symmetric;
  const depth = model.depth(annotation);
  const structure = { ...chip(model, annotation), isEvent, style, directed, depth, origin, arcs };
  const touched = new Set([origin, ...arcs.map((arc) => arc.target)].map(({ offset }) => model.sentenceAt(offset)));
  for (const index of touched) scenes[index].structures.push(structure);
}

/**
 * @param {Scene[]} scenes
 * @param {Model} model
 * @param {Annotation} statement
 */
function addStatement(scenes, model, statement) {
  const { key, type, status, phrase, confidence, waiting } = statement;
  scenes[model.sentenceOf(statement)].statements.push({ key, type, status, phrase, confidence, waiting });
}

/**
 * @param {Model} model
 * @param {boolean} plain whether events have only their labels, with no arcs
 * @returns {Scene[]}
 */
export function scenes(model, plain = false) {
  const all = model.sentences.map(([start, end]) => ({ start, end, spans: [], structures: [], statements: [] }));
  for (const annotation of model.all) {
    if (annotation.kind === "span") addSpan(all, model, annotation);
    else if (annotation.kind === "statement") addStatement(all, model, annotation);
    else if (!model.isBadge(annotation)) addStructure(all, model, annotation, plain);
  }
  return all;
}
