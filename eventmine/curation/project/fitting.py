"""Holds documents against a schema: what of them it lacks, and what is left of a model's suggestions within it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from eventmine.annotations import Annotation, Attribute, Event, Layer, Link, Span, base_role, repointed
from eventmine.curation.editing.annotation_set import reach
from eventmine.curation.editing.arguments import without
from eventmine.curation.editing.identity import Identities
from eventmine.document import Document
from eventmine.schema import Schema


def lacking(schema: Schema, document: Document) -> list[str]:
    """The types, roles, ends and values of a document that the schema has no place for.

    An event with too few or too many arguments is not among them: the review page shows that as a fault to mend.
    """
    found = (words for annotation in document.annotations for words in lacking_for(schema, document, annotation))
    return list(dict.fromkeys(found))


def lacking_for(schema: Schema, document: Document, annotation: Annotation) -> Iterator[str]:
    type = annotation.type
    if annotation.layer is Layer.COREFERENCE or not isinstance(annotation, Span | Event | Link | Attribute):
        return
    if not has_type(schema, annotation):
        yield type
    elif isinstance(annotation, Event):
        for role, target in annotation.arguments:
            filler = document[target]
            if filler.layer is not Layer.COREFERENCE and not schema.allows(type, role, filler.type):
                yield f"{filler.type} as {base_role(role)} of {type}"
    elif isinstance(annotation, Link) and schema.relation_faults(document, annotation):
        ends = (f"{role}:{document[target].type}" for role, target in annotation.arguments)
        yield f"{type} with {' and '.join(ends)}"
    elif isinstance(annotation, Attribute):
        if (marked := document[annotation.target].type) not in schema.attributes[type]:
            yield f"{type} on {marked}"
        if annotation.value not in schema.values.get(type, [None]):
            yield f"{type} with {annotation.value or 'no value'}"


def has_type(schema: Schema, annotation: Annotation) -> bool:
    type = annotation.type
    match annotation:
        case Span():
            return type in schema.entities or type in schema.secondary or type in schema.events
        case Event():
            return type in schema.events
        case Link():
            return type in schema.relations
        case Attribute():
            return type in schema.attributes
    return True


def fitted(document: Document, schema: Schema) -> Document:
    """The document with only those of a model's suggestions that the schema allows. What was given stays.

    An event loses the arguments that have no place, and goes if it needs one of them. Suggestions that have become
    the same, here or by a merge, are one.
    """
    everything = [*document.annotations, *document.near_misses]
    # Equiv lines share an id, so they are known by their place.
    by_id = {
        f"*{place}" if annotation.id == "*" else annotation.id: annotation
        for place, annotation in enumerate(everything)
    }
    standing = set(list(by_id)[: len(document.annotations)])

    kept: dict[str, Annotation] = {}
    for id in Identities()(by_id):  # each comes after what it refers to
        if annotation := _fit(schema, document, by_id[id], kept):
            kept[id] = annotation

    kept = _distinct({id: kept[id] for id in by_id if id in kept})
    kept = _without_idle_spans(kept, by_id)
    return replace(
        document,
        annotations=tuple(annotation for id, annotation in kept.items() if id in standing),
        near_misses=tuple(annotation for id, annotation in kept.items() if id not in standing),
    )


def _fit(
    schema: Schema, document: Document, annotation: Annotation, kept: Mapping[str, Annotation]
) -> Annotation | None:
    is_suggestion = annotation.confidence is not None
    if is_suggestion and isinstance(annotation, Event):
        return _fit_event(schema, annotation, kept)
    if not all(id in kept for id in annotation.references):
        return None
    return None if is_suggestion and any(lacking_for(schema, document, annotation)) else annotation


def _fit_event(schema: Schema, event: Event, kept: Mapping[str, Annotation]) -> Event | None:
    if event.type not in schema.events or event.trigger not in kept:
        return None

    roles = schema.events[event.type]
    counts: Counter[str] = Counter()
    misfits = []
    for argument in event.arguments:
        name, filler = base_role(argument.role), kept.get(argument.target)
        if filler and schema.allows(event.type, name, filler.type) and counts[name] != roles[name].most:
            counts[name] += 1
        else:
            misfits.append(argument)

    if any(counts[name] < role.least for name, role in roles.items()) or (misfits and not counts):
        return None
    return replace(event, arguments=without(event.arguments, misfits)) if misfits else event


def _distinct(annotations: dict[str, Annotation]) -> dict[str, Annotation]:
    """A suggestion that repeats an earlier annotation gives way to it."""
    numbers = Identities()(annotations)
    first: dict[int, str] = {}
    repeats = {}
    for id, annotation in annotations.items():
        if first.setdefault(numbers[id], id) != id and annotation.confidence is not None:
            repeats[id] = first[numbers[id]]
    return {id: repointed(annotation, repeats) for id, annotation in annotations.items() if id not in repeats}


def _without_idle_spans(kept: dict[str, Annotation], before: Mapping[str, Annotation]) -> dict[str, Annotation]:
    """Suggested triggers, sites and mentions go with the last event or link that had a use for them."""

    def in_use(annotations: Mapping[str, Annotation]) -> set[str]:
        users = (user for user in annotations.values() if isinstance(user, Event | Link))
        return {id for user in users for id in user.references}

    idle = set()
    for id in (in_use(before) - in_use(kept)) & kept.keys():
        span = kept[id]
        if isinstance(span, Span) and span.layer is not Layer.ENTITIES and span.confidence is not None:
            idle.add(id)

    gone = reach(idle, lambda id: [user for user in kept if id in kept[user].references])
    return {id: annotation for id, annotation in kept.items() if id not in gone}
