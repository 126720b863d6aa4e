"""scikit-learn models on disk, without pickle."""

from pathlib import Path
from typing import Any

from corpus.errors import UserError
from corpus.language import _

# skops loads a type only if it is on its own list or this one.
_TRUSTED = [
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.model_selection._split.StratifiedKFold",
]


def save_estimator(estimator: Any, path: Path) -> None:
    import skops.io

    skops.io.dump(estimator, path)


def load_estimator(path: Path) -> Any:
    import skops.io
    from skops.io.exceptions import UntrustedTypesFoundException

    try:
        return skops.io.load(path, trusted=_TRUSTED)
    except UntrustedTypesFoundException as error:
        raise UserError(
            _("{path} holds code that Sánh did not put there. Train the model again.", path=path)
        ) from error
