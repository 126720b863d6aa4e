"""Duplicate phrases and similar words, after Dinh and Thanh's summary of Nguyen-Son et al."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.records import Pair
from corpus.text.tagging import Tagged, tag_sentences
from model.base import Scores, sentences_of
from model.features.views import without_punctuation
from model.features.wordnet import (
    LEXICONS,
    SENTENCES_AT_ONCE,
    LexiconOptions,
    Relatedness,
    load_lexicon,
)
from model.scorers.threshold import ThresholdScorer

SHORTEST_PHRASE = 2
# Conjunctions, prepositions, interjections, determiners, pronouns, adverbs and particles.
_STOP_WORD_TAGS = {"C", "Cc", "E", "I", "L", "P", "R", "T"}


class PhraseMatch(ThresholdScorer[LexiconOptions]):
    options_type = LexiconOptions

    @property
    def resources(self) -> tuple[str, ...]:
        return LEXICONS["full"]

    def similarities(self, pairs: Sequence[Pair]) -> Scores:
        lexicon = load_lexicon(self.context.resources)
        tagged = tag_sentences(sentences_of(pairs), progress=self.context.progress)
        similarities: list[float] = []
        for some in chunked(map(without_punctuation, tagged), SENTENCES_AT_ONCE):
            self.context.progress(_("Looking words up in WordNet"), len(similarities), len(pairs))
            related = lexicon.relatedness_among(
                {w for one in some for w in one.words}, self.options.synonyms
            )
            # Sorted, because ties between phrases of one length fall to the first sentence.
            for first, second in map(sorted, chunked(some, 2)):
                similarities.append(phrase_similarity(first, second, relatedness=related))
        return np.array(similarities)


def phrase_similarity(first: Tagged, second: Tagged, *, relatedness: Relatedness) -> float:
    """Return the share of both sentences that is matched.

    Words in duplicate phrases count in full, the longest phrase first and wherever it stands. Of
    the rest, stop words are left out, and a word counts as much as its closest counterpart.
    """
    # A matched word is replaced by an object that equals nothing else.
    one: list[object] = list(first.words)
    other: list[object] = list(second.words)
    in_phrases = 0
    while True:
        start, other_start, size = SequenceMatcher(None, one, other, False).find_longest_match()
        if size < SHORTEST_PHRASE:
            break
        one[start : start + size] = [object()] * size
        other[other_start : other_start + size] = [object()] * size
        in_phrases += 2 * size
    rest, other_rest = _content_words(one, first.tags), _content_words(other, second.tags)
    related = relatedness(rest, other_rest)
    similar = related.max(axis=0).sum() + related.max(axis=1).sum() if related.size else 0.0
    return float(in_phrases + similar) / max(in_phrases + len(rest) + len(other_rest), 1)


def _content_words(words: Sequence[object], tags: Sequence[str]) -> list[str]:
    tagged = zip(words, tags, strict=True)
    return [word for word, tag in tagged if isinstance(word, str) and tag not in _STOP_WORD_TAGS]
