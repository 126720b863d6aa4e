import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.compute.cache import cached
from corpus.text import tagging
from corpus.text.measures import MEASURES, measure_pairs
from corpus.text.tagging import Tagged
from model.features.lexical import tagged_features
from model.features.semantic import WIDTH, information_content, semantic_vectors
from model.features.views import ALL_VIEWS, view_of, without_punctuation
from model.features.wordnet import Lexicon, load_lexicon
from model.resources.folder import resources_folder
from tests.model.features.plain_features import plain_features

WORDS = [
    ("giáo viên", "N"),
    ("Huế", "Np"),
    ("đi", "V"),
    ("đẹp", "A"),
    ("đã", "R"),
    (",", "CH"),
    ("a", "N"),
]
TAGGED = st.lists(st.sampled_from(WORDS), max_size=9).map(
    lambda ws: Tagged(tuple(w for w, _ in ws), tuple(t for _, t in ws))
)


def measures(first, second):
    [row] = measure_pairs([first.split(), second.split()], np.array([0]), np.array([1]))
    return dict(zip(MEASURES, row, strict=True))


def test_each_measure_on_values_worked_out_on_paper():
    found = measures("a b a c", "a b d")
    # The strings match in a, b and two spaces, in order, and share a prefix of four.
    jaro = (4 / 7 + 4 / 5 + 1) / 3
    assert found == pytest.approx(
        {
            "jaro_winkler": jaro + 0.4 * (1 - jaro),
            "levenshtein": 2,
            "manhattan": 3,
            "euclidean": math.sqrt(3),
            "cosine": 2 / 3,
            "trigram": 4,
            "matching": 2,
            "dice": 2 / 3,
            "jaccard": 1 / 2,
        }
    )


@pytest.mark.parametrize(
    ("first", "second", "value"), [("MARTHA", "MARHTA", 0.961), ("DIXON", "DICKSONX", 0.813)]
)
def test_winklers_own_examples(first, second, value):
    assert measures(first, second)["jaro_winkler"] == pytest.approx(value, abs=0.001)


def test_empty_views():
    assert set(measures("", "").values()) == {0}
    assert [measures("", "a b")[name] for name in ("levenshtein", "cosine", "jaccard")] == [2, 0, 0]


def test_the_seven_views():
    sentence = without_punctuation(
        Tagged(("Giáo viên", "đã", "đi", ",", "Huế", "đẹp"), ("N", "R", "V", "CH", "Np", "A"))
    )
    assert [" ".join(view_of(sentence, view)) for view in ALL_VIEWS] == [
        *("giáo_viên đã đi huế đẹp", "giáo viên đã đi huế đẹp", "N R V Np A"),
        *("giáo_viên đi huế đẹp", "giáo_viên huế", "đi", "đẹp"),
    ]


@given(st.lists(st.tuples(TAGGED, TAGGED), min_size=1, max_size=5))
def test_the_fast_features_equal_the_plain_ones_either_way_round(pairs):
    expected = [plain_features(*pair) for pair in pairs]
    for order in (1, -1):
        np.testing.assert_allclose(
            tagged_features([one for pair in pairs for one in pair[::order]]), expected
        )


def test_a_sentence_is_computed_once():
    asked = []

    def compute(texts):
        asked.extend(texts)
        return [text.upper().encode() for text in texts]

    assert cached("once", ["a", "b", "a"], compute, chunk_size=9, stage="") == [b"A", b"B", b"A"]
    assert cached("once", ["c", "b"], compute, chunk_size=9, stage="") == [b"C", b"B"]
    assert sorted(asked) == ["a", "b", "c"]


def test_tagging_joins_the_syllables_of_a_word():
    [tagged] = tagging.tag_sentences(["Giáo viên đi làm."])
    assert without_punctuation(tagged).words[0] == "giáo_viên"
    assert tagged.tags[0] == "N"


def test_the_semantic_vector_of_dinhs_table_iv():
    squares = {"anh": 0.1026, "ấy": 0.1474, "là": 0.0654, "giáo_viên": 0.2597}
    information = {word: math.sqrt(square) for word, square in squares.items()} | {
        "nhà_giáo": 0.6333
    }
    first, _second = semantic_vectors(
        ["anh", "ấy", "là", "giáo_viên"],
        ["anh", "ấy", "là", "nhà_giáo"],
        relatedness=Lexicon({"giáo_viên": {"x": 0}, "nhà_giáo": {"x": 0}}).relatedness_among(
            information, 0.33
        ),
        information=information.get,
    )
    np.testing.assert_allclose(
        first, [0.1026, 0.1474, 0.0654, 0.2597, 0.1065] + [0] * 95, atol=1e-4
    )
    assert information_content({"a": 9, "b": 90})("a") == pytest.approx(0.5)


def test_no_word_of_a_long_pair_is_cut_off():
    words = [str(n) for n in range(250)]
    first, second = semantic_vectors(
        words[:-1],
        words,
        relatedness=Lexicon({}).relatedness_among(words),
        information=lambda word: 1,
    )
    assert len(first) == WIDTH
    assert first[-1] < second[-1] == 1


def test_wordnet_gives_path_similarity_and_synonyms(sanh, home, real_data):
    sanh("resources", "--from", real_data)
    lexicon = load_lexicon(resources_folder(home))

    def related(first, second):
        return lexicon.relatedness_among([first, second])([first], [second]).item()

    assert related("giáo_viên", "giáo_sư") == 0.25
    # Table IV of Dinh and Thanh.
    assert related("giáo_viên", "nhà_giáo") == pytest.approx(0.33, abs=0.005)
    assert related("đến", "có") < 0.5
    assert (
        related("giáo_viên", "nhà_giáo")
        > related("giáo_viên", "xe_đạp")
        > related("giáo_viên", "qwerty")
        == 0
    )
