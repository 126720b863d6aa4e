"""Letting another program's scores rank the candidates."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from corpus.errors import UserError
from corpus.formats.score_files import ScoreRow
from corpus.language import _
from corpus.pairs.final_labels import is_candidate, select_pairs
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.drops import record_drops
from model.base import Context
from model.scorers import SCORERS
from model.scorers.imported import ImportedOptions, ImportedScores, key_of
from model.training.prescoring import prescore, store_as_pre_scorer


@dataclass(frozen=True)
class ScoresImported:
    stored: int
    dropped: dict[str, int]
    model: str
    version: int
    warnings: list[str]


def check_name(name: str) -> str:
    """Return the name in lower case, if it can name a folder and none of Sánh's own models."""
    name = name.strip().lower()
    if not re.fullmatch(r"\w[\w .+-]{0,59}", name) or name in SCORERS:
        raise UserError(
            _(
                "Name the scores with up to 60 letters, digits and hyphens, and not as one of "
                "Sánh's own models: {names}.",
                names=", ".join(SCORERS),
            )
        )
    return name


def import_scores(
    workspace: Workspace, rows: Iterable[ScoreRow], *, name: str, source: str, progress: Progress
) -> ScoresImported:
    """Store the scores as a new version of the model `name`, which then pre-scores."""
    with workspace.read() as connection:
        candidates = connection.execute(select_pairs().where(is_candidate()))
        key_by_id = {row.id: key_of(row.sentence1, row.sentence2) for row in candidates}
    scorer = ImportedScores(ImportedOptions(imported_from=source), Context(progress=progress))
    keys, dropped = set(key_by_id.values()), Counter[str]()
    for place, pair, score in rows:
        key = key_by_id.get(pair) if isinstance(pair, int) else key_of(*pair)
        if key is None or key not in keys:
            dropped["not_a_candidate"] += 1
        elif score is None:
            dropped["no_score"] += 1
        elif key not in scorer.by_pair:
            scorer.by_pair[key] = score
        elif scorer.by_pair[key] == score:
            dropped["repeated"] += 1
        else:
            raise UserError(
                _("{place}: an earlier row gives this pair another score.", place=place)
            )
    if not scorer.by_pair:
        raise UserError(
            _(
                "{file} scores none of this workspace's candidates. Start from "
                "`sanh export candidates`.",
                file=source,
            )
        )
    digest = hashlib.sha256(repr(sorted(scorer.by_pair.items())).encode()).hexdigest()
    stored = store_as_pre_scorer(workspace, name, scorer, data_hash=digest, metrics={})
    prescore(workspace, stored, progress=progress)
    with workspace.write() as connection:
        record_drops(connection, "import scores", source, dropped)
    lacking = len(keys) - len(scorer.by_pair)
    warning = _("Candidates without a score, ranked by word overlap: {count:,}.", count=lacking)
    return ScoresImported(
        len(scorer.by_pair), dict(dropped), name, stored.version, [warning] if lacking else []
    )
