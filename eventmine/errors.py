"""Failures that a user can mend. Commands and pages show their message and no traceback."""


class EventMineError(Exception):
    """The message gives the cause and, where there is one, the fix.

    >>> try:
    ...     eventmine.load("no-such-model")
    ... except eventmine.EventMineError as error:
    ...     print("no-such-model" in str(error))
    True
    """


class InputError(EventMineError):
    """A fault in a user's file, shown as `a.a2:14: E3 refers to T9, which is not defined`."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"
