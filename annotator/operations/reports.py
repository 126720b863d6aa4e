"""Reading the labels: agreement, the state of the corpus, and its pairs one by one."""

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.agreement.report import AgreementReport
from corpus.labelling.blindness import Disclosure
from corpus.labelling.rounds import find_round
from corpus.language import N_
from corpus.pairs.text_search import index_sentences, sentences_to_index
from corpus.reports import browsing, history
from corpus.reports.browsing import Results, Search
from corpus.reports.history import History
from corpus.reports.status import Status, corpus_status
from corpus.workspace import Workspace

# Reading through fewer sentences takes a search no time that anyone would notice.
WORTH_INDEXING = 20_000


class OfRound(Params):
    round: str | None = None


@operation(role="adjudicator", reveals_labels=True)
def agreement(call: Call, params: OfRound) -> AgreementReport:
    """Report how far the annotators agree, in one round or in all."""
    round_id = find_round(call.workspace, params.round).id if params.round else None
    return AgreementReport(call.workspace, round_id)


@operation(role="adjudicator", reveals_labels=True)
def status(call: Call, params: Params) -> Status:
    """Count the articles, the candidates and the final labels."""
    return corpus_status(call.workspace)


class SearchPage(Params):
    search: Search
    limit: int
    after: int = 0
    count_to: int = 0


@operation(role="adjudicator", reveals_labels=True)
def search_pairs(call: Call, params: SearchPage) -> Results:
    """Return a page of pairs with their final labels, and where the next page starts."""
    return browsing.search_pairs(call.workspace, call.caller.id, **dict(params))


class OfPair(Params):
    pair: int


@operation(role="adjudicator", reveals_labels=True)
def pair_history(call: Call, params: OfPair) -> History:
    """Return every label event of a pair, and where its sentences were published."""
    return history.pair_history(call.workspace, call.caller.id, params.pair)


class SomePairs(Params):
    pairs: list[int]


@operation(role="adjudicator", reveals_labels=True)
def disclose(call: Call, params: SomePairs) -> set[int]:
    """Return those of the pairs whose labels the caller may be shown, and record them as seen."""
    shown = Disclosure(call.workspace, call.person).rows((pair,) for pair in params.pairs)
    return {pair for (pair,) in shown}


def _index_due(workspace: Workspace) -> Params | None:
    return Params() if sentences_to_index(workspace) >= WORTH_INDEXING else None


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(N_("Index the sentences for Browse"), due=_index_due),
)
def index_text(call: Call, params: Params) -> dict[str, int]:
    """Add the sentences that were stored since the last time to the text index."""
    return {"indexed": index_sentences(call.workspace, call.progress)}
