import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventmine.cli._console import batch, say
from eventmine.errors import EventMineError

if TYPE_CHECKING:
    from eventmine.scoring import Scores


def command(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The gold corpus: a file, folder or archive.")],
    answers: Annotated[Path, typer.Argument(metavar="ANSWERS", help="The answers; .a2 files alone will do.")],
    task: Annotated[
        str | None,
        typer.Option(
            help="core, arguments, modifications, full, coref, entities, relations or attributes. "
            "By default core, or relations for a corpus that has those and no events."
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Want exact spans, and nested events in full.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Score answers against a gold corpus, as the BioNLP shared tasks do."""
    from eventmine.scoring import TASKS, Scores, read_pairs, score

    if task and task not in TASKS:
        raise typer.BadParameter(f"choose one of {', '.join(TASKS)}", param_hint="--task")
    with batch() as problems:
        by_task = dict.fromkeys([task] if task else ["core", "relations"], Scores())
        for pair in read_pairs(gold, answers, problems, say):
            by_task = {name: total + score(*pair, name, strict) for name, total in by_task.items()}
        task = next((name for name, total in by_task.items() if total.total.gold), task or "core")
        scores = by_task[task]
        if problems.count:
            raise EventMineError("No score is given, since it would leave out the files named above.")
    print(json.dumps({"task": task, "strict": strict, **scores.to_json()}, indent=2) if as_json else table(scores))
    if task == "full":
        say("The full task follows the paper's description; it has not been checked against the organisers' scorers.")


def table(scores: "Scores") -> str:
    rows = [*sorted(scores.by_type.items()), ("Total", scores.total)]
    width = max(len(type) for type, _ in rows)
    lines = [f"{'Type':{width}}  {'Gold (matched)':>15}  {'Answers (matched)':>17}  Recall  Precision       F"]
    for type, each in rows:
        gold, answers = f"{each.gold} ({each.matched_gold})", f"{each.answers} ({each.matched_answers})"
        lines.append(
            f"{type:{width}}  {gold:>15}  {answers:>17}  {each.recall:6.2f}  {each.precision:9.2f}  {each.f:6.2f}"
        )
    return "\n".join(lines)
