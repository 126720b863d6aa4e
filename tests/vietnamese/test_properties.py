"""Every rule ends, raises nothing, and does work in line with the length of its text.

Work is counted in lines of Python, which no machine changes. `benchmarks.rules` also times the
regular expressions, and fuzzes for longer.
"""

import sys
from itertools import product
from random import Random

import pytest

from tests.support.rules import RULES, random_text
from vietnamese.conflicts import find_conflicts
from vietnamese.lexicon import WordLists
from vietnamese.numbers import quantities
from vietnamese.tokens import tokenize

# The first allows for compiling a regular expression on first use.
LINES_AT_ANY_LENGTH, LINES_PER_CHARACTER = 20_000, 30
# These compare two texts, twice, and each mention in one with a bounded number in the other.
COSTLIER = {"conflicts": 600, "differences": 300, "clauses": 100, "changes": 200}


def within_lines(most, rule, text):
    lines = 0

    def count(_frame, _event, _argument):
        nonlocal lines
        lines += 1
        assert lines < most, text
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return rule(text)
    finally:
        sys.settrace(before)


@pytest.mark.parametrize("name", RULES)
def test_a_rule_ends_soon_on_any_text(name):
    random = Random(name)
    for length in [0, *[8] * 40, *[60] * 60, *[300] * 8, 1500, 1500, 6000]:
        text = random_text(random, length)
        most = LINES_AT_ANY_LENGTH + COSTLIER.get(name, LINES_PER_CHARACTER) * len(text)
        within_lines(most, RULES[name], text)


def test_the_count_of_lines_stops_a_rule_that_never_ends():
    def endless(_text):
        while True:
            pass

    with pytest.raises(AssertionError):
        within_lines(1000, endless, "")


def test_no_word_that_begins_like_a_scale_is_a_number():
    lists = WordLists("numbers")
    for several, word in product(lists.written("several"), lists.written("not_scales")):
        assert within_lines(2000, RULES["numbers"], f"Trẻ có {several} {word} nhẹ.") == []
    [found] = quantities(tokenize("Trẻ có vài triệu đồng."))
    assert (found.values, found.dimension) == ((1e6,), "dong")


def test_conflicts_are_the_same_either_way_round_and_none_with_itself():
    random = Random(0)
    for _ in range(200):
        text = random_text(random, 160)
        first, second = text[:80], text[60:]
        turned = [conflict.turned() for conflict in find_conflicts(second, first)]
        assert list(find_conflicts(first, second)) == turned
        assert [one for one in find_conflicts(first, first) if one.kind != "role"] == []
