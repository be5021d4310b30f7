"""A document's tokens, sentences and dependency trees, as plain lists."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, fields
from functools import cached_property

from eventmine.document import Range, Span
from eventmine.syntax.typography import NormalView


@dataclass(frozen=True)
class Tree:
    """One parser's reading of every token. A root is its own head; a skipped sentence has only roots."""

    lemmas: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children


@dataclass(frozen=True)
class Tokens:
    """Tokens are numbered through the document. Entities that overlap share one token.

    `words` are as the normal `view` spells them, and `starts` and `ends` are offsets in the user's `text`.
    A token is `glued` if in the view no space parts it from the one before.
    `entities` maps a token to the entities on it, outermost first. A sentence is a range of tokens.
    `represents` maps an entity's id to the members of its list that were left out for it.
    """

    text: str
    view: NormalView
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    glued: list[bool] = field(default_factory=list)
    entities: dict[int, tuple[Span, ...]] = field(default_factory=dict)
    sentences: list[range] = field(default_factory=list)
    represents: dict[str, tuple[Span, ...]] = field(default_factory=dict)

    @cached_property
    def sentence_of(self) -> list[int]:
        return [number for number, sentence in enumerate(self.sentences) for _ in sentence]

    def overlapping(self, start: int, end: int) -> range:
        """The tokens that share a character with these offsets."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def offsets(self, tokens: range) -> Range:
        return self.starts[tokens[0]], self.ends[tokens[-1]]

    @cached_property
    def sentence_offsets(self) -> tuple[Range, ...]:
        """Each sentence takes in what follows it and has no token, such as a citation mark."""
        starts = [self.starts[sentence.start] for sentence in self.sentences]
        offsets = []
        for sentence, following in zip(self.sentences, [*starts[1:], len(self.text)], strict=False):
            start, end = self.offsets(sentence)
            offsets.append((start, end + len(self.text[end:following].rstrip())))
        return tuple(offsets)

    def spelled(self, span: Span) -> str:
        """A span's words in the normal view, its fragments joined by spaces."""
        return " ".join(self.view.text[slice(*self.view.normal(*fragment))] for fragment in span.fragments)


@dataclass(frozen=True)
class Parse(Tokens):
    """Tokens with a tree from each parser, the bundled one first."""

    trees: tuple[Tree, ...] = ()

    @classmethod
    def of(cls, tokens: Tokens, trees: list[Tree]) -> "Parse":
        return cls(**{part.name: getattr(tokens, part.name) for part in fields(Tokens)}, trees=tuple(trees))

    @property
    def tree(self) -> Tree:
        return self.trees[0]

    def head_of(self, tokens: range) -> int:
        """The last of these tokens that depends on none of the others, punctuation aside."""
        heads = self.tree.heads
        words = [token for token in tokens if any(map(str.isalnum, self.words[token]))] or list(tokens)
        outer = [token for token in words if heads[token] not in tokens or heads[token] == token]
        return (outer or words)[-1]
