"""Pretrained transformers by hub name or folder, checked before they are used."""

from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any

from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress, no_progress
from model.neural.downloads import (
    finish_download,
    is_downloaded,
    is_folder,
    model_folder,
    unavailable,
)


def fingerprint(name: str) -> str:
    """Name a model's weights, so that a cache never answers for another model.

    It starts with "verified" because a cache may still hold what an incomplete model computed.
    """
    folder = model_folder(name)
    if not is_folder(name):
        return f"verified {name}@{folder.name}"
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return "verified " + " ".join(
        f"{p.name}:{p.stat().st_size}:{p.stat().st_mtime_ns}" for p in files
    )


def download(name: str, progress: Progress = no_progress) -> None:
    """Fetch a hub model unless it is here already."""
    if not is_folder(name) and not is_downloaded(name):
        finish_download(name, progress)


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
    from transformers import AutoTokenizer, logging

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


def best_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16() -> bool:
    """Say whether the processor multiplies in bfloat16. Elsewhere it is slower than float32."""
    import torch

    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fast_arithmetic() -> AbstractContextManager[Any]:
    import torch

    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
