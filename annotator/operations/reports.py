"""Reading the labels: agreement, the state of the corpus, and its pairs one by one."""

from annotator.operations.base import Call, Params, operation
from corpus.agreement.report import AgreementReport
from corpus.labelling.rounds import find_round
from corpus.reports import browsing
from corpus.reports.browsing import Found, History, Search
from corpus.reports.status import Status, corpus_status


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


@operation(role="adjudicator", reveals_labels=True)
def search_pairs(call: Call, params: SearchPage) -> tuple[list[Found], int | None]:
    """Return a page of pairs with their final labels, and where the next page starts."""
    return browsing.search_pairs(call.workspace, call.caller.id, **dict(params))


class OfPair(Params):
    pair: int


@operation(role="adjudicator", reveals_labels=True)
def pair_history(call: Call, params: OfPair) -> History:
    """Return every label event of a pair, and where its sentences were published."""
    return browsing.pair_history(call.workspace, call.caller.id, params.pair)
