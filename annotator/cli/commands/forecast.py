from dataclasses import asdict
from typing import Any

import click

from annotator.cli.commands.rounds import round_group
from annotator.cli.console import counted, warn
from annotator.cli.root import Report, console_call, sanh

_COMMANDS = {
    "crawl": "sanh crawl --limit 2000",
    "mine": "sanh mine",
    "search": "sanh funnel",
    "invite": "sanh user invite NAME",
    "practise": "sanh round next",
    "round": "sanh round next",
    "write": "sanh round next",
    "adjudicate": "sanh serve",
    "release": "sanh release {name}",
}


@sanh.command()
def forecast() -> Report:
    """Show the corpus against its target: what remains, and the one thing to do next."""
    from pydantic_core import to_jsonable_python

    from annotator.operations import forecast as operations
    from corpus.forecast.wording import outlook_lines, progress_lines
    from corpus.releases.shelf import next_name

    call = console_call()
    found = operations.forecast(call)
    step = found.next
    lines = [
        *progress_lines(found),
        "",
        *outlook_lines(found),
        "",
        f"{'Now' if step.under_way or step.step == 'done' else 'Next'}: {step.title}. {step.why}",
    ]
    if step.step in _COMMANDS and not step.under_way:
        lines.append(f"Run: {_COMMANDS[step.step].format(name=next_name(call.workspace))}")
    return Report(to_jsonable_python(found), "\n".join(lines))


@round_group.command("next")
def next_round() -> Report:
    """Close the finished rounds, and open the ones that `sanh forecast` suggests.

    That is practice at first, and then labelling or writing, for the same people as before.
    """
    from annotator.operations.forecast import open_suggested_rounds

    opened = open_suggested_rounds(console_call())
    warn(*dict.fromkeys(warning for one in opened for warning in one.warnings))
    lines = [f"Opened {one.name} for {counted(one.size, 'pairs')}." for one in opened]
    lines.append("People work on it in the app, so keep `sanh serve` running.")
    return Report({"rounds": [asdict(one) for one in opened]}, "\n".join(lines))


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
