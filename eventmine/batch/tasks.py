"""What a batch run does to its documents. A task is a small value, so that it can be sent to any worker."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Protocol

from eventmine.document import Document
from eventmine.extraction.manifest import read_manifest
from eventmine.schema import Schema

Annotator = Callable[[list[Document]], Iterable[Document]]

_PACKAGE = Path(__file__).parents[1]
# The code and data that results depend on, besides the model.
_CODE = ("batch", "coreference", "encoder", "entities", "extraction", "formats", "learning", "statements", "syntax")
_VALUES = ("annotations.py", "document.py", "schema.py")
_PARTS = (*_CODE, *_VALUES, *(f"models/{part}" for part in ("parser", "lexicon", "encoder", "names", "tagger")))


class Task(Protocol):
    def fingerprint(self) -> str:
        """Changes whenever the results could: with the options, the model's files or the code."""

    def schema(self, entity_types: Iterable[str] = ()) -> Schema | None:
        """With those of these given types that the model takes."""

    def load(self, threads: int | None) -> Annotator: ...


def _fingerprint(model: str, *options: object) -> str:
    digest = hashlib.sha256(repr(options).encode())
    for top in (read_manifest(model).folder, *(_PACKAGE / part for part in _PARTS)):
        for path in (top, *sorted(top.rglob("*"))):
            if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith("."):
                with path.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


@dataclass(frozen=True)
class Extraction:
    """`names` is a file with names of one's own. `only_statements` passes over sentences that can make none."""

    model: str
    threshold: float | None = None
    names: Path | None = None
    only_statements: bool = False

    def fingerprint(self) -> str:
        names = self.names and self.names.read_bytes()
        return _fingerprint(self.model, "events", self.threshold, names, self.only_statements)

    def schema(self, entity_types: Iterable[str] = ()) -> Schema:
        return read_manifest(self.model).schema_for(entity_types)

    def load(self, threads: int | None) -> Annotator:
        from eventmine.extraction.model import load
        from eventmine.statements.meanings import IS_PROCESS, bundled_meanings

        model = load(self.model, threads=threads)
        model = model.with_names(self.names) if self.names else model
        # A statement has two ends, which are entities unless the model has events that are ends themselves.
        ends = {type for type, meaning in bundled_meanings().items() if meaning.effect == IS_PROCESS}
        needs_two = self.only_statements and not model.schema.relations and ends.isdisjoint(model.schema.events)
        return partial(model.pipe, threshold=self.threshold, fewest_entities=2 if needs_two else 0)


@dataclass(frozen=True)
class Resolution:
    """Every coreference link. `model` tags the entities of documents that bring none."""

    model: str
    method: str

    def fingerprint(self) -> str:
        return _fingerprint(self.model, "coreference", self.method)

    def schema(self, entity_types: Iterable[str] = ()) -> None:
        return None

    def load(self, threads: int | None) -> Annotator:
        from eventmine.coreference import resolve
        from eventmine.extraction.model import load
        from eventmine.extraction.parts import in_parts
        from eventmine.syntax.parser import parse

        tagger = cache(lambda: load(self.model, threads=threads))

        def annotate(documents: list[Document]) -> Iterator[Document]:
            tagged = documents if all(each.entities_given for each in documents) else tagger().with_entities(documents)
            for document, reading in zip(tagged, parse(tagged), strict=True):
                linked = resolve(document, reading, self.method, every=True)
                yield replace(linked, entities_given=True, answers_given=True)

        return lambda documents: in_parts(documents, annotate)
