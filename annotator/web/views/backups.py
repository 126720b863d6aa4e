"""Backups, and the check of the data rules."""

from contextlib import suppress
from typing import Any

import streamlit as st

from annotator.operations.keeping import restore_command
from annotator.operations.lookups.files import KeptBackups, backup_settings, kept_backups
from annotator.operations.settings import set_backup_schedule
from annotator.web.panels.safety import show_safety
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.job_panel import job_panel, start
from corpus.errors import UserError
from corpus.language import N_, _, number
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.backups import Backup, Holdings
from corpus.workspace.spares import data_folder

OCCASIONS = {
    "manual": N_("On request"),
    "automatic": N_("Automatic"),
    "upgrade": N_("Before an upgrade"),
    "restore": N_("Before a restore"),
}


def show(visit: Visit) -> None:
    kept = kept_backups(visit.call)
    st.caption(
        literal(
            _(
                "Backups are made while people label, and kept in {folder}. Copy them to another "
                "disk now and then.",
                folder=kept.home / BACKUP_FOLDER,
            )
        )
    )
    if kept.spares:
        st.caption(literal(_("A copy of the latest ones is kept in {folder}.", folder=kept.spares)))
    show_safety(visit)
    if st.button(_("Back up now"), type="primary"):
        start(visit, "backup")
    job_panel(visit, "backup")
    if kept.backups:
        _list(kept.backups)
        _restoring(kept)
    with suppress(UserError):  # a mistake in the settings is shown above
        _schedule(visit)
    st.subheader(_("Data check"))
    if st.button(_("Check the data")):
        start(visit, "check")
    job_panel(visit, "check", _show_findings)


def _occasion(backup: Backup) -> str:
    return _(OCCASIONS.get(backup.occasion, OCCASIONS["manual"]))


def _contents(held: Holdings | None) -> str:
    if held is None:
        return _("Damaged: it cannot be restored")
    if held.leaves_out:
        return _("Data and settings, without models or releases")
    return _(
        "Everything. Models: {models}. Releases: {releases}.",
        models=len(held.models),
        releases=", ".join(held.releases) or 0,
    )


def _list(found: dict[Backup, Holdings | None]) -> None:
    rows = [
        {
            _("Made"): shown_time(backup.made_at),
            _("Occasion"): _occasion(backup),
            _("Holds"): _contents(held),
            _("Pairs"): held.pairs if held else None,
            _("Labels"): held.labels if held else None,
            "MB": number(backup.size / 1e6, ",.2f"),
            _("File"): backup.path.name,
        }
        for backup, held in found.items()
    ]
    show_table(rows)


def _restoring(kept: KeptBackups) -> None:
    st.subheader(_("Bring a backup back"), anchor=False)
    names = {one.path.name: one for one, held in kept.backups.items() if held}
    titles = {n: f"{shown_time(one.made_at)} · {_occasion(one)} · {n}" for n, one in names.items()}
    # With the newest backup in its key, the choice moves to one that has just been made.
    chosen = st.selectbox(
        _("Which backup"),
        list(names),
        format_func=titles.__getitem__,
        key=f"restored-{next(iter(names), None)}",
    )
    if chosen is None:
        return
    st.caption(
        _(
            "Stop Sánh, run this command in a terminal, and start Sánh again. All that it replaces "
            "is first kept as a backup of its own, so you can go back."
        )
    )
    st.code(restore_command(kept.home, names[chosen].path), language=None, wrap_lines=True)
    if not kept.on_sqlite:
        st.caption(_("SANH_DB must be set in that terminal, as it is for the server."))


def _schedule(visit: Visit) -> None:
    settings = backup_settings(visit.call)
    with st.expander(_("Automatic backups")), st.form("schedule", border=False):
        hours = st.number_input(
            _("Hours between backups (0 for none)"),
            0.0,
            value=float(settings.every_hours),
            step=1.0,
            format="%g",
        )
        keep = st.number_input(_("How many to keep"), 1, value=settings.keep)
        copy_to = st.text_input(
            _("The folder for a copy of the latest backups, best on another disk"),
            settings.copy_to,
            placeholder=str(data_folder()),
        )
        if st.form_submit_button(_("Save")):
            set_backup_schedule(
                visit.call, {"every_hours": hours, "keep": keep, "copy_to": copy_to.strip()}
            )
            st.success(_("Saved."))


def _show_findings(result: dict[str, Any]) -> None:
    for found in result["rules"]:
        if found["examples"]:
            st.error(literal(f"{found['description']}: {', '.join(found['examples'])}"))
        else:
            st.markdown(f":green[:material/check:] {literal(found['description'])}")
