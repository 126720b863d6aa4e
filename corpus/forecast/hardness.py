"""The audit's figure for the new pairs, kept so that a page need not wait for it twice."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from corpus.compute.cache import cache_folder
from corpus.forecast.counts import labelling_state
from corpus.pairs.final_labels import labelled_pairs
from corpus.records import NEW
from corpus.reports.shortcuts import Cosines, find_shortcuts, has_cosines, highest_auc
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file

# While people are labelling, it is measured again only after so many more pairs.
PAIRS_BETWEEN_MEASUREMENTS = 50


class Hardness(BaseModel):
    # A digest of each pair with its label.
    pairs: set[str]
    with_cosines: bool
    # The highest of any shortcut, or None while the pairs are too few.
    auc: float | None


def measure_hardness(workspace: Workspace, cosines: Cosines) -> Hardness:
    """Try the shortcuts on the new pairs, unless the last measurement still holds."""
    pairs = labelled_pairs(workspace, [NEW])
    digests = {_digest(pair) for pair in pairs}
    file = cache_folder() / f"shortcuts-{_digest(workspace.home.resolve())}.json"
    patience = PAIRS_BETWEEN_MEASUREMENTS if labelling_state(workspace) == "busy" else 1

    def can_try_cosines() -> bool:
        return bool(pairs) and has_cosines(cosines(pairs))

    last = _kept_in(file)
    is_current = last and last.pairs <= digests and len(digests - last.pairs) < patience
    if last and is_current and (last.with_cosines or not can_try_cosines()):
        return last
    auc = highest_auc(find_shortcuts(pairs, cosines))
    measured = Hardness(pairs=digests, with_cosines=can_try_cosines(), auc=auc)
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(file) as draft:
        draft.write_text(measured.model_dump_json(), encoding="utf-8")
    return measured


def _kept_in(file: Path) -> Hardness | None:
    with suppress(FileNotFoundError, ValidationError):
        return Hardness.model_validate_json(file.read_bytes())
    return None


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest()
