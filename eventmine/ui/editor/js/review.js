// What the page shows of a review: the server's last snapshot, the decisions on their way there, and the selection.

import { awaitsDecision, compareRanks, Model } from "../../../display/js/model.js";
import { Sections } from "./sections.js";

/** @import { Annotation, Range } from "../../../display/js/model.js" */
/** @import { Section } from "./sections.js" */

/**
 * @typedef {object} Paper what edits do not change
 * @property {string} text
 * @property {string} title
 * @property {Range[]} sentences
 * @property {Section[]} sections
 * @property {string[]} entityTypes
 * @property {string[]} agentTypes those that a statement's end may have
 * @property {string[]} eventTypes
 * @property {Record<string, {type: string, value: string | null}[]>} attributes by the type that they may mark
 * @property {boolean} hasPdf
 * @property {boolean} hasRelations
 * @property {boolean} hasStatements whether the schema has a type that can make one
 * @property {boolean} blind whether it gets no suggestions
 * @property {boolean} isLead whether the curator may change the schema
 * @property {Record<string, string>} colours
 * @property {import("./guidelines.js").GuidelineTexts} guidelines
 *
 * @typedef {object} Snapshot as snapshot.py makes it
 * @property {string} name
 * @property {number} revision
 * @property {string} schemaDigest
 * @property {Paper} [paper] only in a whole one
 * @property {string[]} keys of all that is shown
 * @property {boolean} statements whether they are among the annotations
 * @property {Annotation[]} annotations all, or those that have changed
 * @property {number[]} reviewed sentences
 * @property {number[]} unread sections
 * @property {{event: string, entity: string, anaphor: Range, replacements: string[]}[]} outdated
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} finished
 * @property {boolean} settling
 * @property {string} [readOnly] why the curator may not edit it
 *
 * @typedef {object} Preview what an unanswered edit will do, in the server's own words
 * @property {string[]} [accepted]
 * @property {string[]} [removed]
 * @property {string} [waits] the annotation that it will change in a way that the page cannot show yet
 *
 * @typedef {object} Message
 * @property {string} message
 * @property {string[]} [lines]
 * @property {{label: string, keys: string, run: () => unknown}} [offer]
 * @property {boolean} [undo]
 * @property {boolean} [refused]
 * @property {boolean} [unsaved]
 * @property {boolean} [lasting]
 * @property {string} [until] the receipt of the edit whose answer ends it
 *
 * @typedef {{start: number, end: number, moving?: Range}} Words `moving` is the range that they will replace
 * @typedef {"opening" | "schema" | "document" | "selection" | "reveal" | "notice" | "saving" | "interruption"} News
 */

export class Review {
  /** @type {((news: News) => void)[]} */
  listeners = [];
  /** @type {Snapshot} */
  snapshot = null;
  /** @type {Paper} */
  paper = null;
  /** @type {Map<string, Annotation>} */
  annotations = new Map();
  /** @type {Preview[]} */
  previews = [];
  /** @type {Message} */
  notice = null;
  /** @type {string} */
  key = null;
  /** The index of the selected argument. @type {number} */
  arc = undefined;
  /** @type {Words} */
  words = null;
  /** The rank of the selection. It outlives it, so that stepping goes on from where something was removed. */
  place = [0, -1, 0];
  nearMisses = false;
  showsStatements = false;

  /** @param {(news: News) => void} listener */
  listen(listener) {
    this.listeners.push(listener);
  }

  /** @param {News} news */
  emit(news) {
    for (const listener of this.listeners) listener(news);
  }

  /**
   * @param {Snapshot} snapshot a whole one
   * @param {number[]} [unfolded] the sections that the curator had opened
   */
  open(snapshot, unfolded) {
    this.letters = [...snapshot.paper.text];
    this.sections = new Sections(snapshot, unfolded);
    this.key = this.words = this.notice = this.snapshot = null;
    this.place = [0, -1, 0];
    this.showsStatements = snapshot.statements;
    this.take(snapshot);
    this.emit("opening");
  }

  /**
   * Takes in a later snapshot of the open document. False if it lacks something, so that a whole one is needed.
   * @param {Snapshot} snapshot
   */
  take(snapshot) {
    if (!snapshot.paper && snapshot.revision < this.snapshot.revision) return true;
    const changed = new Map(snapshot.annotations.map((annotation) => [annotation.key, annotation]));
    const annotations = snapshot.keys.map((key) => changed.get(key) ?? this.annotations.get(key));
    if (annotations.includes(undefined)) return false;

    this.annotations = new Map(annotations.map((annotation) => [annotation.key, annotation]));
    this.paper = snapshot.paper ?? this.paper;
    const hasOtherSchema = snapshot.schemaDigest !== this.snapshot?.schemaDigest;
    this.snapshot = snapshot;
    if (hasOtherSchema) this.emit("schema");
    return true;
  }

  rebuild() {
    this.model = new Model(this.letters, this.paper.sentences, this.previewed());
    if (!this.selected) this.key = null;
    if (!this.selected?.arguments?.[this.arc]) this.arc = undefined;
    this.emit("document");
  }

  /** The annotations as they will be once the waiting decisions are saved. */
  previewed() {
    const accepted = new Set(this.previews.flatMap((preview) => preview.accepted ?? []));
    const removed = new Set(this.previews.flatMap((preview) => preview.removed ?? []));
    const waiting = new Set(this.previews.map((preview) => preview.waits));
    const outdated = new Set(this.snapshot.outdated.map(({ event }) => event));

    let shown = [];
    for (const [key, known] of this.annotations) {
      const isStatement = known.kind === "statement";
      if (isStatement && !this.showsStatements) continue;
      // With statements in view, they are what asks for a decision.
      let annotation = this.showsStatements && !isStatement && known.pending ? { ...known, pending: false } : known;
      if (accepted.has(key)) annotation = { ...annotation, status: "accepted", pending: false, accepts: undefined };
      else if (outdated.has(key)) annotation = { ...annotation, outdated: true, pending: true };
      if (waiting.has(key)) annotation = { ...annotation, waiting: true };
      if (!removed.has(key) && (this.nearMisses || annotation.status !== "near")) shown.push(annotation);
    }

    // Nothing can be drawn without what it points at.
    for (let size = 0; size !== shown.length; ) {
      size = shown.length;
      const present = new Set(shown.map((annotation) => annotation.key));
      shown = shown.filter((annotation) => annotation.references.every((key) => present.has(key)));
    }
    return shown;
  }

  get selected() {
    return this.model.get(this.key);
  }

  get sentence() {
    return this.place[0];
  }

  /**
   * What to select for some annotations: with statements in view, the one that rests on them.
   * @param {string[]} ids
   */
  standIn(ids) {
    const first = ids.map((id) => this.model.get(id)).find(Boolean);
    const users = first?.arguments ? this.model.users.get(first.key) : [];
    const statements = users.filter(({ kind }) => kind === "statement");
    return statements.find(({ id }) => id === first.key) ?? statements[0] ?? first;
  }

  /** What a curator steps through: nothing in a folded section. */
  get order() {
    const { model, sections } = this;
    const isBeneath = (annotation) => annotation.kind === "event" && !awaitsDecision(annotation);
    const shown = this.showsStatements ? model.order.filter((annotation) => !isBeneath(annotation)) : model.order;
    return shown.filter((annotation) => !sections.hides(model.sentenceOf(annotation)));
  }

  /** What is being decided. */
  get noun() {
    return this.showsStatements ? "statement" : "suggestion";
  }

  /** How many suggestions need a decision. */
  get left() {
    return this.order.filter((annotation) => annotation.pending).length;
  }

  /**
   * @param {string | null} key
   * @param {{arc?: number, reveal?: boolean}} [options]
   */
  select(key, { arc, reveal = false } = {}) {
    this.key = key;
    this.arc = arc;
    this.words = null;
    if (this.selected) this.place = this.model.rank(this.selected);
    if (this.selected && this.sections.hides(this.sentence)) this.fold(this.sections.at(this.sentence), false);
    this.emit("selection");
    if (reveal) this.emit("reveal");
  }

  /**
   * The sentence with this index or, if it is folded away, the next that is shown in this direction.
   * @param {number} index
   */
  selectSentence(index, { reveal = false, direction = 1 } = {}) {
    this.place = [this.sections.nearestShown(index, direction), -1, 0];
    this.select(null, { reveal });
  }

  /** @param {Words | null} words */
  selectWords(words) {
    this.words = words;
    if (words && !this.selected) this.place = [this.model.sentenceAt(words.start), -1, 0];
    if (words && this.sections.hides(this.model.sentenceAt(words.start))) {
      this.fold(this.sections.at(this.model.sentenceAt(words.start)), false);
    }
    this.emit("selection");
  }

  /**
   * @param {import("./sections.js").Part} part
   * @param {boolean} folded
   */
  fold(part, folded) {
    part.folded = folded;
    this.rebuild();
    if (this.sections.hides(this.sentence)) this.selectSentence(this.sentence);
  }

  /**
   * Selects the next or previous annotation that is wanted, going round at the ends.
   * @param {number} direction
   * @param {(annotation: Annotation) => unknown} wanted
   */
  step(direction, wanted = () => true) {
    const { order } = this;
    const at = order.indexOf(this.selected);
    const isBehind = (/** @type {Annotation} */ other) => compareRanks(this.model.rank(other), this.place) < 0;
    const ahead = at >= 0 ? at + 1 : order.filter(isBehind).length;
    const round = [...order.slice(ahead), ...order.slice(0, ahead)].filter((other) => other.key !== this.key);
    const found = direction > 0 ? round.find(wanted) : round.findLast(wanted);
    if (found) this.select(found.key, { reveal: true });
    return Boolean(found);
  }

  /** @param {number} direction */
  stepSuggestions(direction) {
    const wanted = this.order.some(awaitsDecision)
      ? awaitsDecision
      : (other) => (this.showsStatements ? other.ends : other.arguments);
    if (!this.step(direction, wanted)) this.emit("reveal");
  }

  /** @param {boolean} shown */
  showNearMisses(shown) {
    this.nearMisses = shown;
    this.rebuild();
  }

  /**
   * The other events and links, or the other statements, that would go with an annotation.
   * @param {Annotation} annotation
   */
  removedWith(annotation) {
    const keys = [annotation.key, ...(annotation.removes ?? [])].filter((key) => this.model.get(key));
    if (this.showsStatements) {
      const users = new Set(keys.flatMap((key) => this.model.users.get(key)));
      return [...users].filter((user) => user.kind === "statement" && user !== annotation);
    }
    const others = keys.slice(1).map((key) => this.model.get(key));
    return others.filter((other) => other.arguments).sort((a, b) => this.model.depth(a) - this.model.depth(b));
  }

  /** @param {Annotation} annotation */
  attributesFor({ type }) {
    return Object.hasOwn(this.paper.attributes, type) ? this.paper.attributes[type] : [];
  }

  /** @param {Message | null} notice */
  tell(notice) {
    this.notice = notice;
    this.emit("notice");
  }

  /**
   * Says why something was not done. The keys typed ahead counted on it, so they are dropped.
   * @param {string} message
   */
  refuse(message) {
    this.emit("interruption");
    this.tell({ message, refused: true });
  }
}
