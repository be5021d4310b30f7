"""Rebuilds the bundled models from the public corpora.

    python -m scripts.rebuild_models parser|events|pathway --data ../shared --work DIR

`events` rebuilds ge, epi, id and their encoder, and `pathway` the model that builds on that encoder.
What it finds finished in the work folder, it does not do again.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import conllu

import eventmine
from eventmine.cli._console import progress_bar
from eventmine.document import Document, Event, Link, without_dangling
from eventmine.encoder.examples import Examples
from eventmine.encoder.recipe import Recipe
from eventmine.extraction.config import Config
from eventmine.extraction.manifest import HOME
from eventmine.extraction.model import Model, load
from eventmine.extraction.training import joint
from eventmine.extraction.training.encoder_examples import encoder_examples
from eventmine.extraction.training.from_corpus import train
from eventmine.progress import Progress
from eventmine.schema import Schema
from eventmine.syntax.training import evaluate_parser, train_parser
from scripts.pathway.build import rebuild_pathway

RECIPE = Recipe(teacher="intfloat/e5-base-v2", passes=12, distilling_passes=17, batch_size=128)
CORPORA = {"ge": ("ge09", "ge13"), "id": ("id11",), "epi": ("epi11",)}
Tasks = Mapping[str, Sequence[Document]]


def craft(data: Path, *splits: str) -> list[Path]:
    folder = data / "treebanks" / "craft"
    ids = (id for split in splits for id in (folder / f"craft-ids-{split}.txt").read_text().split())
    return [folder / f"{id}.conllu" for id in ids]


def within(schema: Schema, document: Document) -> Document:
    """A 2013 document with only what the earlier GENIA tasks define."""

    def narrowed(event: Event) -> Event:
        roles = (each for each in event.arguments if schema.allows(event.type, each.role, document[each.target].type))
        return replace(event, arguments=tuple(roles))

    types = {*schema.entities, *schema.secondary, *schema.events, *schema.attributes, "Equiv"}
    kept = [each for each in document.annotations if each.type in types and not isinstance(each, Link)]
    kept = [narrowed(each) if isinstance(each, Event) else each for each in kept]
    valid = (each for each in kept if not isinstance(each, Event) or not schema.faults(document, each))
    return document.with_annotations(without_dangling(valid))


def read_tasks(data: Path) -> Tasks:
    tasks = {}
    for task, names in CORPORA.items():
        first, *others = (list(eventmine.read(data / "corpora" / name / "train")) for name in names)
        schema = Schema.learn(first)
        tasks[task] = [*first, *(within(schema, document) for corpus in others for document in corpus)]
    return tasks


def unlabelled(data: Path) -> list[Document]:
    """The treebanks' text and the cancer abstracts' text, with no annotation of theirs."""
    texts = [each.text for each in eventmine.read(data / "corpora" / "cg13" / "train", answers=False)]
    for path in (*craft(data, "train", "test"), *sorted((data / "treebanks" / "genia-ud").glob("*.conllu"))):
        sentences = [each for each in conllu.parse(path.read_text(encoding="utf-8")) if len(each) > 7]
        lines = [each.metadata.get("text") or " ".join(word["form"] for word in each) for each in sentences]
        texts += ["\n".join(lines[start : start + 20]) for start in range(0, len(lines), 20)]
    return [Document(str(number), text) for number, text in enumerate(texts)]


def linear_models(tasks: Tasks, work: Path, cache: Path, progress: Progress) -> dict[str, Model]:
    """As in the paper, ID learns from GE by instance weighting."""
    models: dict[str, Model] = {}
    for task in CORPORA:
        if not (work / task).exists():
            sources = [tasks["ge"]] if task == "id" else []
            train(tasks[task], Config(), sources, (), cache, progress).save(work / task)
        models[task] = load(work / task)
    return models


def joint_models(tasks: Tasks, data: Path, work: Path, cache: Path, progress: Progress) -> dict[str, Model]:
    linear = linear_models(tasks, work, cache, progress)
    if not (work / "encoder").exists():
        if not (work / "examples.npz").exists():
            texts = joint.with_entities(unlabelled(data), linear["ge"])
            encoder_examples(tasks, texts, cache, progress).save(work / "examples.npz")
        joint.train_encoder(Examples.load(work / "examples.npz"), RECIPE, work, progress)
    return {task: joint.with_encoder(model, work / "encoder", task) for task, model in linear.items()}


def rebuild_events(data: Path, work: Path, progress: Progress) -> None:
    """A pilot run on 85% of each training set gives the calibration for the final run on all of it."""
    tasks, cache = read_tasks(data), work / "parses"
    parts = {task: joint.split(documents) for task, documents in tasks.items()}
    pilots = joint_models({task: each[0] for task, each in parts.items()}, data, work / "pilot", cache, progress)
    finals = joint_models(tasks, data, work / "final", cache, progress)
    shutil.copytree(work / "final" / "encoder", HOME / "encoder", dirs_exist_ok=True)
    for task, model in finals.items():
        calibration = joint.calibration(pilots[task], parts[task][1], cache)
        model = replace(
            joint.with_encoder(model, HOME / "encoder", task), calibration=calibration, corpora=CORPORA[task]
        )
        model.save(HOME / task, share_encoder=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["parser", "events", "pathway"])
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="holds corpora/ and treebanks/")
    parser.add_argument("--work", type=Path, default=Path("build/models"))
    parser.add_argument(
        "--sources", type=Path, help="the vocabularies' packages, to rebuild the name tables and tagger first"
    )
    parser.add_argument(
        "--without",
        nargs="+",
        default=(),
        choices=["cg13", "pc13", "drugprot"],
        help="leaves these corpora out of a pathway model that is built for measuring, and not installed",
    )
    options = parser.parse_args()
    if options.without and options.what != "pathway":
        parser.error("--without is for the pathway model")
    if options.sources:
        # Each in a process of its own, since the tables are loaded once and the next step reads the new ones.
        for script in (["scripts.build_names", "--sources", options.sources], ["scripts.train_tagger"]):
            subprocess.run([sys.executable, "-m", *script, "--data", options.data], check=True)
    if options.what == "parser":
        development = craft(options.data, "dev")
        train_parser(
            craft(options.data, "train", "test"),
            HOME / "parser",
            after_pass=lambda nlp: print(evaluate_parser(nlp, development), flush=True),
        )
    elif options.what == "events":
        with progress_bar() as progress:
            rebuild_events(options.data, options.work, progress)
    else:
        with progress_bar() as progress:
            rebuild_pathway(options.data, options.work, progress, options.without)


if __name__ == "__main__":
    main()
