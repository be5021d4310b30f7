// Adding and changing spans, events and what marks them. Menus offer what the schema allows, and ways to widen it.

import { shorten } from "../../../display/js/fonts.js";
import { hasEnds, MENTION, readable } from "../../../display/js/model.js";

/** @import { Annotation, Range } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Item } from "./menu.js" */
/** @import { Draft } from "./outbox.js" */

/** @param {string} typed */
export const asName = (typed) => typed.trim().replace(/\s+/g, "_");

export class Corrections {
  /** The type that words were last marked as. The next ones are often the same. @type {string} */
  lastType = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.saving = editor.saving;
    this.menu = editor.menu;
  }

  /**
   * Edits an entity, then offers the same for its like mentions.
   * @param {Draft["edit"]} edit
   * @param {Partial<Annotation>} span
   */
  async fix(edit, span) {
    const { decisions } = this.editor;
    const words = decisions.recurring(span);
    const result = await this.saving.edit(edit);
    if (!words || result.refused || result.waiting) return;
    this.review.tell({ ...result, offer: decisions.everywhere(edit, words, result.receipt) });
  }

  /**
   * A menu item that adds to the schema and then goes on with `use`.
   * @param {string} label
   * @param {Draft["edit"]} change
   * @param {() => unknown} use
   * @returns {Item}
   */
  widening(label, change, use) {
    const run = async () => {
      if (await this.saving.change(change)) await use();
    };
    return { label, group: "Add to the schema (↓, then Enter)", deliberate: true, run };
  }

  /**
   * @param {string} typed
   * @param {"entity" | "event" | "relation" | "attribute"} sort
   * @param {(type: string) => unknown} use
   */
  newType(typed, sort, use) {
    const name = asName(typed);
    return this.widening(`New ${sort} type “${name}”`, { kind: "AddType", name, sort }, () => use(name));
  }

  /**
   * @param {string} type
   * @param {string} group
   * @param {(type: string) => unknown} add
   * @returns {Item}
   */
  typeItem(type, group, add) {
    const run = () => {
      this.lastType = type;
      return add(type);
    };
    return { type, group, usual: type === this.lastType, run };
  }

  annotateWords() {
    const { review } = this;
    const { entityTypes, eventTypes } = review.paper;
    const { start, end, moving } = review.words;
    const span = hasEnds(review.selected) ? review.model.anchor(review.selected) : null;
    if (moving) return this.reshape(span, moving, [start, end]);
    /** @type {Range[]} */
    const fragments = [[start, end]];
    const addSpan = (type) =>
      this.fix({ kind: "AddSpan", type, fragments }, { kind: "span", fragments, coreference: type === MENTION });
    const addEvent = (type) => this.saving.edit({ kind: "AddEvent", type, fragments });
    /** @type {Item[]} */
    const items = [
      ...entityTypes.map((type) => this.typeItem(type, "Entity", addSpan)),
      ...eventTypes.map((type) => this.typeItem(type, "Event", addEvent)),
      { type: MENTION, label: "Mention, such as “this protein”", group: "Coreference", run: () => addSpan(MENTION) },
    ];
    if (span && review.model.sentenceOf(span) === review.model.sentenceAt(start)) {
      const group = `The selected “${shorten(review.model.quote(span))}”`;
      items.push({ label: "Move it to these words", group, run: () => this.setFragments(span, fragments) });
      if (span.fragments.every(([from, to]) => to < start || end < from)) {
        items.push({
          label: "Join these words to it",
          group,
          run: () => this.setFragments(span, [...span.fragments, ...fragments]),
        });
      }
    }
    const invent = (typed) => [this.newType(typed, "entity", addSpan), this.newType(typed, "event", addEvent)];
    const title = `Mark “${shorten(review.model.slice(start, end), 40)}” as`;
    this.menu.open({ title, items, invent, onCancel: () => review.selectWords(null) });
  }

  /**
   * @param {Annotation} span
   * @param {Range} old
   * @param {Range} range
   */
  reshape(span, old, range) {
    if (String(old) === String(range)) return this.review.selectWords(null);
    return this.setFragments(
      span,
      span.fragments.map((fragment) => (String(fragment) === String(old) ? range : fragment)),
    );
  }

  /**
   * @param {Annotation} span
   * @param {Range[]} fragments
   */
  setFragments(span, fragments) {
    const edit = {
      kind: "ChangeSpan",
      id: this.review.selected.id,
      fragments: fragments.toSorted((a, b) => a[0] - b[0]),
    };
    return this.fix(edit, span);
  }

  async changeType() {
    const { selected, model } = this.review;
    const choices = await this.editor.linking.choices(selected, "types");
    if (!choices) return;
    const isEvent = selected.kind === "event" || model.isTrigger(selected);
    if (!isEvent && (selected.kind !== "span" || selected.coreference))
      return this.review.refuse("This has no other type.");

    const retype = (type) => this.fix({ kind: "ChangeType", id: selected.id, type }, selected);
    const items = choices.map(({ type, group, detail }) => ({ type, group, detail, run: () => retype(type) }));
    const invent = (typed) => [this.newType(typed, isEvent ? "event" : "entity", retype)];
    this.menu.open({ title: `Change ${readable(selected.type)} to`, items, invent });
  }

  /**
   * The edit says on or off, as the page shows it, so that pressing again at a page that waits changes nothing.
   * @param {string} type
   * @param {string | null} value
   */
  toggle(type, value = null) {
    const { review } = this;
    const { selected, model } = review;
    const on = !this.has(type, value);
    if (on && !review.attributesFor(selected).some((attribute) => attribute.type === type)) {
      const advice = review.paper.isLead ? " Press B to add it." : "";
      return review.refuse(`The schema has no ${type} for ${readable(selected.type)}.${advice}`);
    }
    const about = `${readable(type)} ${on ? "on" : "off"}, “${selected.phrase ?? model.quote(selected)}”`;
    return this.saving.edit({ kind: "ToggleAttribute", id: selected.id, type, value, on }, { about, select: false });
  }

  /**
   * Whether the selection has this attribute.
   * @param {string} type
   * @param {string | null} value
   */
  has(type, value) {
    const { selected, model } = this.review;
    return model.badges(selected).some((badge) => badge.type === type && (badge.value ?? null) === value);
  }

  chooseAttribute() {
    const items = this.review.attributesFor(this.review.selected).map(({ type, value }) => ({
      label: value === null ? readable(type) : `${readable(type)}: ${value}`,
      about: type,
      detail: this.has(type, value) ? "✓" : "",
      run: () => this.toggle(type, value),
    }));
    const invent = (typed) => [this.newType(typed, "attribute", (type) => this.toggle(type))];
    this.menu.open({ title: "Switch on or off", items, invent });
  }

  /** @param {Annotation["kind"]} kind */
  badge(kind) {
    const { model, selected } = this.review;
    return model.badges(model.get(selected.id) ?? selected).find((badge) => badge.kind === kind);
  }

  setNote() {
    const { review } = this;
    const { selected } = review;
    if (selected.kind === "equivalence")
      return review.refuse("An Equiv cannot hold a note. Leave it on one of its names.");
    const run = (text) => this.saving.edit({ kind: "SetNote", id: selected.id, text }, { select: false });
    this.menu.ask({
      title: "Note",
      placeholder: "Leave it empty to remove the note",
      value: this.badge("note")?.text,
      run,
    });
  }
}
