"""What a model folder says of itself. Reading it loads no weights."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from eventmine.entities.types import standard_type
from eventmine.errors import EventMineError
from eventmine.extraction.kinds import with_kinds
from eventmine.schema import Schema

FORMAT = 2
BUNDLED = ("pathway", "ge", "epi", "id")
HOME = Path(__file__).parent.parent / "models"
MANIFEST = "manifest.json"


def fingerprint(text: str) -> str:
    """A short digest of a text, whatever its white space."""
    return blake2b(" ".join(text.split()).encode(errors="backslashreplace"), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Manifest:
    """`texts` has the fingerprint of every document that the model learned from."""

    folder: Path
    schema: Schema
    corpora: tuple[str, ...]
    texts: frozenset[str]
    details: dict[str, Any]

    def schema_for(self, entity_types: Iterable[str]) -> Schema:
        """The schema with those of these given types that the model reads as its own, such as `Gene`."""
        if not self.details["config"].get("entity_kinds"):
            return self.schema
        return with_kinds(self.schema, filter(standard_type, entity_types))


def read_manifest(name: str | Path) -> Manifest:
    folder = HOME / name if name in BUNDLED else Path(name)
    path = folder / MANIFEST
    if not path.is_file():
        raise EventMineError(f"{name} is not a model: give {', '.join(BUNDLED)}, or a folder that holds {MANIFEST}")
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise EventMineError(f"The model in {folder} is from a newer EventMine: upgrade to use it")
        return Manifest(
            folder, Schema.from_json(data["schema"]), tuple(data["corpora"]), frozenset(data["texts"]), data
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise EventMineError(f"{path} is damaged, or is not a model's manifest: {error!r}") from error
