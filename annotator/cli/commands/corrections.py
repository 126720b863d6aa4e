from dataclasses import asdict
from typing import Any

import click

from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("pair", type=int)
@click.argument("sentence", type=click.IntRange(1, 2), metavar="1|2")
@click.argument("text")
@click.option(
    "--everywhere/--only-here",
    default=True,
    help="Whether the other pairs that have the sentence change too.",
)
def correct(**options: Any) -> Report:
    """Correct a typo or a bad split in sentence 1 or 2 of a pair. Labels and splits stay."""
    from annotator.operations.corrections import correct_sentence

    result = correct_sentence(console_call(), options)
    text = f"Pairs corrected: {len(result.pairs):,}."
    if result.left:
        text += f" Left as they were, since they would repeat another pair: {len(result.left):,}."
    return Report(asdict(result), text)
