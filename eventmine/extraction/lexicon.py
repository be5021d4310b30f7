"""Related words for dictionary-based trigger expansion, and the script that compiles them.

python -m eventmine.extraction.lexicon WORDNET_FOLDER LEMMINFLECT_LEMMA_TABLE
"""

import csv
import gzip
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

BUNDLED = Path(__file__).parent.parent / "models" / "lexicon" / "related.tsv.gz"

_SENSES = 2  # rarer senses add more noise than triggers
_PREFIX = re.compile(r"(?:over|under|up|down|hyper|hypo|auto|co|de|re|trans|un|non|mono|di|tri|poly)-?(?=[a-z]{6})")
_BRITISH = re.compile(r"(?<=[iy])s(?=e$|ation$)")


@cache
def _table() -> dict[str, str]:
    with gzip.open(BUNDLED, "rt", encoding="utf-8") as lines:
        return dict(line.rstrip("\n").split("\t", 1) for line in lines)


def spellings(lemma: str) -> list[str]:
    plain = _BRITISH.sub("z", lemma.replace("-", ""))
    prefix = _PREFIX.match(plain)
    return [plain, plain[prefix.end() :]] if prefix else [plain]


def _column(lemma: str, column: int) -> list[str]:
    return [word for form in spellings(lemma) for word in _table().get(form, "\t").split("\t")[column].split()]


def variants(lemma: str) -> list[str]:
    """Other spellings, the word without its prefix, and derivations: degrade and degradation."""
    return [*spellings(lemma), *_column(lemma, 0)]


def related(lemma: str) -> list[str]:
    """Variants, hypernyms and similar adjectives."""
    return [*variants(lemma), *_column(lemma, 1)]


def compile_table(wordnet: Path, lemma_table: Path) -> None:
    derived: defaultdict[str, set[str]] = defaultdict(set)
    broader: defaultdict[str, set[str]] = defaultdict(set)
    parts = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}

    def entries(file: str) -> list[list[str]]:
        lines = (wordnet / file).read_text(encoding="utf-8").splitlines()
        return [line.split(" | ")[0].split() for line in lines if not line.startswith(" ")]

    synsets = {(part, fields[0]): fields for part, name in parts.items() for fields in entries(f"data.{name}")}

    def words(fields: list[str]) -> list[str]:
        return [word.split("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]

    for part, name in parts.items():
        for lemma, _, count, *rest in entries(f"index.{name}"):
            for sense, offset in enumerate(rest[-int(count) :]):
                fields = synsets[part, offset]
                members = words(fields)
                # Names of plants, animals, foods, people and places are never triggers.
                if not lemma.isalpha() or lemma not in members or fields[1] in {"05", "13", "15", "18", "20"}:
                    continue
                pointers = fields[5 + 2 * len(members) :]
                for index in range(int(fields[4 + 2 * len(members)])):
                    symbol, target, kind, ends = pointers[4 * index : 4 * index + 4]
                    others = words(synsets[kind.replace("s", "a"), target])
                    if symbol == "+" and members[int(ends[:2], 16) - 1] == lemma:
                        derived[lemma].add(others[int(ends[2:], 16) - 1].lower())
                    elif symbol in ("@", "&") and sense < _SENSES and len(broader[lemma]) < 6:
                        broader[lemma].add(others[0].lower())
    with gzip.open(lemma_table, "rt", encoding="utf-8") as rows:
        for form, part, lemmas in csv.reader(rows):
            if part == "verb" and form.endswith(("ed", "ing")) and form.isalpha():
                derived[form].update(lemmas.split("/"))
    lines = (
        f"{lemma}\t{' '.join(sorted(derived[lemma] - {lemma}))}\t{' '.join(sorted(broader[lemma]))}\n"
        for lemma in sorted({*derived, *broader})
    )
    BUNDLED.parent.mkdir(exist_ok=True)
    BUNDLED.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    compile_table(*map(Path, sys.argv[1:]))
