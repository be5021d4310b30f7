// Joining annotations: arguments, coreference links, Equiv and relations, by dragging or from a menu.

import { asName } from "./corrections.js";
import { shorten } from "../../../display/js/fonts.js";
import { baseRole, readable } from "../../../display/js/model.js";
import { relationsFor, rolesFor } from "./options.js";

export const ACCEPT_FIRST = "Accept the near miss first.";

export class Linking {
  constructor(review, menu, corrections) {
    Object.assign(this, { review, menu, corrections });
  }

  name(annotation) {
    return annotation.phrase ?? shorten(this.review.model.quote(annotation), 40);
  }

  joinable(annotation) {
    const { kind, status } = annotation;
    return status !== "near" && (kind === "event" || (kind === "span" && !this.review.model.isTrigger(annotation)));
  }

  /** The ways to join two annotations, as menu items. */
  ways(source, target) {
    const { review } = this;
    const { model, snapshot } = review;
    if (source === target || !this.joinable(source) || !this.joinable(target)) return [];
    const way = (label, edit) => ({ label, run: () => review.edit(edit) });
    const ways = relationsFor(snapshot.schema, source, target).map((each) =>
      way(readable(each.type), { kind: "AddRelation", ...each }),
    );
    if (source.kind === "event") {
      if (model.parts(target).has(source)) return [];
      const taken = (role) => source.arguments.some(([name, key]) => key === target.key && baseRole(name) === role);
      const roles = rolesFor(snapshot.schema, source, target).filter((role) => !taken(role));
      return [
        ...roles.map((role) => way(role, { kind: "AddArgument", id: source.id, role, target: target.id })),
        ...ways,
      ];
    }
    if (target.kind === "event") return ways;
    if (source.type === target.type && !source.coreference)
      ways.push(way("Equiv", { kind: "AddEquivalent", id: source.id, other: target.id }));
    const refers = way("Refers to", { kind: "AddCoreference", anaphor: source.id, antecedent: target.id });
    return source.coreference ? [refers] : [...ways, refers];
  }

  newRole(typed, event, target, edit) {
    const role = asName(typed);
    const change = { kind: "AddRole", event: event.type, role, target: target.type };
    const label = `Let ${readable(event.type)} take ${readable(target.type)} as “${role}”`;
    return [this.corrections.widening(label, change, () => this.review.edit(edit(role)))];
  }

  join(source, target) {
    if (source.status === "near" || target.status === "near")
      return this.review.tell({ message: ACCEPT_FIRST, refused: true });
    if (!this.joinable(target)) return;
    const items = this.ways(source, target);
    if (items.length === 1) return items[0].run();
    if (source.kind !== "event" && !items.length)
      return this.review.tell({ message: "Drag from an event to its argument.", refused: true });
    if (this.review.model.parts(target).has(source))
      return this.review.tell({ message: "An event cannot be a part of itself.", refused: true });
    const adding = (role) => ({ kind: "AddArgument", id: source.id, role, target: target.id });
    this.menu.open({
      title: `${this.name(source)}  ⟶  ${this.name(target)}`,
      items,
      invent: source.kind === "event" ? (typed) => this.newRole(typed, source, target, adding) : null,
      hint: items.length
        ? null
        : `No free role of ${readable(source.type)} takes ${readable(target.type)}. Type a name to add one.`,
      beside: target,
    });
  }

  /** Spans and events by their distance from an annotation. Those of its own sentence come first. */
  around(annotation) {
    const { model } = this.review;
    const [sentence, start] = [model.sentenceOf(annotation), model.start(annotation)];
    const distance = (each) =>
      Math.abs(model.start(each) - start) + (model.sentenceOf(each) === sentence ? 0 : model.letters.length);
    return model.all
      .filter((each) => this.joinable(each))
      .map((each) => [each, distance(each)])
      .sort((a, b) => a[1] - b[1])
      .map(([each]) => each);
  }

  target(annotation, item) {
    const detail = `${annotation.id}, sentence ${this.review.model.sentenceOf(annotation) + 1}`;
    return {
      ...item,
      label: `${item.label}: ${this.name(annotation)}`,
      type: annotation.type,
      detail,
      shows: annotation.key,
    };
  }

  /** The keyboard's way to drag. */
  chooseTarget() {
    const { selected, model } = this.review;
    const source = model.eventsOn(selected)[0] ?? selected;
    const items = this.around(source).flatMap((target) =>
      this.ways(source, target).map((way) => this.target(target, way)),
    );
    this.menu.open({
      title: `Link ${this.name(source)} to`,
      items,
      hint: items.length ? null : "The schema allows no link from here.",
    });
  }

  /** A link has one arc, so its type and its far end are changed together. */
  changeLink() {
    const { review } = this;
    const { selected: link, model, snapshot } = review;
    const [source, target] = link.arguments.map(([, key]) => model.get(key));
    const typesTo = (other) => relationsFor(snapshot.schema, source, other).map(({ type }) => type);
    const fits = (other) => (link.coreference ? other.kind === "span" : typesTo(other).includes(link.type));
    const pointing = { kind: "ChangeArgument", id: link.id, role: link.arguments[1][0], target: target.id };
    const types = link.coreference ? [] : [...new Set(typesTo(target))].filter((type) => type !== link.type);
    const items = [
      ...types.map((type) => ({
        type,
        group: "Change the type to",
        run: () => review.edit({ kind: "ChangeType", id: link.id, type }),
      })),
      ...this.around(link)
        .filter((other) => other !== source && other !== target && fits(other))
        .map((other) =>
          this.target(other, {
            label: readable(other.type),
            group: "Point it at",
            run: () => review.edit({ ...pointing, new_target: other.id }),
          }),
        ),
    ];
    this.menu.open({ title: link.phrase, items });
  }

  changeArc() {
    const { review } = this;
    const { selected: event, model, snapshot } = review;
    const [role, key] = event.arguments[review.arc];
    const target = model.get(key);
    const argument = { id: event.id, role, target: target.id };
    const changing = (new_role) => ({ kind: "ChangeArgument", ...argument, new_role });
    const send = (edit) => () => {
      review.arc = undefined;
      return review.edit(edit);
    };
    const roles = rolesFor(snapshot.schema, event, target).filter((each) => each !== baseRole(role));
    const fits = (other) =>
      other !== target &&
      rolesFor(snapshot.schema, event, other).includes(baseRole(role)) &&
      !model.parts(other).has(event);
    const items = [
      ...roles.map((each) => ({ label: each, group: "Change the role to", run: send(changing(each)) })),
      {
        label: "Remove this argument",
        detail: "Delete",
        danger: true,
        run: send({ kind: "RemoveArgument", ...argument }),
      },
      ...this.around(event)
        .filter(fits)
        .map((other) =>
          this.target(other, {
            label: baseRole(role),
            group: "Point it at",
            run: send({ ...changing(null), new_target: other.id }),
          }),
        ),
    ];
    const invent = (typed) => this.newRole(typed, event, target, changing);
    this.menu.open({ title: `${baseRole(role)}: ${this.name(target)}`, items, invent });
  }
}
