from dataclasses import asdict
from typing import Any

import click

from annotator.cli.console import counted, warn
from annotator.cli.root import Report, console_call, sanh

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
@click.option("--out", type=click.Path(dir_okay=False), help="Write all finds to this file.")
@click.option(
    "--open-round", is_flag=True, help="Open a round on the --top unused finds of each kind."
)
def funnel(minutes: float, top: int, out: str | None, open_round: bool) -> Report:
    """Search the candidates by meaning, for hard paraphrases and hard negatives.

    Words rank all candidates, sentence vectors the plausible ones, and an entailment model reads
    the best until the time is up. Stop it when you like: the next run goes on from there. The
    first run downloads two models (1.1 GB) from huggingface.co.
    """
    from annotator.operations import search

    call, listing = console_call(), search.findings.checked({"top": top})
    saving = search.save_finds.checked({"out": out})
    idle = {"encoded": 0, "checked": 0, "seconds": 0.0, "found": 0}
    run: dict[str, Any] = search.funnel(call, {"minutes": minutes}) if minutes else idle
    data = asdict(search.findings(call, listing))
    warn(*run.get("warnings", ()))
    if not data["candidates"]:
        warn("There are no candidates to search. Run `sanh mine` or `sanh import pairs` first.")
    elif minutes and not run["checked"] and data["checked"] < data["candidates"]:
        warn("The time was up before entailment checked a pair. Allow more --minutes.")
    counts = {name: count for name, count in data.items() if not name.startswith("top_")}
    lines = [f"{name.replace('_', ' '):<18}{count:>10,}" for name, count in counts.items()]
    for kind in ("paraphrases", "negatives"):
        lines += [f"\nBest hard {kind}:"] if data[f"top_{kind}"] else []
        for found in data[f"top_{kind}"]:
            lines.append(_FINDING.format(found["relation"].replace("_", " "), **found))
    if out:
        data["written"] = search.save_finds(call, saving).written
        lines.append(f"\nWrote {data['written']:,} finds to {out}.")
    if open_round:
        opened = search.open_round_on_finds(call, listing)
        data["round"] = opened.name
        lines.append(f"\nOpened the round {opened.name} with {counted(opened.queued, 'pairs')}.")
    elif data["checked"]:
        lines.append("\nNext: sanh forecast, which names the next step.")
    return Report(data | {"run": run}, "\n".join(lines))


@sanh.command()
@click.option("--count", type=click.IntRange(1, 2000), default=20, help="How many pairs to make.")
@click.option("--send", is_flag=True, help="Store them, marked as made by rule, and open a round.")
def contrast(count: int, send: bool) -> Report:
    """Make contrast pairs by rule: a sentence of the corpus beside a small edit of it.

    Without --send they are only shown.
    """
    from annotator.operations import contrasts

    call, options = console_call(), {"count": count}
    if send:
        sent = contrasts.contrast(call, options | {"send": True})
        stored = counted(sent["stored"], "pairs")
        return Report(sent, f"Opened the round {sent['round']} with {stored} made by rule.")
    made = [
        {"rule": kind, "sentence1": pair.sentence1, "sentence2": pair.sentence2}
        for pair, kind in contrasts.propose_contrasts(call, options)
    ]
    return Report(
        {"pairs": made},
        "\n".join("{rule}\n  {sentence1}\n  {sentence2}".format(**one) for one in made),
    )
