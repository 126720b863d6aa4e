"""Adding, finding and scoring pairs."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from annotator.api.dependencies import (
    Adjudicator,
    Administrator,
    CurrentWorkspace,
    Page,
    Paging,
    PathId,
    RevealsLabels,
    Unblind,
    pass_gate,
)
from corpus.errors import Unavailable, UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.imports.changes import Imported, dry_run
from corpus.imports.incoming import read_import
from corpus.imports.storing import store_import
from corpus.language import _
from corpus.reports.browsing import Found, History, Search, pair_history, search_pairs
from model.scorers import entry_of

router = APIRouter(tags=["pairs"])

PATIENCE_SECONDS = 20
SCORING_SECONDS = 900
_scoring = threading.Lock()

Text = Annotated[str, Field(min_length=1, max_length=MAX_SENTENCE_CHARACTERS)]


class TwoSentences(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sentence1: Text
    sentence2: Text


class NewPair(TwoSentences):
    label: Literal[0, 1] | None = None
    group: str | None = Field(
        default=None, max_length=200, description="Pairs to keep in one split."
    )


class NewPairs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pairs: list[NewPair] = Field(min_length=1, max_length=10_000)
    dry_run: bool = False


class ToScore(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pairs: list[TwoSentences] = Field(min_length=1, max_length=1000)
    model: str | None = Field(default=None, description="By default the one that pre-scores.")


class Scored(BaseModel):
    model: str
    version: int | None
    scores: list[float]


@router.post("/pairs")
def add(
    request: Request,
    workspace: CurrentWorkspace,
    person: Administrator,
    new: NewPairs,
    unblind: Unblind = False,
) -> Imported:
    """Store all of the pairs or none, as `sanh import pairs` does."""
    # The report says which of these labels conflict with the workspace's.
    if any(pair.label is not None for pair in new.pairs):
        pass_gate(request, workspace, person, unblind)
    with _as_file(new.pairs) as path:
        incoming = read_import(path, ReadOptions())
    if new.dry_run:
        return dry_run(workspace, incoming)
    return store_import(workspace, incoming, patience=PATIENCE_SECONDS)


@router.get("/pairs", dependencies=[RevealsLabels])
def search(
    workspace: CurrentWorkspace,
    person: Adjudicator,
    paging: Paging,
    wanted: Annotated[Search, Depends()],
) -> Page[Found]:
    """Pairs with their state and final label, in the order of their ids."""
    found, more = search_pairs(
        workspace, person.id, wanted, limit=paging.limit, after=paging.after or 0
    )
    return Page(items=found, next=more)


@router.get("/pairs/{pair}", dependencies=[RevealsLabels])
def history(workspace: CurrentWorkspace, person: Adjudicator, pair: PathId) -> History:
    """Every label event of a pair, and where its sentences were published."""
    return pair_history(workspace, person.id, pair)


@router.post("/score", dependencies=[RevealsLabels])
def score(workspace: CurrentWorkspace, person: Adjudicator, wish: ToScore) -> Scored:
    """Each pair's probability of being a paraphrase. Nothing is stored."""
    # In a process of its own, so that no model stays in the server's memory.
    command = [sys.executable, "-P", "-m", "annotator", "--home", str(workspace.home), "score"]
    if wish.model is not None:
        entry_of(wish.model.lower())
        command += ["--model", wish.model]
    if not _scoring.acquire(timeout=PATIENCE_SECONDS):
        raise Unavailable(_("Another request is being scored. Try again later."))
    try:
        with _as_file(wish.pairs) as path:
            done = subprocess.run(
                [*command, "--json", str(path)],
                capture_output=True,
                encoding="utf-8",
                timeout=SCORING_SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise Unavailable(_("Scoring took too long. Send fewer pairs at a time.")) from None
    finally:
        _scoring.release()
    if done.returncode and "Traceback" not in done.stderr and "Error: " in done.stderr:
        raise UserError(done.stderr.partition("Error: ")[2].strip())
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Scored.model_validate_json(done.stdout)


@contextmanager
def _as_file(pairs: Sequence[BaseModel]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "request.jsonl"
        lines = (json.dumps(pair.model_dump()) for pair in pairs)
        path.write_text("\n".join(lines), encoding="utf-8")
        yield path
