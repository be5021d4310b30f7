"""`eventmine agreement`: how far the curators' independent reviews agree."""

import json
from typing import Annotated

import typer

from eventmine.cli._console import WorkspaceOption, progress_bar, say


def command(
    blind: Annotated[bool, typer.Option("--blind", help="Only documents annotated without suggestions.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every pair by type.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure how far curators agree, by kind of annotation, by type and by pair."""
    from eventmine.curation.team.agreement_report import to_json, to_text
    from eventmine.curation.team.agreement_scores import measure_agreement
    from eventmine.curation.workspace import Workspace

    with Workspace.existing(workspace) as opened:
        say(f"Workspace: {opened.place}")
        with progress_bar() as progress:
            agreement = measure_agreement(opened, blind_only=blind, progress=progress)

    if as_json:
        print(json.dumps(to_json(agreement), indent=2))
    elif agreement.documents:
        print(to_text(agreement))
    else:
        print(f"No {'blind ' * blind}document has two finished reviews.")
