"""What an open round still needs, in sentences."""

from datetime import datetime

from corpus.labelling.rounds import Round
from corpus.labelling.work_left import Pace
from corpus.language import _, day


def round_outlook(one: Round, pace: Pace) -> str:
    if not pace.labels_left:
        return _nothing_left(one)
    if one.writing:
        left = _("Pairs still to write: {left:,}.", left=pace.labels_left)
    else:
        left = _("Labels still needed: {left:,}.", left=pace.labels_left)
    return " ".join(filter(None, (left, whom_it_waits_for(pace), _end(pace))))


def _nothing_left(one: Round) -> str:
    if one.done >= one.size:
        return _("This round is finished.")
    if one.writing:
        return _("This round is finished: nothing is left that its people can rewrite.")
    if one.done < one.expected:
        return _("Only pairs for the adjudicator are left.")
    return _("This round is finished: no more pairs were found for it.")


def whom_it_waits_for(pace: Pace) -> str:
    if pace.people_lacking:
        return _(
            "The round cannot be finished without {count} more {count:person|people}.",
            count=pace.people_lacking,
        )
    if not pace.waiting_for:
        return ""
    return _(
        "The round is waiting for {names}, whose part is {count:,}.",
        names=", ".join(pace.waiting_for),
        count=pace.their_labels,
    )


def _end(pace: Pace) -> str:
    if pace.people_lacking:
        return ""
    if pace.likely_end is None:
        return _("Its end cannot be told, since they have done none of it lately.")
    return _(
        "At {pace:,.0f} a day, the round will end around {date}.",
        pace=max(1, pace.their_labels_per_day or pace.labels_per_day),
        date=day(datetime.fromtimestamp(pace.likely_end).astimezone().date()),
    )
