import gzip
import random

import numpy as np
import pytest

from corpus.errors import UserError
from model.neural.skip_gram import character_ngrams
from model.neural.word_vectors import read_word_vectors, train_word_vectors

VECTORS = {"giáo_viên": [3, 4], "Hoà": [0, -2]}
TEXT = "2 2\ngiáo_viên 3 4 \r\nHoà 0.0 -2e0\n".encode()
BINARY = b"2 2\n" + b"".join(
    word.encode() + b" " + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in VECTORS.items()
)


def test_words_of_one_topic_lie_closer_than_words_of_two():
    rng = random.Random(0)
    topics = [[f"{topic}{number}" for number in range(100)] for topic in "ab"]
    text = [rng.sample(topics[row % 2], 10) for row in range(800)]
    learnt = train_word_vectors(text, seed=1)
    first, second = map(learnt.of, topics)
    assert (first @ first.T).min() > (first @ second.T).max()
    few = text[:20]
    assert (train_word_vectors(few, seed=1).matrix == train_word_vectors(few, seed=1).matrix).all()


def test_a_tags_pieces_are_its_character_ngrams():
    assert character_ngrams("Np") == ["<Np>", "<Np", "Np>"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", TEXT), ("a.bin", BINARY), ("a.bin.gz", gzip.compress(BINARY))],
    ids=["text", "binary", "compressed"],
)
def test_every_word2vec_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    read = read_word_vectors(tmp_path / name)
    assert read.matrix == pytest.approx(np.array([[0.6, 0.8], [0, -1]]))
    assert "giáo_viên" in read.rows
    for broken in (content[: len(content) // 2], content[4:], b""):
        (tmp_path / name).write_bytes(broken)
        with pytest.raises(UserError, match="cannot be read as word vectors"):
            read_word_vectors(tmp_path / name)
