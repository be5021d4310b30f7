"""`eventmine models`: list the model versions, or make one active."""

from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import WorkspaceOption, say
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.curation.retraining.versions import Version
    from eventmine.curation.workspace import Workspace

command = typer.Typer(help="List the model versions and how curators took their suggestions, or make one active.")


@command.callback(invoke_without_command=True)
def show(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    context.obj = workspace
    if context.invoked_subcommand:
        return
    from eventmine.curation.store.location import DEFAULT_MODEL, has_database, workspace_folder
    from eventmine.curation.workspace import Workspace
    from eventmine.extraction.manifest import BUNDLED

    bundled = dict.fromkeys(BUNDLED, "bundled")
    if not (workspace or has_database(workspace_folder())):
        _print_models(bundled, DEFAULT_MODEL)
        return

    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        _print_models(_descriptions(opened, bundled), opened.active_model)
        _print_acceptance(opened)
        _print_jobs(opened)


def _print_models(descriptions: dict[str, str], active: str) -> None:
    for name, description in descriptions.items():
        print(f"* {name:<7} {description} (active)" if name == active else f"  {name:<7} {description}")


def _descriptions(workspace: "Workspace", bundled: dict[str, str]) -> dict[str, str]:
    from eventmine.curation.retraining.acceptance import acceptance
    from eventmine.curation.retraining.versions import has_files, versions

    descriptions = dict(bundled)
    for version in versions(workspace):
        descriptions[version.name] = _description(version)
        if not has_files(workspace, version.name):
            descriptions[version.name] += ", files removed"
    descriptions.setdefault(workspace.active_model, "folder")

    for name, tally in acceptance(workspace).items():
        if name in descriptions:
            descriptions[name] += f", {tally.rate:.0%} of its suggestions accepted"
    return descriptions


def _print_acceptance(workspace: "Workspace") -> None:
    from eventmine.curation.queries.tallies import KINDS
    from eventmine.curation.retraining.acceptance import over_time

    periods = over_time(workspace)
    if not periods:
        return
    kinds = [kind for kind in KINDS if any(kind in period.by_kind for period in periods)]
    print("\nSuggestions accepted, of those decided")
    print(
        f"{'Documents':<12}{'Date':<12}{'Model':<9}" + "".join(f"{kind.capitalize():>15}" for kind in [*kinds, "all"])
    )

    for period in periods:
        tallies = [*map(period.by_kind.get, kinds), period.total]
        cells = (f"{tally.rate:.0%} of {tally.decided:,}" if tally else "-" for tally in tallies)
        when = f"{f'{period.first}-{period.last}':<12}{period.began.astimezone():%Y-%m-%d}"
        print(f"{when}  {period.model:<9}" + "".join(f"{cell:>15}" for cell in cells))


def _print_jobs(workspace: "Workspace") -> None:
    from eventmine.curation.retraining import automatic, jobs

    if every := automatic.interval(workspace):
        done = automatic.newly_finished(workspace)
        print(f"\nIt retrains every {counted(every, 'finished document')}, and has {done:,} since the last run.")

    job = jobs.latest(workspace)
    if job and job.state is jobs.JobState.RUNNING:
        print(f"Running: {job.title} ({job.fraction:.0%}, {job.stage}).")
    elif job and job.state is jobs.JobState.FAILED and job.message:
        print(f"Failed: {job.title}. {job.message}")


def _description(version: "Version") -> str:
    parts = [
        f"{version.created.astimezone():%Y-%m-%d %H:%M}",
        f"{version.base} and {counted(version.documents, 'reviewed document')}",
    ]
    if scores := version.comparison:
        parts.append(f"held-out F {scores.new_f:.1f} ({scores.old_model}: {scores.old_f:.1f})")
    return ", ".join(parts)


@command.command()
def use(
    context: typer.Context,
    model: Annotated[
        str, typer.Argument(metavar="M", help="A bundled model, a version in the workspace, or a folder.")
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Make a model the active one."""
    from eventmine.curation.retraining import automatic
    from eventmine.curation.retraining.versions import activate
    from eventmine.curation.workspace import Workspace

    with Workspace(workspace or context.obj) as opened:
        say(f"Workspace: {opened.place}")
        activate(opened, model)
        print(f"{opened.active_model} is now active.")
        if job := automatic.start_if_due(opened):
            say(job.started_note)
