"""Answers `predict`: tells from a layer's shape and name what it is for, and fills it with the right suggestions."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from eventmine.document import NEGATION, SPECULATION, Document
from eventmine.entities.types import standard_type
from eventmine.errors import EventMineError
from eventmine.extraction.kinds import kind_of
from eventmine.extraction.known_entities import usable_type, with_known_entities
from eventmine.progress import Progress
from eventmine.remote.server.inception import suggestions
from eventmine.remote.server.inception.curated import CuratedCas, is_for_events
from eventmine.remote.server.inception.lessons import Skill
from eventmine.remote.server.inception.placing import RequestedFeature
from eventmine.remote.server.inception.projects import ProjectModels
from eventmine.remote.server.inception.protocol import PredictionRequest, RecommenderSettings
from eventmine.remote.server.inception.suggestions import SpanSuggestion

_FOR_IDENTIFIERS = re.compile(r"(?i:identifier|concept|grounding|^id$|_id$|^iri$)|[a-z]I[dD]$")
_FOR_ENTITIES = re.compile("entit|semarg", re.IGNORECASE)
_FLAGS = {"negat": NEGATION, "speculat": SPECULATION}


def predict(request: PredictionRequest, models: ProjectModels, warn: Callable[[str], None], progress: Progress) -> str:
    """The CAS as XMI, with the suggestions added."""
    settings, tagger = request.metadata, models.best_at(Skill.ENTITIES)
    curated = CuratedCas.read(request.document, request.type_system, tagger.schema)
    feature = RequestedFeature(curated, settings)

    labels = {entity.type for entity in curated.document.entities}
    labels -= {annotation.type for annotation in curated.unlabelled}
    if note := tagger.schema.unused_note(label for label in labels if not usable_type(label, tagger.schema)):
        warn(note)
    progress("Tagging", 0)
    [given] = with_known_entities(tagger, [curated.document])

    if feature.is_link or feature.is_relation:
        answer = models.extract(Skill.ARCS, given, progress)
        feature.add_arcs(_arcs(answer, feature, models))
    elif _FOR_IDENTIFIERS.search(settings.feature):
        feature.add_spans(_identifiers(given, feature, settings))
    elif feature.is_flag:
        feature.add_spans(_flags(models.extract(Skill.TRIGGERS, given, progress), settings))
    else:
        feature.add_spans(_labels(given, partial(models.extract, Skill.TRIGGERS, given, progress), feature, settings))
    return str(curated.cas.to_xmi())


def _arcs(answer: Document, feature: RequestedFeature, models: ProjectModels) -> Iterator[suggestions.ArcSuggestion]:
    yield from suggestions.arguments(answer)
    if feature.is_link:
        return
    yield from suggestions.relations(answer)
    if not feature.starts_at_triggers:
        # Once a project has taught its own relations, effects are offered only if they are among them.
        taught = models.best_at(Skill.ARCS).schema.relations if Skill.ARCS in models.skills else None
        yield from (arc for arc in suggestions.statements(answer) if taught is None or arc.label in taught)


def _identifiers(given: Document, feature: RequestedFeature, settings: RecommenderSettings) -> Iterator[SpanSuggestion]:
    """A feature that is tied to a knowledge base, as the built-in layers' are, holds IRIs."""
    as_iris = settings.layer.startswith("de.tudarmstadt.") or any("://" in value for value in feature.values)
    for suggestion in suggestions.identifiers(given):
        yield suggestion._replace(label=_iri(suggestion.label)) if as_iris else suggestion


def _iri(identifier: str) -> str:
    database, _, entry = identifier.partition(":")
    if database in ("CHEBI", "GO"):
        return f"http://purl.obolibrary.org/obo/{database}_{entry}"
    return identifier if "://" in identifier else f"https://identifiers.org/{identifier}"


def _flags(answer: Document, settings: RecommenderSettings) -> Iterable[SpanSuggestion]:
    for stem, type in _FLAGS.items():
        if stem in settings.feature.lower():
            return suggestions.modifications(answer, type)
    raise EventMineError(
        f"Of yes-or-no features, EventMine suggests negated and speculated, but not {settings.feature}."
    )


def _labels(
    given: Document, extract: Callable[[], Document], feature: RequestedFeature, settings: RecommenderSettings
) -> Iterable[SpanSuggestion]:
    """Triggers, entities or, in a layer whose name says neither, both."""
    if is_for_events(settings.layer) or is_for_events(settings.feature):
        return suggestions.triggers(extract())

    # Where curators write Gene, so does the model.
    spellings = {standard_type(value): value for value in sorted(feature.values) if standard_type(value)}

    def respelled(found: Iterable[SpanSuggestion]) -> list[SpanSuggestion]:
        return [span._replace(label=spellings.get(standard_type(span.label), span.label)) for span in found]

    entities, name = respelled(suggestions.entities(given)), settings.layer.rpartition(".")[2]
    if standard_type(name):  # a layer of genes or chemicals needs no events, which take most of the time
        return [entity for entity in entities if kind_of(entity.label) == kind_of(name)]

    answer = extract()
    entities += respelled(suggestions.sites(answer))
    return entities if _FOR_ENTITIES.search(name) else chain(entities, suggestions.triggers(answer))
