"""The characters that brat allows in names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from eventmine.schema import Role, Schema

# brat reads its files by Unicode's lines.
LINE_END = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def storable(type: str) -> str:
    """brat accepts only these characters in a type or a role."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", type)


def storable_value(value: str) -> str:
    return re.sub(r"[\s,|]", "_", value)


def storable_schema(schema: Schema) -> Schema:
    """The schema in the names that brat's files have."""

    def names(types: Iterable[str]) -> frozenset[str]:
        return frozenset(map(storable, types))

    def roles(known: Mapping[str, Role]) -> dict[str, Role]:
        return {storable(name): replace(role, targets=names(role.targets)) for name, role in known.items()}

    return Schema(
        entities=names(schema.entities),
        secondary=names(schema.secondary),
        events={storable(type): roles(known) for type, known in schema.events.items()},
        attributes={storable(type): names(marked) for type, marked in schema.attributes.items()},
        relations={storable(type): roles(known) for type, known in schema.relations.items()},
        values={storable(type): frozenset(map(storable_value, values)) for type, values in schema.values.items()},
        symmetric=names(schema.symmetric),
        colours={storable(type): colour for type, colour in schema.colours.items()},
    )
