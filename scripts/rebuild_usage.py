"""Rebuilds the table of spellings by which line-end hyphens and citation marks are judged, from training texts.

python -m scripts.rebuild_usage [--data ../shared]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import conllu

import eventmine
from eventmine.syntax.typography.characters import plain_letters
from eventmine.syntax.typography.usage import write_table
from eventmine.syntax.typography.view import NormalView
from scripts.rebuild_models import craft

CORPORA = ("ge09", "ge13", "epi11", "id11", "drugprot")
ABSTRACTS = ("biored-train",)


def texts(data: Path) -> Iterator[str]:
    sources = [data / "corpora" / name / "train" for name in CORPORA]
    sources += [data / "entities" / f"{name}.pubtator" for name in ABSTRACTS]
    for source in sources:
        yield from (document.text for document in eventmine.read(source))
    for path in craft(data, "train", "test"):
        with path.open(encoding="utf-8") as file:
            yield " ".join(sentence.metadata.get("text", "") for sentence in conllu.parse_incr(file, fields=["id"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    unique = dict.fromkeys(texts(parser.parse_args().data))
    write_table(NormalView(text).edited(plain_letters(text)).text for text in unique)


if __name__ == "__main__":
    main()
