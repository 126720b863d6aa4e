import math
from dataclasses import asdict

import click

from annotator.cli.console import console_progress, warn
from annotator.cli.root import Report, open_workspace, sanh
from corpus.errors import UserError

_A_WEEK = 7 * 24 * 60


@sanh.command()
@click.option(
    "--minutes",
    type=click.FloatRange(0, _A_WEEK),
    default=30,
    help="How long to search. With 0, only show what has been found.",
)
@click.option(
    "--top",
    type=click.IntRange(0, 100_000),
    default=5,
    help="How many of the best hard paraphrases and hard negatives to show.",
)
def funnel(minutes: float, top: int) -> Report:
    """Find hard paraphrases and hard negatives among the candidates.

    Word overlap ranks all candidates, sentence vectors the plausible ones, and an entailment model
    checks the best until the time is up. Stop it when you like: the next run goes on from there.
    """
    from model.funnel.findings import funnel_counts, hard_negatives, hard_paraphrases
    from model.funnel.run import run_funnel

    if math.isnan(minutes):
        raise UserError("Give --minutes as a number, such as 30.")
    workspace = open_workspace()
    run = run_funnel(workspace, seconds=60 * minutes, progress=console_progress())
    counts = asdict(funnel_counts(workspace))
    if not counts["candidates"]:
        warn("There are no candidates to search. Run `sanh mine` or `sanh import pairs` first.")
    elif minutes and not run.checked and counts["checked"] < counts["candidates"]:
        warn("The time was up before entailment checked a pair. Allow more --minutes.")
    best = {
        "paraphrases": hard_paraphrases(workspace, top),
        "negatives": hard_negatives(workspace, top),
    }
    lines = [f"{name.replace('_', ' '):<18}{count:>10,}" for name, count in counts.items()]
    for kind, findings in best.items():
        lines += [f"\nBest hard {kind}:"] if findings else []
        for found in findings:
            relation = found.relation.replace("_", " ")
            lines.append(
                f"  pair {found.id}, overlap {found.wor:.2f}, score {found.score:.2f}, {relation}"
            )
            lines += [f"    {found.sentence1}", f"    {found.sentence2}"]
    listed = {f"top_{kind}": [asdict(found) for found in some] for kind, some in best.items()}
    return Report({**counts, "run": asdict(run), **listed}, "\n".join(lines))


@sanh.command()
@click.option("--count", type=click.IntRange(1, 2000), default=20, help="How many pairs to make.")
@click.option("--send", is_flag=True, help="Store them, marked as made by rule, and open a round.")
def contrast(count: int, send: bool) -> Report:
    """Make contrast pairs by rule: a sentence of the corpus beside a small edit of it.

    Without --send they are only shown.
    """
    from model.contrast.sending import propose_contrasts, send_contrasts

    workspace = open_workspace()
    if send:
        opened = send_contrasts(workspace, count)
        text = f"Opened the round {opened.name} with {opened.queued:,} pairs made by rule."
        return Report({"round": opened.name, "stored": opened.queued}, text)
    made = [
        {"rule": kind, "sentence1": pair.sentence1, "sentence2": pair.sentence2}
        for pair, kind in propose_contrasts(workspace, count)
    ]
    return Report(
        {"pairs": made},
        "\n".join("{rule}\n  {sentence1}\n  {sentence2}".format(**one) for one in made),
    )
