"""A model as one zip file, which scores on another computer without a workspace.

It holds what the model has learnt, its settings and figures, and those of its resources that may be
passed on. It holds no sentence, no account and no pickle.
"""

import json
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import BaseModel

from corpus.errors import UserError
from corpus.language import _, speaking
from corpus.records import Pair
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from model.base import Context, Evidence, Scorer
from model.resources.folder import RESOURCES, find
from model.scorers import EVIDENCE, SCORERS, make_scorer
from model.search.findings import searched
from model.search.settings import SearchSettings
from model.training.merit import MEASURED_ON
from model.training.store import StoredModel, load_scorer

_MANIFEST = "model.json"
LARGEST_BYTES = 4 * 10**9


class Manifest(BaseModel):
    """The contents of the file's model.json."""

    format: Literal[1] = 1
    model: str
    version: int
    settings: dict[str, Any]
    seed: int
    data_hash: str
    metrics: dict[str, Any]
    # The terms of each resource in the file, by its name.
    resources: dict[str, str]
    # The models with which the search read the pairs that `evidence` learnt from.
    search: SearchSettings | None = None


def write_model_file(workspace: Workspace, stored: StoredModel, out: Path) -> list[str]:
    """Write the file, and say what else its receiver will need."""
    if stored.entry.sends_text or stored.entry is not SCORERS.get(stored.name):
        raise UserError(_("{model} is another program's work, not a file.", model=stored.title))
    scorer = load_scorer(workspace, stored)
    packed = [name for name in scorer.resources if RESOURCES[name].may_be_passed_on]
    has_read = stored.name == EVIDENCE and searched(workspace)
    with speaking("en"):
        manifest = Manifest(
            model=stored.name,
            **{key: getattr(stored, key) for key in ("version", "settings", "seed", "data_hash")},
            metrics={k: v for k, v in stored.metrics.items() if k in (*MEASURED_ON, "trained_on")},
            resources={name: _(RESOURCES[name].terms) for name in packed},
            search=SearchSettings.load(workspace) if has_read else None,
        )
    with TemporaryDirectory() as scratch, atomic_file(out) as draft:
        folder = Path(scratch, "contents")
        (folder / "learnt").mkdir(parents=True)
        scorer.save(folder / "learnt")
        _copy_resources(packed, scorer.context.resources, folder)
        (folder / _MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
        shutil.move(shutil.make_archive(str(folder), "zip", folder), draft)
    lacking = _("The file lacks {name}, which may not be passed on. Its receiver downloads that.")
    local = _("The model reads the folder {path}, which its receiver needs in the same place.")
    pretrained = (stored.settings.get(key, "") for key in ("encoder", "entailment_model"))
    return [
        *(lacking.format(name=_(RESOURCES[n].title)) for n in scorer.resources if n not in packed),
        *(local.format(path=name) for name in pretrained if Path(name).is_absolute()),
    ]


@contextmanager
def model_in(path: Path, context: Context) -> Iterator[tuple[Manifest, Scorer[Any]]]:
    """Unpack and load a model's file, for as long as the block lasts."""
    with TemporaryDirectory() as scratch:
        try:
            loaded = _load(path, Path(scratch), context)
        except UserError:
            raise
        except Exception as error:  # A damaged file raises whatever its parser does.
            message = _(
                "{file} is no model that this version of Sánh can read. Ask for it to be exported "
                "again (`sanh export model`), or upgrade Sánh.",
                file=path.name,
            )
            raise UserError(message) from error
        yield loaded


def _load(path: Path, folder: Path, context: Context) -> tuple[Manifest, Scorer[Any]]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
            raise ValueError("too large")
        manifest = Manifest.model_validate(json.loads(archive.read(_MANIFEST)))
        archive.extractall(folder)
    if SCORERS[manifest.model].sends_text:
        raise ValueError("a file may not send pairs to a server")

    def evidence(pairs: Sequence[Pair]) -> Sequence[Evidence]:
        from model.search.examining import examine

        if manifest.search is None:
            return [{}] * len(pairs)
        return [asdict(one) for one in examine(pairs, manifest.search, progress=context.progress)]

    own = replace(context, seed=manifest.seed, resources=folder / "resources", evidence=evidence)
    scorer = make_scorer(manifest.model, manifest.settings, own)
    lacking = [name for name in scorer.resources if not find(own.resources, name)]
    _copy_resources(lacking, context.resources, folder)
    scorer.load(folder / "learnt")
    return manifest, scorer


def _copy_resources(names: Sequence[str], source: Path | None, folder: Path) -> None:
    for name in names:
        if found := find(source, name):
            shutil.copytree(found, folder / "resources" / name)
