"""Numbers an event's repeated roles as the shared tasks do: Theme, Theme2, with Site2 the site of Theme2."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count

from eventmine.curation.editing.identity import SITE, THEME
from eventmine.document import Argument
from eventmine.schema import base_role

Arguments = tuple[Argument, ...]


def with_argument(arguments: Arguments, role: str, target: str, position: Callable[[str], int]) -> Arguments:
    """Add an argument under the first free number. A site goes to the nearest theme that has none."""
    taken = {each.role for each in arguments}
    if role == SITE:
        themes = (each for each in arguments if base_role(each.role) == THEME)
        free = [each for each in themes if each.role.replace(THEME, SITE) not in taken]
        if free:
            nearest = min(free, key=lambda theme: abs(position(theme.target) - position(target)))
            role = nearest.role.replace(THEME, SITE)
    if role in taken:
        role = next(name for number in count(2) if (name := f"{base_role(role)}{number}") not in taken)
    return (*arguments, Argument(role, target))


def without(arguments: Arguments, gone: Iterable[Argument]) -> Arguments:
    """Remove arguments and close the gaps in the numbers. One theme of several takes its site with it."""
    gone = set(gone)
    left = [each for each in arguments if each not in gone]
    themes = [each.role for each in left if base_role(each.role) == THEME]
    sites = {theme.replace(THEME, SITE): _numbered(SITE, number) for number, theme in enumerate(themes, 1)}
    orphans = {each.role.replace(THEME, SITE) for each in gone if base_role(each.role) == THEME and themes}
    seen: Counter[str] = Counter()
    renumbered = []
    for role, target in left:
        if role in sites:
            renumbered.append(Argument(sites[role], target))
        elif role not in orphans:
            seen[base_role(role)] += 1
            paired = base_role(role) == SITE and themes
            renumbered.append(Argument(role if paired else _numbered(base_role(role), seen[base_role(role)]), target))
    return tuple(renumbered)


def _numbered(role: str, number: int) -> str:
    return role if number == 1 else f"{role}{number}"
