"""Read a gold corpus and its answers side by side."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats.annotations.standoff import standoff_files
from eventmine.formats.files.inputs import File
from eventmine.formats.files.listing import Input, OnError, stop
from eventmine.formats.reading import NoDocuments, Source, read_sources, sources
from eventmine.phrasing import counted


def read_pairs(
    gold: Input, answers: Input, on_error: OnError | None = None, note: Callable[[str], None] = lambda message: None
) -> Iterator[tuple[Document, Document]]:
    """Each gold document with its answer. An answer that lacks a `.txt` or an `.a1` takes the gold's.

    A missing answer is an empty one. `note` is told of those, and of answers that have no gold.
    """
    report = on_error or stop
    gold_sources = sources(gold, on_error=on_error)
    gold_files = {each.name: each.files for each in gold_sources if each.is_standoff}
    found = sources(answers, on_error=lambda error: None if isinstance(error, NoDocuments) else report(error))
    standoff = {each.name: each for each in found if each.is_standoff}
    others = {each.name: each for each in read_sources((each for each in found if not each.is_standoff), on_error)}

    missing = 0
    for document in read_sources(gold_sources, on_error):
        answer = others.pop(document.name, None)
        if source := standoff.pop(document.name, None):
            answer = next(_completed(source, gold_files.get(document.name) or _files(document)).read(on_error), None)
        elif answer is None:
            missing += 1
            answer = Document(document.name, document.text)
        if answer and answer.text.rstrip() != document.text.rstrip():
            label = source.files[".txt"].label if source else document.name
            report(InputError(label, None, "the answer's text is not the gold text, so its offsets mean nothing"))
        elif answer:
            yield document, answer
    if missing:
        note(f"No answer file for {counted(missing, 'gold document')}; counted as no answers.")
    if extra := sorted({*standoff, *others}):
        note(f"No gold for {counted(len(extra), 'answer document')}, such as {extra[0]}; not scored.")


def _files(document: Document) -> dict[str, File]:
    return {suffix: File(document.name + suffix, text.encode()) for suffix, text in standoff_files(document).items()}


def _completed(answer: Source, gold: Mapping[str, File]) -> Source:
    lent = {".txt": gold[".txt"]}
    if answer.files.keys().isdisjoint((".a1", ".ann")):
        if ".ann" in gold and ".a1" not in gold:
            gold = _files(next(Source(answer.name, gold).read(answers=False)))
        lent.update({suffix: file for suffix, file in gold.items() if suffix == ".a1"})
    return replace(answer, files={**lent, **answer.files})
