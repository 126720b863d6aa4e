from dataclasses import asdict
from typing import Any

import click

from annotator.cli.console import counted, table
from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("names", nargs=-1, metavar="[OUTLET]...")
@click.option(
    "--check",
    is_flag=True,
    help="Fetch one feed and one article of each outlet, or of those named. Stores nothing.",
)
def outlets(names: tuple[str, ...], check: bool) -> Report:
    """List the outlets, with each one's last success and its failures by reason."""
    from annotator.operations.outlets import check_outlets, list_outlets
    from vietnamese.timestamps import iso_time

    if check:
        tried = check_outlets(console_call(), {"outlets": names, "vouched": True})
        return Report(tried, "\n\n".join(map(_trial_text, tried["outlets"])))
    if names:
        raise click.UsageError("Outlets are named only with --check.")
    entries: list[dict[str, Any]] = [
        asdict(one)
        | {"last_success": iso_time(one.last_success), "last_visit": iso_time(one.last_visit)}
        for one in list_outlets(console_call())
    ]
    rows = (
        [
            entry["host"] + " (excluded)" * entry["excluded"],
            *(entry[key] for key in ("name", "stored", "waiting")),
            entry["last_success"] or "never",
            ", ".join(f"{count} {reason}" for reason, count in entry["failures"].items()),
        ]
        for entry in entries
    )
    header = ["outlet", "name", "crawled", "waiting", "last success", "failures"]
    return Report({"outlets": entries}, table(header, rows))


def _trial_text(trial: dict[str, Any]) -> str:
    lines = [f"{trial['host']}: {'works' if trial['ok'] else 'gave no article'}"]
    if trial["listing"]:
        lines.append(f"Listing:   {trial['listing']} ({counted(trial['links'], 'links')})")
    if sentences := trial["sentences"]:
        lines += [
            f"Article:   {trial['article']}",
            f"Title:     {trial['title']} ({trial['published'] or 'no date'})",
            f"Sentences: {len(sentences)}, from “{sentences[0]}” to “{sentences[-1]}”",
        ]
    return "\n  ".join(lines + [f"! {advice}" for advice in trial["advice"]])
