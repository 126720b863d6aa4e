"""The seven views of a sentence in Bach et al., in the order of their Table I."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, get_args

from corpus.text.tagging import Tagged
from vietnamese.spelling import syllables

View = Literal["words", "syllables", "tags", "content", "nouns", "verbs", "adjectives"]
ALL_VIEWS: tuple[View, ...] = get_args(View)

# A tag's first letter is its word class: Np, Nc, Nu and Ny are all nouns.
_CLASSES_KEPT = {"content": "NVA", "nouns": "N", "verbs": "V", "adjectives": "A"}


def without_punctuation(tagged: Tagged) -> Tagged:
    """Return the words in one spelling and case, with their syllables joined: giáo_viên."""
    kept = [
        (word, tag)
        for word, tag in zip(map(word_form, tagged.words), tagged.tags, strict=True)
        if word
    ]
    return Tagged(tuple(word for word, _ in kept), tuple(tag for _, tag in kept))


@lru_cache(maxsize=100_000)
def word_form(word: str) -> str:
    return "_".join(syllables(word))


def view_of(sentence: Tagged, view: View) -> Sequence[str]:
    """Return the tokens of one view of a sentence that `without_punctuation` has cleaned."""
    if view == "words":
        return sentence.words
    if view == "syllables":
        return [syllable for word in sentence.words for syllable in word.split("_")]
    if view == "tags":
        return sentence.tags
    classes = _CLASSES_KEPT[view]
    return [word for word, tag in zip(*sentence, strict=True) if tag[0] in classes]
