"""Builds networks with pyvis. Labels are drawn on a canvas and no node has a tooltip, so users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventmine.display.embedding import FOLDER, script_json
from eventmine.display.picture import Json

if TYPE_CHECKING:
    from pyvis.network import Network

_ENTITY = {"background": "#dbe7ff", "border": "#4a6fb5"}
_EVENT = {"background": "#d9f2e3", "border": "#2f8555"}
_NEGATED = {"background": "#ffe0dc", "border": "#b5473a"}


def new_network() -> "Network":
    """It is directed, since pyvis would otherwise keep only one edge between two nodes."""
    from pyvis.network import Network  # it loads IPython and networkx, which most commands have no use for

    return Network(directed=True)


def network_data(network: "Network") -> Json:
    """A network as the browser's vis-network takes it."""
    nodes, edges, *_ = network.get_network_data()
    return {"nodes": nodes, "edges": edges}


def vis_network_path() -> Path:
    """The copy of vis-network that pyvis bundles. Pages carry it or get it from the app, never from another host."""
    spec = find_spec("pyvis")
    assert spec and spec.origin
    return max(Path(spec.origin).parent.glob("templates/lib/vis-*/vis-network.min.js"))


def event_network(nodes: Iterable[Mapping[str, Any]], edges: Iterable[Mapping[str, Any]]) -> Json:
    """One document's events, as vis-network takes them. pyvis would scan all the nodes for each one that is added.

    Each node carries the `summary` and the `sentence` that a click on it shows.
    """
    drawn: Json = {"nodes": [], "edges": []}
    for node in nodes:
        drawn["nodes"].append({"id": node["id"], "summary": _summary(node), "sentence": node["sentence"]} | _look(node))

    for edge in edges:
        look = {"arrows": "" if edge["kind"] == "equivalence" else "to", "dashes": edge["kind"] != "argument"}
        drawn["edges"].append({"from": edge["source"], "to": edge["target"], "label": edge["label"]} | look)
    return drawn


def network_page(networks: Sequence[tuple[str, Json]]) -> str:
    """One standalone page with a list of named networks. pyvis's own template would load scripts from other hosts."""
    data = [{"name": name, **network} for name, network in networks]
    library = vis_network_path().read_text("utf-8").partition("//# sourceMappingURL")[0]
    head, middle, tail = (FOLDER / "network.html").read_text("utf-8").split("/* filled in */")
    return head + library + middle + script_json(data) + tail


def _look(node: Mapping[str, Any]) -> Json:
    if node["kind"] == "entity":
        return {"label": node["label"], "shape": "ellipse", "color": _ENTITY}

    lines = [node["type"], f"“{node['label']}”"]
    if node["modifications"]:
        lines.append(f"[{', '.join(node['modifications'])}]")
    return {
        "label": "\n".join(lines),
        "shape": "box",
        "color": _NEGATED if "Negation" in node["modifications"] else _EVENT,
        "shapeProperties": {"borderDashes": [4, 3] if node["state"] == "suggested" else False},
    }


def _summary(node: Mapping[str, Any]) -> str:
    confidence = "" if node["confidence"] is None else f"confidence {node['confidence']:.2f}"
    parts = (f"{node['id']} {node['type']}: {node['label']}", *node["modifications"], confidence, node["state"])
    return " · ".join(filter(None, parts))
