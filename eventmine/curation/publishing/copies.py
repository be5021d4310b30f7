"""Finds the documents that are copies or parts of one paper or one text, and so must share a split."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import combinations
from typing import Any, NamedTuple

from scipy.cluster.hierarchy import DisjointSet
from sqlalchemy import Connection, Row, select

from eventmine.curation.store.records import batches
from eventmine.curation.store.tables import contents, documents
from eventmine.document import Citation
from eventmine.formats.papers.identifiers import with_id_from_name

# In letters and digits. Shorter titles and sentences, such as "Editorial", recur in papers that are unrelated.
_DISTINCTIVE = 40
# A sentence in more different texts than this is boilerplate, such as a licence.
_MOST_TEXTS = 20
_NOT_LETTERS = re.compile(r"[\W_]+")


class CopyGroup(NamedTuple):
    """The ids of its documents, and a digest that depends on their texts alone."""

    ids: list[int]
    digest: bytes


def group_copies(connection: Connection, ids: Sequence[int]) -> list[CopyGroup]:
    """These documents in groups. Any other document can join two of them, as by having one's PMID and another's DOI."""
    same = DisjointSet()

    def join(first: Hashable, second: Hashable) -> None:
        same.add(first)
        same.add(second)
        same.merge(first, second)

    columns = (documents.c[name] for name in ("id", "name", "origin", "deleted", "pmid", "pmcid", "doi", "title"))
    rows = connection.execute(select(*columns)).all()
    replaced = {row.origin for row in rows if row.deleted}
    for row in rows:
        for mark in _marks(row):
            join(row.id, mark)
        # An import with --replace deletes a document, and gives its name to a corrected text.
        if row.origin in replaced:
            join(row.id, ("file", row.origin))

    digests, sentences = _read_texts(connection, ids)
    for id, digest in digests.items():
        join(id, digest)
    for first, second in _mostly_shared(sentences):
        join(first, second)

    groups = defaultdict(list)
    for id in ids:
        groups[same[id]].append(id)
    return [CopyGroup(members, min(digests[id] for id in members)) for members in groups.values()]


def _marks(row: Row[Any]) -> Iterator[tuple[str, str]]:
    """What says which paper a document is from."""
    for name in {row.name, row.origin}:
        citation = with_id_from_name(Citation(row.pmid, row.pmcid, row.doi), name)
        for kind in ("pmid", "pmcid", "doi"):
            if value := getattr(citation, kind):
                yield kind, value
    if len(title := _letters(row.title)) >= _DISTINCTIVE:
        yield "title", title


def _read_texts(connection: Connection, ids: Sequence[int]) -> tuple[dict[int, bytes], dict[bytes, set[int]]]:
    """The digest of each document's text, and for each digest the hashes of the text's longer sentences."""
    digests, sentences = {}, {}
    query = select(contents.c.document_id, contents.c.text, contents.c.sentences)
    for batch in batches(ids):
        for id, text, ranges in connection.execute(query.where(contents.c.document_id.in_(batch))):
            digests[id] = blake2b(_letters(text).encode(), digest_size=16).digest()
            written = (_letters(text[start:end]) for start, end in ranges)
            sentences[digests[id]] = {hash(sentence) for sentence in written if len(sentence) >= _DISTINCTIVE}
    return digests, sentences


def _mostly_shared(sentences: Mapping[bytes, set[int]]) -> Iterator[tuple[bytes, bytes]]:
    """The pairs of texts of which one has over half its sentences in the other, as an abstract has in its paper."""
    texts_with = defaultdict(list)
    for text, own in sentences.items():
        for sentence in own:
            texts_with[sentence].append(text)

    shared: Counter[tuple[bytes, bytes]] = Counter()
    for texts in texts_with.values():
        if len(texts) <= _MOST_TEXTS:
            shared.update(combinations(texts, 2))

    for (first, second), count in shared.items():
        if 2 * count > min(len(sentences[first]), len(sentences[second])):
            yield first, second


def _letters(text: str) -> str:
    """Case, spacing, punctuation and ligatures make no other text."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())
