"""Vectors for part-of-speech tags (FastText) and for words (word2vec)."""

import bz2
import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from corpus.errors import UserError
from corpus.language import _
from model.features.views import word_form
from model.neural.encoding import unit_length
from model.neural.skip_gram import character_ngrams, train_skip_gram

WIDTH = 100
# word2vec files list the commonest words first, and the model stores what it reads.
MAX_WORDS_READ = 100_000
MAX_WIDTH = 10_000
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class TokenVectors:
    rows: dict[str, int]
    matrix: NDArray[np.float32]

    def of(self, tokens: Sequence[str]) -> NDArray[np.float32]:
        vectors = [self.matrix[self.rows[t]] if t in self.rows else self._unseen(t) for t in tokens]
        return np.array(vectors, dtype=np.float32).reshape(len(tokens), self.matrix.shape[1])

    def _unseen(self, token: str) -> NDArray[Any]:
        """Return an arbitrary but fixed vector, so that an unseen name equals only itself."""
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
    return _table(*train_skip_gram(sentences, width=WIDTH, seed=seed, pieces_of=character_ngrams))


def train_word_vectors(sentences: Sequence[Sequence[str]], *, seed: int) -> TokenVectors:
    words, vectors = train_skip_gram(sentences, width=WIDTH, seed=seed)
    # Vectors from little text all lean one way; without that common part they tell words apart.
    return _table(words, vectors - vectors.mean(axis=0))


def read_word_vectors(path: Path) -> TokenVectors:
    """Read a file in word2vec's text format, or in its binary format if the name has .bin."""
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as file:
            words, vectors = zip(*_entries(file, binary=".bin" in path.suffixes), strict=True)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise UserError(
            _(
                "{path} cannot be read as word vectors ({reason}). Give a word2vec file, text or "
                ".bin, or leave the setting out to train vectors on the pairs.",
                path=path,
                reason=error,
            )
        ) from error
    return _table(list(map(word_form, words)), np.array(vectors))


def _entries(file: IO[bytes], *, binary: bool) -> Iterator[tuple[str, NDArray[np.float32]]]:
    header = file.readline(100).decode("utf-8-sig").split()
    if len(header) != 2 or not 0 < int(header[1]) <= MAX_WIDTH:
        raise ValueError(_("its first line must give the number of words and their width"))
    count, width = map(int, header)
    for number in range(1, min(count, MAX_WORDS_READ) + 1):
        word = b"".join(iter(lambda: file.read(1).strip(b" "), b"")).lstrip(b"\n")
        if binary:
            vector = np.frombuffer(file.read(4 * width), "<f4")
        else:
            vector = np.array(file.readline().split(), np.float32)
        if len(vector) != width:
            raise ValueError(
                _("word {number} does not have {width} numbers", number=number, width=width)
            )
        yield word.decode(), vector


def _table(tokens: Sequence[str], vectors: NDArray[np.float32]) -> TokenVectors:
    """Scale the vectors to unit length. Of two spellings of a token, the commoner first stays."""
    first_row: dict[str, int] = {}
    for row, token in enumerate(tokens):
        first_row.setdefault(token, row)
    rows = {token: row for row, token in enumerate(first_row)}
    return TokenVectors(rows, unit_length(vectors[list(first_row.values())]))
