"""The extractor as brat's automatic tagger. brat takes spans and identifiers from a tagger, but no events."""

import re
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from eventmine.document import Document, Normalization, Span
from eventmine.entities.identifiers import identify
from eventmine.extraction.model import Model
from eventmine.formats import validate
from eventmine.formats.annotations.brat_names import storable
from eventmine.formats.serialization import Json
from eventmine.progress import Progress
from eventmine.remote.server.exchange import json_response, read_body, while_connected

_WITHIN_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


@dataclass(frozen=True)
class BratTagger:
    model: Model
    limit: int

    async def tag(self, request: Request) -> Response:
        text = (await read_body(request, self.limit)).decode()  # brat counts a byte-order mark as text
        # brat 1.3 fails on anything but a span. It also drops a URL's query, so it cannot ask for identifiers.
        identifiers = request.query_params.get("identifiers") == "true"
        return json_response(await while_connected(request, partial(self._annotations, text, identifiers)))

    def _annotations(self, text: str, identifiers: bool, progress: Progress) -> Json:
        [document] = self.model.with_entities([validate(Document("text", text))], progress)
        annotations = {entity.id: text_bound(document, entity) for entity in document.entities}
        if identifiers:
            for found in identify([document])[0].all(Normalization):
                if found.target in annotations:
                    database, _, entry = found.identifier.partition(":")
                    annotations[found.id] = {
                        "type": found.type,
                        "target": found.target,
                        "refdb": database,
                        "refid": entry,
                    }
        return annotations


def text_bound(document: Document, entity: Span) -> Json:
    """brat writes the texts on one line of its file, so a name that wraps is cut at the line break."""
    parts = [part for start, end in entity.fragments for part in _WITHIN_LINE.finditer(document.text, start, end)]
    return {
        "type": storable(entity.type),
        "offsets": [part.span() for part in parts],
        "texts": [part[0] for part in parts],
    }
