"""The name tables on disk: two tries and a few arrays, which need no parsing.

`concepts.marisa` holds each concept as a line of tab-separated fields, and `keys.marisa` the keys of all names.
`senses.npz` lists, for each key in the trie's own order, the concepts that it may stand for, and for pairs of
human genes, the number of papers on both.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie

from eventmine.entities.types import Category, category_of
from eventmine.entities.words import Case
from eventmine.errors import EventMineError

BUNDLED = Path(__file__).resolve().parent.parent / "models" / "names"
FORMAT = 1
SPECIES = {"HGNC": "human", "MGI": "mouse", "RGD": "rat"}
CROSS_REFERENCE = "="  # begins the key of another database's identifier, which no name's key does
_MOST_SENSES = 255


class Concept(NamedTuple):
    """A gene, family, chemical, disease or process. What is not known, or does not apply, is empty."""

    identifier: str
    name: str
    type: str
    full_name: str = ""
    mesh: str = ""
    ncbi: str = ""
    uniprot: str = ""
    human: str = ""  # the identifiers of its orthologues
    mouse: str = ""
    rat: str = ""
    members: tuple[str, ...] = ()  # the human genes of a family or complex
    representatives: tuple[str, ...] = ()  # those that stand for it where only genes can be named

    @property
    def species(self) -> str:
        """`human`, `mouse` or `rat` for a gene."""
        return SPECIES.get(self.identifier.partition(":")[0], "")

    @property
    def group(self) -> str:
        """The identifier that a gene shares with its orthologues. They are one meaning of a name."""
        return self.human or self.identifier


class Origin(IntEnum):
    """Why a name may stand for a concept."""

    STANDARD = 0  # it is the symbol or heading
    CURATED = 1  # a list of the names that papers use says so
    SYNONYM = 2
    ALIAS = 3  # another symbol of the gene, or an earlier one
    DERIVED = 4  # it is a respelling of one of those
    CORPUS = 5  # annotated abstracts use it so


class Sense(NamedTuple):
    """`strength` is ten times the logarithm of a count: of papers on the concept, or of abstracts in a corpus."""

    concept: int
    category: Category
    source: Origin
    case: Case
    strength: int


class NewSense(NamedTuple):
    """A sense as it is given to `write_tables`."""

    identifier: str
    source: Origin
    case: Case
    strength: int


class NameTables:
    def __init__(self, folder: Path) -> None:
        try:
            description = json.loads((folder / "names.json").read_bytes())
            self._keys = Trie().frombytes((folder / "keys.marisa").read_bytes())
            self._concepts = Trie().frombytes((folder / "concepts.marisa").read_bytes())
            with np.load(folder / "senses.npz") as arrays:
                self._starts = np.concatenate([[0], np.cumsum(arrays["counts"], dtype=np.int32)])
                self._numbers, self._traits = arrays["concepts"], arrays["traits"]
                self._pairs, self._papers = np.cumsum(arrays["pair_steps"]), arrays["papers"]
        except (OSError, ValueError, RuntimeError) as error:
            raise EventMineError(f"The name tables in {folder} are damaged or incomplete: {error}") from error
        if description["format"] != FORMAT:
            raise EventMineError(f"The name tables in {folder} have format {description['format']}, not {FORMAT}")
        self.versions: dict[str, str] = description["versions"]
        self.concept = lru_cache(maxsize=20_000)(self._concept)
        self.senses = lru_cache(maxsize=50_000)(self._senses)

    def _concept(self, number: int) -> Concept:
        return _from_line(self._concepts.restore_key(number))

    def _senses(self, key: str) -> tuple[Sense, ...]:
        number = self._keys.get(key)
        if number is None:
            return ()
        rows = slice(self._starts[number], self._starts[number + 1])
        columns = zip(self._numbers[rows].tolist(), *self._traits[:, rows].tolist(), strict=True)
        return tuple(
            Sense(concept, Category(category), Origin(source), Case(case), strength)
            for concept, category, source, case, strength in columns
        )

    def get(self, identifier: str) -> Concept | None:
        """The concept with this identifier, or with it as a cross-reference."""
        if not identifier.isprintable():
            return None
        line = next(self._concepts.iterkeys(f"{identifier}\t"), None)
        if line:
            return _from_line(line)
        senses = self.senses(CROSS_REFERENCE + identifier)
        return self.concept(senses[0].concept) if senses else None

    def papers_together(self, gene: str, others: Iterable[str]) -> int:
        """How many papers are about this human gene and one of the others, counted for each of those."""
        pairs = np.array([_pair(gene, other) for other in others if other != gene], self._pairs.dtype)
        places = np.searchsorted(self._pairs[:-1], pairs)
        return int(self._papers[places][self._pairs[places] == pairs].sum())

    def keys(self) -> Iterator[str]:
        return (key for key in self._keys if not key.startswith(CROSS_REFERENCE))

    def keys_that_begin(self, text: str) -> list[str]:
        """The keys that are prefixes of a text, the shortest first."""
        return self._keys.prefixes(text)

    def completions(self, prefix: str) -> Iterator[int]:
        """The concepts that have a key with this prefix, once for each key: short, well-known ones first."""
        lengths = np.zeros(len(self._keys), int)
        for key, number in self._keys.iteritems(prefix):
            lengths[number] = len(key)
        lengths = np.repeat(lengths, np.diff(self._starts))
        rows = np.flatnonzero(lengths)
        _, sources, _, strengths = self._traits[:, rows].astype(int)
        scores = strengths + 30 * (sources <= Origin.CURATED) - 4 * lengths[rows]
        return map(int, self._numbers[rows[np.argsort(-scores, kind="stable")]])


@cache
def bundled_tables() -> NameTables:
    return NameTables(BUNDLED)


def write_tables(
    folder: Path,
    concepts: Iterable[Concept],
    entries: Mapping[str, list[NewSense]],
    papers_together: Mapping[tuple[str, str], int],
    versions: Mapping[str, str],
) -> None:
    """`entries` has each key's senses, the most important first."""
    pairs, papers = np.array(sorted((_pair(*genes), count) for genes, count in papers_together.items())).T
    by_identifier = {concept.identifier: concept for concept in concepts}
    lines = {identifier: _to_line(concept) for identifier, concept in by_identifier.items()}
    concept_trie, key_trie = Trie(lines.values(), num_tries=8), Trie(entries, num_tries=4)

    counts, numbers, traits = [], [], []
    for key in map(key_trie.restore_key, range(len(key_trie))):
        kept = entries[key][:_MOST_SENSES]
        counts.append(len(kept))
        for identifier, source, case, strength in kept:
            numbers.append(concept_trie[lines[identifier]])
            traits.append((category_of(by_identifier[identifier].type), source, case, strength))

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "concepts.marisa").write_bytes(concept_trie.tobytes())
    (folder / "keys.marisa").write_bytes(key_trie.tobytes())
    np.savez_compressed(
        folder / "senses.npz",
        counts=np.array(counts, np.uint8),
        concepts=np.array(numbers, np.uint32),
        traits=np.array(traits, np.uint8).T.copy(),
        pair_steps=np.diff(pairs, prepend=0).astype(np.uint64),
        papers=np.minimum(papers, 255).astype(np.uint8),
    )
    description = json.dumps({"format": FORMAT, "versions": dict(versions)}, indent=2)
    (folder / "names.json").write_text(description + "\n", encoding="utf-8")


def _pair(first: str, second: str) -> int:
    one, other = int(first.removeprefix("HGNC:")), int(second.removeprefix("HGNC:"))
    return one * 100_000 + other if one < other else other * 100_000 + one


def _to_line(concept: Concept) -> str:
    *fields, members, representatives = concept
    return "\t".join([*map(str, fields), " ".join(members), " ".join(representatives)]).rstrip("\t")


def _from_line(line: str) -> Concept:
    fields = line.split("\t")
    *texts, members, representatives = fields + [""] * (len(Concept._fields) - len(fields))
    return Concept._make([*texts, tuple(members.split()), tuple(representatives.split())])
