"""Several documents laid end to end, so that features are computed for all of them at once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, chain, groupby
from typing import NamedTuple, TypeVar

import numpy as np

from eventmine.coreference import referents
from eventmine.document import Document, Span
from eventmine.extraction.config import Config
from eventmine.extraction.kinds import kind_of
from eventmine.learning.hashing import Codes, Floats, Indices, codes
from eventmine.syntax.graph import DependencyGraph
from eventmine.syntax.parse import Parse, Tokens, Tree

ENTITY = "<entity>"
_MOST_WORK = 5_000_000  # in one portion: about that of a long paper
_Item = TypeVar("_Item")


class Node(NamedTuple):
    """A typed token: a trigger, a secondary span, or, with a `rank`, one of the entities on that token."""

    token: int
    type: str
    rank: int = -1


def _flat(lists: Iterable[list[_Item]]) -> list[_Item]:
    return list(chain.from_iterable(lists))


class Text:
    """Tokens and sentences, numbered through all the documents."""

    def __init__(self, documents: Sequence[Document], tokens: Sequence[Tokens]) -> None:
        self.documents, self.tokens = documents, tokens
        self.bases = [0, *accumulate(len(each.words) for each in tokens)]
        self.words = _flat(each.words for each in tokens)
        self.starts = _flat(each.starts for each in tokens)
        self.ends = _flat(each.ends for each in tokens)
        self._glued = _flat(each.glued for each in tokens)
        self.sentences: list[range] = []
        self.entities: dict[int, tuple[Span, ...]] = {}
        for base, each in zip(self.bases, tokens, strict=False):
            self.sentences += [range(base + sentence.start, base + sentence.stop) for sentence in each.sentences]
            self.entities |= {base + token: spans for token, spans in each.entities.items()}
        lengths = np.array([len(sentence) for sentence in self.sentences], np.int64)
        self.sentence_of: Indices = np.repeat(np.arange(len(lengths)), lengths)
        self.stop: Indices = np.cumsum(lengths)[self.sentence_of]
        self.first: Indices = self.stop - lengths[self.sentence_of]
        self.vectors: dict[object, Floats] = {}  # each encoder's reading, kept for all the detectors

    def document_of(self, token: int) -> int:
        return bisect_right(self.bases, token) - 1

    def sentence(self, token: int) -> range:
        return self.sentences[self.sentence_of[token]]

    def overlapping(self, document: int, start: int, end: int) -> range:
        tokens, base = self.tokens[document].overlapping(start, end), self.bases[document]
        return range(base + tokens.start, base + tokens.stop)

    def glued(self, token: int) -> bool:
        """Whether no space parts this token from the one before."""
        return self._glued[token]

    def printed(self, token: int) -> str:
        """A token as the user's text has it."""
        return self.documents[self.document_of(token)].text[self.starts[token] : self.ends[token]]

    @cached_property
    def active(self) -> list[range]:
        """The sentences in which to look."""
        return self.sentences

    @cached_property
    def active_tokens(self) -> Indices:
        return np.fromiter(chain.from_iterable(self.active), np.int64)


class ParserView(NamedTuple):
    """One parser's view of a batch."""

    tree: Tree
    graph: DependencyGraph
    lemmas: Codes
    tags: Codes


class Batch(Text):
    """Parsed text, with its entities and what anaphors refer to."""

    def __init__(self, documents: Sequence[Document], parses: Sequence[Parse], config: Config, fewest_entities: int):
        """A sentence is active if it names or refers to at least `fewest_entities`."""
        super().__init__(documents, parses)
        self.parses, self.config, self._fewest_entities = parses, config, fewest_entities
        self.anaphors: dict[int, list[int]] = defaultdict(list)  # of each antecedent
        # Each sentence's possible arguments, with the token that stands for each: its own, or an anaphor.
        self.mentions: dict[int, dict[Node, int]] = defaultdict(dict)
        for token in self.entities:
            self._mention(token, token)
        links = []
        for base, document, parse in zip(self.bases, documents, parses, strict=False):
            for anaphor, antecedent in referents(document, parse) if config.coreference else ():
                anaphor, antecedent = base + anaphor, base + antecedent
                self.anaphors[antecedent].append(anaphor)
                if self.sentence_of[anaphor] != self.sentence_of[antecedent]:
                    self._mention(antecedent, anaphor)
                elif config.parse_modification:
                    links.append((anaphor, antecedent))
        self.readings = [self._reading(trees, links) for trees in zip(*(each.trees for each in parses), strict=True)]
        self.lemmas, self.tags = self.readings[0].tree.lemmas, self.readings[0].tree.tags

    def _mention(self, token: int, place: int) -> None:
        for rank, span in enumerate(self.entities.get(token, ())):
            self.mentions[int(self.sentence_of[place])].setdefault(Node(token, span.type, rank), place)

    def _reading(self, trees: Sequence[Tree], links: list[tuple[int, int]]) -> ParserView:
        tree = Tree(
            _flat(tree.lemmas for tree in trees),
            _flat(tree.tags for tree in trees),
            [base + head for base, tree in zip(self.bases, trees, strict=False) for head in tree.heads],
            _flat(tree.labels for tree in trees),
        )
        for token in self.entities:
            tree.lemmas[token] = ENTITY
        return ParserView(tree, DependencyGraph(tree, links), codes(tree.lemmas), codes(tree.tags))

    @cached_property
    def active(self) -> list[range]:
        if not self._fewest_entities:
            return self.sentences
        numbers = (number for number, found in self.mentions.items() if len(found) >= self._fewest_entities)
        return [self.sentences[number] for number in sorted(numbers)]

    def portions(self) -> Iterator[list[range]]:
        """The active sentences, in runs whose candidates fit in memory together. There is at least one.

        Where a document is cut does not depend on the other documents, since results must not.
        """
        portion: list[range] = []
        total = 0
        for _, own in groupby(self.active, lambda sentence: self.document_of(sentence.start)):
            works = {sentence: self._work(sentence) for sentence in own}
            needed = sum(works.values())  # a document starts a new portion unless all of it fits
            for sentence, work in works.items():
                if portion and total + max(work, needed) > _MOST_WORK:
                    yield portion
                    portion, total = [], 0
                portion.append(sentence)
                total += work
                needed = 0
        yield portion

    def _work(self, sentence: range) -> int:
        """A measure of a sentence's candidates, which grow with its pairs of words and again with its entities."""
        entities = len(self.mentions.get(int(self.sentence_of[sentence.start]), ()))
        return len(sentence) ** 2 * (4 + entities)

    def narrowed(self, active: list[range], documents: Sequence[Document]) -> "Batch":
        """The batch with only these sentences active, and its documents as they have been annotated so far."""
        batch = copy(self)
        batch.active, batch.documents, batch.vectors = active, documents, {}
        vars(batch).pop("active_tokens", None)
        for reading in self.readings:
            reading.graph.forget_paths()
        return batch

    def head_of(self, document: int, span: Span) -> int | None:
        """The token that stands for a trigger or a secondary span; None if it lies wholly inside an entity."""
        parse = self.parses[document]
        tokens = parse.overlapping(*max(span.fragments))
        free = [token for token in tokens if token not in parse.entities]
        if not free:
            return None
        head = parse.head_of(tokens)
        if head not in free or not parse.tree.tags[head].startswith(("NN", "VB", "JJ")):
            content = [token for token in free if parse.tree.tags[token].startswith(("NN", "VB", "JJ", "RB"))]
            head = (content or free)[-1]
        return self.bases[document] + head

    def node_of(self, document: int, id: str) -> Node | None:
        """The node of an entity, a trigger, an event or a secondary span; None if it has no token."""
        if (document, id) in self._entity_nodes:
            return self._entity_nodes[document, id]
        annotations = self.documents[document]
        token = self.head_of(document, annotations.anchor(id))
        return None if token is None else Node(token, annotations[id].type)

    @cached_property
    def _entity_nodes(self) -> dict[tuple[int, str], Node]:
        nodes = {}
        for token, spans in self.entities.items():
            for rank, span in enumerate(spans):
                nodes[self.document_of(token), span.id] = Node(token, span.type, rank)
        return nodes

    def read_as(self, types: frozenset[str]) -> frozenset[str]:
        """These types of the schema, with those that their entities have as nodes."""
        return types.union(map(kind_of, types)) if self.config.entity_kinds else types

    def ids_of(self, entity: Node) -> list[str]:
        """The id of an entity's span, and those of the members of its list that it represents."""
        id = self.entities[entity.token][entity.rank].id
        others = self.parses[self.document_of(entity.token)].represents.get(id, ())
        return [id, *(span.id for span in others)]

    def path_in_words(self, start: int, end: int) -> str:
        """The dependency path between two tokens, as a curator reads it."""
        steps = [self.words[start]]
        for token, label in self.readings[0].graph.path(start, end):
            steps += [f"–{label[1:]}→" if label[0] == ">" else f"←{label[1:]}–", self.words[token]]
        return " ".join(steps)

    def name(self, node: Node) -> str:
        """The words of a node, in the normal view."""
        if node.rank < 0:
            return self.words[node.token]
        return self.tokens[self.document_of(node.token)].spelled(self.entities[node.token][node.rank])
