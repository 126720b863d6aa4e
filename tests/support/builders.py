"""Small corpora for tests."""

from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.workspace.batches import batch
from db.tables.pairs import imported_labels
from vietnamese.spelling import word_overlap


def add_pairs(workspace, rows, *, split=None, origin="imported"):
    """Store (sentence1, sentence2) or (sentence1, sentence2, label) rows, and return their ids."""
    rows = list(rows)
    with batch(workspace, "test") as current, pair_writer(current, origin) as writer:
        ids = add_sentences(current, (Sentence.of(text) for row in rows for text in row[:2]))
        stored = writer.add(
            [
                NewPair(first, second, word_overlap(*row[:2]), split=split)
                for row, first, second in zip(rows, ids[::2], ids[1::2], strict=True)
            ]
        )
        labels = {(pair.id, row[2]) for pair, row in zip(stored, rows, strict=True) if row[2:]}
        current.insert(imported_labels, ("pair_id", "label"), labels)
    return [pair.id for pair in stored]


def numbered_rows(count, *, labelled=False):
    """Pairs that share no sentence. The even ones are paraphrases."""
    for n in range(count):
        first = f"Chuyến tàu số {n} đã rời ga Huế vào sáng nay."
        second = (
            f"Giá cà phê tăng {n} đồng sau kỳ nghỉ."
            if n % 2
            else f"Sáng nay, chuyến tàu số {n} rời ga Huế."
        )
        yield (first, second, 1 - n % 2) if labelled else (first, second)
