"""What reading tells its caller besides documents. All of it goes to one callback, `on_error`."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from eventmine.document import Document
from eventmine.errors import InputError

OnError = Callable[[InputError], None]
# Takes words for what a reader leaves out of a document, such as "T3, which covers no text".
LeaveOut = Callable[[str], None]


class Unbuilt(NamedTuple):
    """What a reader may yield in place of a document, so that a field of the wrong shape is reported with its line."""

    line: int | None
    name: str | None
    build: Callable[[LeaveOut], Document]


class UnknownFormat(InputError):
    """A file is sound, but holds nothing that this reader knows."""


class Notice(InputError):
    """Nothing failed, but something was left out or changed, and the user should know."""


class PassedOver(Notice):
    """A whole file was not read."""


class Aside(Notice):
    """A notice that needs no action, such as that a README is not a document."""


class Withdrawal(Aside):
    """PubMed has deleted the citation that is called `name`."""

    def __init__(self, file: str, line: int | None, name: str) -> None:
        super().__init__(file, line, f"PubMed has deleted {name}")
        self.args, self.name = (file, line, name), name


def stop(error: InputError) -> None:
    """The `on_error` that raises a failure, and logs a notice."""
    if not isinstance(error, Notice):
        raise error
    logging.getLogger("eventmine").log(logging.INFO if isinstance(error, Aside) else logging.WARNING, "%s", error)
