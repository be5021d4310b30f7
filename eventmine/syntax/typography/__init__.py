"""Text as journals print it, restated as the plain text that the models learned from.

Tokens are cut from this normal view and carry the offsets of the user's text, which never changes.
"""

from collections.abc import Iterable

from eventmine.document import Range
from eventmine.syntax.typography import characters, citations, lines
from eventmine.syntax.typography.view import NormalView

__all__ = ["NormalView", "normal_view"]


def normal_view(text: str, names: Iterable[Range] = ()) -> NormalView:
    """Spell out Greek letters, plain the dashes and ligatures, join wrapped lines, and drop citation marks.

    Nothing within the offsets in `names` is taken for a citation.

    >>> view = normal_view("It binds IL‑1β.¹² Stat3−/− cells do not.")
    >>> view.text
    'It binds IL-1beta. Stat3-/- cells do not.'
    >>> view.original(9, 17), view.normal(9, 14)
    ((9, 14), (9, 17))
    """
    view = NormalView(text)
    view = view.edited(characters.plain_letters(view.text))
    view = view.edited(lines.joined_lines(view))
    view = view.edited(citations.without_marks(view.text, [view.normal(*name) for name in names]))
    return view.edited(characters.lowered(view.text))
