"""The graph around one protein, built with pyvis."""

from collections import Counter
from collections.abc import Callable
from html import escape
from itertools import cycle
from math import cos, log2, pi, sin
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from eventmine.curation.queries.network import Interaction, InteractionNetwork
from eventmine.display.network import network_data, new_network
from eventmine.phrasing import counted
from eventmine.ui.editor import scripts

if TYPE_CHECKING:
    from pyvis.network import Network

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Mid-tones, which show in both themes. The commonest types keep their colour from one graph to the next.
_USUAL = {
    "Positive_regulation": "#0e9f8a",
    "Negative_regulation": "#e07b00",
    "Binding": "#4f86f7",
    "Regulation": "#8b9597",
}
_OTHERS = ("#cc5fa6", "#b39b00", "#8f6be8", "#d9534f", "#5bb8e0", "#a0714f")


def describe(edge: Interaction) -> str:
    """`IL-4 → Positive_regulation → STAT6 (3 events in 2 documents)`."""
    joint = "→" if edge.directed else "–"
    relation = f"{edge.source} {joint} {'no ' * edge.negated}{edge.type} {joint} {edge.target}"
    return f"{relation} ({counted(edge.events, 'event')} in {counted(edge.documents, 'document')})"


def _colours(network: InteractionNetwork) -> dict[str, str]:
    types = sorted({edge.type for edge in network.edges})
    others = cycle(_OTHERS)
    return {type: _USUAL.get(type) or next(others) for type in types}


def draw(
    network: InteractionNetwork, selected: int, on_node: Callable[[str], None], on_edge: Callable[[int], None]
) -> None:
    """Clicks go to the callbacks, with a protein's name or an index into `network.edges`."""
    component = st.components.v2.component(
        "network", html='<div class="network" style="height: 480px"></div>', js=_SCRIPT
    )
    drawn = new_network()
    _add_nodes(drawn, network)
    _add_edges(drawn, network)
    component(
        key="network",
        data=network_data(drawn) | {"library": scripts.address("vis-network.js"), "selected": [selected]},
        on_node_change=lambda: on_node(st.session_state["network"]["node"]),
        on_edge_change=lambda: on_edge(st.session_state["network"]["edge"]),
    )


def show_legend(network: InteractionNetwork) -> None:
    lines = {type: f"solid {colour}" for type, colour in _colours(network).items()} | {"negated": "dashed"}
    keys = (f'<span><i style="border-top: 3px {line}"></i>{escape(name)}</span>' for name, line in lines.items())
    st.html(f'<div class="app-legend">{"".join(keys)}</div>')


def _add_nodes(drawn: "Network", network: InteractionNetwork) -> None:
    """The protein stands in the middle of a ring of its partners. The page gives them the theme's colours."""

    def add(name: str, x: float, y: float) -> None:
        label = name if len(name) <= 24 else f"{name[:23]}…"
        drawn.add_node(name, label, shape="box", x=round(x), y=round(y), centre=name == network.name)

    ends = dict.fromkeys(name for edge in network.edges for name in (edge.source, edge.target))
    partners = [name for name in ends if name != network.name]
    add(network.name, 0, 0)
    for index, name in enumerate(partners):
        angle = 2 * pi * index / len(partners)
        # In a crowd, every other partner stands further out, so that labels do not touch.
        radius = 230 + 3 * len(partners) + 70 * (index % 2) * (len(partners) > 12)
        add(name, radius * cos(angle), 0.85 * radius * sin(angle))


def _add_edges(drawn: "Network", network: InteractionNetwork) -> None:
    palette = _colours(network)
    between: Counter[frozenset[str]] = Counter()
    for index, edge in enumerate(network.edges):
        pair = frozenset((edge.source, edge.target))
        rank = between[pair]
        between[pair] += 1

        # Edges between the same two proteins fan out to either side of the first.
        clockwise = (rank % 2 == 0) == (edge.source < edge.target)
        colour = palette[edge.type]
        drawn.add_edge(
            edge.source,
            edge.target,
            id=index,
            arrows={"to": {"enabled": edge.directed, "scaleFactor": 0.7}},
            dashes=edge.negated,
            width=1.5 + min(log2(edge.events), 6) / 2,
            label=str(edge.events) if edge.events > 1 else "",
            color={"color": colour, "highlight": colour, "hover": colour},
            smooth={"type": "curvedCW" if clockwise else "curvedCCW", "roundness": 0.13 * ((rank + 1) // 2)},
        )
