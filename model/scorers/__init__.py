"""The table of scorers. A scorer's module, and so torch, is imported only when it is made."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from corpus.errors import UserError
from corpus.language import N_, _

if TYPE_CHECKING:
    from model.base import Context, Scorer


@dataclass(frozen=True)
class Entry:
    """Where a scorer's class is, and what it needs."""

    location: str
    summary: str
    needs_training: bool = True
    # It trains and scores thousands of pairs in seconds, once their sentences are tagged.
    quick: bool = False
    # It takes its settings from the workspace, so a stored version serves only while they hold.
    follows_settings: bool = False
    # Its requests may cost money, so it runs only when somebody asks.
    sends_text: bool = False
    # It needs each sentence's words and their classes.
    reads_tags: bool = False
    # How many pairs it scores before the scores are stored: a minute or two of work at most.
    pairs_at_once: int = 500


_quick = partial(Entry, quick=True, pairs_at_once=20_000)
_quick_on_tags = partial(_quick, reads_tags=True)
EVIDENCE = "evidence"
SCORERS = {
    EVIDENCE: _quick(
        "evidence:WeighedEvidence",
        N_("Weighs what the search has found by your labels and relations. Trains in seconds."),
    ),
    "overlap": _quick(
        "overlap:Overlap", N_("Word overlap alone. Needs no labels."), needs_training=False
    ),
    "svm": _quick_on_tags(
        "classic:Svm", N_("Support vector machine on string measures (Bach et al.).")
    ),
    "maxent": _quick_on_tags(
        "classic:MaxEnt", N_("Maximum entropy on string measures (Bach et al.).")
    ),
    "bayes": _quick_on_tags("classic:Bayes", N_("Naive Bayes on string measures (Bach et al.).")),
    "knn": _quick_on_tags(
        "classic:Knn", N_("Nearest neighbours on string measures (Bach et al.).")
    ),
    "phrase-match": _quick_on_tags(
        "phrase_match:PhraseMatch", N_("Duplicate phrases and similar words (Nguyen-Son et al.).")
    ),
    "encoder": Entry("siamese:EncoderOnly", N_("Siamese network on an encoder's features alone.")),
    "siamese": Entry(
        "siamese:Siamese",
        N_("Siamese network on encoder features, WordNet and word classes (Dinh and Thanh)."),
        reads_tags=True,
        pairs_at_once=4000,
    ),
    "siamese-lstm": Entry("siamese_lstm:SiameseLstm", N_("Siamese LSTM on word vectors.")),
    "entail": Entry(
        "entail:Entail",
        N_("Entailment in both directions. Reads meaning and needs no labels, but is slow."),
        needs_training=False,
    ),
    "ensemble": Entry(
        "ensemble:Ensemble",
        N_("String measures, sentence vectors, entailment and conflicts in one model. Slow."),
    ),
    "finetuned": Entry(
        "finetuned:Finetuned", N_("The entailment model, fine-tuned on your labels. Best on a GPU.")
    ),
    "llm": Entry(
        "llm:Llm",
        N_("Your own language model, which reads the guideline. The text goes to its server."),
        needs_training=False,
        follows_settings=True,
        sends_text=True,
    ),
}
# What holds the scores of `sanh import scores`. It cannot be trained.
_IMPORTED = _quick("imported:ImportedScores", "")


def scorer_of(name: str, settings: Mapping[str, object]) -> Entry:
    """Return the entry of a stored model, whose name may be that of another program."""
    return _IMPORTED if "imported_from" in settings else entry_of(name)


def entry_of(name: str) -> Entry:
    if name not in SCORERS:
        raise UserError(
            _(
                "There is no model called {name}. Choose one of: {names}.",
                name=name,
                names=", ".join(SCORERS),
            )
        )
    return SCORERS[name]


def make_scorer(
    name: str,
    options: Mapping[str, object] | None = None,
    context: "Context | None" = None,
    *,
    stored: bool = False,
) -> "Scorer[Any]":
    """Make an untrained scorer. Option values may be text, as typed on the command line."""
    from pydantic import ValidationError

    from corpus.validation import first_problem
    from model.base import Context

    entry = scorer_of(name, options or {}) if stored else entry_of(name)
    kind: type[Scorer[Any]] = resolve_name(f"{__name__}.{entry.location}")
    try:
        checked = kind.options_type.model_validate(dict(options or {}))
    except ValidationError as error:
        raise UserError(
            _(
                "{model} cannot take that ({problem}). Its settings are: {names}.",
                model=name,
                problem=first_problem(error),
                names=", ".join(kind.options_type.model_fields) or "-",
            )
        ) from None
    return kind(checked, context or Context())
