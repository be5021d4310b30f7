"""brat's `annotation.conf` as a Schema and back, and a `visual.conf` to go with it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import cycle
from operator import or_

from eventmine.errors import InputError
from eventmine.formats.annotations.brat_names import storable, storable_value
from eventmine.formats.files import limits
from eventmine.formats.files.inputs import LINE_BREAK, File
from eventmine.schema import Role, Schema, base_role

NAME, VISUAL_NAME = "annotation.conf", "visual.conf"
_SECONDARY = "!Found_with_events"  # an unused parent type, which brat shows as a heading
_INHERIT = "<INHERIT>"  # stands for the arguments of the type above
_MACRO = re.compile(r"(<[\w-]+>)\s*=\s*(.*)")
_ARGUMENT = re.compile(r"([^\s:?*+{}]+)([?*+]|\{([0-9]{1,6})(?:-([0-9]{1,6}))?\})?\s*:(.+)")
_COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, None), "+": (1, None)}
_COLOUR = re.compile(r"(\S+)\s.*?\b(?:bgColor|color) ?: ?#([0-9a-fA-F]{6}|[0-9a-fA-F]{3})\b")
_LONGEST_LINE = 1_000_000
_ENTITY_COLOURS = ("#7fa2ff", "#8fcfff", "#b4c8ff", "#cf9fff", "#9fdfdf", "#ffccaa")


@dataclass(frozen=True)
class _Declaration:
    line: int
    type: str
    arguments: list[str]
    secondary: bool


def parse(file: File) -> Schema:
    sections: dict[str, list[_Declaration]] = {"entities": [], "events": [], "relations": [], "attributes": []}
    for section, entry in _entries(file):
        sections.get("entities" if section == "spans" else section, []).append(entry)
    spans, events, relations = ({each.type for each in sections[key]} for key in ("entities", "events", "relations"))
    wildcards = {"<ENTITY>": spans, "<EVENT>": events, "<RELATION>": relations, "<ANY>": spans | events}

    def roles(entry: _Declaration) -> dict[str, Role]:
        found: dict[str, Role] = {}
        for argument in entry.arguments:
            if not argument.startswith("<"):  # such as <REL-TYPE> and <GLYPH-POS>, which say nothing of types
                name, role = _role(argument, wildcards, file.label, entry.line)
                found[name] = role
        return found

    def merged(entries: Iterable[_Declaration], kind: str) -> Schema:
        return reduce(or_, (Schema(**{kind: {each.type: roles(each)}}) for each in entries), Schema())  # type: ignore[arg-type]

    links = [each for each in sections["relations"] if not _is_special(each)]
    marks = {each.type: roles(each) for each in sections["attributes"]}
    secondary = frozenset(each.type for each in sections["entities"] if each.secondary)
    return Schema(
        frozenset(spans - secondary),
        secondary,
        {type: _by_base_role(each) for type, each in merged(sections["events"], "events").events.items()},
        {type: each["Arg"].targets if "Arg" in each else frozenset(wildcards["<ANY>"]) for type, each in marks.items()},
        merged(links, "relations").relations,
        {type: each["Value"].targets for type, each in marks.items() if "Value" in each},
        frozenset(link.type for link in links if "symmetric" in _properties(link)),
    )


def parse_colours(file: File) -> dict[str, str]:
    """The colours that a `visual.conf` gives as numbers, by type."""
    colours = {}
    for line in LINE_BREAK.split(file.text(limits.STANDOFF_BYTES)):
        if found := _COLOUR.match(line.strip()[:1000]):
            digits = found[2].lower()
            colours[found[1]] = "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
    return colours


def _entries(file: File) -> Iterator[tuple[str, _Declaration]]:
    """Each usable type with its section, macros expanded."""
    section, secondary = "", False
    macros: dict[str, str] = {}
    by_depth: dict[int, list[str]] = {}  # the arguments of the latest type at each indentation
    for number, written in enumerate(LINE_BREAK.split(file.text(limits.STANDOFF_BYTES)), 1):
        line = written.strip()
        if not line.strip("-") or line.startswith("#"):
            continue
        if line.startswith("[") and line.endswith("]"):
            section, secondary, by_depth = line[1:-1].strip().lower(), False, {}
            continue
        if not section:
            raise InputError(file.label, number, "a type comes before any section such as [entities]")
        macro = _MACRO.fullmatch(line)
        pieces = [macros.get(piece, piece) for piece in re.split(r"(<[\w-]+>)", macro[2] if macro else line)]
        if sum(map(len, pieces)) > _LONGEST_LINE:
            raise InputError(file.label, number, f"macros expand past the limit of {_LONGEST_LINE:,} characters")
        if macro:
            macros[macro[1]] = "".join(pieces)
        elif words := "".join(pieces).split(None, 1):
            secondary = words[0] == _SECONDARY or (secondary and written[0].isspace())
            depth = len(written) - len(written.lstrip())
            listed = [argument.strip() for argument in "".join(words[1:]).split(",") if argument.strip()]
            by_depth = {level: arguments for level, arguments in by_depth.items() if level < depth}
            if _INHERIT in listed:
                if not by_depth:
                    raise InputError(file.label, number, f"{_INHERIT} is in a type that is indented under no other")
                at = listed.index(_INHERIT)
                listed[at : at + 1] = by_depth[max(by_depth)]
            by_depth[depth] = arguments = listed
            if not words[0].startswith("!"):
                yield section, _Declaration(number, words[0].partition("|")[0], arguments, secondary)


def _role(argument: str, wildcards: Mapping[str, set[str]], label: str, line: int) -> tuple[str, Role]:
    found = _ARGUMENT.fullmatch(argument)
    if not found:
        raise InputError(label, line, f"{argument[:60]!r} is not an argument; one looks like Theme+:Protein|<EVENT>")
    targets: set[str] = set()
    for type in filter(None, map(str.strip, found[5].split("|"))):
        if type.startswith("<") and type.endswith(">") and type not in (*wildcards, "<NONE>"):
            raise InputError(label, line, f"the macro {type} is not defined above this line")
        targets |= wildcards.get(type, {type} - {"<NONE>"})
    least, most = (int(found[3]), int(found[4] or found[3])) if found[3] else _COUNTS[found[2]]
    return found[1], Role(frozenset(targets), least, most)


def _is_special(relation: _Declaration) -> bool:
    """Rules on overlap, and equivalences, are written among the relations."""
    is_equivalence = {"symmetric", "transitive"} <= _properties(relation)
    return is_equivalence or relation.type in ("<OVERLAP>", "ENTITY-NESTING", "Equiv")


def _properties(relation: _Declaration) -> set[str]:
    declared = (argument for argument in relation.arguments if argument.startswith("<REL-TYPE>"))
    return {word for argument in declared for word in re.findall("[a-z]+", argument)}


def _by_base_role(roles: Mapping[str, Role]) -> dict[str, Role]:
    """A schema counts an event's `Theme` and `Theme2` as one role that is filled twice."""
    merged: dict[str, Role] = {}
    for name, role in roles.items():
        merged[base_role(name)] = merged.get(base_role(name), Role(frozenset(), 0, 0)) + role
    return merged


def annotation_conf(schema: Schema, equivalences: Iterable[str] = ()) -> str:
    def types(names: Iterable[str]) -> str:
        return "|".join(sorted(map(storable, names))) or "<NONE>"

    def argument(name: str, role: Role) -> str:
        mark = next((mark for mark, counts in _COUNTS.items() if counts == (role.least, role.most)), "")
        if mark == "":
            mark = "+" if role.most is None else f"{{{role.least}-{role.most}}}"
        return f"{storable(name)}{mark or ''}:{types(role.targets)}"

    lines = ["[entities]", *sorted(map(storable, schema.entities))]
    if schema.secondary:
        lines += [_SECONDARY, *(f"\t{storable(type)}" for type in sorted(schema.secondary))]
    lines += ["", "[relations]", "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"]
    for type in sorted({"Equiv", *equivalences}):
        lines.append(f"{storable(type)}\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive")
    for type, roles in sorted(schema.relations.items()):
        ends = [(storable(name), role) for name, role in roles.items()][:2]
        if len(ends) == 1:
            ends = [(f"{ends[0][0]}{number}", ends[0][1]) for number in (1, 2)]
        arguments = [f"{name}:{types(role.targets)}" for name, role in ends]
        arguments += ["<REL-TYPE>:symmetric"] if type in schema.symmetric else []
        lines.append(f"{storable(type)}\t{', '.join(arguments)}")
    lines += ["", "[events]"]
    for type, roles in sorted(schema.events.items()):
        ordered = sorted(roles.items(), key=lambda pair: (pair[0] != "Theme", pair[0]))
        lines.append(f"{storable(type)}\t{', '.join(argument(*each) for each in ordered)}".rstrip())
    lines += ["", "[attributes]"]
    for type, marked in sorted(schema.attributes.items()):
        values = "|".join(sorted(map(storable_value, schema.values.get(type, ()))))
        lines.append(f"{storable(type)}\tArg:{types(marked)}" + (f", Value:{values}" if values else ""))
    return "\n".join(lines) + "\n"


def visual_conf(schema: Schema) -> str:
    spans = sorted(map(storable, schema.entities | schema.secondary))
    lines = ["[labels]"]
    for type in (*spans, *sorted(map(storable, schema.events))):
        words = type.replace("_", " ").split() or [type]
        lines.append(f"{type} | {' '.join(words)} | {''.join(word[:3].capitalize() for word in words)}")
    lines += ["", "[drawing]", "SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken"]
    lines += ["ARC_DEFAULT\tcolor:black, arrowHead:triangle-5", "ATTRIBUTE_DEFAULT\tglyph:*"]
    lines += ["Negation\tbox:crossed, glyph:<NONE>", "Speculation\tdashArray:3-3, glyph:<NONE>"]
    lines += ["Equiv\tdashArray:3-3, arrowHead:none"]

    chosen = {storable(type): colour for type, colour in schema.colours.items()}
    usual = dict(zip(spans, cycle(_ENTITY_COLOURS)))
    for type in (*spans, *sorted(map(storable, schema.events))):
        if colour := chosen.get(type) or usual.get(type):
            lines.append(f"{type}\tbgColor:{colour}" + (", fgColor:white" if _is_dark(colour) else ""))
    for type in sorted(schema.relations):
        styles = [f"color:{schema.colours[type]}"] if type in schema.colours else []
        styles += ["arrowHead:none"] if type in schema.symmetric else []
        if styles:
            lines.append(f"{storable(type)}\t{', '.join(styles)}")
    return "\n".join(lines) + "\n"


def _is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return 0.299 * red + 0.587 * green + 0.114 * blue < 128
