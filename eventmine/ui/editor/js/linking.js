// Joining annotations: arguments, coreference links, Equiv and relations. The server lists what the schema allows.

import { shorten } from "../../../display/js/fonts.js";
import { baseRole, readable } from "../../../display/js/model.js";
import { asName } from "./corrections.js";

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Item } from "./menu.js" */
/** @import { Draft } from "./outbox.js" */

/**
 * @typedef {object} Choice as choices.py makes it
 * @property {string} label
 * @property {Draft["edit"]} edit
 * @property {string | null} target
 * @property {string | null} type
 * @property {string} group
 * @property {string} detail
 */

export const ACCEPT_FIRST = "Accept the near miss first.";

export class Linking {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.saving = editor.saving;
    this.menu = editor.menu;
  }

  /** @param {Annotation} annotation */
  name(annotation) {
    return annotation.phrase ?? shorten(this.review.model.quote(annotation), 40);
  }

  /**
   * Null if the server cannot be asked.
   * @param {Annotation} annotation
   * @param {"types" | "links" | "argument"} about
   * @param {[string, string]} [argument]
   * @returns {Promise<Choice[] | null>}
   */
  async choices({ id }, about, argument) {
    const choices = await this.saving.request("choices", { id, about, argument });
    return choices?.filter(({ target }) => !target || this.review.model.get(target));
  }

  /**
   * Makes an edit, and then shows the events that rested on a link which it corrected.
   * @param {Draft["edit"]} edit
   */
  async link(edit) {
    const { review } = this;
    review.arc = undefined;
    const { refused, waiting, message } = await this.saving.edit(edit);
    const outdated = review.snapshot.outdated.filter(({ replacements }) => replacements.length);
    if (refused || waiting || review.selected?.kind !== "link" || !outdated.length) return;

    const ids = outdated.map(({ event }) => event);
    const run = () => this.saving.edit({ kind: "FollowLink", ids });
    review.tell({
      message: `${message}. These events still rest on the old link:`,
      lines: outdated.map((argument) => `${review.model.get(argument.event).phrase}: ${this.replacement(argument)}`),
      offer: { label: ids.length > 1 ? "Update them" : "Update it", keys: "U", run },
    });
  }

  /** @param {{entity: string, replacements: string[]}} outdated */
  replacement({ entity, replacements }) {
    const { model } = this.review;
    const quote = (key) => (model.get(key) ? model.quote(model.get(key)) : key);
    return `${replacements.map(quote).join(" and ")} in place of ${quote(entity)}`;
  }

  /** Updates the events that the notice lists, or else the selected one. */
  followLink() {
    const { notice, selected } = this.review;
    if (notice?.offer?.keys === "U") return notice.offer.run();
    if (selected?.outdated) return this.saving.edit({ kind: "FollowLink", ids: [selected.id] });
    this.review.tell({ message: "Select an event that rests on a corrected link first." });
  }

  /**
   * @param {Choice} choice
   * @returns {Item}
   */
  item({ label, edit, target, type, group }) {
    const { model } = this.review;
    const item = { label, type, group, run: () => this.link(edit) };
    if (!target) return item;
    const annotation = model.get(target);
    const detail = `${annotation.id}, sentence ${model.sentenceOf(annotation) + 1}`;
    return {
      ...item,
      label: `${label}: ${this.name(annotation)}`,
      type: annotation.type,
      about: type,
      detail,
      shows: target,
    };
  }

  /**
   * @param {string} typed
   * @param {Annotation} event
   * @param {Annotation} target
   * @param {(role: string) => Draft["edit"]} edit
   */
  newRole(typed, event, target, edit) {
    const role = asName(typed);
    const change = { kind: "AddRole", event: event.type, role, target: target.type };
    const label = `Let ${readable(event.type)} take ${readable(target.type)} as “${role}”`;
    return [this.editor.corrections.widening(label, change, () => this.link(edit(role)))];
  }

  /**
   * The end of a drag from one label to another.
   * @param {Annotation} source
   * @param {Annotation} target
   * @param {Promise<Choice[] | null> | null} asked the source's choices, which the drag has asked for
   */
  async join(source, target, asked) {
    const { review } = this;
    if (source.status === "near" || target.status === "near") return review.refuse(ACCEPT_FIRST);
    const { statements } = this.editor;
    if (review.showsStatements && [source, target].every((end) => statements.isEntity(end))) {
      return statements.join(source, target);
    }
    const choices = await asked;
    if (!choices || !["event", "span"].includes(target.kind)) return;

    const ways = choices.filter((choice) => choice.target === target.key);
    const items = ways.map(({ label, edit, type }) => ({ label, type, run: () => this.link(edit) }));
    // Where the schema has relations, a drag is hardly meant as the coreference link that is always possible.
    const mayMeanRelation = source.kind === "span" && !source.coreference && review.paper.hasRelations;
    if (items.length === 1 && !mayMeanRelation) return items[0].run();
    if (source.kind !== "event" && !items.length) return review.refuse("Drag from an event to its argument.");
    if (review.model.parts(target).has(source)) return review.refuse("An event cannot be a part of itself.");

    const adding = (role) => ({ kind: "AddArgument", id: source.id, role, target: target.id });
    const relating = (type) => {
      const ends = [source, target].map(({ id }, index) => [`Arg${index + 1}`, id]);
      return this.link({ kind: "AddRelation", type, arguments: ends });
    };
    const invent = (/** @type {string} */ typed) =>
      source.kind === "event"
        ? this.newRole(typed, source, target, adding)
        : [this.editor.corrections.newType(typed, "relation", relating)];
    const advice = review.paper.isLead ? " Type a name to add one." : "";
    const hint = `No free role of ${readable(source.type)} takes ${readable(target.type)}.${advice}`;
    this.menu.open({
      title: `${this.name(source)}  ⟶  ${this.name(target)}`,
      items,
      invent,
      hint: items.length ? null : hint,
      beside: target,
    });
  }

  /** The keyboard's way to drag. */
  async chooseTarget() {
    const { selected, model } = this.review;
    const marked = model.isBadge(selected) ? model.get(selected.references[0]) : selected;
    const source = model.eventsOn(marked)[0] ?? marked;
    if (source.kind !== "event" && source.kind !== "span") return this.review.refuse("Select an event or an entity.");
    const choices = await this.choices(source, "links");
    if (!choices) return;
    this.menu.open({
      title: `Link ${this.name(source)} to`,
      items: choices.map((choice) => this.item(choice)),
      hint: choices.length ? null : "The schema allows no link from here.",
    });
  }

  /** A link has one arc, so its type and its far end are changed together. */
  async changeLink() {
    const link = this.review.selected;
    const choices = await this.choices(link, "argument", link.arguments[1]);
    if (choices) this.menu.open({ title: link.phrase, items: choices.map((choice) => this.item(choice)) });
  }

  async changeArc() {
    const { selected: event, model, arc } = this.review;
    const [role, key] = event.arguments[arc];
    const choices = await this.choices(event, "argument", [role, key]);
    if (!choices) return;

    const argument = { id: event.id, role, target: key };
    const remove = () => this.link({ kind: "RemoveArgument", ...argument });
    const items = [
      ...choices.filter(({ target }) => !target).map((choice) => this.item(choice)),
      { label: "Remove this argument", detail: "Delete", danger: true, run: remove },
      ...choices.filter(({ target }) => target).map((choice) => this.item(choice)),
    ];
    const changing = (name) => ({ kind: "ChangeArgument", ...argument, new_role: name });
    const invent = (typed) => this.newRole(typed, event, model.get(key), changing);
    this.menu.open({ title: `${baseRole(role)}: ${this.name(model.get(key))}`, items, invent });
  }
}
