import unicodedata
from itertools import product
from random import Random

from tests.conftest import ROOT
from tests.support.rules import random_text
from vietnamese.spelling import syllables


def test_the_writers_meter_finds_the_syllables_that_the_server_does(browser):
    random = Random(0)
    texts = [random_text(random, 80) for _ in range(400)]
    for start, first, second, end in product(["h", "q", "Ð", ""], "oòuủ", "aàeẽyỹ", ["", "n", "_"]):
        texts += [word := f"{start}{first}{second}{end}.", unicodedata.normalize("NFD", word)]
    script = (ROOT / "annotator/web/room/overlap.js").read_text(encoding="utf-8")
    with browser.new_context() as context:
        found = context.new_page().evaluate(
            "async ([script, texts]) => texts.map((await import(`data:text/javascript,${encodeURIComponent(script)}`)).syllables)",
            [script, texts],
        )
    assert found == list(map(syllables, texts))
