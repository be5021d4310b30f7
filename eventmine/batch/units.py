"""Divides the input into units, each of which is written whole and need not be done twice: documents, or shards."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from eventmine.document import Document, in_batches
from eventmine.errors import InputError
from eventmine.formats import Source
from eventmine.formats.files.notices import Notice, OnError, Withdrawal
from eventmine.formats.files.output import safe_path
from eventmine.formats.reading import read_sources
from eventmine.formats.serialization import document_to_json

# A shard is about half a minute's work for one core, which is the most that an interruption loses.
SHARD_DOCUMENTS, SHARD_CHARACTERS = 1000, 2_000_000
OTHERS = "documents-"


@dataclass(frozen=True)
class Unit:
    """`key` changes with the unit's input. `group` stands for that input; the names of its shards start with it."""

    group: str
    name: str
    key: str
    documents: list[Document]
    ends_group: bool = False


def _key(documents: list[Document]) -> str:
    return hashlib.sha256(json.dumps(list(map(document_to_json, documents))).encode()).hexdigest()


def is_baseline(source: Source) -> bool:
    """One of PubMed's bulk files, with some 30,000 abstracts."""
    return source.file.label.lower().endswith(".xml.gz")


def baseline_group(source: Source) -> str:
    return f"{safe_path(source.name)}."


def shard_name(group: str, number: int) -> str:
    return f"{group}{number:05}.jsonl"


def single(group: str, document: Document) -> Unit:
    return Unit(group, document.name, _key([document]), [document])


def shards(documents: Iterable[Document]) -> Iterator[Unit]:
    for number, chunk in enumerate(in_batches(documents, SHARD_CHARACTERS, SHARD_DOCUMENTS)):
        yield Unit(OTHERS, shard_name(OTHERS, number), _key(chunk), chunk)


def baseline_shards(
    source: Source,
    on_error: OnError,
    is_finished: Callable[[str, str], bool],
    record_deletions: Callable[[str, list[str]], None],
) -> Iterator[Unit]:
    """A bulk file has shards of its own, keyed by its bytes, so that a finished one is not even parsed again."""
    group, faults, deleted = baseline_group(source), [], []

    def report(error: InputError) -> None:
        if isinstance(error, Withdrawal):
            deleted.append(error.name)
        elif not isinstance(error, Notice):
            faults.append(error)
        on_error(error)

    def documents() -> Iterator[Document]:
        yield from read_sources([source], report, answers=False)
        record_deletions(group, deleted)

    digest = hashlib.sha256()
    try:
        with source.file.open(unpack=False) as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    except InputError as error:
        on_error(error)
        return
    if is_finished(group, digest.hexdigest()):
        return
    parts = enumerate(in_batches(documents(), SHARD_CHARACTERS, SHARD_DOCUMENTS))
    following = next(parts, None)
    while following:
        (number, chunk), following = following, next(parts, None)
        yield Unit(group, shard_name(group, number), digest.hexdigest(), chunk, not following and not faults)
