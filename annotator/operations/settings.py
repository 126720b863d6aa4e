"""Checking the whole of settings.toml, and whether automatic backups work."""

from dataclasses import dataclass

from annotator.operations.base import Call, Params, operation
from corpus.errors import UserError
from corpus.forecast.target import Target
from corpus.language import _
from corpus.workspace import full_disk
from corpus.workspace.backup_contents import is_backup
from corpus.workspace.backups import BackupSettings, list_backups
from corpus.workspace.jobs import list_jobs
from corpus.workspace.server_settings import ServerSettings
from corpus.workspace.settings import Section, unknown_sections
from corpus.workspace.spares import lost_workspace_hint


@dataclass(frozen=True)
class Safety:
    # When the newest backup that can be opened was made.
    backed_up_at: float | None
    problems: list[str]


def all_sections() -> list[type[Section]]:
    from crawler.mining.settings import MiningSettings
    from crawler.outlets.settings import CrawlSettings
    from model.active_settings import ActiveSettings
    from model.llm.settings import LlmSettings
    from model.search.settings import SearchSettings

    return [
        ServerSettings,
        BackupSettings,
        CrawlSettings,
        MiningSettings,
        SearchSettings,
        ActiveSettings,
        Target,
        LlmSettings,
    ]


@operation(role="administrator", reveals_labels=False)
def check_settings(call: Call, params: Params) -> list[str]:
    """Refuse a mistake in any section, and return warnings about what Sánh would ignore."""
    for section in all_sections():
        section.load(call.workspace)
    return unknown_sections(call.workspace, [one.section for one in all_sections()])


@operation(role="administrator", reveals_labels=False)
def safety(call: Call, params: Params) -> Safety:
    """Say when the last good backup was made, and what may keep the next from being made."""
    try:
        problems = check_settings(call)
    except UserError as error:
        problems = [str(error)]
    good = (one.made_at for one in list_backups(call.home) if is_backup(one.path))
    backed_up_at = next(good, None)
    for last in list_jobs(call.workspace, kinds=["backup"], states=["failed"], limit=1):
        if last.created_at > (backed_up_at or 0):
            problems.append(_("The latest backup failed. {cause}", cause=last.error))
    for last in list_jobs(call.workspace, kinds=["backup"], states=["done"], limit=1):
        problems += (last.result or {}).get("warnings", [])
    if call.workspace.disk_is_full():
        problems.append(str(full_disk()))
    # Until it has a backup of its own, this may be the empty workspace in place of a lost one.
    if backed_up_at is None and (offer := lost_workspace_hint(call.workspace.home)):
        problems.append(offer)
    return Safety(backed_up_at, problems)


@operation(role="administrator", reveals_labels=False)
def set_address(call: Call, params: ServerSettings) -> None:
    """Store the address that people type, with which links begin."""
    workspace = call.created_workspace()
    ServerSettings.load(workspace).model_copy(update={"url": params.url}).save(workspace)


@operation(role="administrator", reveals_labels=False)
def set_backup_schedule(call: Call, params: BackupSettings) -> None:
    params.save(call.workspace)
