// A document as the page sees it: annotations by key, and what refers to what.
// The text is an array of code points, so every offset here is a standoff offset.

const BADGES = new Set(["attribute", "normalization", "note"]);

export const baseRole = (role) => role.replace(/(?<=\D)\d+$/, "");
export const MENTION = "Exp";
export const readable = (type) => (type === MENTION ? "Mention" : type.replaceAll("_", " "));
export const isOpen = (annotation) => annotation.status === "suggested" || annotation.status === "near";
export const hasEnds = (annotation) => annotation?.kind === "span" || annotation?.kind === "event";

/** Whether the next-suggestion key stops here. */
export const awaitsDecision = (annotation) =>
  annotation.pending || (annotation.status === "near" && annotation.kind === "event");
export const compareRanks = (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

export class Model {
  constructor(letters, sentences, annotations) {
    this.letters = letters;
    this.sentences = sentences;
    this.byKey = new Map(annotations.map((each) => [each.key, each]));
    this.users = new Map(annotations.map((each) => [each.key, []]));
    for (const each of annotations) for (const key of new Set(each.references)) this.users.get(key).push(each);
    this.depths = new Map();
  }

  get(key) {
    return this.byKey.get(key);
  }

  get all() {
    return [...this.byKey.values()];
  }

  /** How many suggestions need a decision. */
  get left() {
    return this.all.filter((each) => each.pending).length;
  }

  /** The span that an annotation stands on. */
  anchor(annotation) {
    return annotation.kind === "span" ? annotation : this.anchor(this.get(annotation.references[0]));
  }

  start(annotation) {
    return this.anchor(annotation).fragments[0][0];
  }

  slice(start, end) {
    return this.letters.slice(start, end).join("");
  }

  quote(annotation) {
    return this.anchor(annotation)
      .fragments.map(([start, end]) => this.slice(start, end))
      .join(" … ");
  }

  eventsOn(span) {
    return this.users.get(span.key).filter((each) => each.trigger === span.key);
  }

  isTrigger(annotation) {
    return annotation.kind === "span" && this.eventsOn(annotation).length > 0;
  }

  isBadge(annotation) {
    return BADGES.has(annotation.kind);
  }

  badges(annotation) {
    return this.users.get(annotation.key).filter((each) => this.isBadge(each));
  }

  /** Where an annotation's arcs start. A link starts at its first end. */
  origin(annotation) {
    return annotation.kind === "event" ? annotation : this.get(annotation.arguments[0][1]);
  }

  /** The arcs that leave an event or a link, each with its place among the arguments. */
  arcs(annotation) {
    const arcs = (annotation.arguments ?? []).map(([role, key], index) => ({ role, target: this.get(key), index }));
    return annotation.kind === "event" ? arcs : arcs.slice(1);
  }

  /** 0 for a span, and one more than anything referred to for the rest. */
  depth(annotation) {
    if (!this.depths.has(annotation.key)) {
      const below = annotation.references.map((key) => this.depth(this.get(key)));
      this.depths.set(annotation.key, Math.max(-1, ...below) + 1);
    }
    return this.depths.get(annotation.key);
  }

  /** An annotation with everything that it stands on. */
  parts(annotation) {
    const found = new Set([annotation]);
    for (const each of found) for (const key of each.references) found.add(this.get(key));
    return found;
  }

  /** An annotation with everything that stands on it. */
  dependents(annotation) {
    const found = new Set([annotation]);
    for (const each of found) for (const user of this.users.get(each.key)) found.add(user);
    return found;
  }

  sentenceAt(offset) {
    let [low, high] = [0, this.sentences.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.sentences[middle][0] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  sentenceOf(annotation) {
    return this.sentenceAt(this.start(annotation));
  }

  /** Sorts into reading order by sentence, with parts before what is built on them. */
  rank(annotation) {
    return [this.sentenceOf(annotation), this.depth(annotation), this.start(annotation)];
  }

  /** What a curator steps through. A trigger or a modification goes with its event, unless it alone is left. */
  get order() {
    this.ordered ??= this.all
      .filter((each) => each.pending || !(this.isBadge(each) || this.isTrigger(each)))
      .map((each) => [each, this.rank(each)])
      .sort(([, a], [, b]) => compareRanks(a, b))
      .map(([each]) => each);
    return this.ordered;
  }
}
