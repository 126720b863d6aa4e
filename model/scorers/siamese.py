"""The method of Dinh and Thanh: three vectors for a sentence, through a Siamese network."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import torch
from pydantic import model_validator

from corpus.compute.parallel import chunked
from corpus.language import N_, _
from corpus.records import Pair
from corpus.text.tagging import Tagged, tag_sentences
from model.base import Context, Scorer, Scores, sentences_of
from model.features.semantic import WIDTH, information_content, semantic_vectors
from model.features.views import without_punctuation
from model.features.wordnet import (
    LEXICONS,
    SENTENCES_AT_ONCE,
    LexiconKind,
    LexiconOptions,
    load_lexicon,
)
from model.neural.encoding import (
    DEFAULT_ENCODER,
    EARLY,
    SECOND_TO_LAST,
    EncoderName,
    Pooling,
    Vectors,
    feature_vectors,
    unit_length,
)
from model.neural.networks import (
    Batches,
    FeedForward,
    TrainingOptions,
    load_branch,
    save_branch,
    similarities,
    train_siamese,
)
from model.neural.word_vectors import TokenVectors, train_tag_vectors
from model.resources.folder import find
from model.resources.treebank import tagged_treebank
from model.scorers.memo import PairMemo
from vietnamese.gist import gist_of

NETWORKS: dict[str, dict[str, Any]] = {
    "small": {"layers": 1, "width": 256, "outputs": 32, "dropout": 0.1},
    "paper": {"layers": 12, "width": 768, "outputs": 32, "dropout": 0.0},
}
LEARNING_RATES = {"small": 1e-3, "paper": 5e-5}
WITHOUT_WORDNET = N_(
    "WordNet is missing, so siamese relates identical words only. Download it on the page Train "
    "and score (or run `sanh resources`), and train again."
)
WITHOUT_TREEBANK = N_(
    "The treebank is missing, so word frequencies and tag vectors come from the "
    "training pairs. Download the missing resources (`sanh resources`)."
)


class SiameseOptions(LexiconOptions, TrainingOptions):
    encoder: EncoderName = DEFAULT_ENCODER
    layer: int | None = EARLY
    pooling: Pooling = "mean"
    network: Literal["small", "paper"] = "small"
    features: bool = True
    semantic: bool = True
    pos: bool = True
    # "full" adds the Vietnamese synonym sets, which may not be passed on with a model.
    lexicon: LexiconKind = "wordnet"
    # Whether the encoder reads a sentence's gist, as the search does, or all of it.
    gist: bool = True

    @model_validator(mode="after")
    def _some_vector(self) -> Self:
        if not (self.features or self.semantic or self.pos):
            raise ValueError(_("one of features, semantic and pos must stay on"))
        return self


class EncoderOptions(SiameseOptions):
    layer: int | None = SECOND_TO_LAST
    gist: bool = False
    semantic: bool = False
    pos: bool = False


class Siamese(Scorer[SiameseOptions]):
    options_type = SiameseOptions

    def __init__(self, options: SiameseOptions, context: Context) -> None:
        super().__init__(options, context)
        self._treebank = find(context.resources, "treebank")
        self._inputs = PairMemo(self._joined_vectors)
        self._frequencies: dict[str, int] = {}
        self._tag_vectors: TokenVectors | None = None

    @property
    def resources(self) -> tuple[str, ...]:
        return LEXICONS[self.options.lexicon] if self.options.semantic else ()

    def prepare(self, pairs: Sequence[Pair]) -> None:
        self._choose_lexicon()
        if self._treebank or not (self.options.semantic or self.options.pos):
            self._learn_language([])
            self._inputs.keep(pairs)
            return
        # What the vectors are made from differs by fold, so only the caches can be filled.
        self._tagged(pairs)
        if self.options.features:
            self._encoded(pairs)

    def fit(self, pairs: Sequence[Pair]) -> None:
        self._choose_lexicon()
        self._learn_language(pairs)
        inputs = self._inputs(pairs)
        self._branch = train_siamese(
            lambda: self._build(inputs.shape[2]),
            _batches(inputs),
            pairs,
            learning_rate=LEARNING_RATES[self.options.network],
            options=self.options,
            context=self.context,
        )

    def score(self, pairs: Sequence[Pair]) -> Scores:
        if not pairs:
            return np.empty(0)
        return similarities(self._branch, _batches(self._inputs(pairs)), range(len(pairs)))

    def save(self, folder: Path) -> None:
        save_branch(self._branch, folder)
        # Sorted, since the order in which the words were first met would spell out sentences.
        frequencies = json.dumps(self._frequencies, sort_keys=True)
        (folder / "frequencies.json").write_text(frequencies, encoding="utf-8")
        if self._tag_vectors:
            self._tag_vectors.save(folder / "tags.safetensors")

    def load(self, folder: Path) -> None:
        self._load_lexicon()
        self._branch = load_branch(self._build, folder, first_layer="0.weight")
        self._frequencies = json.loads((folder / "frequencies.json").read_text(encoding="utf-8"))
        if self.options.pos:
            self._tag_vectors = TokenVectors.load(folder / "tags.safetensors")

    def _build(self, inputs: int) -> FeedForward:
        return FeedForward(inputs, **NETWORKS[self.options.network])

    def _choose_lexicon(self) -> None:
        """Do without WordNet where it is missing, unless it was asked for by name."""
        absent = not all(find(self.context.resources, name) for name in LEXICONS["wordnet"])
        if absent and self.options.semantic and "lexicon" not in self.options.model_fields_set:
            self.options = self.options.model_copy(update={"lexicon": "none"})
            self.notes.append(_(WITHOUT_WORDNET))
        self._load_lexicon()

    def _load_lexicon(self) -> None:
        if self.options.semantic:
            self._lexicon = load_lexicon(self.context.resources, self.options.lexicon)

    def _learn_language(self, pairs: Sequence[Pair]) -> None:
        """Learn word frequencies and tag vectors from the treebank, or else from these pairs."""
        if not (self.options.semantic or self.options.pos) or (
            self._treebank and self._frequencies
        ):
            return
        if self._treebank:
            text = tagged_treebank(self._treebank, progress=self.context.progress)
        else:
            text = list(dict.fromkeys(self._tagged(pairs)))
            self.notes = list(dict.fromkeys([*self.notes, _(WITHOUT_TREEBANK)]))
        self._frequencies = Counter(word for s in text for word in without_punctuation(s).words)
        if self.options.pos:
            tags = [sentence.tags for sentence in text]
            self._tag_vectors = train_tag_vectors(tags, seed=self.context.seed)

    def _joined_vectors(self, pairs: Sequence[Pair]) -> Vectors:
        """Return the network's inputs, shaped (pairs, 2, width)."""
        parts = [self._encoded(pairs)] if self.options.features else []
        tagged = self._tagged(pairs) if self.options.semantic or self.options.pos else []
        if self.options.semantic:
            parts.append(self._semantic(tagged))
        if self._tag_vectors:
            # The sum has the direction of the mean, and is defined for a sentence without words.
            sums = {one: self._tag_vectors.of(one.tags).sum(axis=0) for one in set(tagged)}
            parts.append(unit_length(np.array([sums[one] for one in tagged])))
        return np.hstack(parts).reshape(len(pairs), 2, -1)

    def _tagged(self, pairs: Sequence[Pair]) -> list[Tagged]:
        return tag_sentences(sentences_of(pairs), progress=self.context.progress)

    def _encoded(self, pairs: Sequence[Pair]) -> Vectors:
        """Return the encoder's vectors at unit length, or they would drown the other two."""
        texts = sentences_of(pairs)
        vectors = feature_vectors(
            [gist_of(text).text for text in texts] if self.options.gist else texts,
            encoder=self.options.encoder,
            layer=self.options.layer,
            pooling=self.options.pooling,
            progress=self.context.progress,
        )
        return unit_length(vectors)

    def _semantic(self, tagged: Sequence[Tagged]) -> Vectors:
        information = information_content(self._frequencies)
        cleaned = {sentence: without_punctuation(sentence).words for sentence in set(tagged)}
        words, rows = [cleaned[one] for one in tagged], np.empty((len(tagged), WIDTH), np.float32)
        for some in chunked(range(len(words)), SENTENCES_AT_ONCE):
            self.context.progress(_("Looking words up in WordNet"), some[0] // 2, len(rows) // 2)
            vocabulary = {word for at in some for word in words[at]}
            relatedness = self._lexicon.relatedness_among(vocabulary, self.options.synonyms)
            for both in chunked(some, 2):
                # The columns follow the first sentence, so the shorter is first, however they came.
                order = sorted(both, key=lambda at: (len(words[at]), words[at]))
                rows[order] = semantic_vectors(
                    *(words[at] for at in order), relatedness=relatedness, information=information
                )
        return rows


class EncoderOnly(Siamese):
    options_type = EncoderOptions


def _batches(inputs: Vectors) -> Batches:
    tensor = torch.from_numpy(inputs)
    return lambda positions: [tensor[positions].flatten(0, 1)]
