"""The record that a page or an imported text becomes."""

from dataclasses import dataclass

from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from vietnamese.sentences import split_sentences


@dataclass(frozen=True, slots=True)
class Article:
    """A story as clean paragraphs, the lead first. `published` is in seconds since the epoch."""

    paragraphs: tuple[str, ...]
    url: str | None = None
    title: str = ""
    published: float | None = None
    outlet: str | None = None


def numbered_sentences(article: Article) -> list[tuple[int, str]]:
    """Return the sentences to store, each once and with the number of its paragraph."""
    sentences: dict[str, tuple[int, str]] = {}
    for number, paragraph in enumerate(article.paragraphs):
        for sentence in split_sentences(paragraph):
            # A longer sentence is a table or a script that lost its line breaks.
            if len(sentence) <= MAX_SENTENCE_CHARACTERS and any(map(str.isalnum, sentence)):
                # A pull quote repeats a sentence, often spaced differently.
                sentences.setdefault(sentence.replace(" ", ""), (number, sentence))
    return list(sentences.values())


def article_sentences(article: Article) -> list[str]:
    return [sentence for _, sentence in numbered_sentences(article)]
