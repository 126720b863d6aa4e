"""Loading a pretrained model by hub name or folder, and checking it. Imports torch."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer, logging

from corpus.errors import UserError
from corpus.language import _
from model.neural.downloads import (
    download,
    fingerprint,
    finish_download,
    is_folder,
    model_folder,
    unavailable,
)
from model.neural.hardware import best_device


def load_pretrained(auto_class: Any, name: str) -> tuple[Any, Any]:
    """Return the tokenizer and the model, shared within the process: copy it to train it."""
    download(name)
    try:
        try:
            return _load(auto_class, model_folder(name), fingerprint(name))
        except Exception:
            if is_folder(name):
                raise
            # A download may have stopped between two files of the weights or of the vocabulary.
            finish_download(name)
            return _load(auto_class, model_folder(name), fingerprint(name))
    except UserError:
        raise
    except Exception as error:  # A damaged file raises whatever its parser does.
        raise unavailable(name, error) from error


@lru_cache(maxsize=2)
def _load(auto_class: Any, folder: Path, _fingerprint: str) -> tuple[Any, Any]:
    """Load from a folder, since with a hub name transformers converts .bin weights online."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model, loaded = auto_class.from_pretrained(folder, dtype="float32", output_loading_info=True)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    # transformers makes up what it does not find: an empty vocabulary, or random weights.
    if 2 * len(tokenizer) < model.config.vocab_size:
        raise OSError(_("its vocabulary is missing from {folder}", folder=folder))
    # An encoder's pooler is often left out, and Sánh never uses it.
    if any(not key.startswith("pooler.") for key in loaded["missing_keys"]):
        raise OSError(_("some of its weights are missing from {folder}", folder=folder))
    return tokenizer, model.to(best_device()).eval()
