"""Making a release. It holds no time or path, so the same labels give the same bytes."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from corpus.errors import NotFound, UserError
from corpus.exports.selection import Selection
from corpus.exports.spool import Spool, spooled
from corpus.exports.tables import LABELLED, vote_table
from corpus.exports.writing import SPLITS, split_warnings, write_table
from corpus.formats.grid import Table
from corpus.formats.registry import FORMATS
from corpus.labelling.guidelines import list_guidelines
from corpus.language import _
from corpus.pairs.folds import Grouping
from corpus.records import Progress, no_progress
from corpus.releases.card import write_card
from corpus.releases.facts import release_facts
from corpus.releases.provenance import source_table, text_hash
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_folder

FORMAT_VERSION = 1
FOLDS = 5
_NAME = re.compile(r"[^\W_](?:[\w.-]{0,62}[^\W_])?")


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise UserError(
            _("Name the release with up to 64 letters, digits, dots and hyphens, such as v1.0.")
        )
    return name


class ReleaseOptions(BaseModel):
    name: Annotated[str, AfterValidator(_checked_name)]
    # False gives hashes and the sources' addresses in place of the sentences.
    text: bool = True
    licence: str = Field(default="other", pattern=r"^[a-z0-9][a-z0-9.-]{0,40}$")
    grouping: Grouping = "topic"
    selection: Selection = Selection()


@dataclass(frozen=True)
class Release:
    name: str
    path: str
    splits: dict[str, int]
    warnings: list[str]


def release_folder(workspace: Workspace, name: str) -> Path:
    return workspace.home / "releases" / _checked_name(name)


def list_releases(workspace: Workspace) -> list[dict[str, Any]]:
    """Their manifests, the newest first."""
    found = (workspace.home / "releases").glob("[!.]*/manifest.json")
    newest_first = sorted(found, key=lambda path: -path.stat().st_mtime)
    return [json.loads(path.read_text(encoding="utf-8")) for path in newest_first]


def find_release(workspace: Workspace, name: str) -> Path:
    if not (folder := release_folder(workspace, name)).is_dir():
        raise NotFound(_("There is no release called {name}.", name=name))
    return folder


def check_name_is_free(workspace: Workspace, name: str) -> None:
    # In any letter case, so that a workspace can move to Windows.
    taken = release_folder(workspace, name).parent.glob("*")
    if name.casefold() in (folder.name.casefold() for folder in taken):
        raise UserError(
            _("The release {name} exists, and never changes. Choose a new name.", name=name)
        )


def make_release(
    workspace: Workspace, options: ReleaseOptions, *, progress: Progress = no_progress
) -> Release:
    check_name_is_free(workspace, options.name)
    folder = release_folder(workspace, options.name)
    progress(_("Writing the release"), 0, 0)
    with spooled(workspace, options.selection) as spool, atomic_folder(folder) as draft:
        counted = Counter(row.split for row in spool)
        sizes = {split: counted[split] for split in SPLITS}
        _write_data(draft, spool, [split for split in SPLITS if sizes[split]], text=options.text)
        warnings = split_warnings(sizes) + _write_folds(draft, spool, options)
        ids = {row.id for row in spool}
        _write_votes(workspace, draft / "labels.tsv", ids)
        write_table(FORMATS["tsv"], draft / "sources.tsv", source_table(workspace, ids))
        progress(_("Writing the dataset card"), 0, 0)
        facts = release_facts(workspace, spool)
        _write_guidelines(workspace, draft / "guideline", facts["guidelines"])
        manifest = {"format": FORMAT_VERSION, **options.model_dump(mode="json"), **facts}
        _write(draft / "manifest.json", json.dumps(manifest, ensure_ascii=False, indent=1))
        write_card(draft, manifest)
        _write_checksums(draft)
    return Release(options.name, str(folder), sizes, warnings)


def _write_data(draft: Path, spool: Spool, splits: list[str], *, text: bool) -> None:
    for folder, chosen in (("data", FORMATS["parquet"]), ("tsv", FORMATS["tsv"])):
        (draft / folder).mkdir()
        for split in splits:
            table = spool.table(split)
            path = draft / folder / f"{split}{chosen.suffix}"
            write_table(chosen, path, table if text else _hashed(table))


def _hashed(table: Table) -> Table:
    columns = {
        f"{name}_sha256" if name.startswith("sentence") else name: kind
        for name, kind in LABELLED.items()
    }
    rows = ((r[0], text_hash(str(r[1])), text_hash(str(r[2])), *r[3:]) for r in table.rows)
    return Table(columns, rows)


def _write_folds(draft: Path, spool: Spool, options: ReleaseOptions) -> list[str]:
    try:
        fold_of, warnings = spool.folds(
            folds=FOLDS, seed=options.selection.seed, grouping=options.grouping
        )
    except UserError as error:
        return [_("The release has no folds. {cause}", cause=error)]
    rows = ((row.id, fold_of(row) + 1) for row in spool if row.split != "test")
    write_table(FORMATS["tsv"], draft / "folds.tsv", Table({"id": int, "fold": int}, rows))
    return warnings


def _write_votes(workspace: Workspace, path: Path, ids: set[int]) -> None:
    table = vote_table(workspace, Selection())
    columns = {n: kind for n, kind in table.columns.items() if not n.startswith("sentence")}
    rows = ((r[0], *r[3:]) for r in table.rows if r[0] in ids)
    write_table(FORMATS["tsv"], path, Table(columns, rows))


def _write_guidelines(workspace: Workspace, folder: Path, used: list[int]) -> None:
    folder.mkdir()
    versions = list_guidelines(workspace)
    for guideline in versions:
        if guideline.version in used or guideline is versions[0]:
            for language, text in guideline.texts.items():
                _write(folder / f"v{guideline.version}.{language}.md", text)


def _write_checksums(draft: Path) -> None:
    lines = []
    for name in sorted(p.relative_to(draft).as_posix() for p in draft.rglob("*") if p.is_file()):
        with (draft / name).open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}")
    _write(draft / "SHA256SUMS", "\n".join(lines))


def _write(path: Path, text: str) -> None:
    path.write_text(f"{text}\n", encoding="utf-8", newline="")
