"""Finding a pretrained model's files, and fetching from the hub those that are not here."""

from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress, no_progress

# The first kind that a model offers is the only one fetched.
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SETTINGS = (
    *("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *(f"{weights}.index.json" for weights in _WEIGHTS),
)
_VOCABULARIES = ("bpe.codes", "merges.txt", "*.model", "vocab.*", "tokenizer.json")


def is_folder(name: str) -> bool:
    return (Path(name) / "config.json").is_file()


def local_folder(name: str) -> Path | None:
    """Return the folder that holds a model's config.json, without asking the hub."""
    from huggingface_hub import try_to_load_from_cache

    if is_folder(name):
        return Path(name)
    # A path that does not exist is no valid name on the hub either.
    with suppress(ValueError):
        if isinstance(known := try_to_load_from_cache(name, "config.json"), str):
            return Path(known).parent
    return None


def model_folder(name: str) -> Path:
    """Return the model's folder. Of its files, only config.json is sure to be there."""
    from huggingface_hub import hf_hub_download

    try:
        return local_folder(name) or Path(hf_hub_download(name, "config.json")).parent
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise unavailable(name, error) from error


def is_downloaded(name: str) -> bool:
    """Say whether a model's weights and its vocabulary are both on this machine."""
    folder = local_folder(name)
    files = [path.name for path in folder.iterdir() if path.is_file()] if folder else []
    return bool(_matching(files, *_WEIGHTS) and _matching(files, *_VOCABULARIES))


def fingerprint(name: str) -> str:
    """Identify a model's weights, so that a cache never answers for another model.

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


def finish_download(name: str, progress: Progress = no_progress) -> None:
    """Fetch the files that a hub model still lacks, with the vocabulary last."""
    from huggingface_hub import hf_hub_download, list_repo_files
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    folder, stage = model_folder(name), _("Downloading {name}, megabytes", name=name)
    stopped: list[Exception] = []

    class Reporting(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                progress(stage, round(self.n / 1e6), round((self.total or 0) / 1e6))
            except Exception as error:  # This is how a job is cancelled.
                stopped.append(error)
                raise

    progress(stage, 0, 0)
    try:
        offered = [file for file in list_repo_files(name, revision=folder.name) if "/" not in file]
        weights = _matching(offered, _WEIGHTS[0]) or _matching(offered, _WEIGHTS[1])
        for file in (
            *_matching(offered, *_SETTINGS),
            *weights,
            *_matching(offered, *_VOCABULARIES),
        ):
            hf_hub_download(name, file, revision=folder.name, tqdm_class=Reporting)
    except Exception as error:
        raise stopped[0] if stopped else unavailable(name, error) from error


def _matching(files: list[str], *patterns: str) -> list[str]:
    return [file for pattern in patterns for file in files if fnmatch(file, pattern)]


def unavailable(name: str, error: Exception) -> UserError:
    return UserError(
        _(
            "The pretrained model {name} could not be loaded ({reason}). Check its name and the "
            "connection to huggingface.co, or give a folder that holds a copy of it.",
            name=name,
            reason=str(error).strip().partition("\n")[0] or type(error).__name__,
        )
    )
