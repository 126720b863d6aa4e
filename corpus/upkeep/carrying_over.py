"""What a restore must not roll back: removed sources, changes to accounts, and labels seen."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from corpus.accounts.access_record import ACCESS, Accounts, repeat_access, stored_access
from corpus.accounts.seen_record import SEEN, Seen, repeat_seen, stored_seen
from corpus.errors import Unavailable
from corpus.labelling.aims import let_aims_stand_in
from corpus.labelling.slots import release_leases
from corpus.pairs.takedowns import TAKEDOWNS, Takedowns, repeat_takedowns, stored_takedowns
from corpus.workspace import Workspace
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.opening import has_schema

Stored = TypeVar("Stored")


def carry_over(restored: Connection, present: Workspace, backup: Path, made_at: float) -> None:
    """Repeat in a backup's database what the journals and the `present` database say came since."""
    folders = (present.home / BACKUP_FOLDER, backup.parent)

    def from_present(read: Callable[[Connection], Stored], empty: type[Stored]) -> Stored:
        if has_schema(present):
            with suppress(Unavailable), present.read() as connection:
                return read(connection)
        return empty()

    repeat_takedowns(restored, TAKEDOWNS.read(folders), from_present(stored_takedowns, Takedowns))
    seen = from_present(stored_seen, list[Seen]) + SEEN.read(folders)
    for person_id, pair_ids in repeat_seen(restored, seen, since=made_at).items():
        release_leases(restored, person_id, pair_ids)
    accounts = from_present(stored_access, Accounts)
    for person_id in repeat_access(restored, ACCESS.read(folders), accounts, since=made_at):
        release_leases(restored, person_id)
        let_aims_stand_in(restored)
