// A document as the page sees it: annotations by key, and what refers to what.
// The text is an array of code points, so every offset here is a standoff offset.

/**
 * @typedef {[start: number, end: number]} Range
 *
 * @typedef {object} Identified
 * @property {string} identifier
 * @property {string} name
 * @property {string} [address] of its page in its database
 * @property {string} [fullName]
 * @property {string} [species]
 * @property {boolean} [unknown] whether the bundled tables lack it
 *
 * @typedef {object} Annotation as picture.py makes it. The fields from `phrase` on are the review page's.
 * @property {string} key its id, except for Equiv lines, which all have the id `*`
 * @property {string} id
 * @property {"span" | "event" | "link" | "equivalence" | "attribute" | "normalization" | "note" | "statement"} kind
 * @property {string} type
 * @property {"given" | "suggested" | "near" | "accepted" | "added"} status
 * @property {string[]} references
 * @property {boolean} [coreference]
 * @property {number} [confidence]
 * @property {Range[]} [fragments]
 * @property {string} [trigger]
 * @property {[role: string, key: string][]} [arguments]
 * @property {Record<string, string>} [siteThemes] among several Themes, the one that each site's role belongs to
 * @property {string} [value]
 * @property {string} [identifier]
 * @property {string} [name]
 * @property {string} [text]
 * @property {string} [phrase]
 * @property {boolean} [pending] whether it needs a decision of its own
 * @property {boolean} [symmetric] whether a relation has no direction
 * @property {string[]} [reasons]
 * @property {string[]} [faults]
 * @property {string[]} [accepts] what accepting it accepts, itself included
 * @property {string[]} [removes] what else removing it removes
 * @property {boolean} [unknown] whether the bundled tables lack its identifier
 * @property {(Identified & {span: string})[]} [ends] a statement's subject and object
 * @property {boolean} [negated]
 * @property {boolean} [speculated]
 * @property {boolean} [sharesEvents] whether rejecting a statement must give others new events
 * @property {boolean} [outdated] whether it rests on a link that has been corrected
 * @property {boolean} [waiting] whether an edit of it is held up
 */

const BADGES = new Set(["attribute", "normalization", "note"]);
// A sentence's statements follow all else in it, in the order of the text.
const LAST = 1e6;
const NAMES = { Exp: "Mention" };
// A relation's ends, with a direction and without.
const END_NAMES = { Arg1: ["From", "Between"], Arg2: ["To", "and"] };

/** @param {string} role */
export const baseRole = (role) => role.replace(/(?<=\D)\d+$/, "");
export const STATUS_SIGNS = { suggested: "?", near: "~", accepted: "✓", added: "+" };
export const MENTION = "Exp";
/** @param {string} type */
export const readable = (type) => (Object.hasOwn(NAMES, type) ? NAMES[type] : type.replaceAll("_", " "));
/** @param {Annotation} annotation */
export const isOpen = (annotation) => annotation.status === "suggested" || annotation.status === "near";
/** @param {Annotation} [annotation] */
export const hasEnds = (annotation) => annotation?.kind === "span" || annotation?.kind === "event";

/**
 * Whether the next-suggestion key stops here.
 * @param {Annotation} annotation
 */
export const awaitsDecision = (annotation) =>
  annotation.pending || (annotation.status === "near" && (annotation.kind === "event" || annotation.kind === "link"));
/**
 * @param {number[]} a
 * @param {number[]} b
 */
export const compareRanks = (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

export class Model {
  /** @type {Annotation[]} */
  ordered = null;

  /**
   * @param {string[]} letters
   * @param {Range[]} sentences
   * @param {Annotation[]} annotations
   */
  constructor(letters, sentences, annotations) {
    this.letters = letters;
    this.sentences = sentences;
    this.byKey = new Map(annotations.map((annotation) => [annotation.key, annotation]));
    /** @type {Map<string, Annotation[]>} */
    this.users = new Map(annotations.map((annotation) => [annotation.key, []]));
    for (const user of annotations) {
      for (const key of new Set(user.references)) this.users.get(key).push(user);
    }
    /** @type {Map<string, number>} */
    this.depths = new Map();
  }

  /** @param {string} key */
  get(key) {
    return this.byKey.get(key);
  }

  get all() {
    return [...this.byKey.values()];
  }

  /**
   * The span that an annotation stands on.
   * @param {Annotation} annotation
   * @returns {Annotation}
   */
  anchor(annotation) {
    return annotation.kind === "span" ? annotation : this.anchor(this.get(annotation.references[0]));
  }

  /** @param {Annotation} annotation */
  start(annotation) {
    return this.anchor(annotation).fragments[0][0];
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  slice(start, end) {
    return this.letters.slice(start, end).join("");
  }

  /** @param {Annotation} annotation */
  quote(annotation) {
    return this.anchor(annotation)
      .fragments.map(([start, end]) => this.slice(start, end))
      .join(" … ");
  }

  /** @param {Annotation} span */
  eventsOn(span) {
    return this.users.get(span.key).filter((user) => user.trigger === span.key);
  }

  /** @param {Annotation} annotation */
  isTrigger(annotation) {
    return annotation.kind === "span" && this.eventsOn(annotation).length > 0;
  }

  /** @param {Annotation} annotation */
  isBadge(annotation) {
    return BADGES.has(annotation.kind);
  }

  /** @param {Annotation} annotation */
  badges(annotation) {
    return this.users.get(annotation.key).filter((user) => this.isBadge(user));
  }

  /**
   * Where an annotation's arcs start. A link starts at its first end.
   * @param {Annotation} annotation
   */
  origin(annotation) {
    return annotation.kind === "event" ? annotation : this.get(annotation.arguments[0][1]);
  }

  /**
   * The arcs that leave an event or a link, each with its place among the arguments.
   * @param {Annotation} annotation
   */
  arcs(annotation) {
    const arcs = (annotation.arguments ?? []).map(([role, key], index) => ({ role, target: this.get(key), index }));
    return annotation.kind === "event" ? arcs : arcs.slice(1);
  }

  /**
   * A role as curators read it: "Theme", or "Site of CD40" where a site could be another Theme's.
   * @param {Annotation} event
   * @param {string} role
   */
  roleName({ kind, symmetric, siteThemes = {} }, role) {
    if (kind === "link" && Object.hasOwn(END_NAMES, role)) return END_NAMES[role][symmetric ? 1 : 0];
    const owner = Object.hasOwn(siteThemes, role) ? ` of ${this.quote(this.get(siteThemes[role]))}` : "";
    return baseRole(role) + owner;
  }

  /**
   * 0 for a span, and one more than anything referred to for the rest.
   * @param {Annotation} annotation
   * @returns {number}
   */
  depth(annotation) {
    if (!this.depths.has(annotation.key)) {
      const below = annotation.references.map((key) => this.depth(this.get(key)));
      this.depths.set(annotation.key, Math.max(-1, ...below) + 1);
    }
    return this.depths.get(annotation.key);
  }

  /**
   * An annotation with everything that it stands on.
   * @param {Annotation} annotation
   */
  parts(annotation) {
    const found = new Set([annotation]);
    for (const part of found) {
      for (const key of part.references) found.add(this.get(key));
    }
    return found;
  }

  /** @param {number} offset */
  sentenceAt(offset) {
    let [low, high] = [0, this.sentences.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.sentences[middle][0] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** @param {Annotation} annotation */
  sentenceOf(annotation) {
    return this.sentenceAt(this.start(annotation));
  }

  /**
   * Sorts into reading order by sentence, with parts before what is built on them.
   * @param {Annotation} annotation
   */
  rank(annotation) {
    const depth = annotation.kind === "statement" ? LAST : this.depth(annotation);
    return [this.sentenceOf(annotation), depth, this.start(annotation)];
  }

  /** What a curator steps through. A trigger or a modification goes with its event, unless it alone is left. */
  get order() {
    this.ordered ??= this.all
      .filter((annotation) => annotation.pending || !(this.isBadge(annotation) || this.isTrigger(annotation)))
      .map((annotation) => ({ annotation, rank: this.rank(annotation) }))
      .sort((a, b) => compareRanks(a.rank, b.rank))
      .map(({ annotation }) => annotation);
    return this.ordered;
  }
}
