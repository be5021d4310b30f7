"""The extraction pipeline: entities, syntax, coreference, then the four detectors of the paper's Figure 3."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from eventmine.document import Document, Layer, without_dangling
from eventmine.entities.identifiers import identify
from eventmine.entities.own_names import NameList, read_names
from eventmine.errors import EventMineError
from eventmine.extraction import corrected_tagger, decoding, sites, writing
from eventmine.extraction.batch import Batch
from eventmine.extraction.decoding import NEAR_MISS
from eventmine.extraction.detectors.candidates import Detection, Structure
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import EventCandidates
from eventmine.extraction.detectors.table import DETECTORS
from eventmine.extraction.detectors.triggers import TriggerCandidates
from eventmine.extraction.explanations import Explainer
from eventmine.extraction.parts import in_parts
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.extraction.scorer import Scorer
from eventmine.formats import validate
from eventmine.progress import Progress, silent


@dataclass(frozen=True, repr=False)
class Model(Scorer):
    """Finds events in text. Get one from `load` or `train`, and call it on a text or a Document.

    Attributes
    ----------
    schema : Schema
        The types and roles that it knows.
    corpora : tuple of str
        The names of the public corpora that it learned from.

    Examples
    --------
    >>> import eventmine
    >>> model = eventmine.load("ge")
    >>> document = model("TRAF2 binds to CD40.")
    >>> [event.type for event in document.events]
    ['Binding']
    >>> texts = ["STAT6 was phosphorylated.", "Nothing happened."]
    >>> [len(document.events) for document in model.pipe(texts)]
    [1, 0]
    """

    stack: tuple["Model", ...] = ()
    base: "Model | None" = None

    def __repr__(self) -> str:
        return f"<Model of {len(self.schema.events)} event types>"

    def __call__(self, document: Document | str, threshold: float | None = None) -> Document:
        """Extract from one document, as `pipe` does from many."""
        return next(self.pipe([document], threshold))

    def pipe(
        self,
        documents: Iterable[Document | str],
        threshold: float | None = None,
        cache: Path | None = None,
        progress: Progress = silent,
        fewest_entities: int = 0,
    ) -> Iterator[Document]:
        """Extract from each document, in order.

        Parameters
        ----------
        documents
            Texts or Documents. Entities that they bring are kept, and events that they bring are replaced.
        threshold
            The confidence, from 0 to 1, below which events become near misses. By default, the model's own.
        cache
            A folder in which to keep parses, for text that is extracted again and again.
        progress
            Called before each batch, and each part of a very long document, with a document's name and the
            fraction of it that is done. It may raise, to stop the work.
        fewest_entities
            Pass over sentences that name or refer to fewer entities. Where only statements are wanted, 2 saves time.
        """
        if isinstance(documents, str):
            raise TypeError("pipe takes many documents; call the model itself on one text")
        if threshold is not None and not 0 <= threshold <= 1:
            raise EventMineError(f"The threshold is a confidence from 0 to 1, not {threshold}")

        def annotate(batch: list[Document]) -> list[Document]:
            prepared = prepare(self._with_entities(batch), self.schema, self.config, cache, fewest_entities)
            return self.extract(prepared, threshold)

        yield from in_parts(map(_unanswered, documents), annotate, progress)

    def with_entities(self, documents: list[Document], progress: Progress = silent) -> list[Document]:
        """Tag the documents that bring no entities, and identify entities if this model does."""
        return list(in_parts(documents, self._with_entities, progress))

    def _with_entities(self, documents: list[Document]) -> list[Document]:
        raw = [document for document in documents if not document.entities_given]
        tagged = iter(self._tagged(raw) if raw else ())
        documents = [document if document.entities_given else next(tagged) for document in documents]
        return identify(documents, self.names) if self.config.entity_kinds or self.names else documents

    def _tagged(self, documents: list[Document]) -> list[Document]:
        if corrected_tagger.has_tagger(self):
            return corrected_tagger.tag(self, documents, self.names)
        if EntityCandidates.stage not in self.detectors:
            raise EventMineError(f"{documents[0].name} has no entities, and this model was trained without a tagger")
        entities = EntityCandidates(as_raw_text(documents), self.schema)
        return entities.tagged(self.probabilities(entities))

    def with_names(self, names: str | Path | NameList) -> "Model":
        """This model with a list of names of one's own, as a CSV or TSV file, which overrides the bundled tables."""
        return replace(self, names=self.names | (names if isinstance(names, NameList) else read_names(names)))

    def extract(self, batch: Batch, threshold: float | None = None) -> list[Document]:
        threshold = self.calibration.threshold if threshold is None else threshold
        documents = list(batch.documents)
        for sentences in batch.portions():
            documents = list(writing.documents(self.find(batch.narrowed(sentences, documents)), threshold))
        return documents

    def find(self, batch: Batch) -> writing.Findings:
        """Run the detectors, each on what those before it found, and decode the events."""

        hypotheses = cache(lambda: self.decoded(detection))

        def shown() -> list[Structure]:
            likely = (hypothesis for hypothesis in hypotheses() if hypothesis.confidence >= NEAR_MISS)
            return list(dict.fromkeys(hypothesis.structure for hypothesis in likely))

        detection = Detection(batch, self.schema, self.trigger_candidates(batch), shown)
        annotators = []
        for detector in DETECTORS:
            candidates = detector.propose(detection)
            probabilities = self.probabilities(candidates)
            detection.add(candidates, probabilities)
            if not len(candidates):
                continue
            if annotator := candidates.annotator(probabilities):
                annotators.append(annotator)

        triggers, _ = detection[TriggerCandidates]
        structures, probabilities = detection[EventCandidates]
        pairs = structures.pairs
        attachments = decoding.attachments(structures, probabilities)
        if self.config.sites_by_order:
            attachments = sites.unshared(batch, attachments)
        explain = Explainer(triggers, structures, self.shares(triggers), self.shares(pairs))
        findings = writing.Findings(
            batch, self.schema, self.dictionary, pairs.nodes, hypotheses(), attachments, annotators, explain
        )
        # `shown` refers back to the detection, which would keep the features until the next garbage collection.
        detection.scored.clear()
        return findings


def load(name: str | Path = "pathway", threads: int | None = None) -> Model:
    """Load a bundled model, or one that was saved.

    Parameters
    ----------
    name
        The name of a bundled model, `pathway`, `ge`, `epi` or `id`, or a model's folder.
    threads
        The most threads that the encoder may use. By default, one for each core, and 8 on a large server.

    Raises
    ------
    EventMineError
        If there is no such model, or it is damaged or from a newer EventMine.

    Examples
    --------
    >>> import eventmine
    >>> model = eventmine.load("epi")
    >>> "Methylation" in model.schema.events
    True
    """
    return Model.read(name, threads)


def _unanswered(document: Document | str) -> Document:
    if isinstance(document, str):
        document = Document("text", document)
    else:
        kept = without_dangling([each for each in document.annotations if each.layer is not Layer.ANSWERS])
        document = replace(document, annotations=kept, near_misses=())
    validate(document)
    return document
