"""Makes examples of rare modifications from sentences about common ones, which have the same syntax."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eventmine.document import Annotation, Document, Event, Span
from eventmine.statements.meanings import MODIFICATION_TYPES
from scripts.pathway.corpora import blanked, sentences_of

_STEM = re.compile(r"(?<![a-z])(?:phosphorylat|ubiquitinat|acetylat|methylat)", re.I)
_FAVOURED = ("Dephosphorylation", "Dephosphorylation", "Ubiquitination", "Deubiquitination", "Sumoylation")


def _swapped(document: Document, old_type: str, new_type: str) -> Document:
    old, new = (name.lower().removesuffix("ion") for name in (old_type, new_type))
    words = re.compile(rf"(?<![a-z]){old}", re.I)
    ends = [word.end() for word in words.finditer(document.text)]
    triggers = {span.id for span in document.spans if span.type == old_type}

    def moved(offset: int) -> int:
        return offset + (len(new) - len(old)) * sum(end <= offset for end in ends)

    annotations: list[Annotation] = []
    for annotation in document.annotations:
        if isinstance(annotation, Span):
            annotation = replace(annotation, fragments=((moved(annotation.start), moved(annotation.end)),))
        if annotation.id in triggers or (isinstance(annotation, Event) and annotation.trigger in triggers):
            annotation = replace(annotation, type=new_type)
        annotations.append(annotation)
    text = words.sub(lambda word: new.capitalize() if word[0][0].isupper() else new, document.text)
    return replace(document, name=f"{document.name} as {new_type}", text=text, annotations=tuple(annotations))


def swaps(corpus: Sequence[Document], seed: int = 0) -> Iterator[Document]:
    """Each document's sentences on its commonest modification, made to speak of another."""
    generator = random.Random(seed)
    for document in corpus:
        triggers = [span for span in document.spans if span.type in MODIFICATION_TYPES]
        spelled_out = [span for span in triggers if _STEM.match(document.quote(span))]
        if not spelled_out:
            continue
        types = [span.type for span in spelled_out]
        old_type = max(sorted(set(types)), key=types.count)

        others = []
        for start, end in sentences_of(document):
            inside = [span for span in triggers if span.type == old_type and start <= span.start < end]
            if not inside or any(span not in spelled_out for span in inside):
                others.append((start, end))
        new_type = generator.choice([name for name in (*MODIFICATION_TYPES, *_FAVOURED) if name != old_type])
        yield _swapped(blanked(document, others), old_type, new_type)
