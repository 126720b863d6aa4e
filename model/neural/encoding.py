"""Sentence vectors from a frozen encoder, computed once and cached."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator

from corpus.compute.cache import Cache, cached
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.text.tagging import tag_sentences
from model.neural.downloads import download, fingerprint, is_folder, model_folder
from vietnamese.spelling import display_text

Vectors = NDArray[np.float32]
Pooling = Literal["mean", "max", "cls"]
# A stored model must find its encoder's folder from wherever it is run.
EncoderName = Annotated[
    str, AfterValidator(lambda name: str(Path(name).resolve()) if is_folder(name) else name)
]

ENCODERS = {
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "mbert": "google-bert/bert-base-multilingual-cased",
    "xlm-r": "FacebookAI/xlm-roberta-base",
    "phobert": "vinai/phobert-base",
}
DEFAULT_ENCODER = "minilm"
SECOND_TO_LAST = -2
# The layer a third of the way up. It serves the Siamese model as well, for a third of the work.
EARLY = None
# The search's pass keeps the early layer too, so that the Siamese model finds it in the cache.
_SEARCH_LAYERS = (EARLY, -1)
_SENTENCES_PER_CHUNK = 384


def encoder_name(encoder: str) -> str:
    """Return the hub name or folder for a short name such as minilm."""
    return ENCODERS.get(encoder.lower(), encoder)


def get_encoder_ready(encoder: str, progress: Progress = no_progress) -> None:
    """Download and load an encoder now, so that encoding does not wait for it later."""
    download(encoder_name(encoder), progress)
    from model.neural.encoder_pass import load_encoder

    load_encoder(encoder_name(encoder))


def sentence_vectors(
    sentences: Sequence[str], *, encoder: str, progress: Progress = no_progress
) -> Vectors:
    """Return the mean of the last layer at unit length, as sentence-transformers does."""
    name = encoder_name(encoder)
    download(name, progress)
    texts = encoder_input(sentences, name, progress=progress)
    both = _matrix(_cached_layers(name, _SEARCH_LAYERS, "mean", texts, progress))
    return unit_length(np.hsplit(both, 2)[1])


def encoded_sentences(sentences: Sequence[str], *, encoder: str) -> set[str]:
    """Return the sentences whose `sentence_vectors` are in the cache."""
    name = encoder_name(encoder)
    texts = encoder_input(sentences, name)
    found = Cache(_cache_name(name, _SEARCH_LAYERS, "mean")).get(texts)
    return {sentence for sentence, text in zip(sentences, texts, strict=True) if text in found}


def feature_vectors(
    sentences: Sequence[str],
    *,
    encoder: str,
    layer: int | None,
    pooling: Pooling = "mean",
    progress: Progress = no_progress,
) -> Vectors:
    """Return one layer's output, pooled. Layer 0 is the embeddings and -1 the last."""
    name = encoder_name(encoder)
    download(name, progress)
    texts, values = encoder_input(sentences, name, progress=progress), {}
    if (layer, pooling) == (EARLY, "mean"):
        searched = Cache(_cache_name(name, _SEARCH_LAYERS, pooling)).get(texts)
        values = {text: both[: len(both) // 2] for text, both in searched.items()}
    missing = [text for text in texts if text not in values]
    computed = _cached_layers(name, (layer,), pooling, missing, progress)
    values.update(zip(missing, computed, strict=True))
    return _matrix([values[text] for text in texts])


def unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def encoder_input(
    sentences: Sequence[str], name: str, *, progress: Progress = no_progress
) -> list[str]:
    """Write sentences as the encoder saw them in training: PhoBERT read words as giáo_viên."""
    config = json.loads((model_folder(name) / "config.json").read_bytes())
    if config.get("tokenizer_class") == "PhobertTokenizer" or Path(name, "bpe.codes").is_file():
        tagged = tag_sentences(sentences, progress=progress)
        return [" ".join(word.replace(" ", "_") for word in one.words) for one in tagged]
    return [display_text(sentence) for sentence in sentences]


def _cache_name(name: str, layers: Sequence[int | None], pooling: Pooling) -> str:
    alone = " alone" if len(layers) == 1 else ""
    return f"vectors {fingerprint(name)} {layers[0]} {pooling}{alone}"


def _cached_layers(
    name: str, layers: Sequence[int | None], pooling: Pooling, texts: list[str], progress: Progress
) -> list[bytes]:
    return cached(
        _cache_name(name, layers, pooling),
        texts,
        partial(_encode, name, layers, pooling),
        chunk_size=_SENTENCES_PER_CHUNK,
        stage=_("Encoding sentences"),
        threaded=True,
        progress=progress,
    )


def _encode(
    name: str, layers: Sequence[int | None], pooling: Pooling, texts: list[str]
) -> list[bytes]:
    from model.neural.encoder_pass import pooled_layers

    return [row.tobytes() for row in pooled_layers(name, layers, pooling, texts)]


def _matrix(values: list[bytes]) -> Vectors:
    width = len(values[0]) // 4 if values else 0
    return np.frombuffer(bytearray().join(values), np.float32).reshape(len(values), width)
