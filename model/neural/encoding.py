"""Sentence vectors from a frozen encoder, computed once and cached."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator

from corpus.compute.cache import Cache, cached
from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.text.tagging import tag_sentences
from model.neural.downloads import is_folder, model_folder
from model.neural.pretrained import download, fast_arithmetic, fingerprint, load_pretrained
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
# PhoBERT's limit, special tokens included. No news sentence comes near it, so all encoders keep it.
MAX_TOKENS = 256

_SENTENCES_PER_CHUNK = 384
_TOKENS_PER_BATCH = 768


def encoder_name(encoder: str) -> str:
    """Return the hub name or folder for a short name such as minilm."""
    return ENCODERS.get(encoder.lower(), encoder)


def get_encoder_ready(encoder: str, progress: Progress = no_progress) -> None:
    """Download and load an encoder now, so that encoding does not wait for it later."""
    download(encoder_name(encoder), progress)
    from transformers import AutoModel

    load_pretrained(AutoModel, encoder_name(encoder))


def sentence_vectors(
    sentences: Sequence[str], *, encoder: str = DEFAULT_ENCODER, progress: Progress = no_progress
) -> Vectors:
    """Return the mean of the last layer at unit length, as sentence-transformers does."""
    return unit_length(_vectors(sentences, encoder, EARLY, "mean", progress)[:, 1])


def encoded_sentences(sentences: Sequence[str], *, encoder: str) -> set[str]:
    """Return those whose `sentence_vectors` are in the cache."""
    name = encoder_name(encoder)
    inputs = encoder_input(sentences, name)
    found = Cache(_cache_name(name, EARLY, "mean")).get(inputs)
    return {sentence for sentence, text in zip(sentences, inputs, strict=True) if text in found}


def feature_vectors(
    sentences: Sequence[str],
    *,
    encoder: str = DEFAULT_ENCODER,
    layer: int | None = SECOND_TO_LAST,
    pooling: Pooling = "mean",
    progress: Progress = no_progress,
) -> Vectors:
    """Return one layer's output, pooled. Layer 0 is the embeddings and -1 the last."""
    if layer is not EARLY:
        return _vectors(sentences, encoder, layer, pooling, progress)[:, 0]
    name = encoder_name(encoder)
    download(name, progress)
    texts, kind = (
        encoder_input(sentences, name, progress=progress),
        _cache_name(name, EARLY, pooling),
    )
    # The search's pass through all the layers has left this one's output too.
    values = {text: both[: len(both) // 2] for text, both in Cache(kind).get(texts).items()}
    missing = [text for text in dict.fromkeys(texts) if text not in values]
    encode = partial(_encode, name, EARLY, pooling, stop_there=True)
    values.update(zip(missing, _cached(f"{kind} alone", missing, encode, progress), strict=True))
    return _matrix([values[text] for text in texts])


def unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def encoder_input(
    sentences: Sequence[str], name: str, *, progress: Progress = no_progress
) -> list[str]:
    """Write sentences as the encoder saw them in training: PhoBERT read words as giáo_viên."""
    segmented = _config(name).get("tokenizer_class") == "PhobertTokenizer" or (
        (Path(name) / "bpe.codes").is_file()
    )
    if not segmented:
        return [display_text(sentence) for sentence in sentences]
    return [
        " ".join(word.replace(" ", "_") for word in tagged.words)
        for tagged in tag_sentences(sentences, progress=progress)
    ]


def _config(name: str) -> dict[str, Any]:
    return dict(json.loads((model_folder(name) / "config.json").read_text(encoding="utf-8")))


def _cache_name(name: str, layer: int | None, pooling: Pooling) -> str:
    return f"vectors {fingerprint(name)} {layer} {pooling}"


def _vectors(
    sentences: Sequence[str], encoder: str, layer: int | None, pooling: Pooling, progress: Progress
) -> Vectors:
    """Shaped (sentences, 2, width): the chosen layer and the last, from one pass."""
    name = encoder_name(encoder)
    download(name, progress)
    texts, encode = (
        encoder_input(sentences, name, progress=progress),
        partial(_encode, name, layer, pooling),
    )
    rows = _matrix(_cached(_cache_name(name, layer, pooling), texts, encode, progress))
    return rows.reshape(len(rows), 2, rows.shape[1] // 2)


def _cached(
    kind: str, texts: list[str], encode: Callable[[list[str]], list[bytes]], progress: Progress
) -> list[bytes]:
    stage, size = _("Encoding sentences"), _SENTENCES_PER_CHUNK
    return cached(
        kind, texts, encode, chunk_size=size, stage=stage, threaded=True, progress=progress
    )


def _matrix(values: list[bytes]) -> Vectors:
    width = len(values[0]) // 4 if values else 0
    return np.frombuffer(bytearray().join(values), np.float32).reshape(len(values), width)


def _encode(
    name: str, layer: int | None, pooling: Pooling, texts: list[str], *, stop_there: bool = False
) -> list[bytes]:
    """Give each text the layer's vector and then, unless `stop_there`, the last layer's."""
    import torch
    from transformers import AutoModel

    from model.neural.threads import map_on_cores

    tokenizer, model = load_pretrained(AutoModel, name)
    depth = model.config.num_hidden_layers
    layer = max(1, depth // 3) if layer is None else layer
    if not -depth - 1 <= layer <= depth:
        raise UserError(
            _(
                "{name} has no layer {layer}. Choose one from 0 to {depth}, or count back from -1.",
                name=name,
                layer=layer,
                depth=depth,
            )
        )
    limit = min(MAX_TOKENS, model.config.max_position_embeddings - 2)
    tokens = tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
    # A batch of one length needs no padding, so a vector does not depend on its neighbours.
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    batches = [
        batch
        for length, indices in by_length.items()
        for batch in chunked(indices, _TOKENS_PER_BATCH // length)
    ]
    lower = _first_layers(model, layer) if stop_there else None

    def encoded(batch: list[int]) -> Any:
        with torch.inference_mode(), fast_arithmetic():
            ids = torch.tensor([tokens[index] for index in batch], device=model.device)
            if lower:
                return _pool(lower(input_ids=ids).last_hidden_state.float(), pooling).cpu().numpy()
            layers = model(input_ids=ids, output_hidden_states=True).hidden_states
            both = [_pool(layers[layer].float(), pooling), layers[-1].float().mean(1)]
            return torch.stack(both[:1] if stop_there else both, 1).cpu().numpy()

    results = dict(zip(chain(*batches), chain(*map_on_cores(encoded, batches)), strict=True))
    return [results[index].tobytes() for index in range(len(texts))]


def _first_layers(model: Any, count: int) -> Any:
    """Return a model of BERT's family cut off after so many layers, or None for any other."""
    if model.config.model_type not in ("bert", "roberta", "xlm-roberta"):
        return None
    lower, encoder = copy(model), copy(model.encoder)
    encoder._modules = encoder._modules | {"layer": encoder.layer[:count]}
    lower._modules = lower._modules | {"encoder": encoder}
    return lower


def _pool(states: Any, pooling: Pooling) -> Any:
    if pooling == "cls":
        return states[:, 0]
    return states.mean(1) if pooling == "mean" else states.amax(1)
