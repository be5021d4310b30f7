"""Reads the corpora that the tagger and the name tables learn from, with the types that each one annotates."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eventmine.entities.types import CHEMICAL, DISEASE, GENE_TYPES, PROTEIN, VARIANT, standard_type

# Each corpus is silent on the other types. The first one's conventions are the tagger's.
CORPORA = {
    "biored-train": (PROTEIN, CHEMICAL, DISEASE, VARIANT),
    "nlm-gene": (PROTEIN,),
    "gnormplus": (PROTEIN,),
    "bc5cdr": (CHEMICAL, DISEASE),
    "tmvar3": (PROTEIN, DISEASE, VARIANT),
    "drugprot": (PROTEIN, CHEMICAL),
    "cg13": (PROTEIN, CHEMICAL),
    "pc13": (PROTEIN, CHEMICAL),
    "ge13": (PROTEIN,),
    "epi11": (PROTEIN,),
}
_VARIANTS = ("AcidChange", "DNAAllele", "ProteinAllele", "OtherMutation")


class Mention(NamedTuple):
    start: int
    end: int
    type: str
    identifiers: tuple[str, ...] = ()


class Abstract(NamedTuple):
    name: str
    corpus: str
    text: str
    mentions: list[Mention]


def training_abstracts(data: Path, hold_out: bool = False) -> list[Abstract]:
    """Every corpus's training set. An abstract that BioRED keeps back is left out of all of them."""
    development = {abstract.name for abstract in read_pubtator(data / "entities" / "biored-devel.pubtator")}
    abstracts: list[Abstract] = []
    for corpus in CORPORA:
        path = data / "entities" / f"{corpus}.pubtator"
        abstracts += read_pubtator(path) if path.exists() else _read_standoff(data / "corpora" / corpus)
    kept_back = development | {abstract.name for abstract in held_out(data) if hold_out}
    return [abstract for abstract in abstracts if abstract.name not in kept_back]


def held_out(data: Path) -> list[Abstract]:
    """A quarter of BioRED's training set, on which options are chosen."""
    abstracts = read_pubtator(data / "entities" / "biored-train.pubtator")
    return [abstract for abstract in abstracts if zlib.crc32(abstract.name.encode()) % 4 == 0]


def read_pubtator(path: Path) -> Iterator[Abstract]:
    for record in path.read_text(encoding="utf-8").strip().split("\n\n"):
        title, body, *lines = record.strip("\n").split("\n")
        name, _, heading = title.split("|", 2)
        mentions = []
        for _, start, end, *fields in (line.split("\t") for line in lines):
            if start.isdecimal() and (type := _tagged_type(fields[1])):
                database = "NCBIGene" if type == PROTEIN else "MESH"
                numbers = re.findall(r"\b[CD]?\d+\b", re.sub(r"\(.*?\)", "", "".join(fields[2:3])))
                mentions.append(Mention(int(start), int(end), type, tuple(f"{database}:{n}" for n in numbers)))
        yield Abstract(name, path.stem, f"{heading}\n{body.split('|', 2)[2]}", mentions)


def _read_standoff(corpus: Path) -> Iterator[Abstract]:
    for path in sorted((corpus / "train").glob("*.txt")):
        mentions = []
        for line in path.with_suffix(".a1").read_text(encoding="utf-8").splitlines():
            written, *offsets = line.split("\t")[1].split()
            type = _tagged_type(written)
            if line.startswith("T") and type in CORPORA[corpus.name]:
                mentions.append(Mention(int(offsets[0]), int(offsets[-1]), type))
        yield Abstract(path.stem.removeprefix("PMID-"), corpus.name, path.read_bytes().decode(), mentions)


def _tagged_type(written: str) -> str | None:
    type = VARIANT if written in _VARIANTS else standard_type(written)
    return PROTEIN if type in GENE_TYPES else type
