"""Prints as JSON what INDRA, PyBEL and ndex2 find in a folder of exports. It runs in their own environment."""

import json
import sys
from pathlib import Path


def with_indra(folder):
    from indra.statements import stmts_from_json

    statements = stmts_from_json(json.loads((folder / "statements.json").read_bytes()), on_missing_support="error")
    return [
        {
            "statement": str(statement),
            "references": [agent.db_refs for agent in statement.agent_list()],
            "belief": statement.belief,
            **statement.evidence[0].to_json(),
        }
        for statement in statements
    ]


def with_pybel(folder):
    import pybel

    graph = pybel.from_bel_script(str(folder / "statements.bel"))
    edges = [
        {
            "bel": graph.edge_to_bel(source, target, data),
            "citation": data["citation"].curie,
            "evidence": data["evidence"],
            "annotations": {
                name: [value.identifier for value in values] for name, values in data["annotations"].items()
            },
        }
        for source, target, data in graph.edges(data=True)
        if "evidence" in data
    ]
    return {"warnings": [str(warning) for _, warning, _ in graph.warnings], "edges": edges}


def with_ndex2(folder):
    from ndex2.cx2 import RawCX2NetworkFactory

    network = RawCX2NetworkFactory().get_cx2network(str(folder / "statements.cx2"))
    names = {id: node["v"].get("represents", node["v"]["name"]) for id, node in network.get_nodes().items()}
    return [{"ends": [names[edge["s"]], names[edge["t"]]], **edge["v"]} for edge in network.get_edges().values()]


if __name__ == "__main__":
    exports = Path(sys.argv[1])
    print(json.dumps({"indra": with_indra(exports), "pybel": with_pybel(exports), "ndex2": with_ndex2(exports)}))
