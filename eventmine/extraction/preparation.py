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
from eventmine.syntax.parse import Parse, Tokens, Tree


@remember
def _parser_version() -> str:
    return sha256((parser.BUNDLED / "tagger" / "model").read_bytes()).hexdigest()


def _cache_name(tokens: Tokens, parsers: Sequence[str]) -> str:
    key = [tokens.words, sorted(tokens.entities), list(map(len, tokens.sentences)), parsers]
    return f"{sha256(json.dumps([_parser_version(), key]).encode()).hexdigest()}.json"


def _cached(segmented: Sequence[Tokens], parsers: Sequence[str], cache: Path) -> list[Parse]:
    paths = [cache / _cache_name(tokens, parsers) for tokens in segmented]
    missing = {path: tokens for path, tokens in zip(paths, segmented, strict=True) if not path.exists()}
    cache.mkdir(parents=True, exist_ok=True)
    for path, parse in zip(missing, parser.parse_tokens(list(missing.values()), parsers), strict=True):
        with atomic(path) as file:
            file.write(json.dumps([astuple(tree) for tree in parse.trees]).encode())

    parses = []
    for tokens, path in zip(segmented, paths, strict=True):
        trees = [Tree(*columns) for columns in json.loads(path.read_bytes())]
        parses.append(Parse.of(tokens, trees))
    return parses


def prepare(
    documents: Sequence[Document], schema: Schema, config: Config, cache: Path | None = None, fewest_entities: int = 0
) -> Batch:
    """`cache` is a folder in which to keep parses for the next run. `fewest_entities` is that of `Model.pipe`."""
    if all(any(role.least for role in roles.values()) for roles in schema.events.values()):
        fewest_entities = max(fewest_entities, 1)  # every type of event needs an argument
    seen = [by_kind(document) for document in documents] if config.entity_kinds else documents
    segmented = [parser.segment(document, shorten_lists=True) for document in seen]
    if cache:
        parses = _cached(segmented, config.parsers, cache)
    else:
        parses = parser.parse_tokens(segmented, config.parsers, may_refer if fewest_entities else None)
    if config.coreference:
        documents = [resolve(document, parse) for document, parse in zip(documents, parses, strict=True)]
    return Batch(documents, parses, config, fewest_entities)


def as_raw_text(documents: Sequence[Document]) -> Text:
    """The documents split as if they had no entities, for the tagger."""
    return Text(documents, [parser.segment(replace(document, annotations=())) for document in documents])
