"""`eventmine extract`"""

from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._batch import JobsOption, MeaningsOption, OutOption, ReplaceOption, meanings_in, run_batch
from eventmine.cli._console import Inputs, ModelOption, WorkspaceOption


def command(
    inputs: Inputs,
    out: OutOption,
    model: ModelOption = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least confidence that an event needs. Default: the model's own."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="Any format of `convert`; `documents` is sharded JSON Lines. "
            "Default: standoff, or documents when a cluster reads .xml.gz files."
        ),
    ] = None,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV or TSV file of your own names and their identifiers.")
    ] = None,
    meanings: MeaningsOption = None,
    replace: ReplaceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Extract events, tagging entities where a document brings none."""
    from eventmine.batch import Extraction
    from eventmine.cli._project import renaming_project
    from eventmine.cli._workspace import chosen_model
    from eventmine.extraction.manifest import BUNDLED
    from eventmine.formats.table import find_writer

    if scheduler and jobs:
        raise typer.BadParameter("a cluster uses all of its workers, so leave it out", param_hint="--jobs")
    project = renaming_project(workspace, model)
    model = chosen_model(workspace, model)
    if scheduler and model not in BUNDLED:
        model = str(Path(model).absolute())  # workers have other working folders
    if names:
        from eventmine.entities.own_names import read_names

        read_names(names)  # so that a fault in it is told once, and at once
    only_statements = bool(format and find_writer(format).statements and not meanings)
    task = Extraction(model, threshold, names and names.absolute(), only_statements)
    if project is None:
        return run_batch(task, inputs, out, format, jobs, scheduler, replace, meanings_in(meanings))

    from eventmine.curation.project.extracting import RenamedExtraction

    renamed = RenamedExtraction(task, project)
    return run_batch(renamed, inputs, out, format, jobs, scheduler, replace, project.meanings(meanings_in(meanings)))
