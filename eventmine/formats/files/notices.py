"""What reading tells its caller besides documents. All of it goes to one callback, `on_error`."""

import logging
from collections.abc import Callable

from eventmine.errors import InputError

OnError = Callable[[InputError], None]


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
