"""The [crawl] section of settings.toml."""

from pydantic import Field

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.settings import Section
from crawler.outlets.catalogue import Outlet, outlets_by_host

MAX_OWN_OUTLETS = 1000


class CrawlSettings(Section):
    section = "crawl"

    delay: float = Field(default=2.0, ge=0, le=3600)
    timeout: float = Field(default=30.0, gt=0, le=3600)
    # It goes into an HTTP header, hence plain ASCII on one line.
    contact: str = Field(default="", max_length=200, pattern=r"^[ -~]*$")
    allowed_hosts: list[str] = Field(default_factory=list)
    repeat_minutes: int = Field(default=0, ge=0)
    repeat_targets: list[str] = Field(default_factory=list)
    repeat_keywords: list[str] = Field(default_factory=list)
    outlets: list[Outlet] = Field(default_factory=list)


def known_outlets(workspace: Workspace) -> dict[str, Outlet]:
    return outlets_by_host(CrawlSettings.load(workspace).outlets)


def change_settings(workspace: Workspace, **changes: object) -> None:
    CrawlSettings.model_validate(dict(CrawlSettings.load(workspace)) | changes).save(workspace)


def save_outlet(workspace: Workspace, outlet: Outlet) -> None:
    """Add an outlet, or replace the entry for its host."""
    others = _own_outlets_except(workspace, outlet.host)
    if len(others) >= MAX_OWN_OUTLETS:
        raise UserError(_("There are {count} outlets already. Remove one.", count=len(others)))
    change_settings(workspace, outlets=[*others, outlet])


def remove_outlet(workspace: Workspace, host: str) -> None:
    """Its articles stay, and a shipped entry for the host applies again."""
    change_settings(workspace, outlets=_own_outlets_except(workspace, host))


def _own_outlets_except(workspace: Workspace, host: str) -> list[Outlet]:
    return [outlet for outlet in CrawlSettings.load(workspace).outlets if outlet.host != host]
