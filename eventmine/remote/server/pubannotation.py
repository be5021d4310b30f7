"""The extractor as an annotation server for PubAnnotation and TextAE. It answers at once, with no asynchronous half.

The protocol is described at https://www.pubannotation.org/docs/annotation-server-api/.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.extraction.manifest import Manifest
from eventmine.extraction.model import Model
from eventmine.formats import validate
from eventmine.formats.annotations import pubannotation
from eventmine.formats.finding import entities_only
from eventmine.formats.serialization import MALFORMED, Json, explain
from eventmine.progress import Progress
from eventmine.remote.pubmed import parse_ids
from eventmine.remote.server.exchange import json_response, parse_json, read_body, while_connected
from eventmine.remote.server.pubmed_texts import stored_texts

_OPTIONS = ("token", "offsets")


@dataclass(frozen=True)
class Annotator:
    model: Model
    manifest: Manifest
    limit: int  # bytes in one request
    warn: Callable[[str], None]

    async def annotate(self, request: Request) -> Response:
        asked = _as_json(request, await read_body(request, self.limit))
        items = asked if isinstance(asked, list) else [asked]
        answers = await while_connected(request, partial(self._answers, items, _counts_utf16(request)))
        return json_response(answers if isinstance(asked, list) else answers[0])

    def _answers(self, items: list[Any], utf16: bool, progress: Progress) -> list[Json]:
        """Each item comes back as it was, but for its annotations. Entities that it brought are kept as given."""
        if not all(isinstance(item, dict) and ("text" in item or "sourceid" in item) for item in items):
            raise EventMineError("Give 'text', or 'sourcedb' and 'sourceid'.")
        given = [_document(number, item) for number, item in enumerate(_with_texts(items, progress), 1)]

        answers = []
        for item, question, document in zip(items, given, self.model.pipe(given, progress=progress), strict=True):
            answer = {key: value for key, value in item.items() if key not in pubannotation.ANNOTATION_KEYS}
            answer |= pubannotation.to_json(document, utf16=utf16)
            types = {entity.type for entity in question.entities}
            if note := self.manifest.schema_for(types).unused_note(types):
                self.warn(note)
                answer["warning"] = note
            answers.append(answer)
        return answers


def _counts_utf16(request: Request) -> bool:
    """PubAnnotation's server counts code points. TextAE, which asks from a browser, counts UTF-16 units."""
    from_browser = "sec-fetch-mode" in request.headers or "origin" in request.headers
    offsets = request.query_params.get("offsets", "utf-16" if from_browser else "code-points")
    if offsets not in ("utf-16", "code-points"):
        raise EventMineError("'offsets' is utf-16 or code-points.")
    return offsets == "utf-16"


def _as_json(request: Request, body: bytes) -> Any:
    """The request as JSON, whether it came as that, as a form, as a query or as plain text."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and kind == "application/json":
        return parse_json(body)

    fields = _form(request.scope["query_string"].decode())
    if kind == "text/plain":
        fields["text"] = body.decode("utf-8-sig")
    elif not body or kind in ("", "application/x-www-form-urlencoded"):
        fields |= _form(body.decode("utf-8-sig"))
    else:
        raise HTTPException(415, "Send application/json, a URL-encoded form or text/plain.")
    return {key: value for key, value in fields.items() if key not in _OPTIONS}


def _form(encoded: str) -> dict[str, str]:
    return dict(parse_qsl(encoded, keep_blank_values=True, errors="strict"))


def _with_texts(items: list[Json], progress: Progress) -> list[Json]:
    bare = [item for item in items if "text" not in item]
    if not bare:
        return items
    if not all(str(item.get("sourcedb")).lower() == "pubmed" and str(item["sourceid"]).isdecimal() for item in bare):
        raise EventMineError("Only PubMed abstracts can be fetched by their number; send any other as 'text'.")

    ids = parse_ids(str(item["sourceid"]) for item in bare)  # a bad id is the client's fault, not NCBI's
    try:
        texts = stored_texts(ids, progress)
    except EventMineError as error:
        raise HTTPException(503, str(error)) from None
    if missing := [id for id in ids if id not in texts]:
        raise HTTPException(404, f"PubMed has no {', '.join(missing)}.")
    return [item if "text" in item else {**item, "text": texts[str(item["sourceid"]).lstrip("0")]} for item in items]


def _document(number: int, item: Json) -> Document:
    try:
        return entities_only(validate(pubannotation.from_json(f"item {number}", item)))
    except MALFORMED as error:
        raise EventMineError(f"item {number}: {explain(error)}") from None
