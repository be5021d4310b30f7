// What the schema allows. Its roles arrive as `[targets, least, most]`.

import { baseRole } from "../../../display/js/model.js";

const own = (table, name, otherwise) => (Object.hasOwn(table, name) ? table[name] : otherwise);

export const entityTypes = (schema) => [...schema.entities, ...schema.secondary];

/** Roles that an event must have come first. */
export function rolesFor(schema, event, target) {
  const all = Object.entries(own(schema.events, event.type, {}));
  const roles = all.filter(([, [targets]]) => targets.includes(target.type));
  return roles.sort(([, a], [, b]) => b[1] - a[1]).map(([role]) => role);
}

/** The roles of these events' arguments that another type has no place for. */
export function lostRoles(schema, model, events, type) {
  const fits = ([role, key]) => rolesFor(schema, { type }, model.get(key)).includes(baseRole(role));
  return [
    ...new Set(
      events.flatMap((event) => event.arguments.filter((each) => !fits(each)).map(([role]) => baseRole(role))),
    ),
  ];
}

/** Each `{type, arguments}` that the schema's two-ended relations allow from one annotation to another. */
export function relationsFor(schema, source, target) {
  return Object.entries(schema.relations).flatMap(([type, table]) => {
    const roles = Object.entries(table);
    // `Arg1` and `Arg2` are one role, taken twice.
    const ends = roles.length === 1 ? [1, 2].map((number) => [roles[0][0] + number, roles[0][1]]) : roles;
    if (ends.length !== 2) return [];
    const fitting = [ends, ends.toReversed()].filter(
      ([from, to]) => from[1][0].includes(source.type) && to[1][0].includes(target.type),
    );
    return fitting.slice(0, roles.length).map(([from, to]) => ({
      type,
      arguments: [
        [from[0], source.id],
        [to[0], target.id],
      ],
    }));
  });
}

/** Each `{type, value}` that may mark an annotation. */
export function attributesFor(schema, annotation) {
  return Object.entries(schema.attributes)
    .filter(([, targets]) => targets.includes(annotation.type))
    .flatMap(([type]) => own(schema.values, type, [null]).map((value) => ({ type, value })));
}
