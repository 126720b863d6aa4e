from typing import Any

import click

from annotator.cli.root import Report, console_call, sanh

_COMMANDS = {
    "crawl": "sanh crawl",
    "mine": "sanh mine",
    "search": "sanh funnel",
    "invite": "sanh user add NAME",
    "practise": "sanh round open --practice",
    "round": "sanh round open --size {size}",
    "write": "sanh round open --write equalise, and the same with reword and with twist",
    "adjudicate": "sanh serve, and open Adjudicate",
    "release": "sanh release NAME",
}


@sanh.command()
def forecast() -> Report:
    """Show the corpus against its target: what remains, and the one thing to do next."""
    from pydantic_core import to_jsonable_python

    from annotator.operations import forecast as operations
    from corpus.forecast.steps import round_size
    from corpus.forecast.wording import outlook_lines, progress_lines

    found = operations.forecast(console_call())
    step = found.next
    lines = [
        *progress_lines(found),
        "",
        *outlook_lines(found),
        "",
        f"Next: {step.title}. {step.why}",
    ]
    if step.step in _COMMANDS and not step.under_way:
        lines.append(f"Run: {_COMMANDS[step.step].format(size=round_size(found))}")
    return Report(to_jsonable_python(found), "\n".join(lines))


@sanh.command()
@click.option("--size", type=int, metavar="PAIRS", help="Pairs with a final label.")
@click.option("--paraphrase-share", metavar="SHARE", help="Such as 0.4 or 40%.")
@click.option("--hard-share", metavar="SHARE", help="Of pairs on which word overlap misleads.")
@click.option("--date", metavar="DAY", help="Such as 2027-06-30 or 30/6/2027; '' for none.")
def target(**given: Any) -> Report:
    """Show or change the corpus that `sanh forecast` and the Overview aim for."""
    from annotator.operations.forecast import set_target
    from corpus.forecast.target import Target

    call, changes = console_call(), {k: value for k, value in given.items() if value is not None}
    wanted = set_target(call, changes) if changes else Target.load(call.workspace)
    text = (
        f"Pairs: {wanted.size:,}, of which {wanted.paraphrase_share:.0%} paraphrases and "
        f"{wanted.hard_share:.0%} hard. Date: {wanted.date or 'none'}."
    )
    return Report(wanted.model_dump(mode="json"), text)
