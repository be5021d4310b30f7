"""From documents to a batch: parsing, with an optional cache, and coreference."""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cache as remember
from hashlib import sha256
from pathlib import Path

from eventmine.coreference import may_refer, resolve
from eventmine.document import Document
from eventmine.extraction.batch import Batch, Text
from eventmine.extraction.config import Config
from eventmine.extraction.kinds import by_kind
from eventmine.formats.files.output import atomic
from eventmine.schema import Schema
from eventmine.syntax import parser
from eventmine.syntax.parse import Parse, Tree


@remember
def _parser_version() -> str:
    return sha256((parser.BUNDLED / "tagger" / "model").read_bytes()).hexdigest()


def _cached(documents: Sequence[Document], parsers: Sequence[str], cache: Path) -> list[Parse]:
    segmented = [parser.segment(document) for document in documents]
    keys = ([each.words, sorted(each.entities), list(map(len, each.sentences)), parsers] for each in segmented)
    paths = [cache / f"{sha256(json.dumps([_parser_version(), key]).encode()).hexdigest()}.json" for key in keys]
    missing = [number for number, path in enumerate(paths) if not path.exists()]
    cache.mkdir(parents=True, exist_ok=True)
    for number, parse in zip(missing, parser.parse([documents[number] for number in missing], parsers), strict=True):
        with atomic(paths[number]) as file:
            file.write(json.dumps([astuple(tree) for tree in parse.trees]).encode())
    return [
        Parse.of(tokens, [Tree(*columns) for columns in json.loads(path.read_bytes())])
        for tokens, path in zip(segmented, paths, strict=True)
    ]


def prepare(documents: Sequence[Document], schema: Schema, config: Config, cache: Path | None = None) -> Batch:
    """`cache` is a folder in which to keep parses for the next run."""
    everywhere = any(not any(role.least for role in roles.values()) for roles in schema.events.values())
    seen = [by_kind(document) for document in documents] if config.entity_kinds else documents
    if cache:
        parses = _cached(seen, config.parsers, cache)
    else:
        parses = parser.parse(seen, config.parsers, None if everywhere else may_refer)
    if config.coreference:
        documents = [resolve(document, parse) for document, parse in zip(documents, parses, strict=True)]
    return Batch(documents, parses, config, everywhere)


def as_raw_text(documents: Sequence[Document]) -> Text:
    """The documents split as if they had no entities, for the tagger."""
    return Text(documents, [parser.segment(replace(document, annotations=())) for document in documents])
