"""A dependency tree as a graph in which the words of one event are close, and its shortest paths."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from eventmine.syntax.parse import Tree

# An edge's label starts with its direction: ">" from a head to its dependent, "<" back.
Step = tuple[int, str]

_SUBJECTS = ("nsubj", "nsubjpass")
_SAME_ROLE = ("conj", "appos")


class DependencyGraph:
    """Prepositions become labels, conjuncts and appositions share their head's edge, and verbs share subjects.

    With `links` from anaphors to antecedents, the two also share their dependencies: the paper's
    parse result modification. A link across sentences adds no edge; there the anaphor stands in for its antecedent.
    """

    def __init__(self, tree: Tree, links: Iterable[tuple[int, int]] = ()) -> None:
        self._tree = tree
        self._links = list(links)
        self._searches: dict[int, dict[int, Step]] = {}

    def _governor(self, token: int) -> Step:
        heads, labels, lemmas = self._tree.heads, self._tree.labels, self._tree.lemmas
        head, label = heads[token], labels[token]
        if label in ("pobj", "pcomp") and heads[head] != head:
            preposition = head
            while labels[head] == "conj":
                head = heads[head]
            return heads[head], f"prep_{lemmas[preposition]}"
        return head, label

    @cached_property
    def edges(self) -> dict[int, dict[int, str]]:
        tree = self._tree
        edges: dict[int, dict[int, str]] = defaultdict(dict)

        def connect(head: int, dependent: int, label: str) -> None:
            if head != dependent and dependent not in edges[head]:
                edges[head][dependent], edges[dependent][head] = f">{label}", f"<{label}"

        subjects = {tree.heads[token]: token for token, label in enumerate(tree.labels) if label in _SUBJECTS}
        for token, label in enumerate(tree.labels):
            if label == "ROOT":
                continue
            first = token
            head, name = self._governor(token)
            connect(head, token, name)
            while tree.labels[first] in _SAME_ROLE:
                first = tree.heads[first]
            if first != token:
                head, name = self._governor(first)
                connect(head, token, name)
            verb = token
            while verb not in subjects and tree.labels[verb] in ("conj", "xcomp", "advcl", "acomp"):
                verb = tree.heads[verb]
            if verb in subjects and tree.tags[token].startswith(("VB", "JJ")):
                connect(token, subjects[verb], tree.labels[subjects[verb]])

        for link in self._links:
            for giver, taker in (link, link[::-1]):
                for other, label in list(edges[giver].items()):
                    if label[0] == "<":
                        connect(other, taker, label[1:])
                    elif giver == link[0]:
                        connect(taker, other, label[1:])
        return edges

    def forget_paths(self) -> None:
        self._searches.clear()

    def path(self, start: int, end: int) -> list[Step]:
        """Each word after `start` on a shortest path to `end`, with the edge that leads to it; empty if there is none.

        One search serves every path to the same end.
        """
        toward = self._searches.get(end)
        if toward is None:
            edges = self.edges
            toward = self._searches[end] = {end: (end, "")}
            queue = [end]
            for token in queue:
                for other in edges[token]:
                    if other not in toward:
                        toward[other] = token, edges[other][token]
                        queue.append(other)
        steps = []
        while start != end and start in toward:
            steps.append(toward[start])
            start = steps[-1][0]
        return steps
