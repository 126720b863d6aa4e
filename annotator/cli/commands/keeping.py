"""Keeping the data: backup, restore, check, and the move to PostgreSQL."""

from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.console import warn
from annotator.cli.root import Report, console_call, home_folder, sanh


@sanh.command()
@click.argument("out", required=False, type=click.Path(path_type=Path))
def backup(out: Path | None) -> Report:
    """Back the workspace up to a zip file, while people label.

    OUT is a file or an existing folder; by default, the workspace's backups folder.
    """
    from annotator.operations import keeping

    done = keeping.backup(console_call(), {"out": out})
    warn(*done["warnings"])
    return Report({"backup": done["path"]}, f"Backed up to {done['path']}")


@sanh.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> Report:
    """Make the workspace what it was when a backup was made.

    Stop the server first. All that the workspace held until now is kept in its backups folder, and
    restoring that copy takes this restore back.
    """
    from annotator.operations import keeping

    done = keeping.restore(console_call(), {"file": file})
    lines = [f"Restored {file}."]
    if done.previous:
        lines.append(f"The data from before is in {done.previous}")
    if done.previous and done.previous.is_file():
        lines.append(f"To go back to it: {keeping.restore_command(home_folder(), done.previous)}")
    if done.lacking:
        warn(
            f"This backup left out {', '.join(done.lacking)}, and no copy was found. No label is "
            "lost. In place of a missing model, the one before it or else word overlap pre-scores "
            "until you train again. If a backup made with `sanh backup` has them, put it in the "
            "workspace's backups folder and restore this one again."
        )
    previous = done.previous and str(done.previous)
    data = {"restored": str(file), "previous": previous, "lacking": done.lacking}
    return Report(data, "\n".join(lines))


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
