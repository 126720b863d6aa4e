"""Pretrained transformers by hub name or folder. The hub is asked only for what is not here."""

from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any

from corpus.errors import UserError
from corpus.language import _


def config_file(name: str) -> Path:
    """The model's config.json, fetched if need be. Imports no torch."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (Path(name) / "config.json").is_file():
        return Path(name) / "config.json"
    try:
        known = try_to_load_from_cache(name, "config.json")
        return Path(known if isinstance(known, str) else hf_hub_download(name, "config.json"))
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise _unavailable(name, error) from error


def fingerprint(name: str) -> str:
    """Changes when the weights do, so that a cache never answers for another model."""
    folder = config_file(name).parent
    if not Path(name).is_dir():
        return f"{name}@{folder.name}"
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return " ".join(f"{p.name}:{p.stat().st_size}:{p.stat().st_mtime_ns}" for p in files)


def load_pretrained(auto_class: Any, name: str) -> tuple[Any, Any]:
    """(tokenizer, model), ready to infer and shared within the process: copy it to train it."""
    return _load(auto_class, name, fingerprint(name))


@lru_cache(maxsize=2)
def _load(auto_class: Any, name: str, _fingerprint: str) -> tuple[Any, Any]:
    from transformers import AutoTokenizer, logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]

    def load(*, local_files_only: bool) -> tuple[Any, Any]:
        # Bars are for downloads; reading from disk is too quick to need one.
        bars = logging.disable_progress_bar if local_files_only else logging.enable_progress_bar
        bars()  # type: ignore[no-untyped-call]
        model = auto_class.from_pretrained(name, local_files_only=local_files_only, dtype="float32")
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
        return tokenizer, model.to(best_device()).eval()

    try:
        try:
            return load(local_files_only=True)
        except OSError:
            return load(local_files_only=False)
    except Exception as error:  # A damaged file raises whatever its parser does.
        raise _unavailable(name, error) from error


def best_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fast_arithmetic() -> AbstractContextManager[Any]:
    """bfloat16 products on a processor that has them in hardware; elsewhere they are slower."""
    import torch

    return torch.autocast(
        "cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    )


def _unavailable(name: str, error: Exception) -> UserError:
    return UserError(
        _(
            "The pretrained model {name} could not be loaded ({reason}). Check its name and the "
            "connection to huggingface.co, or give a folder that holds a copy of it.",
            name=name,
            reason=str(error).strip().partition("\n")[0] or type(error).__name__,
        )
    )
