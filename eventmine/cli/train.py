from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say
from eventmine.cli._training import CacheOption, OutOption, SeedOption, read_corpus

_METHODS = "The paper's methods"


def _switch(help: str) -> typer.models.OptionInfo:
    return typer.Option(help=help, rich_help_panel=_METHODS)


def command(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Standoff folders or archives.")],
    out: OutOption,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="CORPUS", help="Also learn from this corpus, by instance weighting.")
    ] = None,
    stack: Annotated[
        list[str] | None, typer.Option(metavar="M", help="Use this model's scores as features, instead of ge's.")
    ] = None,
    linear: Annotated[bool, typer.Option("--linear", help="Stack on no model: the paper's linear pipeline.")] = False,
    parser: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further spaCy pipeline, installed or in a folder.")
    ] = None,
    seed: SeedOption = 0,
    cache: CacheOption = None,
    workspace: WorkspaceOption = None,
    trigger_filtering: Annotated[bool, _switch("Only words seen as triggers are candidates.")] = True,
    dictionary_expansion: Annotated[bool, _switch("Use related words from WordNet.")] = True,
    type_generalisation: Annotated[bool, _switch("Share features between like types.")] = True,
    cross_validation: Annotated[bool, _switch("Train each detector on out-of-fold output.")] = True,
    parse_modification: Annotated[bool, _switch("Anaphors and antecedents share dependencies.")] = True,
    feature_extension: Annotated[bool, _switch("Arguments have their anaphors' features.")] = True,
    instance_weighting: Annotated[bool, _switch("Weight sources by Equation 1, or just add them.")] = True,
) -> None:
    """Train a model on any standoff corpus."""
    from dataclasses import replace

    from eventmine.curation.store.location import resolve_model
    from eventmine.extraction.config import Config
    from eventmine.extraction.model import load
    from eventmine.extraction.stored import check_destination
    from eventmine.extraction.training.from_corpus import DEFAULT_STACK, train
    from eventmine.extraction.training.unlearnable import unlearnable

    if linear and stack:
        raise typer.BadParameter("give one or the other", param_hint="--linear and --stack")
    check_destination(out)
    config = Config(
        trigger_filtering=trigger_filtering,
        dictionary_expansion=dictionary_expansion,
        type_generalisation=type_generalisation,
        cross_validation=cross_validation,
        parse_modification=parse_modification,
        feature_extension=feature_extension,
        instance_weighting=instance_weighting,
        parsers=tuple(str(Path(name).resolve()) if Path(name).is_dir() else name for name in parser or ()),
        seed=seed,
    )
    stacked = [load(resolve_model(workspace, name)) for name in stack or ()]
    if not stack and not linear:
        stacked = [load(DEFAULT_STACK)]
    target, *sources = read_corpus([corpora, *([path] for path in source or ())])
    with progress_bar() as progress:
        model = train(target, config, sources, stacked, cache, progress)
    replace(model, corpora=tuple("/".join(path.resolve().parts[-2:]) for path in corpora)).save(out)
    learned = f"{len(model.schema.events)} event types"
    if relations := model.labels("relations")[:-1]:
        learned += f" and {len(relations)} relation types"
    say(f"Learned {learned} from {len(target)} documents.")
    for line in unlearnable(target, model.schema):
        say(line)
    typer.echo(out)
