"""The [crawl] section of settings.toml."""

from datetime import date

from pydantic import Field

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.settings import Section
from crawler.outlets.addresses import outlet_of, typed_url
from crawler.outlets.catalogue import Outlet, outlets_by_host, shipped_outlets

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
    repeat_limit: int | None = Field(default=None, ge=1)
    repeat_since: date | None = None
    repeat_until: date | None = None
    repeat_archive: bool = False
    outlets: list[Outlet] = Field(default_factory=list)


def known_outlets(workspace: Workspace) -> dict[str, Outlet]:
    return outlets_by_host(CrawlSettings.load(workspace).outlets)


def change_settings(workspace: Workspace, **changes: object) -> None:
    CrawlSettings.model_validate(dict(CrawlSettings.load(workspace)) | changes).save(workspace)


def save_outlet(workspace: Workspace, outlet: Outlet, *, changing: str | None = None) -> None:
    """Add an outlet, or put it in the place of the one whose host is `changing`."""
    known = known_outlets(workspace)
    if outlet.host in known and outlet.host != changing:
        raise UserError(_("{name} is known already. Choose it above.", name=outlet.host))
    others = _own_outlets_except(workspace, changing)
    if len(others) >= MAX_OWN_OUTLETS:
        raise UserError(_("There are {count} outlets already. Remove one.", count=len(others)))
    if changing in known:
        is_shipped = changing in {one.host for one in shipped_outlets()} - {outlet.host}
        replaces = changing if is_shipped else known[changing].replaces
        outlet = outlet.model_copy(update={"replaces": replaces})
    repeated = CrawlSettings.load(workspace).repeat_targets
    repeated = [outlet.host if target == changing else target for target in repeated]
    change_settings(workspace, outlets=[*others, outlet], repeat_targets=repeated)


def remove_outlet(workspace: Workspace, host: str) -> None:
    """Remove an own entry. A shipped one then applies again, or else the host is not crawled."""
    settings, others = CrawlSettings.load(workspace), _own_outlets_except(workspace, host)
    repeated, minutes = settings.repeat_targets, settings.repeat_minutes
    if repeated and host not in outlets_by_host(others):
        repeated = [target for target in repeated if outlet_of(typed_url(target) or "") != host]
        # No target at all would mean every outlet.
        minutes = minutes if repeated else 0
    change_settings(workspace, outlets=others, repeat_targets=repeated, repeat_minutes=minutes)


def _own_outlets_except(workspace: Workspace, host: str | None) -> list[Outlet]:
    return [outlet for outlet in CrawlSettings.load(workspace).outlets if outlet.host != host]
