"""Changes to a sentence, and the check that they take only whole words."""

from collections.abc import Iterable
from typing import NamedTuple

from corpus.text.tagging import Tagged


class Change(NamedTuple):
    """Puts `text` in the place of the characters from `start` up to `stop`."""

    start: int
    stop: int
    text: str
    # How the next word's part of speech must begin, such as N for any noun.
    next_tag: str = ""

    def overlaps(self, other: "Change") -> bool:
        return self.start < other.stop and other.start < self.stop


class Words:
    """Where a sentence's words lie. Most Vietnamese words have a space inside them."""

    def __init__(self, sentence: str, tagged: Tagged) -> None:
        self._starts: set[int] = set()
        self._tag_after: dict[int, str] = {}
        # The tagger moves spaces and tone marks, so its words are placed by counting characters.
        places = [index for index, character in enumerate(sentence) if character != " "]
        sizes = [len(word.replace(" ", "")) for word in tagged.words]
        if sum(sizes) != len(places):
            return
        done = 0
        for size, next_tag in zip(sizes, [*tagged.tags[1:], ""], strict=False):
            self._starts.add(places[done])
            done += size
            self._tag_after[places[done - 1] + 1] = next_tag

    def allow(self, change: Change) -> bool:
        """Say whether a change takes whole words, and is followed by the kind of word it needs."""
        tag = self._tag_after.get(change.stop)
        return change.start in self._starts and tag is not None and tag.startswith(change.next_tag)


def changed(sentence: str, changes: Iterable[Change]) -> str:
    """Make the changes. Of two that overlap, only the first is made."""
    made: list[Change] = []
    for change in changes:
        if not any(map(change.overlaps, made)):
            made.append(change)
    for start, stop, text, _next_tag in sorted(made, key=lambda c: -c.start):
        before = sentence[:start]
        if text[0] == " ":
            before = before.rstrip()
        elif sentence[start].isupper():
            text = text[0].upper() + text[1:]
        sentence = before + text + sentence[stop:]
    return sentence
