"""The Siamese LSTM of Mueller and Thyagarajan, a baseline of Dinh and Thanh."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from corpus.language import _
from corpus.records import Pair
from corpus.text.tagging import tag_sentences
from model.base import Scorer, Scores, sentences_of
from model.features.views import without_punctuation
from model.neural.networks import (
    Batches,
    Recurrent,
    TrainingOptions,
    load_branch,
    save_branch,
    similarities,
    train_siamese,
)
from model.neural.word_vectors import TokenVectors, read_word_vectors, train_word_vectors

_STATE_WIDTH = 50
_LEARNING_RATE = 3e-3
_MAX_WORDS = 200


class LstmOptions(TrainingOptions):
    """The LSTM's settings. Without `vectors`, a word2vec file, it trains word vectors itself."""

    vectors: Path | None = None


class SiameseLstm(Scorer[LstmOptions]):
    options_type = LstmOptions

    def prepare(self, pairs: Sequence[Pair]) -> None:
        self._words(pairs)

    def fit(self, pairs: Sequence[Pair]) -> None:
        words = self._words(pairs)
        self._vectors = self._given_vectors or self._train_vectors(words)
        self._branch = train_siamese(
            lambda: _build(self._vectors.matrix.shape[1]),
            self._batches(words),
            pairs,
            learning_rate=_LEARNING_RATE,
            options=self.options,
            context=self.context,
        )

    def score(self, pairs: Sequence[Pair]) -> Scores:
        return similarities(self._branch, self._batches(self._words(pairs)), range(len(pairs)))

    def save(self, folder: Path) -> None:
        save_branch(self._branch, folder)
        self._vectors.save(folder / "words.safetensors")

    def load(self, folder: Path) -> None:
        self._branch = load_branch(_build, folder, first_layer="lstm.weight_ih_l0")
        self._vectors = TokenVectors.load(folder / "words.safetensors")

    @cached_property
    def _given_vectors(self) -> TokenVectors | None:
        return read_word_vectors(self.options.vectors) if self.options.vectors else None

    def _train_vectors(self, words: Sequence[tuple[str, ...]]) -> TokenVectors:
        self.context.progress(_("Training word vectors"), 0, 0)
        return train_word_vectors(list(dict.fromkeys(words)), seed=self.context.seed)

    def _words(self, pairs: Sequence[Pair]) -> list[tuple[str, ...]]:
        """Return each sentence's words, and at least one, since an LSTM needs a step."""
        tagged = tag_sentences(sentences_of(pairs), progress=self.context.progress)
        return [without_punctuation(sentence).words[:_MAX_WORDS] or ("_",) for sentence in tagged]

    def _batches(self, words: Sequence[Sequence[str]]) -> Batches:
        def batch(positions: list[int]) -> list[torch.Tensor]:
            chosen = [words[2 * position + side] for position in positions for side in (0, 1)]
            vectors = [torch.from_numpy(self._vectors.of(sentence)) for sentence in chosen]
            return [pad_sequence(vectors, batch_first=True), torch.tensor(list(map(len, chosen)))]

        return batch


def _build(inputs: int) -> Recurrent:
    return Recurrent(inputs, width=_STATE_WIDTH)
