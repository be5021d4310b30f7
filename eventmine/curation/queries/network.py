"""The graph's edges in the form that its page draws."""

from types import SimpleNamespace
from typing import Any

from eventmine.curation.queries import graph, statements

Interaction = InteractionNetwork = Any


def neighbourhood(*arguments: Any, **options: Any) -> Any:
    found = graph.neighbourhood(*arguments, **options)
    edges = [
        SimpleNamespace(
            key=edge.key,
            source=edge.subject,
            target=edge.object,
            type=f"{edge.effect} {edge.aspect}",
            directed=edge.effect != "binds",
            negated=edge.negated,
            events=edge.sentences,
            documents=edge.papers,
        )
        for edge in found.edges
    ]
    return SimpleNamespace(name=found.name, synonyms=found.synonyms, edges=edges)


def evidence(workspace: Any, edge: Any, reviewed_only: bool = False, **page: Any) -> Any:
    return statements.evidence(workspace, edge.key, reviewed_only, **page)
