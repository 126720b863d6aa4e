"""The record that a page or an imported text becomes."""

from dataclasses import dataclass

from corpus.text import sentence_key
from crawler.sentences import split_sentences


@dataclass(frozen=True, slots=True)
class Article:
    """Clean paragraphs, the lead first. `published` is in seconds since the epoch."""

    paragraphs: tuple[str, ...]
    url: str | None = None
    title: str = ""
    published: float | None = None
    outlet: str | None = None


def article_sentences(article: Article) -> list[str]:
    """The sentences that are stored for an article, in order and each once."""
    sentences: dict[bytes, str] = {}
    for paragraph in article.paragraphs:
        for sentence in split_sentences(paragraph):
            if any(character.isalnum() for character in sentence):
                sentences.setdefault(sentence_key(sentence), sentence)
    return list(sentences.values())
