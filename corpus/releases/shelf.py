"""The releases that a workspace holds, each a folder under `releases/`."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from corpus.errors import NotFound, UserError
from corpus.language import _
from corpus.reports.tally import labels_checksum
from corpus.workspace import Workspace

_NAME = re.compile(r"[^\W_](?:[\w.-]{0,62}[^\W_])?")


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise UserError(
            _("Name the release with up to 64 letters, digits, dots and hyphens, such as v1.0.")
        )
    return name


def release_folder(workspace: Workspace, name: str) -> Path:
    return workspace.home / "releases" / checked_name(name)


def list_releases(workspace: Workspace) -> list[dict[str, Any]]:
    """Return the releases' manifests, the newest first. A damaged one must not hide the rest."""
    found = (workspace.home / "releases").glob("[!.]*/manifest.json")
    manifests = []
    for path in sorted(found, key=lambda path: -path.stat().st_mtime):
        with suppress(ValueError):
            manifests.append(json.loads(path.read_bytes()))
    return manifests


def is_released(workspace: Workspace) -> bool:
    """Say whether some release was made from the final labels as they stand, and from all."""
    whole = {
        one["labels_checksum"]
        for one in list_releases(workspace)
        if "labels_checksum" in one and "filtered" not in one["left_out"]
    }
    return bool(whole) and labels_checksum(workspace) in whole


def find_release(workspace: Workspace, name: str) -> Path:
    if not (folder := release_folder(workspace, name)).is_dir():
        raise NotFound(_("There is no release called {name}.", name=name))
    return folder


def _taken_names(workspace: Workspace) -> set[str]:
    # In any letter case, so that a workspace can move to Windows.
    return {folder.name.casefold() for folder in (workspace.home / "releases").glob("*")}


def check_name_is_free(workspace: Workspace, name: str) -> None:
    if name.casefold() in _taken_names(workspace):
        raise UserError(
            _("The release {name} exists, and never changes. Choose a new name.", name=name)
        )


def next_name(workspace: Workspace) -> str:
    taken = _taken_names(workspace)
    return next(name for n in count() if (name := f"v1.{n}") not in taken)


def labelled_pairs_of(folder: Path) -> set[int]:
    """Return the ids of the pairs whose labels a release shows."""
    ids: set[int] = set()
    for path in (folder / "labels.tsv", *folder.glob("tsv/*.tsv")):
        with path.open("rb") as file:
            ids.update(int(first) for line in file if (first := line.split(b"\t")[0]).isdigit())
    return ids


def released_pairs(workspace: Workspace) -> set[int]:
    folders = (one.parent for one in (workspace.home / "releases").glob("[!.]*/labels.tsv"))
    return set().union(*map(labelled_pairs_of, folders))


def releases_with(workspace: Workspace, sentences: Collection[str]) -> list[str]:
    """Name the releases that hold any of these sentences, be it segmented or in a paragraph."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]+", "", text.casefold())

    wanted, holding = set(map(letters, sentences)), set()
    for path in (workspace.home / "releases").glob("[!.]*/tsv/*.tsv"):
        held = letters(path.read_text("utf-8"))
        if any(one in held for one in wanted):
            holding.add(path.parents[1].name)
    return sorted(holding)
