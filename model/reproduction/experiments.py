"""The experiments behind the papers' tables, all on the same folds."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from corpus.errors import UserError
from corpus.text.tagging import tag_sentences
from model.base import Context, Scores, labels_of, sentences_of
from model.evaluation.breakdown import Band, by_overlap
from model.evaluation.cross_validation import Plan, cross_validate
from model.evaluation.metrics import is_right, measure
from model.features.views import ALL_VIEWS, without_punctuation
from model.reproduction import published
from vietnamese.spelling import jaccard

_AS_IN_THE_PAPER = {"layer": -2, "gist": False, "lexicon": "full"}
_BEST_VIEWS = {"views": ALL_VIEWS[:4]}
_NOT_PUBLISHED = [None] * len(published.DINH_VARIANTS)

Row = dict[str, str | int | float | None]


@dataclass(frozen=True)
class Table:
    """Rates are fractions. A row that could not be measured has None, and the cause in `note`."""

    name: str
    title: str
    rows: list[Row]


@dataclass
class Experiments:
    plan: Plan
    context: Context
    notes: list[str] = field(default_factory=list)
    # Figures 6 and 7 show the full method with the last encoder that could be run.
    full_method: tuple[str, Scores] | None = None
    _done: dict[str, Scores] = field(default_factory=dict)

    def bach(self) -> Iterator[Table]:
        """Yield Tables I to IV of Bach et al."""
        alone = [{"views": (view,)} for view in ALL_VIEWS]
        yield Table(
            "bach-table-1",
            "Bach et al., Table I: the SVM on each view",
            [
                self._row(f"({number + 1}) {ALL_VIEWS[number]}", "svm", alone[number], figures)
                for number, figures in enumerate(published.BACH_TABLE_1)
            ],
        )
        yield Table(
            "bach-table-2",
            "Bach et al., Table II: the SVM on views combined",
            [
                self._row(_first_views(count), "svm", {"views": ALL_VIEWS[:count]}, figures)
                for count, figures in enumerate(published.BACH_TABLE_2, 1)
            ],
        )
        yield Table(
            "bach-table-3",
            "Bach et al., Table III: classifiers on views (1) to (4)",
            [
                *(
                    self._row(title, name, {**_BEST_VIEWS, **options}, figures)
                    for title, name, options, figures in published.BACH_TABLE_3
                ),
                self._row("Word overlap alone", "overlap", {}, None),
            ],
        )
        labels = labels_of(self.plan.tested)
        right = np.sum([is_right(labels, self._scores("svm", view)) for view in alone], axis=0)
        counts = np.bincount(right, minlength=len(alone) + 1).tolist()
        yield Table(
            "bach-table-4",
            "Bach et al., Table IV: how many of the seven single-view models are right",
            [
                {"models_right": models, "pairs": count, "share": count / len(labels)}
                | {"published_share": _fraction(published.BACH_TABLE_4[models])}
                for models, count in enumerate(counts)
            ],
        )

    def dinh(self, encoders: Sequence[str], options: Mapping[str, object]) -> Iterator[Table]:
        """Yield Table VII of Dinh and Thanh anew after each encoder, since each takes minutes."""
        rows = [
            self._row("SVM of Bach et al.", "svm", _BEST_VIEWS, published.DINH_SVM),
            self._row("Siamese LSTM", "siamese-lstm", {}, published.DINH_LSTM),
        ]
        for encoder in encoders:
            figures = published.DINH_ENCODERS.get(encoder.lower(), _NOT_PUBLISHED)
            for (suffix, vectors), theirs in zip(published.DINH_VARIANTS, figures, strict=True):
                settings = {**_AS_IN_THE_PAPER, **options, **vectors, "encoder": encoder}
                rows.append(self._row(encoder + suffix, "siamese", settings, theirs))
                if all(vectors.values()) and not rows[-1]["note"]:
                    self.full_method = (encoder + suffix, self._scores("siamese", settings))
            yield Table("dinh-table-7", "Dinh and Thanh, Table VII", list(rows))

    def bands(self) -> tuple[str, list[Band]]:
        """Return the method of Figures 4 to 7, and its results by overlap of segmented words."""
        title, scores = self.full_method or ("SVM of Bach et al.", self._scores("svm", _BEST_VIEWS))
        pairs = self.plan.tested
        words = [set(without_punctuation(s).words) for s in tag_sentences(sentences_of(pairs))]
        overlaps = list(map(jaccard, words[::2], words[1::2]))
        return title, by_overlap(labels_of(pairs), scores, overlaps)

    def _row(
        self,
        title: str,
        name: str,
        options: Mapping[str, object],
        theirs: tuple[float, float] | None,
    ) -> Row:
        self.context.progress(title, 0, 0)
        row: Row = {"method": title, "accuracy": None, "f1": None}
        row["published_accuracy"], row["published_f1"] = map(_fraction, theirs or (None, None))
        try:
            ours = measure(labels_of(self.plan.tested), self._scores(name, options))
        except UserError as error:
            return row | {"note": str(error)}
        return row | {"accuracy": ours.accuracy, "f1": ours.f1, "note": ""}

    def _scores(self, name: str, options: Mapping[str, object]) -> Scores:
        key = json.dumps([name, options], sort_keys=True)
        if key not in self._done:
            predictions = cross_validate(name, self.plan, options=options, context=self.context)
            self.notes += [note for note in predictions.notes if note not in self.notes]
            self._done[key] = predictions.scores
        return self._done[key]


def _first_views(count: int) -> str:
    return "+".join(f"({number})" for number in range(1, count + 1))


def _fraction(percent: float | None) -> float | None:
    return None if percent is None else round(percent / 100, 4)
