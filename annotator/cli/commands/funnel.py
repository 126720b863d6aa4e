from dataclasses import asdict

import click

from annotator.cli.console import warn
from annotator.cli.root import Report, console_call, open_workspace, sanh

_FINDING = "  pair {id}, overlap {wor:.2f}, score {score:.2f}, {}\n    {sentence1}\n    {sentence2}"


@sanh.command()
@click.option(
    "--minutes",
    type=float,
    default=30,
    help="How long to search. With 0, only show what has been found.",
)
@click.option(
    "--top",
    type=int,
    default=5,
    help="How many of the best hard paraphrases and hard negatives to show.",
)
def funnel(minutes: float, top: int) -> Report:
    """Find hard paraphrases and hard negatives among the candidates.

    Word overlap ranks all candidates, sentence vectors the plausible ones, and an entailment model
    checks the best until the time is up. Stop it when you like: the next run goes on from there.
    """
    from annotator.operations import search

    call, idle = console_call(), {"encoded": 0, "checked": 0, "seconds": 0.0}
    listing = search.findings.checked({"top": top})
    run = search.funnel(call, {"minutes": minutes}) if minutes else idle
    counts = asdict(search.findings(call, listing))
    best = {kind: counts.pop(f"top_{kind}") for kind in ("paraphrases", "negatives")}
    if not counts["candidates"]:
        warn("There are no candidates to search. Run `sanh mine` or `sanh import pairs` first.")
    elif minutes and not run["checked"] and counts["checked"] < counts["candidates"]:
        warn("The time was up before entailment checked a pair. Allow more --minutes.")
    lines = [f"{name.replace('_', ' '):<18}{count:>10,}" for name, count in counts.items()]
    for kind, findings in best.items():
        lines += [f"\nBest hard {kind}:"] if findings else []
        lines += [
            _FINDING.format(found["relation"].replace("_", " "), **found) for found in findings
        ]
    listed = {f"top_{kind}": some for kind, some in best.items()}
    return Report({**counts, "run": run, **listed}, "\n".join(lines))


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
