"""The outlets: listing, trying, adding, changing and removing them."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from corpus.workspace import Workspace
from crawler.crawl.health import Health, outlet_health
from crawler.discover.targets import named_hosts, outlet_for
from crawler.outlets import settings
from crawler.outlets.catalogue import Outlet


@operation(role="administrator", reveals_labels=False)
def list_outlets(call: Call, params: Params) -> list[Health]:
    """List the known outlets and every other host met, with how each has been answering."""
    if workspace := call.existing_workspace():
        return outlet_health(workspace)
    known = settings.known_outlets(Workspace.at(call.home))
    return [Health(host, outlet.name) for host, outlet in known.items()]


class CheckParams(Params):
    # None of them means every known outlet.
    outlets: list[str] = Field(default_factory=list, max_length=settings.MAX_OWN_OUTLETS)
    # Only the command gives this. Its user vouches for the outlets, even for a private address.
    vouched: bool = Field(default=False, exclude=True)


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(N_("Try the outlets"), api_fields={"outlets"}),
)
def check_outlets(call: Call, params: CheckParams) -> dict[str, Any]:
    """Fetch one feed and one article of each outlet, and say what came out and what to change."""
    from crawler.crawl.checking import try_outlets

    workspace = Workspace.at(call.home)
    known = settings.known_outlets(workspace)
    chosen = [outlet_for(name, known) for name in params.outlets] or list(known.values())
    trusted = named_hosts(params.outlets, known) if params.vouched else ()
    trials = try_outlets(chosen, settings.CrawlSettings.load(workspace), trusted, call.progress)
    return {"outlets": list(map(asdict, trials))}


class SaveParams(Params):
    outlet: Outlet
    # The host of the entry that this one takes the place of.
    changing: str | None = None


@operation(role="administrator", reveals_labels=False)
def save_outlet(call: Call, params: SaveParams) -> str:
    """Add an outlet or change one, and return its host."""
    settings.save_outlet(call.workspace, params.outlet, changing=params.changing)
    return params.outlet.host


class RemoveParams(Params):
    host: str


@operation(role="administrator", reveals_labels=False)
def remove_outlet(call: Call, params: RemoveParams) -> None:
    """Remove the workspace's own entry and stop crawling it. Its articles and pairs stay."""
    settings.remove_outlet(call.workspace, params.host)
