"""A job's options and result in a line each, for the list of jobs."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from corpus.language import N_, _, number
from corpus.workspace.jobs import Job

LONGEST_LIST = 3
_FILES = ("path", "paths", "data", "out")
# The options and results that are worth telling, by the names under which jobs store them.
_TITLES = {
    **dict.fromkeys((*_FILES, "backup"), N_("File")),
    "name": N_("Name"),
    "model": N_("Model"),
    "version": N_("Version"),
    "content": N_("Content"),
    "format": N_("Format"),
    "targets": N_("Addresses"),
    "urls": N_("Addresses"),
    "keywords": N_("Keywords"),
    "outlet": N_("Outlet"),
    "article": N_("Article"),
    "minutes": N_("Minutes"),
    "articles": N_("Articles"),
    "topics": N_("Topics"),
    "pairs": N_("Pairs"),
    **dict.fromkeys(("new_pairs", "new_candidates"), N_("New pairs")),
    "final_labels": N_("Final labels"),
    "labels": N_("Annotators' labels"),
    "stored": N_("Stored"),
    "dropped": N_("Dropped"),
    "withheld": N_("Withheld"),
    "scored": N_("New scores"),
    "encoded": N_("Pairs compared"),
    "checked": N_("Pairs read"),
    "found": N_("Hard paraphrases found"),
    "written": N_("Written"),
    "added": N_("Added"),
    "splits": N_("Pairs"),
    "accuracy": N_("Accuracy"),
    "ok": N_("All rules hold"),
}


def worked_on(job: Job) -> str:
    return _line(job.params)


def outcome(job: Job) -> str:
    told = {name for name, value in job.params.items() if value and name not in _FILES}
    result = {name: value for name, value in (job.result or {}).items() if name not in told}
    # A file brings labels of one kind or the other, and a count of nothing would alarm.
    line = _line(
        {k: v for k, v in result.items() if v or k not in ("labels", "final_labels", "scored")}
    )
    already = _("Every candidate had its score already.") if result.get("scored") == 0 else ""
    return " · ".join(filter(None, (line, already)))


def _line(values: Mapping[str, Any]) -> str:
    shown = {
        _(title): _shown(name, values[name])
        for name, title in _TITLES.items()
        if values.get(name) not in (None, "", [], {})
    }
    return " · ".join(f"{title}: {value}" for title, value in shown.items())


def _shown(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, dict):  # counts, by reason or by split
        value = sum(count for count in value.values() if isinstance(count, int))
    if isinstance(value, list):
        some = [_shown(name, one) for one in value[:LONGEST_LIST]]
        return ", ".join(some) + (", …" if len(value) > LONGEST_LIST else "")
    if isinstance(value, int | float):
        return number(value, "," if isinstance(value, int) else ".3g")
    # Windows' rules split on both kinds of slash.
    return PureWindowsPath(value).name if name in _FILES else str(value)
