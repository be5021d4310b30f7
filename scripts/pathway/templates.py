"""Fills the templates in `templates.txt`, which teach constructions and types that the corpora lack or seldom have.

A template is a sentence with marks:

- `$A` is a protein, `%X` a chemical, `@R` a process, `#D` a disease and `&S` a site or a compartment.
- `{a|b}` is a choice, and `{name}` is a choice from the list of that name. In a list, `word=Type` also sets a type.
- `[word: Type Theme < Cause Role=S not maybe]` is a trigger with its event. An argument is an entity's letter or
  another trigger's number, from 1. `A,B` gives one event for each, and `A+B` one event with both. `*` is the type that
  the word sets. `+`, `-` and `~` are the three regulations. A `;` starts another event on the same word.
"""

import random
import re
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path

from eventmine.document import Annotation, Argument, Attribute, Document, Event, Layer, Span

_SIGILS = {"$": "Protein", "%": "Chemical", "@": "Biological_process", "#": "Disease", "&": "Entity"}
_NAMES = {"$": "Abc1", "%": "xyzinib", "@": "apoptosis", "#": "carcinoma"}  # the detectors never see a name
_SHORT_TYPES = {"+": "Positive_regulation", "-": "Negative_regulation", "~": "Regulation", "expr": "Gene_expression"}
_MARKS = {"not": "Negation", "maybe": "Speculation"}
_ENDINGS = (".\n", ".\n", ", and ", ", whereas ", ", while ", ", and ", " and ", ", but ", "; ")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_PART = re.compile(
    r"\[(?P<word>[^]:]+):(?P<events>[^]]+)]|(?P<sigil>[$%@#&])(?P<letter>[A-Z])(?:(?<=&.)\((?P<words>[^)]+)\))?"
)
_TYPED_WORD = re.compile(r"«(.*?)»")
Lists = dict[str, str]


def read_templates() -> tuple[Lists, list[str]]:
    lists, templates = {}, []
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        line = re.sub(r"=(\w+|[-+~])(?=[|}]|$)", r"«\1»", line)  # so that an ending can follow a typed word
        if definition := re.fullmatch(r"(\w+) := (.*)", line):
            lists[definition[1]] = definition[2]
        elif line and not line.startswith("//"):
            templates.append(line)
    return lists, templates


def _chosen(template: str, lists: Lists, generator: random.Random) -> str:
    def choose(choice: re.Match[str]) -> str:
        return generator.choice(choice[1].split("|")) if "|" in choice[1] else f"{{{lists[choice[1]]}}}"

    while _CHOICE.search(template):
        template = _CHOICE.sub(choose, template)
    return re.sub(r" +([ ,.])", r"\1", re.sub(" +", " ", template)).strip()


class _Sentence:
    """One filled template, written at the end of a document, as a sentence or as one of its clauses."""

    def __init__(self, text: str, annotations: list[Annotation], numbers: Iterator[int]) -> None:
        self.text, self._annotations, self._numbers = text, annotations, numbers
        self._ids: dict[str, list[str]] = {}
        self._triggers: dict[str, tuple[tuple[int, int], str, str]] = {}

    def _add_span(self, type: str, place: tuple[int, int], layer: Layer = Layer.ANSWERS) -> str:
        self._annotations.append(Span(f"T{next(self._numbers)}", type, (place,), layer=layer))
        return self._annotations[-1].id

    def _append(self, words: str) -> tuple[int, int]:
        self.text += words
        return len(self.text) - len(words), len(self.text)

    def write(self, filled: str, ending: str) -> None:
        start, position = len(self.text), 0
        for part in _PART.finditer(filled):
            self._append(filled[position : part.start()])
            position = part.end()
            if sigil := part["sigil"]:
                place = self._append(part["words"] or _NAMES[sigil])
                layer = Layer.ANSWERS if sigil == "&" else Layer.ENTITIES
                self._ids[part["letter"]] = [self._add_span(_SIGILS[sigil], place, layer)]
            else:
                typed = _TYPED_WORD.search(part["word"])
                place = self._append(_TYPED_WORD.sub("", part["word"]))
                self._triggers[str(len(self._triggers) + 1)] = place, typed[1] if typed else "", part["events"]
        self._append(filled[position:].removesuffix(".") + ending)
        if start == 0 or self.text[start - 1] == "\n":
            self.text = self.text[:start] + self.text[start].upper() + self.text[start + 1 :]
        for number in self._triggers:
            self._resolve(number)

    def _resolve(self, key: str) -> list[str]:
        if key not in self._ids:
            place, word_type, events = self._triggers[key]
            spans: dict[str, str] = {}
            self._ids[key] = []
            for event in events.split(";"):
                type, *parts = event.split()
                type = word_type if type == "*" else type
                type = _SHORT_TYPES.get(type, type)
                spans[type] = spans.get(type) or self._add_span(type, place)
                self._ids[key] += self._add_events(type, spans[type], parts)
        return self._ids[key]

    def _add_events(self, type: str, trigger: str, parts: list[str]) -> Iterator[str]:
        themes, *rest = parts
        roles = {f"Theme{number + 1 if number else ''}": keys for number, keys in enumerate(themes.split("+"))}
        if "<" in rest:
            roles["Cause"] = rest[rest.index("<") + 1]
        roles |= dict(part.split("=") for part in rest if "=" in part)
        fillers = [[id for key in keys.split(",") for id in self._resolve(key)] for keys in roles.values()]
        for targets in product(*fillers):
            id = f"E{next(self._numbers)}"
            self._annotations.append(Event(id, type, trigger, tuple(map(Argument, roles, targets))))
            for mark in (_MARKS[part] for part in rest if part in _MARKS):
                self._annotations.append(Attribute(f"M{next(self._numbers)}", mark, id))
            yield id


def generated(each_template: int, seed: int = 0, per_document: int = 10) -> list[Document]:
    lists, templates = read_templates()
    generator = random.Random(seed)
    filled = sorted({_chosen(template, lists, generator) for template in templates * each_template})
    generator.shuffle(filled)

    documents = []
    for start in range(0, len(filled), per_document):
        text, numbers = "", count(1)
        annotations: list[Annotation] = []
        lines = filled[start : start + per_document]
        for line, following in zip(lines, [*lines[1:], "."], strict=True):
            # Two clauses in a sentence teach that each keeps its own enzyme, sign and site.
            can_follow = following[0] in _SIGILS or following[0] == "[" or following[0].islower()
            sentence = _Sentence(text, annotations, numbers)
            sentence.write(line, generator.choice(_ENDINGS) if can_follow else ".\n")
            text = sentence.text
        documents.append(Document(f"generated-{start}", text, tuple(annotations), entities_given=True))
    return documents
