"""Keeping the data: backup, restore, check, and the move to PostgreSQL."""

from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.console import console_progress
from annotator.cli.root import Report, home_folder, open_workspace, sanh


@sanh.command()
@click.argument("out", required=False, type=click.Path(path_type=Path))
def backup(out: Path | None) -> Report:
    """Back the workspace up to a zip file, while people label.

    OUT is a file or an existing folder; by default, the workspace's backups folder.
    """
    from corpus.workspace.backups import back_up

    path = back_up(open_workspace(), target=out)
    return Report({"backup": str(path)}, f"Backed up to {path}")


@sanh.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> Report:
    """Make the workspace what a backup holds.

    Stop the server first. What the workspace held until now is kept in its backups folder.
    """
    from corpus.upkeep import restoring

    kept = restoring.restore(home_folder(), file)
    open_workspace()
    return Report(
        {"restored": str(file), "previous": kept and str(kept)},
        f"Restored {file}." + (f" The data from before is in {kept}" if kept else ""),
    )


@sanh.command()
def check() -> Report:
    """Check that the stored data keeps its rules. Exits with 1 if it does not."""
    from corpus.upkeep.checks import check_workspace

    findings = check_workspace(open_workspace())
    sound = not any(found.examples for found in findings)
    lines = [
        f"BROKEN  {found.description}. See: {', '.join(found.examples)}"
        if found.examples
        else f"ok      {found.description}"
        for found in findings
    ]
    if not sound:
        lines.append("Copy the workspace folder, then bring back a backup with `sanh restore`.")
    data = {"ok": sound, "rules": [asdict(found) for found in findings]}
    return Report(data, "\n".join(lines), exit_code=0 if sound else 1)


@sanh.command()
@click.argument("address")
def move(address: str) -> Report:
    """Move a SQLite workspace to an empty PostgreSQL database.

    ADDRESS is postgresql://user:password@host/database. Stop the server first.
    """
    from corpus.upkeep.restoring import move_to_postgres

    copied = move_to_postgres(open_workspace(), address, progress=console_progress())
    return Report(
        {"rows": copied},
        f"Moved {sum(copied.values()):,} rows. From now on set SANH_DB to that address, and keep "
        "the workspace folder: it holds the models, releases and settings.",
    )
