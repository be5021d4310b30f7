"""`eventmine retrain`: what the Retrain button does, in the foreground."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say
from eventmine.errors import EventMineError
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.curation.retraining.comparison import Comparison
    from eventmine.curation.workspace import Workspace


def command(
    base_corpus: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The base model's training corpus, for instance weighting.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Then refresh the unreviewed suggestions with the active model.")
    ] = False,
    cancel: Annotated[
        bool, typer.Option("--cancel", help="Cancel the retraining or refresh that is running, and start none.")
    ] = False,
    every: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="From now on, retrain in the background every N finished documents, and refresh the unopened ones. "
            "0 turns that off.",
        ),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Learn from the corrections, and activate the new version unless it is worse."""
    from eventmine.curation.retraining import automatic, jobs, worker
    from eventmine.curation.retraining.versions import versions
    from eventmine.curation.store.location import system_user
    from eventmine.curation.workspace import Workspace

    def run(kind: jobs.Kind) -> None:
        job, new = jobs.register(opened, kind, system_user(), base_corpus)
        if not new:
            advice = "Wait for it, or run `eventmine retrain --cancel`."
            raise EventMineError(f"Only one job runs at a time, and {job.title} is running. {advice}")
        with progress_bar() as progress:
            print(worker.run(opened, job, progress))

    if (cancel or every is not None) and (base_corpus or refresh):
        raise EventMineError("--cancel and --every start no run here, so they go without --base-corpus and --refresh.")

    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        if every is not None:
            _set_interval(opened, every)
        if cancel:
            job = jobs.cancel(opened)
            print(f"Cancelled {job.title}." if job else "No job is running.")
            return

        if every is None:
            run("retrain")
            if comparison := versions(opened)[-1].comparison:
                _print_scores(comparison)
            if refresh:
                run("refresh")
        if job := automatic.start_if_due(opened):
            say(job.started_note)


def _set_interval(workspace: "Workspace", every: int) -> None:
    from eventmine.curation.retraining import automatic

    automatic.set_interval(workspace, every)
    if every:
        print(f"The workspace now retrains every {counted(every, 'finished document')}.")
    else:
        print("The workspace now retrains only when asked.")


def _print_scores(comparison: "Comparison") -> None:
    for kind, total in comparison.by_kind.items():
        print(f"\n{kind.capitalize():<30}{'Reviewed':>9}{'Old F':>8}{'New F':>8}")
        for type, (reviewed, old, new) in {**comparison.types_of(kind), f"All {kind}": total}.items():
            print(f"{type:<30}{reviewed:>9}{old:>8.1f}{new:>8.1f}")
