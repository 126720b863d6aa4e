"""The check that a change to a sentence takes only whole words."""

from corpus.text.tagging import Tagged
from vietnamese.edits import Change


class WordBoundaries:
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
