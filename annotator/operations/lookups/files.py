"""Finding the workspace's files: backups, downloads, releases and resources."""

from dataclasses import dataclass
from pathlib import Path

from annotator.operations.lookups import Lookup
from corpus.exports import downloads
from corpus.releases import shelf
from corpus.workspace import Workspace
from corpus.workspace.backups import Backup, BackupSettings, Holdings, holdings, list_backups
from corpus.workspace.spares import spare_folder
from model.resources.folder import RESOURCES, find, resources_folder


@dataclass(frozen=True)
class KeptBackups:
    home: Path
    # Where the latest ones are copied to.
    spares: Path | None
    # The newest first. A damaged one has no holdings.
    backups: dict[Backup, Holdings | None]
    on_sqlite: bool


def _kept_backups(workspace: Workspace) -> KeptBackups:
    home = workspace.home
    found = {backup: holdings(backup) for backup in list_backups(home)}
    return KeptBackups(home, spare_folder(home), found, bool(workspace.database.file))


def _found_resources(workspace: Workspace) -> dict[str, Path | None]:
    return {name: find(resources_folder(workspace.home), name) for name in RESOURCES}


backup_settings = Lookup(BackupSettings.load, "administrator", reveals_labels=False)
found_resources = Lookup(_found_resources, "administrator", reveals_labels=False)
next_release_name = Lookup(shelf.next_name, "administrator", reveals_labels=False)

find_download = Lookup(downloads.find_download, "administrator", reveals_labels=True)
kept_backups = Lookup(_kept_backups, "administrator", reveals_labels=True)
