"""What the review page shows of an identifier, and what its picker offers."""

from functools import lru_cache

from eventmine.curation.editing.view import View
from eventmine.display.picture import Json
from eventmine.document import Normalization, Span
from eventmine.entities import concepts
from eventmine.statements.standard_entities import with_standard_entities

_MOST_FOUND = 12


def describe(identifier: str, name: str = "") -> Json:
    """`unknown` marks one that the bundled tables lack."""
    return {"identifier": identifier, "name": name} | (_details(identifier) if identifier else {})


def candidates(view: View, span: Span, typed: str) -> Json:
    """What has been typed, or at first the entity's own identifiers, the model's alternatives and its words."""
    found: dict[str, Json] = {}

    def offer(group: str, identifier: str, name: str = "") -> None:
        details = describe(identifier, name)
        found.setdefault(identifier, details | {"name": name or details.get("symbol", ""), "group": group})

    typed = typed.strip()
    fault = concepts.identifier_fault(typed) if ":" in typed else None
    if ":" in typed and not fault:
        identifier = concepts.standard_identifier(typed)
        offer("As typed" if concepts.look_up(identifier) else "Not in the tables: kept, and marked", identifier)
    if not typed:
        present = [known for known in view.document.all(Normalization) if known.target == span.id]
        for normalization in present:
            offer("Now", normalization.identifier, normalization.name)
        for identifier in (other for normalization in present for other in normalization.alternatives):
            offer("The model's alternatives", identifier)

    wanted = typed or view.paper.quote(span)
    own = view.names().get(wanted)
    for identifier in own.identifiers if own else ():
        offer("Your list of names", identifier, own.standard if own else "")
    # The entity's type may be what is wrong, so concepts of other types follow.
    [standard] = with_standard_entities(view.paper.with_annotations([span]), view.meanings).spans
    for concept in (*concepts.search(wanted, standard.type), *concepts.search(wanted)):
        offer("In the tables", concept.identifier)

    return {"found": list(found.values())[:_MOST_FOUND], "fault": None if found else fault}


@lru_cache(maxsize=10_000)
def _details(identifier: str) -> Json:
    concept = concepts.look_up(identifier)
    link = {"address": concepts.address(identifier)}
    if concept is None:
        return link | {"unknown": True}
    return link | {"symbol": concept.name, "fullName": concept.full_name, "species": concept.species}
