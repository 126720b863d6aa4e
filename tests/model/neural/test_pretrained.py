import shutil
from pathlib import Path

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file

from corpus.compute.cache import Cache
from corpus.errors import UserError
from model.neural.downloads import is_downloaded
from model.neural.encoding import sentence_vectors

NAME, COMMIT = "lab/tiny", "a" * 40
SENTENCES = ["tàu về ga", "xe đỗ xa"]


class Hub:
    """Serves the files of a folder into a cache that is laid out like the real one."""

    def __init__(self, source, cache):
        self.source, self.fetched, self.fails_at = source, [], None
        self.snapshot = cache / "models--lab--tiny" / "snapshots" / COMMIT
        self.snapshot.mkdir(parents=True)
        (cache / "models--lab--tiny" / "refs").mkdir()
        (cache / "models--lab--tiny" / "refs" / "main").write_text(COMMIT)

    def list_repo_files(self, name, revision):
        return [path.name for path in self.source.iterdir()] + ["onnx/model.onnx", "README.md"]

    def hf_hub_download(self, name, file, revision=None, tqdm_class=None):
        if file == self.fails_at:
            raise ConnectionError("the connection dropped")
        if not (self.snapshot / file).exists():
            self.fetched.append(file)
            shutil.copy(self.source / file, self.snapshot)
            if tqdm_class:
                tqdm_class(total=5e6, initial=0).update(2e6)
        return str(self.snapshot / file)


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    served = Hub(Path(shutil.copytree(tiny_encoder, tmp_path / "source")), tmp_path / "hub")
    monkeypatch.setenv("SANH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("list_repo_files", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, getattr(served, name))
    return served


def test_a_download_that_stopped_is_finished_and_what_it_computed_is_not_trusted(hub, tiny_encoder):
    hub.fails_at = "tokenizer.json"
    with pytest.raises(UserError, match="connection dropped"):
        sentence_vectors(SENTENCES, encoder=NAME)
    assert "model.safetensors" in hub.fetched and not is_downloaded(NAME)
    # What the released version cached in this state: one vector for every sentence.
    Cache(f"vectors {NAME}@{COMMIT} -2 mean").put(
        dict.fromkeys(SENTENCES, torch.ones(64).numpy().tobytes())
    )

    hub.fails_at, hub.fetched, shown = None, [], []
    found = sentence_vectors(SENTENCES, encoder=NAME, progress=lambda *step: shown.append(step))
    assert hub.fetched == ["tokenizer.json"] and is_downloaded(NAME)
    assert found == pytest.approx(sentence_vectors(SENTENCES, encoder=tiny_encoder))
    assert (f"Downloading {NAME}, megabytes", 2, 5) in shown


def test_bin_weights_are_loaded_from_the_folder_without_a_conversion(
    hub, tiny_encoder, monkeypatch
):
    torch.save(load_file(hub.source / "model.safetensors"), hub.source / "pytorch_model.bin")
    (hub.source / "model.safetensors").unlink()
    asked = []
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda *a, **k: asked.append(a)
    )
    found = sentence_vectors(SENTENCES, encoder=NAME)
    assert found == pytest.approx(sentence_vectors(SENTENCES, encoder=tiny_encoder))
    assert "pytorch_model.bin" in hub.fetched and asked == []


def test_a_folder_that_lacks_its_vocabulary_or_some_weights_is_refused(tiny_encoder, tmp_path):
    mute, partial = (Path(shutil.copytree(tiny_encoder, tmp_path / name)) for name in "ab")
    for path in mute.glob("tokenizer*"):
        path.unlink()
    weights = load_file(partial / "model.safetensors")
    save_file(
        {k: v for k, v in weights.items() if "layer.1." not in k}, partial / "model.safetensors"
    )
    for folder, lacking in ((mute, "vocabulary is"), (partial, "weights are")):
        with pytest.raises(UserError, match=f"{lacking} missing"):
            sentence_vectors(SENTENCES, encoder=str(folder))
