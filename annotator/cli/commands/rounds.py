import time
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.console import counted, table, warn
from annotator.cli.root import Report, console_call, sanh
from corpus.records import WritingKind


@sanh.group("round")
def round_group() -> None:
    """Open, list and close rounds of labelling and of writing."""


@round_group.command("open")
@click.argument("name", default="")
@click.option(
    "--size",
    type=int,
    help="How many pairs (default 500; writing 100; practice 20, or the whole shipped set).",
)
@click.option(
    "--strategy",
    type=str.lower,
    metavar="NAME",
    help="mix (the default), random, uncertainty, disagreement, likely-paraphrase, "
    "hard-paraphrase, hard-negative or target-mix.",
)
@click.option("--pairs", type=click.Path(path_type=Path), help="A file that lists the pairs.")
@click.option("--labels", "labels_per_pair", default=2, help="Independent labels for each pair.")
@click.option("--person", "people", metavar="NAME", multiple=True, help="Default: all annotators.")
@click.option("--hints", is_flag=True, help="Show the model's score. This biases the labels.")
@click.option("--highlight/--no-highlight", default=True, help="Mark the differing words.")
@click.option("--gold", "gold_share", default=0.0, help="The share of pairs with a known answer.")
@click.option("--practice", is_flag=True, help="Pairs with feedback, outside kappa.")
@click.option(
    "--practice-set",
    type=click.Choice(["shipped", "settled"], case_sensitive=False),
    help="Default: the workspace's settled pairs, or the shipped set if it has none.",
)
@click.option(
    "--relations/--no-relations", default=True, help="Ask for a relation, or for yes or no."
)
@click.option(
    "--write",
    type=click.Choice(get_args(WritingKind), case_sensitive=False),
    help="Open a round in which people write pairs, for others to label.",
)
@click.option(
    "--recheck",
    is_flag=True,
    help="A blind third reading of 100 random final labels, by default by the lead.",
)
@click.option("--corpus", metavar="NAME", help="The base corpus to recheck, in place of new pairs.")
@click.option("--seed", type=click.IntRange(0), help="Makes the choice of pairs repeatable.")
def open_round(**options: Any) -> Report:
    """Open a round. While the app runs, it is filled as people work through it."""
    from annotator.operations import rounds

    opened = rounds.open_round(console_call(), options)
    warn(*opened.warnings)
    return Report(asdict(opened), f"Opened {opened.name} for {counted(opened.size, 'pairs')}.")


@round_group.command("close")
@click.argument("name", required=False)
def close_round(name: str | None) -> Report:
    """Close a round, so that its labels can no longer change. Name it if several are open."""
    from annotator.operations import rounds

    closed = rounds.close_round(console_call(), {"round": name})
    text = f"Closed {closed.name}. Pairs with all their labels: {closed.done:,}."
    return Report(asdict(closed), text)


@round_group.command("list")
def list_rounds() -> Report:
    """List the rounds with their progress and likely end, and the scores of practice."""
    from annotator.operations.following import follow_rounds

    found, rows, scores = follow_rounds(console_call()), [], []
    for one in found:
        end = one.pace and one.pace.likely_end
        pace = (
            (f"{one.pace.labels_per_day:,.0f}", time.strftime("%Y-%m-%d", time.localtime(end)))
            if one.pace and end
            else "--"
        )
        rows.append(
            (one.name, one.kind, "open" if one.is_open else "closed", one.done, one.expected, *pace)
        )
        scores += [
            (one.name, name, f"{s.right}/{s.asked}", f"{s.relations_right}/{s.relations_asked}")
            for name, s in one.scores.items()
        ]
    text = table(("round", "kind", "state", "done", "size", "labels a day", "likely end"), rows)
    if scores:
        text += "\n\n" + table(("practice", "name", "yes or no right", "relation right"), scores)
    return Report({"rounds": [asdict(one) for one in found]}, text)


@sanh.command()
@click.option("--round", "name", metavar="NAME", help="Only this round's labels.")
def agreement(name: str | None) -> Report:
    """Show Cohen's kappa for each two annotators, alpha for all, and both on relations."""
    from annotator.operations import reports
    from corpus.agreement.recheck import describe_recheck

    report = reports.agreement(console_call(), {"round": name})
    data = report.as_json()
    columns = ("kappa", "low", "high", "raw_agreement", "prevalence", "ac1")
    rows = [
        (" & ".join(two["annotators"]), two["n"], *(_figure(two[key]) for key in columns))
        for two in data["pairs"]
    ]
    lines = [table(("annotators", "n", *columns), rows), f"alpha: {_figure(data['alpha'])}"]
    if (relations := data["relations"])["n"]:
        kappa, alpha = _figure(relations["kappa"]), _figure(relations["alpha"])
        lines.append(f"relations: n {relations['n']}, kappa {kappa}, alpha {alpha}")
        for one in relations["confusions"]:
            examples = ", ".join(f"#{pair}" for pair in one["pairs"][:5])
            lines.append(f"  {' or '.join(one['relations'])}: {one['count']}, such as {examples}")
    why = {two.agreement.why_undefined() for two in report.between() if two.agreement.undefined}
    lines = [*lines, *why] if rows else [report.overall().why_undefined()]
    return Report(data, "\n".join([*lines, *map(describe_recheck, report.rechecks())]))


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
