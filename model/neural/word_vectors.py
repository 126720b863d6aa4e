"""Vectors for part-of-speech tags (FastText) and for words (word2vec), by gensim."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from corpus.errors import UserError
from corpus.language import _
from model.features.views import word_form
from model.neural.encoding import unit_length

WIDTH = 100
# word2vec files list the commonest words first, and the model stores what it reads.
MAX_WORDS_READ = 100_000


@dataclass(frozen=True)
class TokenVectors:
    rows: dict[str, int]
    matrix: NDArray[np.float32]

    def of(self, tokens: Sequence[str]) -> NDArray[np.float32]:
        vectors = [self.matrix[self.rows[t]] if t in self.rows else self._unseen(t) for t in tokens]
        return np.array(vectors, dtype=np.float32).reshape(len(tokens), self.matrix.shape[1])

    def _unseen(self, token: str) -> NDArray[Any]:
        """Arbitrary but fixed, so that an unseen name still equals itself and no other."""
        width = self.matrix.shape[1]
        rng = np.random.default_rng(zlib.crc32(token.encode()))
        return np.asarray(rng.normal(0, width**-0.5, width))

    def save(self, path: Path) -> None:
        tokens = np.frombuffer("\n".join(self.rows).encode(), np.uint8)
        save_file({"tokens": tokens, "matrix": self.matrix}, path)

    @classmethod
    def load(cls, path: Path) -> "TokenVectors":
        stored = load_file(path)
        tokens = stored["tokens"].tobytes().decode().split("\n")
        return cls({token: row for row, token in enumerate(tokens)}, stored["matrix"])


def train_tag_vectors(sentences: Sequence[Sequence[str]], *, seed: int) -> TokenVectors:
    from gensim.models import FastText

    # There are some twenty tags, so a small table holds all their character n-grams.
    model = FastText(sentences, vector_size=WIDTH, min_count=1, bucket=1000, workers=1, seed=seed)
    return _table(model.wv.index_to_key, model.wv.vectors)


def train_word_vectors(sentences: Sequence[Sequence[str]], *, seed: int) -> TokenVectors:
    from gensim.models import Word2Vec

    model = Word2Vec(sentences, vector_size=WIDTH, min_count=1, sg=1, workers=1, seed=seed)
    # Vectors from little text all lean one way; without that common part they tell words apart.
    return _table(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0))


def read_word_vectors(path: Path) -> TokenVectors:
    from gensim.models import KeyedVectors

    try:
        # Absolute, or gensim would take an address for something to download.
        read = KeyedVectors.load_word2vec_format(
            str(path.absolute()), binary=".bin" in path.suffixes, limit=MAX_WORDS_READ
        )
    except (OSError, ValueError, EOFError) as error:
        raise UserError(
            _(
                "{path} cannot be read as word vectors ({reason}). Give a word2vec file, text or "
                ".bin, or leave the setting out to train vectors on the pairs.",
                path=path,
                reason=error,
            )
        ) from error
    return _table([word_form(str(word)) for word in read.index_to_key], read.vectors)


def _table(tokens: Sequence[str], vectors: NDArray[np.float32]) -> TokenVectors:
    """At unit length. Of two spellings of one token the first, which is the commoner, stays."""
    first_row: dict[str, int] = {}
    for row, token in enumerate(tokens):
        first_row.setdefault(token, row)
    rows = {token: row for row, token in enumerate(first_row)}
    return TokenVectors(rows, unit_length(vectors[list(first_row.values())]))
