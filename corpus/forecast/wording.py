"""A forecast in sentences, the same for the command and the Overview."""

from corpus.forecast.estimate import Forecast
from corpus.language import _, number
from corpus.reports.audit_report import verdict

LOWEST_KAPPA = 0.6


def progress_lines(forecast: Forecast) -> dict[str, float]:
    """Return a line for each part of the target, with the share of it that has been reached."""
    corpus, target = forecast.corpus, forecast.target
    parts = (
        (_("Pairs with a final label"), corpus.labelled, target.size),
        (_("Paraphrases"), corpus.paraphrases, target.paraphrases),
        (_("Hard pairs"), corpus.hard, target.hard),
    )
    return {
        _("{name}: {have:,} of {wanted:,}", name=name, have=have, wanted=wanted): (
            min(1.0, have / wanted) if wanted else 1.0
        )
        for name, have, wanted in parts
    }


def outlook_lines(forecast: Forecast) -> list[str]:
    hardness = verdict(forecast.shortcut_auc, with_cosine=forecast.cosine_tried)
    if forecast.reached:
        return [_("The corpus has reached its target."), *hardness, *_agreement(forecast)]
    articles = _("Articles still to collect: {count:,}.", count=forecast.articles_needed)
    remaining = [_labels(forecast), *_writing(forecast), articles]
    remaining += [_days(forecast), *_date(forecast)] if forecast.labels_needed else []
    return [_yield(forecast), *remaining, *hardness, *_agreement(forecast)]


def _agreement(forecast: Forecast) -> list[str]:
    if forecast.kappa is None:
        return []
    line = _("The annotators' agreement (kappa): {kappa:.2f}.", kappa=forecast.kappa)
    if forecast.kappa < LOWEST_KAPPA:
        line += " " + _("That is low. Find the cause on the Dashboard before the next round.")
    return [line]


def _yield(forecast: Forecast) -> str:
    if not forecast.yields:
        return _(
            "No pair has been settled yet, so new ones are assumed to come in the target's shares."
        )
    shares = {
        name: _("{share:.0%} ({low:.0%} to {high:.0%})", **vars(forecast.yields[name]))
        for name in ("paraphrases", "hard")
    }
    return _(
        "Yield of the latest settled pairs ({count:,}), with 95% intervals: {paraphrases} "
        "paraphrases, and {hard} hard pairs.",
        count=forecast.yield_pairs,
        **shares,
    )


def _writing(forecast: Forecast) -> list[str]:
    line = _("Pairs still to write: {left:,}.", left=forecast.written_needed)
    return [line] if forecast.written_needed else []


def _labels(forecast: Forecast) -> str:
    if not forecast.labels_needed:
        return _("The pairs that wait for the adjudicator may be enough to reach the target.")
    count = _about(forecast.labels_needed, forecast.labels_interval)
    return _("Labels still to give: {count}.", count=count)


def _days(forecast: Forecast) -> str:
    slowest = ", ".join(forecast.waiting_for)
    if forecast.people_lacking:
        return _("The days that remain cannot be told until the team has enough annotators.")
    if forecast.days is None and slowest and forecast.labels_a_day:
        return _(
            "The days that remain cannot be told: they depend on {names}, who did no work lately.",
            names=slowest,
        )
    if forecast.days is None:
        return _("Nobody has labelled lately, so the days that remain cannot be told yet.")
    count = _about(forecast.days, forecast.days_interval or (forecast.days, forecast.days))
    line = _("Days that remain, at each person's own pace: {count}.", count=count)
    return f"{line} {_('That depends on {names}.', names=slowest)}" if slowest else line


def _about(count: int, interval: tuple[int, int]) -> str:
    low, high = interval
    if low == high:
        return number(count)
    return _("about {count:,} ({low:,} to {high:,})", count=count, low=low, high=high)


def _date(forecast: Forecast) -> list[str]:
    if forecast.days_left is None:
        return []
    if forecast.days_left < 0:
        return [_("The target's date has passed.")]
    if forecast.on_time:
        return [_("That is in time for the target's date.")]
    if forecast.days is None:
        return []
    times = forecast.days / max(1, forecast.days_left)
    return [
        _("To meet the target's date, the work must go {times:.1f} times as fast.", times=times)
    ]
