"""Gives each document that is read a name of its own, and tells a second copy from a second text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.annotations.standoff import plain_text
from eventmine.formats.files import limits
from eventmine.formats.finding import Source
from eventmine.formats.revisions import CitationSet


class _Holder(NamedTuple):
    """The source that has a name, with the hashes of its document's text and annotations."""

    source: Source
    text: int
    annotations: int


def _holder(source: Source, document: Document) -> _Holder:
    return _Holder(source, hash(document.text.rstrip()), hash(frozenset(document.annotations)))


class DocumentNames:
    def __init__(self, sources: Sequence[Source]) -> None:
        # A .txt keeps its name, even from a document that is read before it.
        self._texts = {source.name: source for source in reversed(sources) if source.suffix == ".txt"}
        self._given: defaultdict[str, CitationSet] = defaultdict(CitationSet)  # by folder; all of PubMed's fit
        self._files_named = Counter(source.name for source in sources)
        self._holders: dict[str, _Holder] = {}  # only of files that share their name, and so may be copies
        self._repeats: Counter[str] = Counter()

    def copied_from(self, source: Source, document: Document) -> Source | None:
        """The source that gives this same document, with at least as much in it."""
        text_source = self._texts.get(document.name, source)
        if text_source.is_standoff and not source.is_standoff and _has_text(text_source, document):
            return text_source
        holder = self._holders.get(document.name)
        if holder and holder.source is not source and holder.source.name == source.name:
            own = _holder(source, document)
            if own.text == holder.text and (not document.annotations or own.annotations == holder.annotations):
                return holder.source
        return None

    def assign(self, source: Source, document: Document) -> str:
        name = document.name
        if not (self._may_have(source, document) and self._take(name)):
            name = first = name + source.suffix if name == source.name else f"{source.name}/{name.rpartition('/')[2]}"
            while name in self._texts or not self._take(name):
                self._repeats[first] += 1
                name = f"{first}-{self._repeats[first] + 1}"
        if self._files_named[source.name] > 1:
            self._holders[name] = _holder(source, document)
        return name

    def _take(self, name: str) -> bool:
        folder, _, own = name.rpartition("/")
        return self._given[folder].add(own)

    def _may_have(self, source: Source, document: Document) -> bool:
        text_source = self._texts.get(document.name, source)
        return text_source is source or (text_source.name == source.name and _has_text(text_source, document))


def _has_text(source: Source, document: Document) -> bool:
    with suppress(InputError):  # it is reported when that source is read
        return plain_text(source.file.text(limits.STANDOFF_BYTES)).rstrip() == document.text.rstrip()
    return False
