"""`eventmine coref`"""

from typing import Annotated, Literal

import typer

from eventmine.cli._batch import JobsOption, OutOption, ReplaceOption, run_batch
from eventmine.cli._console import Inputs, ModelOption, WorkspaceOption, say


def command(
    inputs: Inputs,
    out: OutOption,
    method: Annotated[
        Literal["learned", "rules", "paper"],
        typer.Option(help="The learned ranker (non-profit research only), our rules, or the paper's rules."),
    ] = "learned",
    model: ModelOption = None,
    jobs: JobsOption = None,
    replace: ReplaceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Link pronouns and phrases to what they refer to, in the COREF task's format.

    The model only tags the entities of documents that bring none.
    """
    from eventmine.batch import Resolution
    from eventmine.cli._workspace import chosen_model

    if method == "learned":
        say("The learned ranker is for non-profit research only; --method rules has no such limit.")
    run_batch(Resolution(chosen_model(workspace, model), method), inputs, out, "coref", jobs, replace=replace)
