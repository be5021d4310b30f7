"""`eventmine retrain`: what the Retrain button does, in the foreground."""

from pathlib import Path
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say
from eventmine.errors import EventMineError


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
    workspace: WorkspaceOption = None,
) -> None:
    """Learn from the corrections, and activate the new version unless it is worse."""
    from eventmine.curation.retraining import jobs, worker
    from eventmine.curation.retraining.versions import versions
    from eventmine.curation.store.location import system_user
    from eventmine.curation.workspace import Workspace

    def run(kind: jobs.Kind) -> None:
        job, new = jobs.register(opened, kind, system_user(), base_corpus)
        if not new:
            advice = "Wait for it, or run `eventmine retrain --cancel`."
            raise EventMineError(f"{job.curator} has a {job.kind} job running. {advice}")
        with progress_bar() as progress:
            print(worker.run(opened, job, progress))

    if cancel:
        with Workspace.existing(workspace) as opened:
            job = jobs.cancel(opened)
        print(f"Cancelled {job.curator}'s {job.kind} job." if job else "No job is running.")
        return

    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        run("retrain")
        if comparison := versions(opened)[-1].comparison:
            print(f"{'Type':<30}{'Events':>8}{'Old F':>8}{'New F':>8}")
            for type, (events, old, new) in comparison.by_type.items():
                print(f"{type:<30}{events:>8}{old:>8.1f}{new:>8.1f}")
        if refresh:
            run("refresh")
