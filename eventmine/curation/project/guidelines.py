"""What a project tells its curators, in Markdown."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from sqlalchemy import Connection

from eventmine.curation.store.settings import read_setting, write_setting

_SETTING = "guidelines"


@dataclass(frozen=True)
class Guidelines:
    """One text for the whole project, and one for each type that has any."""

    project: str = ""
    types: Mapping[str, str] = field(default_factory=dict)

    def of(self, type: str | None) -> str:
        """A type's text, or with None the project's."""
        return self.project if type is None else self.types.get(type, "")

    def markdown(self) -> str:
        """All of it as one text, with a heading for each type."""
        sections = [f"### `{type}`\n\n{text}" for type, text in sorted(self.types.items())]
        return "\n\n".join(filter(None, [self.project, *sections]))

    def renamed(self, old: str, new: str) -> "Guidelines":
        """If both types have guidelines, the old one's follow the new one's."""
        types = dict(self.types)
        if old in types:
            types[new] = "\n\n".join(filter(None, [types.get(new), types.pop(old)]))
        return Guidelines(self.project, types)


def read_guidelines(connection: Connection) -> Guidelines:
    return Guidelines(**read_setting(connection, _SETTING, {}))


def write_guidelines(connection: Connection, guidelines: Guidelines) -> None:
    write_setting(connection, _SETTING, asdict(guidelines))
