"""`entail`, `ensemble` and `svm` on pairs where word overlap misleads, and on held-out vnPara.

The trained models see four of vnPara's five leak-free folds, and nothing else.

python -m benchmarks.hard_pairs
"""

from pathlib import Path

from benchmarks.real_data import data_folder
from corpus.formats.reading import read_pairs
from model.base import labels_of
from model.datasets import file_dataset
from model.evaluation.cross_validation import plan_folds
from model.training.run import fit_scorer


def main() -> None:
    data = data_folder()
    train, held_out = plan_folds(file_dataset(data / "vnpara", every_row=True)).folds[0]
    tests = {
        "own": read_pairs(Path(__file__).with_name("data") / "hard_pairs.tsv").pairs,
        "dev": read_pairs(data / "hard-pairs" / "dev.tsv").pairs,
        "long": read_pairs(data / "hard-pairs" / "long.tsv").pairs,
        "vnpara": held_out,
    }
    for name in ("svm", "entail", "ensemble"):
        scorer = fit_scorer(name, train)
        for title, pairs in tests.items():
            right = (scorer.score(pairs) >= 0.5) == labels_of(pairs)
            print(
                f"{name:9}{title:7}{right.sum():4} of {len(pairs):<4}{right.mean():7.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
