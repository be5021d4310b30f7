"""Keeps curators out of a published corpus. On a team's server their names are their e-mail addresses."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from eventmine.curation.project import Guidelines
from eventmine.curation.team.agreement_scores import TeamAgreement

_ADDRESS = re.compile(r"(?<![\w.+'%-])[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+")


def numbered(curators: list[str]) -> dict[str, str]:
    return {curator: f"Curator {number}" for number, curator in enumerate(curators, 1)}


def renamed(agreement: TeamAgreement, names: Mapping[str, str]) -> TeamAgreement:
    pairs = [pair._replace(curators=(names[pair.curators[0]], names[pair.curators[1]])) for pair in agreement.pairs]
    return replace(agreement, pairs=pairs)


def without_addresses(guidelines: Guidelines) -> tuple[Guidelines, int]:
    """The guidelines, and how many e-mail addresses were taken out of them."""
    cleaned = partial(_ADDRESS.sub, "(address removed)")
    types = {type: cleaned(text) for type, text in guidelines.types.items()}
    return Guidelines(cleaned(guidelines.project), types), len(_ADDRESS.findall(guidelines.markdown()))
