"""Lets a batch run with a workspace's model write the project's names."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256

from eventmine.batch.tasks import Annotator, Extraction
from eventmine.curation.project.translation import Project
from eventmine.document import Document
from eventmine.schema import Schema


@dataclass(frozen=True)
class RenamedExtraction:
    """A task for `eventmine.batch.run`. It renames what the model finds, and drops nothing."""

    extraction: Extraction
    project: Project = field(hash=False)

    def fingerprint(self) -> str:
        return sha256(repr((self.extraction.fingerprint(), self.project.renamings)).encode()).hexdigest()

    def schema(self, entity_types: Iterable[str] = ()) -> Schema:
        return self.project.model_types(self.extraction.schema(entity_types))

    def load(self, threads: int | None) -> Annotator:
        annotate, known = self.extraction.load(threads), self.extraction.schema()
        project = replace(self.project, own=False, schema=replace(self.project.schema, retired=frozenset()))

        def renamed(documents: list[Document]) -> Iterable[Document]:
            questions = [project.for_model(project.from_file(document), known) for document in documents]
            return map(project.from_model, annotate(questions))

        return renamed
