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
    if forecast.reached:
        return [
            _("The corpus has reached its target."),
            *verdict(forecast.shortcut_auc),
            *_agreement(forecast),
        ]
    articles = _("Articles still to collect: {count:,}.", count=forecast.articles_needed)
    remaining = [_labels(forecast), articles, _days(forecast), *_date(forecast)]
    return [_yield(forecast), *remaining, *verdict(forecast.shortcut_auc), *_agreement(forecast)]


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


def _labels(forecast: Forecast) -> str:
    count = _about(forecast.labels_needed, forecast.labels_interval)
    return _("Labels still to give: {count}.", count=count)


def _days(forecast: Forecast) -> str:
    if forecast.days is None or forecast.days_interval is None:
        return _("Nobody has labelled lately, so the days that remain cannot be told yet.")
    return _(
        "Days that remain, at {pace:,.0f} {pace:label|labels} a day: {count}.",
        pace=forecast.labels_a_day,
        count=_about(forecast.days, forecast.days_interval),
    )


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
    pace = forecast.labels_needed / max(1, forecast.days_left)
    return [
        _(
            "To meet the target's date, the team must give {pace:,.0f} {pace:label|labels} a day.",
            pace=pace,
        )
    ]
