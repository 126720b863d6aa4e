from pathlib import Path

import click

from annotator.cli.console import console_progress, table, warn
from annotator.cli.root import Report, home_folder, open_workspace, sanh
from corpus.errors import UserError
from model.resources.folder import RESOURCES, resources_folder


@sanh.command()
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Take them from this folder, which has wordnet/, treebank/ and vnpara/.",
)
@click.option("--list", "only_list", is_flag=True, help="Only show what is present, and its terms.")
def resources(source: Path | None, only_list: bool) -> Report:
    """Download WordNet, the treebank and vnPara into the workspace, checking their checksums."""
    from model.resources.fetching import check_source, fetch_resources, is_intact

    folder = resources_folder(home_folder())
    if not only_list:
        if source:
            check_source(source)
        open_workspace(create=True)
        fetched = fetch_resources(folder, source=source, progress=console_progress())
        for name in fetched.absent:
            warn(f"{source} has no {RESOURCES[name].places[0]}. `sanh resources` downloads it.")
        if fetched.problems:
            added = [f"Added: {', '.join(fetched.added)}."] if fetched.added else []
            raise UserError("\n".join([*fetched.problems.values(), *added]))
    present = {name: is_intact(folder, name) for name in RESOURCES}
    rows = [(r.title, "yes" if present[name] else "no", r.terms) for name, r in RESOURCES.items()]
    return Report(
        {
            name: {
                "present": present[name],
                "path": str((folder / name).absolute()) if present[name] else None,
                "terms": resource.terms,
                "sources": resource.urls,
            }
            for name, resource in RESOURCES.items()
        },
        f"{table(('resource', 'present', 'terms'), rows)}\n\nThey are kept in {folder}.",
    )
