import ast
from string import Formatter

import pytest

from corpus.language import LANGUAGES, _, catalogue, speaking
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
