"""The statements around one entity, built with pyvis and drawn with the arrowheads of pathway diagrams."""

from collections import Counter
from collections.abc import Callable
from math import cos, log2, pi, sin
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from eventmine.curation.queries.graph import Neighbourhood
from eventmine.curation.queries.statements import MergedStatement
from eventmine.display.network import network_data, new_network
from eventmine.phrasing import counted
from eventmine.ui.editor import scripts

if TYPE_CHECKING:
    from pyvis.network import Network

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class _EdgeLook(NamedTuple):
    """`head` is vis-network's name for the arrowhead, and `sign` shows it in the legend."""

    colour: str
    head: str | None
    sign: str


# Mid-tones, which show in both themes.
_LOOKS = {
    "increases": _EdgeLook("#0e9f8a", "arrow", "─▶"),
    "decreases": _EdgeLook("#e07b00", "bar", "─┫"),
    "regulates": _EdgeLook("#8b9597", "circle", "─●"),
    "binds": _EdgeLook("#4f86f7", None, "──"),
}


def describe(edge: MergedStatement) -> str:
    """`MDM2 decreases TP53 amount (3 sentences in 2 papers)`."""
    return f"{edge} ({counted(edge.sentences, 'sentence')} in {counted(edge.papers, 'paper')})"


def draw(network: Neighbourhood, selected: int, on_node: Callable[[str], None], on_edge: Callable[[int], None]) -> None:
    """Clicks go to the callbacks, with an entity's name or an index into `network.edges`."""
    drawn = new_network()
    _add_nodes(drawn, network)
    _add_edges(drawn, network)

    holder = '<div class="network" style="height: 480px"></div>'
    st.components.v2.component("network", html=holder, js=_SCRIPT)(
        key="network",
        data=network_data(drawn) | {"library": scripts.address("vis-network.js"), "selected": [selected]},
        on_node_change=lambda: on_node(st.session_state["network"]["node"]),
        on_edge_change=lambda: on_edge(st.session_state["network"]["edge"]),
    )


def show_legend() -> None:
    keys = [f'<span><b style="color: {look.colour}">{look.sign}</b> {effect}</span>' for effect, look in _LOOKS.items()]
    keys.append("<span><b>╌╌</b> negated or speculated</span>")
    st.html(f'<div class="app-legend">{"".join(keys)}</div>')


def _add_nodes(drawn: "Network", network: Neighbourhood) -> None:
    """The entity stands in the middle of a ring of its partners. The page gives them the theme's colours."""

    def add(name: str, x: float, y: float) -> None:
        label = name if len(name) <= 24 else f"{name[:23]}…"
        drawn.add_node(name, label, shape="box", x=round(x), y=round(y), centre=name == network.name)

    ends = dict.fromkeys(name for edge in network.edges for name in (edge.subject, edge.object))
    partners = [name for name in ends if name != network.name]
    add(network.name, 0, 0)
    for index, name in enumerate(partners):
        angle = 2 * pi * index / len(partners)
        # In a crowd, every other partner stands further out, so that labels do not touch.
        radius = 230 + 3 * len(partners) + 70 * (index % 2) * (len(partners) > 12)
        add(name, radius * cos(angle), 0.85 * radius * sin(angle))


def _add_edges(drawn: "Network", network: Neighbourhood) -> None:
    between: Counter[frozenset[str]] = Counter()
    for index, edge in enumerate(network.edges):
        pair = frozenset((edge.subject, edge.object))
        rank = between[pair]
        between[pair] += 1

        # Edges between the same two entities fan out to either side of the first.
        clockwise = (rank % 2 == 0) == (edge.subject < edge.object)
        colour, head, _ = _LOOKS[edge.effect]
        words = ["not" * edge.negated, "maybe" * edge.speculated, edge.aspect if head else ""]
        drawn.add_edge(
            edge.subject,
            edge.object,
            id=index,
            arrows={"to": {"enabled": bool(head), "type": head or "arrow", "scaleFactor": 0.8}},
            arrowStrikethrough=False,
            dashes=edge.negated or edge.speculated,
            width=1.5 + min(log2(edge.sentences), 6) / 2,
            label=" ".join(filter(None, words)),
            color={"color": colour, "highlight": colour, "hover": colour},
            smooth={"type": "curvedCW" if clockwise else "curvedCCW", "roundness": 0.35 * ((rank + 1) // 2)}
            if rank
            else False,
        )
