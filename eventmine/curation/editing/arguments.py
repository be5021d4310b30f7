"""Numbers an event's repeated roles as the shared tasks do: Theme, Theme2, with Site2 the site of Theme2."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count

from eventmine.document import Annotation, Argument, Event
from eventmine.errors import EventMineError
from eventmine.phrasing import SITE, THEME
from eventmine.schema import Schema, base_role

Arguments = tuple[Argument, ...]


def with_argument(arguments: Arguments, role: str, target: str, position: Callable[[str], int]) -> Arguments:
    """Add an argument under the first free number. A site goes to the nearest theme that has none."""
    taken = {argument.role for argument in arguments}
    if role == SITE:
        themes = (argument for argument in arguments if base_role(argument.role) == THEME)
        free = [argument for argument in themes if argument.role.replace(THEME, SITE) not in taken]
        if free:
            nearest = min(free, key=lambda theme: abs(position(theme.target) - position(target)))
            role = nearest.role.replace(THEME, SITE)
    if role in taken:
        role = next(name for number in count(2) if (name := f"{base_role(role)}{number}") not in taken)
    return (*arguments, Argument(role, target))


def with_site_of(arguments: Arguments, site: Argument, theme: str) -> Arguments:
    """Give a site to the Theme with this id. If that has a site already, the two change places."""
    owner = next((role for role, target in arguments if base_role(role) == THEME and target == theme), None)
    if owner is None or base_role(site.role) != SITE:
        raise EventMineError("Only a Site can belong to a Theme, and only to one of its own event.")
    wanted = owner.replace(THEME, SITE)
    roles = {wanted: site.role, site.role: wanted}
    return tuple(Argument(roles.get(role, role), target) for role, target in arguments)


def misfits(event: Event, type: str, schema: Schema, annotations: Mapping[str, Annotation]) -> list[Argument]:
    """The arguments that an event would lose as another type. A site goes with its Theme."""
    kept: Counter[str] = Counter()
    lost: list[Argument] = []
    for argument in sorted(event.arguments, key=lambda argument: base_role(argument.role) == SITE):
        name = base_role(argument.role)
        allowed = schema.allows(type, name, annotations[argument.target].type)
        orphan = name == SITE and kept[THEME] and any(role == argument.role.replace(SITE, THEME) for role, _ in lost)
        if allowed and not orphan and kept[name] != schema.events[type][name].most:
            kept[name] += 1
        else:
            lost.append(argument)
    return lost


def without(arguments: Arguments, gone: Iterable[Argument]) -> Arguments:
    """Remove arguments and close the gaps in the numbers. One theme of several takes its site with it."""
    gone = set(gone)
    left = [argument for argument in arguments if argument not in gone]
    themes = [argument.role for argument in left if base_role(argument.role) == THEME]
    sites = {theme.replace(THEME, SITE): _numbered(SITE, number) for number, theme in enumerate(themes, 1)}
    orphans = {argument.role.replace(THEME, SITE) for argument in gone if base_role(argument.role) == THEME and themes}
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
