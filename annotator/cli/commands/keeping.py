"""Keeping the data: backup, restore, check, and the move to PostgreSQL."""

from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("out", required=False, type=click.Path(path_type=Path))
def backup(out: Path | None) -> Report:
    """Back the workspace up to a zip file, while people label.

    OUT is a file or an existing folder; by default, the workspace's backups folder.
    """
    from annotator.operations import keeping

    path = keeping.backup(console_call(), {"out": out})["path"]
    return Report({"backup": path}, f"Backed up to {path}")


@sanh.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> Report:
    """Make the workspace what a backup holds.

    Stop the server first. What the workspace held until now is kept in its backups folder.
    """
    from annotator.operations import keeping

    kept = keeping.restore(console_call(), {"file": file})
    return Report(
        {"restored": str(file), "previous": kept and str(kept)},
        f"Restored {file}." + (f" The data from before is in {kept}" if kept else ""),
    )


@sanh.command()
def check() -> Report:
    """Check that the stored data keeps its rules. Exits with 1 if it does not."""
    from annotator.operations import keeping

    checked = keeping.check(console_call())
    lines = [
        f"BROKEN  {found.description}. See: {', '.join(found.examples)}"
        if found.examples
        else f"ok      {found.description}"
        for found in checked.rules
    ]
    if not checked.ok:
        lines.append("Copy the workspace folder, then bring back a backup with `sanh restore`.")
    return Report(asdict(checked), "\n".join(lines), exit_code=0 if checked.ok else 1)


@sanh.command()
@click.argument("address")
def move(address: str) -> Report:
    """Move a SQLite workspace to an empty PostgreSQL database.

    ADDRESS is postgresql://user:password@host/database. Stop the server first.
    """
    from annotator.operations import keeping

    copied = keeping.move(console_call(), {"address": address})
    return Report(
        {"rows": copied},
        f"Moved {sum(copied.values()):,} rows. From now on set SANH_DB to that address, and keep "
        "the workspace folder: it holds the models, releases and settings.",
    )
