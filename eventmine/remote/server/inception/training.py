"""Learns one project: `python -m` this module, with a model and a folder, and the request on standard input.

Every run starts from the server's model and all the project's annotations, so rounds do not drift.
"""

import hashlib
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from eventmine.curation.retraining.plausibility import objection
from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import load
from eventmine.extraction.training.adaptation import adapt
from eventmine.formats.files.output import atomic
from eventmine.formats.serialization import document_to_json
from eventmine.phrasing import counted
from eventmine.remote.server.inception.curated import CuratedCas
from eventmine.remote.server.inception.lessons import (
    Skill,
    WorkSoFar,
    lessons,
    with_retyped_as_rejected,
    with_tagged_entities,
)
from eventmine.remote.server.inception.projects import MODEL, RECORD, read_record
from eventmine.remote.server.inception.protocol import TrainingRequest, parse


def learn(base_name: str, folder: Path, request: TrainingRequest) -> str:
    """Save the project's new model, and return the outcome in words."""
    base = load(base_name, threads=1)
    works = [WorkSoFar.of(CuratedCas.read(sent, request.type_system, base.schema)) for sent in request.documents]
    documents, skills = lessons(works)

    content = json.dumps([document_to_json(document) for document in documents]).encode()
    record = {"base": base_name, "skills": sorted(skills), "lessons": hashlib.sha256(content).hexdigest()}
    if record == read_record(folder):
        return "Nothing has changed."

    if documents:
        if base.config.tag_entities:
            tagged = base.with_entities([Document(document.name, document.text) for document in documents])
            join = with_retyped_as_rejected if Skill.ENTITIES in skills else with_tagged_entities
            documents = list(map(join, documents, tagged))
        # A record of reviewed sentences would forbid suggestions in one that a curator has yet to come back to.
        model = replace(adapt(base, documents, cache=folder / "cache"), memory=Memory())
        if skills == set(Skill) and (fault := objection("the server's model", base, model, (), documents)):
            return f"The new model looks wrong, and is not used. {fault}"
        model.save(folder / MODEL)

    folder.mkdir(parents=True, exist_ok=True)
    with atomic(folder / RECORD) as file:
        file.write(json.dumps(record).encode())
    return f"Learned from {counted(len(documents), 'annotated document')}."


def _main(base_name: str, folder: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # suggestions come first
    try:
        outcome = learn(base_name, Path(folder), parse(TrainingRequest, sys.stdin.buffer.read()))
    except (EventMineError, OSError) as error:
        outcome = f"Training failed, and the model stays as it was. {error}"
    except KeyboardInterrupt:
        outcome = "Training was stopped."
    sys.stdout.buffer.write(outcome.encode())


if __name__ == "__main__":
    _main(*sys.argv[1:])
