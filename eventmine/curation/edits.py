"""What a curator can do to a document, as plain values. Each is one transaction and one undo step.

An edit that changes or builds on a suggestion also accepts it, with whatever it depends on.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from pydantic import TypeAdapter, ValidationError

from eventmine.document import Argument, Range
from eventmine.errors import EventMineError
from eventmine.statements import Statement


@dataclass(frozen=True)
class Accept:
    """Keep a suggestion, a near miss or something rejected, with what it depends on and its modifications."""

    id: str


@dataclass(frozen=True)
class Remove:
    """Reject a suggestion or remove any other annotation, with what depends on it.

    `everywhere` does the same to each entity with the same words and type.
    """

    id: str
    everywhere: bool = False


@dataclass(frozen=True)
class AddSpan:
    """Add an entity, a site or, for the type `Exp`, a mention. `everywhere` marks each like mention too."""

    type: str
    fragments: tuple[Range, ...]
    everywhere: bool = False


@dataclass(frozen=True)
class AddEvent:
    """Add an event on these words, sharing their trigger if they have one. Arguments may follow later."""

    type: str
    fragments: tuple[Range, ...]
    arguments: tuple[Argument, ...] = ()


@dataclass(frozen=True)
class AddArgument:
    """`role` needs no number. If the event has no room for it, a second event on the same trigger takes it.

    `theme` is the id of the Theme that a Site belongs to. Without it, the Site goes to the nearest that has none.
    """

    id: str
    role: str
    target: str
    theme: str | None = None


@dataclass(frozen=True)
class ChangeArgument:
    """Give the argument `role` (as written: `Theme2`) and `target` another role, another target or both.

    `new_theme` gives a Site to the Theme with that id.
    """

    id: str
    role: str
    target: str
    new_role: str | None = None
    new_target: str | None = None
    new_theme: str | None = None


@dataclass(frozen=True)
class RemoveArgument:
    id: str
    role: str
    target: str


@dataclass(frozen=True)
class ChangeType:
    """Retype an entity, a relation, an event, or a trigger with all its events."""

    id: str
    type: str
    everywhere: bool = False


@dataclass(frozen=True)
class ChangeSpan:
    """Move the ends of a span, or of an event's trigger."""

    id: str
    fragments: tuple[Range, ...]
    everywhere: bool = False


@dataclass(frozen=True)
class ReverseRelation:
    """Exchange a relation's two ends."""

    id: str


@dataclass(frozen=True)
class ToggleAttribute:
    """Switch a modification such as Negation on or off. Another `value` replaces the present one.

    `on` says which of the two is meant, so that saying it twice does not take it back.
    """

    id: str
    type: str
    value: str | None = None
    on: bool | None = None


@dataclass(frozen=True)
class AddCoreference:
    """Link an anaphor to its antecedent, in place of its other links. Each is a span's id or a range."""

    anaphor: str | Range
    antecedent: str | Range


@dataclass(frozen=True)
class FollowLink:
    """Give events that rest on a corrected link the entities that it now leads to. `Accept` keeps one as it is."""

    ids: tuple[str, ...]


@dataclass(frozen=True)
class AddRelation:
    """Add a relation of one of the schema's types."""

    type: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class AddEquivalent:
    """Say that two entities are names of one thing, joining their Equiv groups."""

    id: str
    other: str


@dataclass(frozen=True)
class RemoveEquivalent:
    """Take an entity out of its Equiv group."""

    id: str


@dataclass(frozen=True)
class SetIdentifier:
    """Set a database identifier such as `UniProt:P40763`. An empty one clears it.

    In a document with no identifiers, `keep_others` also stores those that its statements took from the tables.
    """

    id: str
    identifier: str
    name: str = ""
    everywhere: bool = False
    keep_others: bool = False


@dataclass(frozen=True)
class SetNote:
    """An empty text removes the note."""

    id: str
    text: str


def statement_key(statement: Statement) -> str:
    """How an edit names a statement. It changes with what the statement says, and with the events that it rests on."""
    ends = (f"{end.span}={end.identifier}" for end in (statement.subject, statement.object))
    mood = "not" * statement.negated + "maybe" * statement.speculated
    return " ".join((",".join(statement.annotations), *ends, statement.effect, statement.aspect, mood)).strip()


@dataclass(frozen=True)
class AcceptStatements:
    """Accept the events that these rest on, and the identifiers of their ends. Each is named by `statement_key`."""

    keys: tuple[str, ...]


@dataclass(frozen=True)
class RejectStatement:
    """Reject the events that it rests on, but for those that other statements need."""

    key: str


@dataclass(frozen=True)
class ChangeStatement:
    """Make a statement's events say something else, and accept it. What is None stays as it is."""

    key: str
    effect: str | None = None
    aspect: str | None = None
    swap: bool = False
    sites: tuple[Range, ...] | None = None
    negated: bool | None = None
    speculated: bool | None = None


@dataclass(frozen=True)
class AddStatement:
    """Add events by which one entity acts on another. Their triggers are the likeliest words near the object."""

    subject: str
    effect: str
    object: str
    aspect: str


@dataclass(frozen=True)
class AcceptSentence:
    """Accept the rest of the sentence with this index, and so say that nothing in it is missing."""

    sentence: int


@dataclass(frozen=True)
class ReopenSentence:
    sentence: int


@dataclass(frozen=True)
class Finish:
    """Refused while an event is incomplete, or while suggestions are left and `rest` does not decide them.

    `folded` are the indices of the sections that the curator has not read. With `statements_only`, the curator
    has read statements, not events: `rest` decides statements, and the other suggestions are set aside unjudged.
    """

    rest: Literal["accept", "reject"] | None = None
    folded: tuple[int, ...] = ()
    statements_only: bool = False


@dataclass(frozen=True)
class Reopen:
    pass


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


Edit = (
    Accept
    | Remove
    | AddSpan
    | AddEvent
    | AddArgument
    | ChangeArgument
    | RemoveArgument
    | ChangeType
    | ChangeSpan
    | ToggleAttribute
    | AddCoreference
    | FollowLink
    | AddRelation
    | ReverseRelation
    | AddEquivalent
    | RemoveEquivalent
    | SetIdentifier
    | SetNote
    | AcceptStatements
    | RejectStatement
    | ChangeStatement
    | AddStatement
    | AcceptSentence
    | ReopenSentence
    | Finish
    | Reopen
    | Undo
    | Redo
)


@cache
def _reader(kind: str) -> TypeAdapter[Edit]:
    for edit_class in get_args(Edit):
        if edit_class.__name__ == kind:
            return TypeAdapter(edit_class)
    raise EventMineError(f"{kind} is not a kind of edit.")


def edit_to_json(edit: Edit) -> dict[str, Any]:
    return {"kind": type(edit).__name__, **vars(edit)}


def parse_edit(data: Mapping[str, Any]) -> Edit:
    """Read the browser's `{"kind": "AddArgument", "id": "E1", "role": "Theme", "target": "T2"}`."""
    try:
        return _reader(str(data.get("kind"))).validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise EventMineError(f"The edit's {fault['loc'][0]} is wrong: {fault['msg']}.") from None
