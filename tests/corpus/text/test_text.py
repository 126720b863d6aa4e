import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vietnamese.spelling import (
    analyse,
    display_text,
    sentence_key,
    syllables,
    without_diacritics,
    word_overlap,
    wording_number,
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Hoà bình, khoẻ và thuỷ chung.", "Hòa bình, khỏe và thủy chung."),
        ("HOÀ", "hòa"),
        ("Ðà Nẵng", "Đà Nẵng"),
        ("Việt Nam", unicodedata.normalize("NFD", "Việt Nam")),
        ("Ông nói : “ Được ” .", "Ông nói: “Được”."),
        ("Hà\u00a0Nội\u200b", "hà nội"),
    ],
)
def test_spellings_of_one_sentence_share_a_key(first, second):
    assert sentence_key(first) == sentence_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("bán nhà", "bàn nhà"),
        ("5 người", "15 người"),
        ("1,5 tỷ", "15 tỷ"),
        ("Đi.", "Đi?"),
        ("quý", "quỹ"),
    ],
)
def test_tones_digits_and_marks_tell_sentences_apart(first, second):
    assert sentence_key(first) != sentence_key(second)


def test_the_stored_key_never_changes():
    assert sentence_key("Hoà bình, 1.500!").hex() == "d2f152ff4c0cddb2d99d6324b21ee888"


@given(st.text("aăâđÐeoôuy \t\n.,\u0300\u0301\u0323\u200b\u00a0HT1"))
def test_display_text_keeps_the_key(text):
    assert sentence_key(display_text(text)) == sentence_key(text)
    assert display_text(display_text(text)) == display_text(text)


def test_word_overlap_is_the_jaccard_index_of_syllables():
    assert word_overlap("Trời mưa, mưa to.", "Hôm nay trời mưa!") == 2 / 5
    assert word_overlap("...", "?") == 0


def test_search_text_has_no_diacritics():
    assert without_diacritics("Đường Nguyễn Huệ") == "duong nguyen hue"


@given(st.text("oOauyqàòỳÐđΣ1_.,“ \u0300\u0323\u200b\u00a0") | st.text())
def test_the_quick_analysis_equals_the_definitions(written):
    text = display_text(written)
    assert analyse(text) == (
        sentence_key(text),
        set(syllables(text)),
        without_diacritics(text),
        wording_number(text),
    )
