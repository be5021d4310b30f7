"""The tasks that can be scored, for one document and for a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from eventmine.document import COREFERENCE, MENTION, Document
from eventmine.errors import EventMineError
from eventmine.scoring.coreference import ProteinLink, match_links, protein_links
from eventmine.scoring.events import SECONDARY_ROLES, Matching, ScoredItem, entity_key
from eventmine.scoring.relations import claim_scores, claims, matched_ids
from eventmine.scoring.scores import Score, Scores

TASKS = ("core", "arguments", "modifications", "full", "coref", "entities", "relations", "attributes")


def score(gold: Document, answer: Document, task: str = "core", strict: bool = False) -> Scores:
    """Score one document. Entities are matched by type and offsets, so the answer may have its own ids."""
    if task == "entities":
        wanted, given = ({entity_key(span): span.type for span in each.entities} for each in (gold, answer))
        right = Counter(type for key, type in wanted.items() if key in given)
        golds, answers = Counter(wanted.values()), Counter(given.values())
        return Scores({type: Score(golds[type], answers[type], right[type], right[type]) for type in golds | answers})
    if task in ("relations", "attributes"):
        return claim_scores(*claims(gold, answer, task, strict))
    if task == "coref":
        links = _links(gold, answer)
        found = len(match_links(*links, strict))
        return Scores({COREFERENCE: Score(len(links[0]), len(links[1]), found, found)})
    return sum((matching.scores(*nodes) for matching, *nodes in _parts(gold, answer, task, strict)), Scores())


def matches(gold: Document, answer: Document, task: str = "core", strict: bool = False) -> tuple[set[str], set[str]]:
    """The ids of the gold annotations that were found, and of the answers that are right, duplicates included."""
    if task == "entities":
        both = set(map(entity_key, gold.entities)).intersection(map(entity_key, answer.entities))
        found, right = ({span.id for span in each.entities if entity_key(span) in both} for each in (gold, answer))
        return found, right
    if task in ("relations", "attributes"):
        return matched_ids(*claims(gold, answer, task, strict))
    if task == "coref":
        pairs = match_links(*_links(gold, answer), strict)
        return {each.link for each, _ in pairs}, {each.link for _, each in pairs}
    found, right = set(), set()
    for matching, *nodes in _parts(gold, answer, task, strict):
        for ids, matched in zip((found, right), matching.match(*nodes), strict=True):
            ids.update(id for node in matched for id in node.ids)
    return found, right


def evaluate(gold: Iterable[Document], answers: Iterable[Document], task: str = "core", strict: bool = False) -> Scores:
    """Score answers against a gold corpus, as the BioNLP shared tasks do.

    Parameters
    ----------
    gold, answers
        Documents, which are paired by name. A gold document with no partner counts as having no answers.
    task
        `core`, `arguments`, `modifications`, `full`, `coref`, `entities`, `relations` or `attributes`.
    strict
        Want exact spans, and nested events in full.

    Returns
    -------
    Scores
        `total` and `by_type`, each with `recall`, `precision` and `f` in percent.

    Examples
    --------
    >>> import eventmine
    >>> text = ("a.txt", b"TRAF2 binds CD40.")
    >>> proteins = ("a.a1", b"T1\\tProtein 0 5\\tTRAF2\\nT2\\tProtein 12 16\\tCD40")
    >>> events = ("a.a2", b"T3\\tBinding 6 11\\tbinds\\nE1\\tBinding:T3 Theme:T1 Theme2:T2")
    >>> gold = list(eventmine.read(text, proteins, events))
    >>> evaluate(gold, gold).total.f
    100.0
    >>> evaluate(gold, eventmine.read(text, proteins)).by_type["Binding"].recall
    0.0
    """
    by_name = {answer.name: answer for answer in answers}
    scores = Scores()
    for document in gold:
        answer = by_name.get(document.name, Document(document.name, document.text))
        if answer.text.rstrip() != document.text.rstrip():
            raise EventMineError(f"The answer to {document.name} has another text, so its offsets mean nothing.")
        scores += score(document, answer, task, strict)
    return scores


def _links(gold: Document, answer: Document) -> tuple[list[ProteinLink], list[ProteinLink]]:
    proteins = sorted((span for span in gold.entities if span.type != MENTION), key=lambda span: span.start)
    return list(protein_links(gold, proteins, first_only=False)), list(protein_links(answer, proteins, first_only=True))


def _parts(
    gold: Document, answer: Document, task: str, strict: bool
) -> Iterator[tuple[Matching, Sequence[ScoredItem], Sequence[ScoredItem]]]:
    if task not in TASKS:
        raise EventMineError(f"{task!r} is not a task; choose one of {', '.join(TASKS)}")
    if task != "modifications":
        matching = Matching(gold, answer, SECONDARY_ROLES if task == "core" else (), strict)
        yield matching, matching.gold.events, matching.answer.events
    if task in ("modifications", "full"):
        matching = Matching(gold, answer, SECONDARY_ROLES, strict)
        yield matching, matching.gold.modifications, matching.answer.modifications
