"""Using models outside Sánh: the lab's language model as a writer, and other programs' scores."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.formats.grid import ReadOptions
from corpus.formats.score_files import read_scores
from corpus.language import N_
from corpus.records import RewritingKind
from corpus.writing.rounds import LARGEST_WRITING_ROUND
from model.llm.generating import Generated, generate_pairs
from model.llm.settings import LlmSettings
from model.search.findings import near_miss_ids
from model.training import imported_scores
from model.training.imported_scores import ScoresImported, check_name


@operation(role="administrator", reveals_labels=False)
def set_language_model(call: Call, params: LlmSettings) -> None:
    """Say which server the text goes to. An empty address turns the language model off."""
    params.save(call.workspace)


class GenerateParams(Params):
    write: RewritingKind
    count: int = Field(default=50, ge=1, le=LARGEST_WRITING_ROUND)
    test: bool = Field(False, description="Write for the dev and test groups too.")


@operation(
    role="administrator",
    # Which pairs are left to equalise depends on their labels.
    reveals_labels=True,
    job=AsJob(N_("Write with the language model"), api_fields=GenerateParams.model_fields),
)
def generate(call: Call, params: GenerateParams) -> Generated:
    """Have the language model write pairs, which then wait for people's labels."""
    return generate_pairs(
        call.workspace,
        params.write,
        params.count,
        near_misses=near_miss_ids(call.workspace),
        for_testing=params.test,
        progress=call.progress,
    )


class ImportScoresParams(Params):
    path: Path
    name: Annotated[str, AfterValidator(check_name)]
    score: str | None = None
    sheet: str | None = None
    encoding: str | None = None


@operation(role="administrator", reveals_labels=True)
def import_scores(call: Call, params: ImportScoresParams) -> ScoresImported:
    """Take another program's scores for the candidates. They pre-score from then on."""
    options = ReadOptions(sheet=params.sheet, encoding=params.encoding)
    rows = read_scores(params.path, options, params.score)
    return imported_scores.import_scores(
        call.workspace, rows, name=params.name, source=params.path.name, progress=call.progress
    )
