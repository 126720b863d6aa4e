"""Word segmentation and part-of-speech tags by underthesea, each sentence once."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from corpus.compute.cache import cached
from corpus.compute.isolation import working_on
from corpus.language import _
from corpus.records import Progress, no_progress
from vietnamese.spelling import display_text

_SENTENCES_PER_CHUNK = 300


class Tagged(NamedTuple):
    """A sentence's words, with spaces between their syllables, and a tag for each."""

    words: tuple[str, ...]
    tags: tuple[str, ...]


def tag_sentences(sentences: Sequence[str], *, progress: Progress = no_progress) -> list[Tagged]:
    shown = {sentence: display_text(sentence) for sentence in dict.fromkeys(sentences)}
    values = cached(
        f"tags underthesea {version('underthesea')}",
        list(shown.values()),
        _tag,
        chunk_size=_SENTENCES_PER_CHUNK,
        stage=_("Tagging sentences"),
        progress=progress,
    )
    tagged = dict(zip(shown, map(_unpack, values), strict=True))
    return [tagged[sentence] for sentence in sentences]


def _tag(sentences: list[str]) -> list[bytes]:
    # Its optional translator would import torch, which takes six times as long as all the rest.
    sys.modules.setdefault("underthesea.pipeline.translate", None)  # type: ignore[arg-type]
    from underthesea import pos_tag

    def tag(sentence: str) -> bytes:
        with working_on(sentence):
            return "\t".join(field for token in pos_tag(sentence) for field in token).encode()

    return list(map(tag, sentences))


def _unpack(value: bytes) -> Tagged:
    fields = value.decode().split("\t") if value else []
    return Tagged(tuple(fields[::2]), tuple(fields[1::2]))
