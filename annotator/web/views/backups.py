"""Backups, and the check of the data rules."""

import time
from typing import Any

import streamlit as st

from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal
from annotator.web.visit import Visit
from corpus.language import N_, _
from corpus.workspace.backups import BACKUP_FOLDER, BackupSettings, list_backups

OCCASIONS = {
    "manual": N_("On request"),
    "automatic": N_("Automatic"),
    "upgrade": N_("Before an upgrade"),
    "restore": N_("Before a restore"),
}


def show(visit: Visit) -> None:
    st.caption(
        literal(
            _(
                "Backups are made while people label, and kept in {folder}. Copy them to another "
                "disk now and then. To bring one back, stop Sánh and run: sanh restore FILE",
                folder=visit.workspace.home / BACKUP_FOLDER,
            )
        )
    )
    if st.button(_("Back up now"), type="primary"):
        start(visit, "backup")
    job_panel(visit, "backup")
    _list(visit)
    _schedule(visit)
    st.subheader(_("Data check"))
    if st.button(_("Check the data")):
        start(visit, "check")
    job_panel(visit, "check", _show_findings)


def _list(visit: Visit) -> None:
    rows = [
        {
            _("Made"): time.strftime("%Y-%m-%d %H:%M", time.localtime(backup.made_at)),
            _("Occasion"): _(OCCASIONS.get(backup.occasion, OCCASIONS["manual"])),
            _("File"): backup.path.name,
            "MB": round(backup.size / 1e6, 2),
        }
        for backup in list_backups(visit.workspace.home)
    ]
    if rows:
        st.dataframe(rows, hide_index=True)


def _schedule(visit: Visit) -> None:
    settings = BackupSettings.load(visit.workspace)
    with st.expander(_("Automatic backups")), st.form("schedule", border=False):
        hours = st.number_input(
            _("Hours between backups (0 for none)"),
            0.0,
            value=float(settings.every_hours),
            step=1.0,
        )
        keep = st.number_input(_("How many to keep"), 1, value=settings.keep)
        if st.form_submit_button(_("Save")):
            BackupSettings(every_hours=hours, keep=keep).save(visit.workspace)
            st.success(_("Saved."))


def _show_findings(result: dict[str, Any]) -> None:
    for found in result["rules"]:
        if found["examples"]:
            st.error(literal(f"{found['description']}: {', '.join(found['examples'])}"))
        else:
            st.markdown(f":green[:material/check:] {literal(found['description'])}")
