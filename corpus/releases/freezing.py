"""Making a release. It holds neither a path nor the hour of its making, so it can be made again."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock
from pydantic import AfterValidator, BaseModel, Field, model_validator
from sqlalchemy import true

from corpus.errors import UserError
from corpus.exports.selection import Selection
from corpus.exports.spool import Spool, spooled
from corpus.exports.tables import labelled_table, vote_table
from corpus.exports.warnings import SPLITS, class_sizes, split_warnings
from corpus.exports.writing import write_table
from corpus.formats.grid import Table
from corpus.formats.registry import FORMATS
from corpus.labelling.guidelines import list_guidelines
from corpus.language import _, speaking
from corpus.pairs.folds import Grouping
from corpus.records import Progress, no_progress
from corpus.releases.agreement import Vote, agreement_facts
from corpus.releases.card import write_card
from corpus.releases.facts import Models, corpus_facts, subsets_of_test
from corpus.releases.licences import licence_identifier
from corpus.releases.omissions import omission_warnings
from corpus.releases.provenance import provenance_facts, source_table
from corpus.releases.recovery import recovery_tables, text_hash
from corpus.releases.shelf import check_name_is_free, checked_name, release_folder
from corpus.reports.tally import labels_checksum
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_folder
from vietnamese.spelling import display_text

FORMAT_VERSION = 1
FOLDS = 5
_CardText = Annotated[str, Field(max_length=1000), AfterValidator(display_text)]


class ReleaseOptions(BaseModel):
    name: Annotated[str, AfterValidator(checked_name)]
    # False gives hashes and the sources' addresses in place of the sentences.
    text: bool = True
    licence: Annotated[str, AfterValidator(licence_identifier)] = "other"
    grouping: Grouping = "topic"
    selection: Selection = Selection()
    # For the citation, separated by commas.
    authors: _CardText = ""
    # What the card says of the annotators, which reviewers ask for.
    background: _CardText = ""
    consent: _CardText = ""
    pay: _CardText = ""

    @model_validator(mode="after")
    def _check_options_fit(self) -> Self:
        if self.selection.paragraphs and not self.text:
            raise UserError(_("Paragraphs are news text, so a release without text has none."))
        return self


@dataclass(frozen=True)
class Release:
    name: str
    path: str
    splits: dict[str, int]
    warnings: list[str]


def release_concerns(workspace: Workspace, options: ReleaseOptions) -> list[str]:
    """Say which labelled pairs this release would leave out, without making it."""
    check_name_is_free(workspace, options.name)
    quick = options.selection.model_copy(update={"segmented": False, "paragraphs": False})
    with spooled(labelled_table(workspace, quick)) as spool:
        return omission_warnings(workspace, options.selection, sum(1 for _row in spool))


def make_release(
    workspace: Workspace,
    options: ReleaseOptions,
    models: Models,
    *,
    progress: Progress = no_progress,
) -> Release:
    folder = release_folder(workspace, options.name)
    progress(_("Writing the release"), 0, 0)
    # One at a time, so that the second of two with one name finds the first.
    with FileLock(workspace.home / "releases.lock"):
        check_name_is_free(workspace, options.name)
        # Read before the pairs, so that a label given meanwhile counts as not yet released.
        labels = {"labels_checksum": labels_checksum(workspace)}
        table = labelled_table(workspace, options.selection)
        with spooled(table) as spool, atomic_folder(folder) as draft:
            sizes = class_sizes(spool)
            warnings = omission_warnings(workspace, options.selection, sizes.total())
            warnings += split_warnings(workspace, options.selection, sizes).values()
            warnings += _write_folds(draft, spool, options)
            manifest = _write_tables(workspace, draft, spool, options)
            progress(_("Scoring the baselines"), 0, 0)
            with speaking("en"):
                manifest |= corpus_facts(workspace, spool, options.selection, models) | labels
                _write_guidelines(workspace, draft / "guideline", manifest["guidelines"])
                _write(draft / "manifest.json", json.dumps(manifest, ensure_ascii=False, indent=1))
                write_card(draft, manifest)
            _write_licence(draft)
            _write_checksums(draft)
    if options.text and manifest["holds_news"]:
        warning = _(
            "This release holds the outlets' text, which your licence cannot cover. Publish it "
            "only if you may; otherwise make one without the text (--no-text)."
        )
        warnings.append(warning)
    if lost := manifest["unrecoverable"]:
        warning = _(
            "Pairs that readers cannot recover, because a sentence has no address: {count:,}. "
            "unrecoverable.tsv lists them.",
            count=lost,
        )
        warnings.append(warning)
    splits: dict[str, int] = {split: sizes[split, 0] + sizes[split, 1] for split in SPLITS}
    return Release(options.name, str(folder), splits, warnings)


def _write_tables(
    workspace: Workspace, draft: Path, spool: Spool, options: ReleaseOptions
) -> dict[str, Any]:
    """Write the pairs, their labels and their sources, and return the manifest of all that."""

    def write(name: str, table: Table) -> int:
        (draft / name).parent.mkdir(exist_ok=True)
        shown = table if options.text or "sentence1" not in table.columns else _hashed(table)
        return write_table(FORMATS[name.rpartition(".")[2]], draft / name, shown)

    for split in {row.split for row in spool}:
        write(f"data/{split}.parquet", spool.table(split))
        write(f"tsv/{split}.tsv", spool.table(split))
    for subset, ids in subsets_of_test(spool).items():
        rows = [row for row in spool if row.id in ids]
        for suffix in ("parquet", "tsv") if rows else ():
            write(f"subsets/{subset}.{suffix}", Table(spool.columns, rows))
    ids = {row.id for row in spool}
    columns, votes = _votes(workspace, options.selection, ids)
    write("labels.tsv", Table(columns, ([vote[name] for name in columns] for vote in votes)))
    write("sources.tsv", source_table(workspace, ids))
    sources = provenance_facts(workspace, ids, text=options.text)
    outlets = Counter(sources["outlets"]).most_common()
    write("outlets.tsv", Table({"outlet": str, "pairs": int}, outlets))
    recovery = {"edited": 0, "unrecoverable": 0}
    if not options.text:
        edited, lost = recovery_tables(workspace, ids)
        write("unrecoverable.tsv", lost)
        recovery["edited"] = write("edits.tsv", edited)
        recovery["unrecoverable"] = len({row[0] for row in lost.rows})
    header = {"format": FORMAT_VERSION, **options.model_dump(mode="json")}
    # `datasets` caches by the folder's name and the card's configs, so those must hold this.
    data = "".join(map(_checksum, sorted(draft.rglob("*.parquet"))))
    facts = {"agreement": agreement_facts(votes), "data_checksum": text_hash(data)[:16]}
    return header | sources | recovery | facts


def _hashed(table: Table) -> Table:
    columns = {
        f"{name}_sha256" if name.startswith("sentence") else name: kind
        for name, kind in table.columns.items()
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


def _votes(
    workspace: Workspace, selection: Selection, ids: set[int]
) -> tuple[dict[str, type], list[Vote]]:
    """Read the labels of the released pairs, and of every other pair that counts for kappa.

    Without the pairs that are still disputed, kappa would come out too high.
    """
    table = vote_table(workspace, Selection(definition=selection.definition), among=true())
    columns = {n: kind for n, kind in table.columns.items() if not n.startswith("sentence")}
    votes: list[Vote] = [
        dict(zip(columns, (row[0], *row[3:]), strict=True), released=int(row[0] in ids))
        for row in table.rows
    ]
    given = Counter(vote["id"] for vote in votes)
    return columns | {"released": int}, [v for v in votes if v["released"] or given[v["id"]] > 1]


def _write_guidelines(workspace: Workspace, folder: Path, used: list[int]) -> None:
    folder.mkdir()
    versions = list_guidelines(workspace)
    for guideline in versions:
        if guideline.version in used or guideline is versions[0]:
            for language, text in guideline.texts.items():
                _write(folder / f"v{guideline.version}.{language}.md", text)


def _write_licence(draft: Path) -> None:
    """Give the card's section on licences a file of its own, to which its metadata can point."""
    card = (draft / "README.md").read_text("utf-8")
    section = card.partition("\n## Licences\n")[2].partition("\n## ")[0]
    _write(draft / "LICENSE.md", f"# Licences\n{section}".strip())


def _write_checksums(draft: Path) -> None:
    names = sorted(p.relative_to(draft).as_posix() for p in draft.rglob("*") if p.is_file())
    _write(draft / "SHA256SUMS", "\n".join(f"{_checksum(draft / name)}  {name}" for name in names))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(path: Path, text: str) -> None:
    path.write_text(f"{text}\n", encoding="utf-8", newline="")
