"""Duplicate phrases and similar words, after Dinh and Thanh's summary of Nguyen-Son et al."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from corpus.language import _
from corpus.records import Pair
from corpus.text.tagging import Tagged, tag_sentences
from model.base import Scores, sentences_of
from model.features.views import without_punctuation
from model.features.wordnet import LexiconOptions, load_lexicon
from model.scorers.threshold import ThresholdScorer

SHORTEST_PHRASE = 2
# Conjunctions, prepositions, interjections, determiners, pronouns, adverbs and particles.
_STOP_WORD_TAGS = {"C", "Cc", "E", "I", "L", "P", "R", "T"}


class PhraseMatch(ThresholdScorer[LexiconOptions]):
    options_type = LexiconOptions

    def similarities(self, pairs: Sequence[Pair]) -> Scores:
        lexicon = load_lexicon(self.context.resources)
        relatedness = partial(lexicon.relatedness, synonyms=self.options.synonyms)
        tagged = tag_sentences(sentences_of(pairs), progress=self.context.progress)
        similarities = np.empty(len(pairs))
        for index in range(len(pairs)):
            if index % 1000 == 0:
                self.context.progress(_("Looking words up in WordNet"), index, len(pairs))
            # Sorted, because ties between phrases of one length fall to the first sentence.
            first, second = sorted(map(without_punctuation, tagged[2 * index : 2 * index + 2]))
            similarities[index] = phrase_similarity(first, second, relatedness=relatedness)
        return similarities


def phrase_similarity(
    first: Tagged, second: Tagged, *, relatedness: Callable[[str, str], float]
) -> float:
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
    related = np.array([[relatedness(a, b) for b in other_rest] for a in rest])
    similar = related.max(axis=0).sum() + related.max(axis=1).sum() if related.size else 0.0
    return float(in_phrases + similar) / max(in_phrases + len(rest) + len(other_rest), 1)


def _content_words(words: Sequence[object], tags: Sequence[str]) -> list[str]:
    tagged = zip(words, tags, strict=True)
    return [word for word, tag in tagged if isinstance(word, str) and tag not in _STOP_WORD_TAGS]
