"""Commands that use models outside Sánh."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.console import stored_and_dropped, warn
from annotator.cli.root import Report, console_call, import_group, sanh
from corpus.records import RewritingKind


@sanh.command()
@click.argument("write", type=click.Choice(get_args(RewritingKind), case_sensitive=False))
@click.option("--count", default=50, help="How many pairs.")
@click.option("--test", is_flag=True, help="Write for the dev and test groups too.")
def generate(**options: Any) -> Report:
    """Have the lab's language model write pairs, for people to label.

    It needs url and model under [llm] in settings.toml, and any key in SANH_LLM_KEY.
    """
    from annotator.operations import other_models

    made = other_models.generate(console_call(), options)
    warn(*made.warnings)
    lines = [
        stored_and_dropped(made.stored, f"pairs by {made.model} at {made.host}", made.dropped),
        "They go first into the next round: sanh round open" if made.stored else "",
    ]
    return Report(asdict(made), "\n".join(filter(None, lines)))


@import_group.command("scores")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="What to call the program that gave them.")
@click.option("--score", metavar="COLUMN", help="The column of scores, if the file has several.")
@click.option("--sheet", help="The workbook's sheet.")
@click.option("--encoding", help="The encoding of text that is not Unicode, such as cp1258.")
def import_scores(**options: Any) -> Report:
    """Let another program's scores rank the candidates.

    FILE has `score`, from 0 to 1, and either `sentence1` and `sentence2` or the `id` that
    `sanh export candidates` gave.
    """
    from annotator.operations import other_models

    done = other_models.import_scores(console_call(), options)
    warn(*done.warnings)
    lines = [
        stored_and_dropped(done.stored, "scores", done.dropped),
        f"{done.model} version {done.version} now pre-scores. To go back: sanh rollback",
    ]
    return Report(asdict(done), "\n".join(lines))
