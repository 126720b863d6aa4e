"""Opening a workspace, and upgrading one that an older version wrote."""

from contextlib import ExitStack
from pathlib import Path

from corpus.errors import NotFound, UserError
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.backups import back_up
from db import schema


def open_home(home: Path, *, create: bool = False) -> Workspace:
    """Open the workspace in `home`, migrating it if it is from an older version."""
    workspace = Workspace.at(home)
    file = workspace.database.file
    missing = NotFound(
        _(
            "There is no workspace in {home}. Name yours with --home, or start one with "
            "`sanh serve`, `sanh crawl` or `sanh import`.",
            home=workspace.home,
        )
    )
    if create:
        workspace.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    elif file and not file.exists():
        raise missing
    with workspace.read() as connection:
        revision = schema.stored_revision(connection)
    if revision is None and not create:
        raise missing
    if revision != schema.known_revisions()[-1]:
        _migrate(workspace, revision)
    return workspace


def refuse_newer(revision: str) -> None:
    if revision not in schema.known_revisions():
        raise UserError(
            _(
                "This workspace was written by a newer Sánh (format {revision}). "
                "Upgrade Sánh to open it; nothing was changed.",
                revision=revision,
            )
        )


def _migrate(workspace: Workspace, revision: str | None) -> None:
    with ExitStack() as stack:
        if revision is not None:
            refuse_newer(revision)
            refusal = _(
                "This workspace must be upgraded, but an older Sánh is running on it. "
                "Stop that one, then try again."
            )
            stack.enter_context(workspace.exclusive("server", refusal))
            back_up(workspace, occasion="upgrade")
        stack.enter_context(workspace.reporting_faults())
        try:
            with workspace.database.write(foreign_keys=False) as connection:
                schema.upgrade(connection)
        except schema.DataLoss as lost:
            raise UserError(
                _(
                    "The upgrade was stopped, because it would have damaged: {names}. Nothing was "
                    "changed. Go on with the older Sánh, and report this to its developers.",
                    names=lost,
                )
            ) from None
