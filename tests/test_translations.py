import ast
import re
from datetime import date
from string import Formatter

import pytest

from corpus.formats.options import in_app_words
from corpus.language import LANGUAGES, _, catalogue, day, number, speaking
from tests.conftest import ROOT

TRANSLATED = sorted(set(LANGUAGES) - {"en"})


@pytest.fixture(scope="module")
def messages():
    return {
        node.args[0].value
        for package in ("annotator", "corpus", "crawler", "model")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("_", "N_")
        and isinstance(node.args[0], ast.Constant)
    }


def placeholders(message):
    return {
        name for _text, name, _spec, _conversion in Formatter().parse(message) if name is not None
    }


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_and_none_is_left_over(messages, language):
    assert "Retry" in messages
    assert sorted(messages - catalogue(language).keys()) == []
    assert sorted(catalogue(language).keys() - messages) == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_placeholders(language):
    assert [
        english
        for english, translated in catalogue(language).items()
        if placeholders(english) != placeholders(translated)
    ] == []


def test_values_are_filled_in_after_translation():
    with speaking("vi"):
        assert _("There is no job {id}.", id="{7}") == "Không có tác vụ {7}."
    assert _("There is no job {id}.", id=7) == "There is no job 7."


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "3,472 12.5% #2026 1,300.50 2026-03-01"),
        ("vi", "3.472 12,5% #2026 1.300,50 01/03/2026"),
    ],
)
def test_quantities_and_days_follow_the_language_and_ids_do_not(language, expected):
    with speaking(language):
        message = _("{n:,} {share:.1%} #{id}", n=3472, share=0.125, id=2026)
        assert f"{message} {number(1300.5, ',.2f')} {day(date(2026, 3, 1))}" == expected


def test_one_of_a_thing_is_singular():
    counted = [_("{n:,} {n:topic|topics}", n=n) for n in (0, 1, 1000)]
    assert counted == ["0 topics", "1 topic", "1,000 topics"]


def test_no_page_formats_a_number_or_draws_a_table_by_itself():
    pages = [p for p in (ROOT / "annotator/web").rglob("*.py") if p.name != "figures.py"]
    by_itself = re.compile(r"""\.(table|dataframe|\w+_chart)\(|\bf"[^"\n]*\{[^}]+:(,|\.\d)|DD/MM""")
    assert [page.name for page in pages if by_itself.search(page.read_text("utf-8"))] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_app_drops_advice_that_is_meant_for_programs(messages, language):
    advising = [m for m in messages if re.search(r"\([^()]*(--|`sanh |unblind=)[^()]*\)", m)]
    assert len(advising) > 5
    with speaking(language):
        shown = [in_app_words(_(message)) for message in advising]
    assert [words for words in shown if re.search("--|`sanh |unblind", words)] == []
