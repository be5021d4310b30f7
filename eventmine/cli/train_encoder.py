from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import progress_bar, say
from eventmine.cli._training import OutOption, SeedOption, read_corpus
from eventmine.encoder.recipe import Recipe
from eventmine.errors import EventMineError


def command(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS...", help="Standoff corpora. Each becomes a model; all share one encoder."),
    ],
    out: OutOption,
    start: Annotated[str, typer.Option(metavar="NAME", help="A Hugging Face name or folder.")] = Recipe.start,
    layers: Annotated[int | None, typer.Option(min=1, help="Keep only this many of its layers.")] = None,
    teacher: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fine-tune this larger model, and distil it into the first.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT", help="More text, for the language passes and for distilling.")
    ] = None,
    language_passes: Annotated[int, typer.Option(min=0, help="Masked-language passes before fine-tuning.")] = 0,
    passes: Annotated[int, typer.Option(min=1, help="Fine-tuning passes.")] = Recipe.passes,
    distilling_passes: Annotated[int, typer.Option(min=1)] = Recipe.distilling_passes,
    batch_size: Annotated[int, typer.Option(min=1)] = Recipe.batch_size,
    seed: SeedOption = 0,
) -> None:
    """Train models with a transformer encoder, on a GPU if there is one. Run it again to resume."""
    if not all(map(find_spec, ("torch", "transformers", "onnx"))):
        raise EventMineError('Training an encoder needs the train extra: pip install ".[train]" in the checkout')
    from eventmine.extraction.config import Config
    from eventmine.extraction.stored import check_destination
    from eventmine.extraction.training.joint import train_jointly
    from eventmine.formats import read

    names = ["-".join(path.resolve().parts[-2:]) for path in corpora]
    if len(set(names)) < len(names):
        raise EventMineError("Two corpora would give models of one name: rename a folder")
    for name in names:
        check_destination(out / name)
    tasks = dict(zip(names, read_corpus([[path] for path in corpora]), strict=True))
    recipe = Recipe(start, layers, teacher, language_passes, passes, distilling_passes, batch_size, seed)
    with progress_bar() as progress:
        texts = list(read(*unlabelled or (), answers=False))
        models = train_jointly(tasks, texts, recipe, Config(seed=seed), out / "checkpoints", progress)
    for name, model in models.items():
        model.save(out / name)
        typer.echo(out / name)
    say(f"{out / 'checkpoints'} is needed only to resume, and can be deleted.")
