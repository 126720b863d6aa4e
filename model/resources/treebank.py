"""The treebank, as a source of word frequencies and of tag sequences."""

from pathlib import Path

from corpus.records import Progress
from corpus.text.tagging import Tagged, tag_sentences


def treebank_sentences(folder: Path) -> list[str]:
    return [
        line.partition("=")[2]
        for path in sorted(folder.glob("*.conllu"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.replace(" ", "").startswith("#text=")
    ]


def tagged_treebank(folder: Path, *, progress: Progress) -> list[Tagged]:
    """Tag the treebank anew, since its own tags (Adj, NNP) are not the tagger's (A, Np)."""
    return tag_sentences(treebank_sentences(folder), progress=progress)
