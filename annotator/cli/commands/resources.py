from pathlib import Path

import click

from annotator.cli.console import table, warn
from annotator.cli.root import Report, console_call, home_folder, sanh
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
    from annotator.operations import models
    from model.resources.fetching import is_intact

    folder = resources_folder(home_folder())
    for name in [] if only_list else models.resources(console_call(), {"source": source})["absent"]:
        warn(f"{source} has no {RESOURCES[name].places[0]}. `sanh resources` downloads it.")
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
