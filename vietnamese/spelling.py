"""Vietnamese text: its display form, its identity, and word overlap."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import chain

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")

# Both tone placements are correct in an open syllable: hoà and hòa, thuý and thúy.
_TONE_MOVED = {
    unicodedata.normalize("NFC", first + second + tone): unicodedata.normalize(
        "NFC", first + tone + second
    )
    for first, second in ("oa", "oe", "uy")
    for tone in "\u0300\u0301\u0303\u0309\u0323"
}
_TONE_ON_SECOND_VOWEL = re.compile(r"[ou](?<!qu)[àáãảạèéẽẻẹỳýỹỷỵ](?![^\W_])")
_SYLLABLE = re.compile(r"[^\W_]+")
_SYLLABLE_OR_MARK = re.compile(r"[^\W_]+|\S")
_MOST_WORDS_KEPT = 100_000
_VIETNAMESE_SYLLABLE = re.compile(
    r"(ngh|ng|nh|ch|gh|gi|kh|ph|qu|th|tr|[bcdghklmnprstvx])?[aeiouy]{1,3}(ng|nh|ch|[cmnpt])?"
)
_TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
_TONELESS_SYLLABLE = re.compile(
    r"(ngh?|[cgknpt]h|tr|qu|gi(?=[aăâeêoôơuư])|[bcdđghklmnprstvx]?)"
    r"([aăâeêioôơuưy]{1,3})(n[gh]|ch|[cmnpt]?)"
)
_DIACRITIC = re.compile("[\u0300-\u036f]")


def display_text(text: str) -> str:
    """Return the text as it is shown: in NFC, with white space collapsed."""
    # No invisible character is printable, nor is any white space but the blank.
    if text.isprintable() and "  " not in text:
        return unicodedata.normalize("NFC", text).strip()
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """Fold case and spelling variants (Ð is often typed for Đ). Tones and digits stay."""
    lowered = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).lower()).replace("ð", "đ")
    return _TONE_ON_SECOND_VOWEL.sub(lambda m: _TONE_MOVED.get(m[0], m[0]), lowered)


def sentence_key(text: str) -> bytes:
    """Hash a sentence so that its spellings are equal. It is stored: a change needs a migration."""
    return _key_of(filter(None, [_analyse_word(word)[0] for word in text.split()]))


def wording_key(text: str) -> bytes:
    """Return a key that is equal for two sentences which differ only in punctuation."""
    return _wording_of(text, [_analyse_word(word)[3] for word in text.split()])


def wording_number(text: str) -> int:
    """Return the `wording_key` as it is stored, in eight bytes."""
    return _stored(wording_key(text))


@lru_cache(maxsize=4096)  # a sentence is in many pairs, mostly near each other
def analyse(text: str) -> tuple[bytes, Set[str], str, int]:
    """Return `sentence_key`, `syllables`, `without_diacritics` and `wording_number` in one pass.

    The text must be a `display_text`.
    """
    tokens, found, bare, words = zip(*map(_analyse_word, text.split(" ")), strict=True)
    wording = _stored(_wording_of(text, words))
    return _key_of(tokens), frozenset(chain.from_iterable(found)), " ".join(bare), wording


class _AnalysedWords(dict[str, tuple[bytes, list[str], str, bytes]]):
    """A plain table of the words met so far, which is twice as quick as `lru_cache`."""

    def __missing__(self, word: str) -> tuple[bytes, list[str], str, bytes]:
        if len(self) > _MOST_WORDS_KEPT:
            self.clear()
        tokens = list(map(_with_tone_in_place, _SYLLABLE_OR_MARK.findall(fold(word))))
        words = " ".join(token for token in tokens if token[0].isalnum()).encode()
        analysed = " ".join(tokens).encode(), syllables(word), without_diacritics(word), words
        return self.setdefault(word, analysed)


_analyse_word = _AnalysedWords().__getitem__


def _with_tone_in_place(syllable: str) -> str:
    """Move a tone that was typed on the wrong vowel: quỹ for qũy, and của for cuả."""
    parted = unicodedata.normalize("NFD", syllable)
    tones = _TONE.findall(parted)
    found = _TONELESS_SYLLABLE.fullmatch(unicodedata.normalize("NFC", _TONE.sub("", parted)))
    if len(tones) != 1 or not found:
        return syllable
    start, vowels, end = found.groups()
    # It belongs on the last of ă, â, ê, ô, ơ and ư, or else before the syllable's last sound.
    marked = [place for place, vowel in enumerate(vowels) if not vowel.isascii()]
    place = marked[-1] if marked else len(vowels) - 1 if end else max(len(vowels) - 2, 0)
    placed = vowels[: place + 1] + tones[0] + vowels[place + 1 :]
    return unicodedata.normalize("NFC", start + placed + end)


def _key_of(tokens: Iterable[bytes]) -> bytes:
    return hashlib.blake2b(b" ".join(tokens), digest_size=16).digest()


def _wording_of(text: str, words: Sequence[bytes]) -> bytes:
    return _key_of(filter(None, words) if any(words) else [text.encode()])


def _stored(wording: bytes) -> int:
    return int.from_bytes(wording[:8], signed=True)


def syllables(text: str) -> list[str]:
    """Return the folded syllables, without punctuation."""
    return _SYLLABLE.findall(fold(text))


def jaccard(first: Set[object], second: Set[object]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def word_overlap(first: str, second: str) -> float:
    """Return the word overlap rate (WOR): the Jaccard index of two sentences' syllables."""
    return jaccard(set(syllables(first)), set(syllables(second)))


def is_vietnamese_syllable(word: str) -> bool:
    return _VIETNAMESE_SYLLABLE.fullmatch(without_diacritics(word)) is not None


def without_diacritics(text: str) -> str:
    """Return the text in lower case, as typed without a Vietnamese keyboard, for searching."""
    bare = _DIACRITIC.sub("", unicodedata.normalize("NFD", text.lower()))
    return bare.replace("đ", "d").replace("ð", "d")
