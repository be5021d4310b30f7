"""What brat would object to in a collection. It uses nothing of EventMine's, so that it can judge our output.

The rules are those of brat's server/src: the grammar in projectconfig.py, the reader in annotation.py, and the checks
in verify_annotations.py. Macros are left out, since EventMine writes none.
"""

import re
from collections import Counter, defaultdict
from itertools import permutations
from math import inf

NAME = r"[a-zA-Z0-9_-]+"
REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, inf), "+": (1, inf)}


def objections(folder):
    """Each as a line of text; none if brat opens every document without a complaint."""
    configuration = Configuration((folder / "annotation.conf").read_text())
    found = []
    if not {"[labels]", "[drawing]"} <= set((folder / "visual.conf").read_text().split("\n")):
        found.append("visual.conf lacks a section")
    texts = sorted(folder.rglob("*.txt"))
    assert texts, f"{folder} has no documents"
    for path in texts:
        annotations = Annotations(path.read_bytes().decode(), path.with_suffix(".ann").read_bytes().decode())
        found += (f"{path.name}: {fault}" for fault in annotations.faults(configuration))
    return found


class Configuration:
    """Each section maps a type to its declarations, and a declaration maps each argument to (types, least, most)."""

    def __init__(self, text):
        self.sections = {}
        for line in map(str.strip, text.splitlines()):
            if heading := re.fullmatch(r"\[(.*)\]", line):
                section = self.sections[heading[1]] = defaultdict(list)
            elif line and line[0] not in "#!":
                type, *arguments = re.split(r",?\s+", line)
                assert re.fullmatch(f"{NAME}|<OVERLAP>", type), line
                declaration = dict(map(self._argument, arguments))
                assert len(declaration) == len(arguments), f"an argument is repeated in {line}"
                section[type].append(declaration)
        assert self.sections.keys() == {"entities", "relations", "events", "attributes"}

    @staticmethod
    def _argument(written):
        role, repeat, types = re.fullmatch(r"(\S+?)([?*+]|\{\d+(?:-\d+)?\}|):([^\s|]+(?:\|[^\s|]+)*)", written).groups()
        bounds = REPEATS.get(repeat) or [int(bound) for bound in re.findall(r"\d+", repeat)]
        assert bounds[-1] >= 1 and (bounds[-1] == 1 or not role[-1].isdigit()), written
        return role, (set(types.split("|")), bounds[0], bounds[-1])

    def fits(self, type, argument):
        kind = "<EVENT>" if type in self.sections["events"] else "<ENTITY>"
        return not argument[0].isdisjoint({type, kind, "<ANY>"})

    def relates(self, type, ends):
        """`ends` are two pairs of a role and a type. brat tries both orders, but each role must have its own type."""
        for declared in self.sections["relations"].get(type, ()):
            roles = [role for role in declared if not role.startswith("<")]
            if sorted(roles) == sorted(role for role, _ in ends) and all(self.fits(t, declared[r]) for r, t in ends):
                return True
        return False


class Annotations:
    def __init__(self, text, lines):
        self.text, self.types, self.lines = text, {}, defaultdict(list)
        for line in lines.splitlines():
            id, body, *tail = line.split("\t")
            assert re.fullmatch(r"[TERAMN#][0-9]+|\*", id) and id not in self.types, line
            type, *words = body.split(" ")
            if id != "*":
                self.types[id] = type.partition(":")[0]
            self.lines[id[0].replace("M", "A")].append((id, type, words, "".join(tail)))

    def faults(self, configuration):
        for check in (self._spans, self._events, self._relations, self._marks):
            yield from check(configuration)

    def _spans(self, configuration):
        triggers = {type.partition(":")[2] for _, type, _, _ in self.lines["E"]}
        entities = []
        for id, type, words, quote in self.lines["T"]:
            ranges = [tuple(map(int, part.split())) for part in " ".join(words).split(";")]
            if " ".join(self.text[start:end] for start, end in ranges) != quote:
                yield f"{id} does not match the text"
            if type in configuration.sections["entities"]:
                entities.append((ranges[0][0], ranges[-1][1], type))
            elif type not in configuration.sections["events"]:
                yield f"{type} is not a known type"
            elif id not in triggers:
                yield f"no event has the trigger {id}"

        for (start, end, type), (other_start, other_end, other_type) in permutations(entities, 2):
            overlap = start < other_end and other_start < end
            if overlap and not configuration.relates("<OVERLAP>", [("Arg1", type), ("Arg2", other_type)]):
                yield f"{type} may not overlap {other_type}"

    def _events(self, configuration):
        for id, head, words, _ in self.lines["E"]:
            type, trigger = head.split(":")
            if type not in configuration.sections["events"] or self.types[trigger] != type:
                yield f"{id} has an unknown type, or a trigger of another"
                continue
            (declared,) = configuration.sections["events"][type]
            arguments = [(role.rstrip("0123456789"), target) for role, target in (word.split(":") for word in words)]
            for role, target in arguments:
                if role not in declared or not configuration.fits(self.types[target], declared[role]):
                    yield f"{type} cannot take a {self.types[target]} as {role}"
            counts = Counter(role for role, _ in arguments)
            for role, (_, least, most) in declared.items():
                if not least <= counts[role] <= most:
                    yield f"{id} has {counts[role]} of {role}"

    def _relations(self, configuration):
        for id, type, words, _ in self.lines["R"]:
            ends = [(role, self.types[target]) for role, target in (word.split(":") for word in words)]
            if not configuration.relates(type, ends):
                yield f"{id}, {type} {ends}, is not allowed"
        for _, type, members, _ in self.lines["*"]:
            for first, second in permutations(members, 2):
                if not configuration.relates(type, [("Arg1", self.types[first]), ("Arg2", self.types[second])]):
                    yield f"{first} and {second} cannot be equivalent"

    def _marks(self, configuration):
        for id, type, (target, *value), _ in self.lines["A"]:
            declared = configuration.sections["attributes"].get(type, [None])[0]
            if not declared or not configuration.fits(self.types[target], declared["Arg"]):
                yield f"{self.types[target]} cannot take {type}"
            elif "Value" in declared and "".join(value) not in declared["Value"][0]:
                yield f"{id} has a value that {type} lacks"
        for id, _, (target, *_), _ in (*self.lines["N"], *self.lines["#"]):
            if target not in self.types:
                yield f"{id} is on nothing"
