// Adding and changing spans, events and what marks them. Menus offer what the schema allows, and ways to widen it.

import { shorten } from "../../../display/js/fonts.js";
import { MENTION, readable } from "../../../display/js/model.js";
import { attributesFor, entityTypes, lostRoles } from "./options.js";

export const asName = (typed) => typed.trim().replace(/\s+/g, "_");

export class Corrections {
  constructor(review, menu, decisions) {
    Object.assign(this, { review, menu, decisions });
  }

  get schema() {
    return this.review.snapshot.schema;
  }

  /** Edits an entity, then offers the same for its like mentions. */
  async fix(edit, span) {
    const words = this.decisions.recurring(span);
    const answer = await this.review.edit(edit);
    if (!words || answer.refused) return;
    this.review.tell({ ...answer, offer: this.decisions.everywhere(edit, words, answer) });
  }

  /** A menu item that adds to the schema and then goes on with `use`. */
  widening(label, change, use) {
    const run = async () => {
      const { refused } = await this.review.edit(change, { select: false });
      if (!refused) await use();
    };
    return { label, group: "Add to the schema (↓, then Enter)", deliberate: true, run };
  }

  newType(typed, sort, use) {
    const name = asName(typed);
    return this.widening(`New ${sort} type “${name}”`, { kind: "AddType", name, sort }, () => use(name));
  }

  annotateWords() {
    const { review, schema } = this;
    const { start, end, moving } = review.words;
    const span =
      review.selected && !review.selected.references.length
        ? review.selected
        : review.model.get(review.selected?.trigger);
    if (moving) return this.reshape(span, moving, [start, end]);
    const fragments = [[start, end]];
    const addSpan = (type) =>
      this.fix({ kind: "AddSpan", type, fragments }, { kind: "span", fragments, coreference: type === MENTION });
    const addEvent = (type) => review.edit({ kind: "AddEvent", type, fragments });
    const items = [
      ...entityTypes(schema).map((type) => ({ type, group: "Entity", run: () => addSpan(type) })),
      ...Object.keys(schema.events).map((type) => ({ type, group: "Event", run: () => addEvent(type) })),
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

  reshape(span, old, range) {
    if (String(old) === String(range)) return this.review.selectWords(null);
    return this.setFragments(
      span,
      span.fragments.map((each) => (String(each) === String(old) ? range : each)),
    );
  }

  setFragments(span, fragments) {
    const edit = {
      kind: "ChangeSpan",
      id: this.review.selected.id,
      fragments: fragments.toSorted((a, b) => a[0] - b[0]),
    };
    return this.fix(edit, span);
  }

  changeType() {
    const { review, schema } = this;
    const { selected, model } = review;
    const retype = (type) => this.fix({ kind: "ChangeType", id: selected.id, type }, selected);
    const events = selected.kind === "event" ? [selected] : model.eventsOn(selected);
    const isEntity = selected.kind === "span" && !selected.coreference && !events.length;
    if (!events.length && !isEntity) return review.tell({ message: "This has no other type." });
    const types = isEntity ? entityTypes(schema) : Object.keys(schema.events);
    const item = (type) => {
      const lost = lostRoles(schema, model, events, type);
      const cost = lost.length && { group: "These lose an argument", detail: `no ${lost.join(", ")}` };
      return { type, run: () => retype(type), ...cost };
    };
    const items = types
      .filter((type) => type !== selected.type)
      .map(item)
      .sort((a, b) => Boolean(a.group) - Boolean(b.group));
    const invent = (typed) => [this.newType(typed, isEntity ? "entity" : "event", retype)];
    this.menu.open({ title: `Change ${readable(selected.type)} to`, items, invent });
  }

  toggle(type, value = null) {
    const { review } = this;
    const { selected } = review;
    if (attributesFor(this.schema, selected).some((each) => each.type === type)) {
      return review.edit({ kind: "ToggleAttribute", id: selected.id, type, value }, { select: false });
    }
    review.tell({
      message: `The schema has no ${type} for ${readable(selected.type)}. Press B to add it.`,
      refused: true,
    });
  }

  chooseAttribute() {
    const items = attributesFor(this.schema, this.review.selected).map(({ type, value }) => ({
      label: value === null ? readable(type) : `${readable(type)}: ${value}`,
      run: () => this.toggle(type, value),
    }));
    const invent = (typed) => [this.newType(typed, "attribute", (type) => this.toggle(type))];
    this.menu.open({ title: "Switch on or off", items, invent });
  }

  badge(kind) {
    return this.review.model.badges(this.review.selected).find((each) => each.kind === kind);
  }

  setIdentifier() {
    const { selected } = this.review;
    if (selected.kind !== "span") return this.review.tell({ message: "Select an entity to set its identifier." });
    const run = (typed) => this.fix({ kind: "SetIdentifier", id: selected.id, identifier: typed.trim() }, selected);
    const value = this.badge("normalization")?.identifier;
    this.menu.ask({ title: "Database identifier", placeholder: "UniProt:P40763", value, run });
  }

  setNote() {
    const { review } = this;
    const { selected } = review;
    if (selected.kind === "equivalence")
      return review.tell({ message: "An Equiv cannot hold a note. Leave it on one of its names." });
    const run = (text) => review.edit({ kind: "SetNote", id: selected.id, text }, { select: false });
    this.menu.ask({
      title: "Note",
      placeholder: "Leave it empty to remove the note",
      value: this.badge("note")?.text,
      run,
    });
  }
}
