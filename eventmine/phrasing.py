"""Puts things in words: counts, and events and links as in "IL-4 → increases → phosphorylation of STAT6"."""

from collections import defaultdict
from textwrap import shorten

from eventmine.document import COREFERENCE, MENTION, Annotation, Attribute, Document, Equivalence, Event, Link, Span
from eventmine.schema import base_role

# In the shared tasks' files, `Site2` is the site of `Theme2`.
THEME, SITE = "Theme", "Site"

# A type's verb and the noun that takes its theme. Any other type is read by its name.
_WORDS = {
    "Positive_regulation": ("increase", "increase in"),
    "Negative_regulation": ("decrease", "decrease in"),
    "Regulation": ("regulate", "regulation of"),
    "Binding": ("bind", "binding of"),
    "Gene_expression": ("express", "expression of"),
    "Protein_catabolism": ("degrade", "degradation of"),
    "Phosphorylation": ("phosphorylate", "phosphorylation of"),
    "Catalysis": ("catalyse", "catalysis of"),
}
_PREPOSITIONS = {
    "Cause": "by",
    "Site": "at",
    "CSite": "through",
    "ToLoc": "to",
    "AtLoc": "in",
    "FromLoc": "from",
    "Participant": "involving",
    "Instrument": "with",
}
# Before a verb and before a noun, by whether the event is negated and whether it is speculated.
_MOODS = {
    (False, False): ("", ""),
    (True, False): ("does not ", "no "),
    (False, True): ("may ", "possible "),
    (True, True): ("may not ", "possibly no "),
}
_LONGEST = 300  # events may share parts, so a phrase could double with each level


def counted(number: int, noun: str) -> str:
    """As in "1 document" and "1,200 documents"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def type_name(type: str) -> str:
    """A type as curators read it."""
    return {MENTION: "Mention", COREFERENCE: "Coreference"}.get(type) or type.replace("_", " ")


def site_themes(event: Event) -> dict[str, str]:
    """For an event with several Themes, the role of each site (`Site2`) and the id of the Theme that it belongs to."""
    themes = {role.replace(THEME, SITE): target for role, target in event.arguments if base_role(role) == THEME}
    return {role: themes[role] for role, _ in event.arguments if role in themes} if len(themes) > 1 else {}


class Phrases:
    """`Phrases(document)["E3"]`. Near misses can be read too."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._marks = {
            (annotation.target, annotation.type)
            for annotation in (*document.annotations, *document.near_misses)
            if isinstance(annotation, Attribute)
        }
        self._nouns: dict[str, str] = {}

    def __getitem__(self, id: str) -> str:
        return self.of(self._document[id])

    def of(self, annotation: Annotation) -> str:
        if isinstance(annotation, Event):
            return self._clause(annotation) or self._noun(annotation.id)
        if isinstance(annotation, Link):
            first, *others = (self._noun(target) for _, target in annotation.arguments)
            verb = "refers to" if annotation.type == COREFERENCE else _name(annotation.type)
            return f"{first} → {verb} → {' and '.join(others)}"
        if isinstance(annotation, Equivalence):
            return " = ".join(map(self._noun, annotation.members))
        if isinstance(annotation, Attribute):
            value = f": {annotation.value}" if annotation.value else ""
            return f"{type_name(annotation.type)}{value}, on “{self[annotation.target]}”"
        return self._noun(annotation.id)

    def _clause(self, event: Event) -> str | None:
        """An event with a subject: its cause, or the first of several things that bind."""
        roles = self._roles(event)
        themes = roles.pop("Theme", [])
        subjects = roles.pop("Cause", []) or ([themes.pop(0)] if event.type == "Binding" and themes[1:] else [])
        if not (subjects and themes and event.type in _WORDS):
            return None
        verb, mood = _WORDS[event.type][0], self._mood(event)[0]
        verb = mood + verb if mood else verb + ("es" if verb.endswith("s") else "s")
        return f"{' and '.join(subjects)} → {verb} → {' and '.join(themes)}{_circumstances(roles)}"

    def _noun(self, id: str) -> str:
        if id not in self._nouns:
            annotation = self._document[id]
            if isinstance(annotation, Event):
                roles = self._roles(annotation)
                themes = " and ".join(roles.pop("Theme", []))
                noun = _WORDS[annotation.type][1] if annotation.type in _WORDS else f"{_name(annotation.type)} of"
                core = f"{noun} {themes}" if themes else noun.rpartition(" ")[0]
                words = self._mood(annotation)[1] + core + _circumstances(roles)
            else:
                words = self._document.quote(annotation) if isinstance(annotation, Span) else _name(annotation.type)
            self._nouns[id] = words if len(words) <= _LONGEST else shorten(words, _LONGEST, placeholder="…")
        return self._nouns[id]

    def _roles(self, event: Event) -> dict[str, list[str]]:
        """Each role's fillers in words. Among several Themes, a site is named with its own."""
        owned = site_themes(event)
        sites = {role.replace(SITE, THEME): target for role, target in event.arguments if role in owned}
        roles = defaultdict(list)
        for role, target in event.arguments:
            if role in sites:
                roles[THEME].append(f"{self._noun(target)} at {self._noun(sites[role])}")
            elif role not in owned:
                roles[base_role(role)].append(self._noun(target))
        return roles

    def _mood(self, event: Event) -> tuple[str, str]:
        return _MOODS[(event.id, "Negation") in self._marks, (event.id, "Speculation") in self._marks]


def _name(type: str) -> str:
    """`Blood_vessel_development` in lower case, but `DNA_methylation` with its capitals."""
    words = type.replace("_", " ")
    return words if words[1:2].isupper() else words[:1].lower() + words[1:]


def _circumstances(roles: dict[str, list[str]]) -> str:
    return "".join(
        f" {_PREPOSITIONS[role]} {' and '.join(fillers)}"
        if role in _PREPOSITIONS
        else f" ({_name(role)}: {', '.join(fillers)})"
        for role, fillers in roles.items()
    )
