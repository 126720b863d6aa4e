"""Every rule of Vietnamese as a function of one text, and random texts made of their own words."""

import re
from random import Random

from corpus.text.differences import differences
from corpus.writing.clauses import suggest_cut, unmatched_clauses
from crawler.mining.usable import why_unusable
from crawler.text.paragraphs import clean_paragraphs
from vietnamese import spelling
from vietnamese.changes import changeable, edit_of_both
from vietnamese.conflicts import find_conflicts
from vietnamese.dates import take_dates, take_times
from vietnamese.edits import RULES as EDITS
from vietnamese.edits import changed
from vietnamese.gist import gist_of
from vietnamese.lexicon import WORDS_FOLDER, WordLists
from vietnamese.names import names
from vietnamese.negation import denied_places
from vietnamese.numbers import quantities
from vietnamese.sentences import split_sentences
from vietnamese.timestamps import parse_date
from vietnamese.tokens import tokenize

FIGURES = "0 1 5 12 30 2016 1.500 1,5 19/5 19.5 12-05-16 17h30 7g 10:30 100% ² ½ ٣ " + "9" * 40
MARKS = ". , ; : ! ? … ... - – / ( ) “ ” \" ' % $ ./. _ \n \u0301 \u200b \u00ad İ ß A. Q. H."


def _of_two(rule):
    """Apply a rule for pairs to a text's halves, and to the text beside its words reversed."""

    def apply(text):
        return rule(text[: len(text) // 2], text[len(text) // 2 :]), rule(
            text, " ".join(reversed(text.split(" ")))
        )

    return apply


def _editing(rule):
    def apply(text):
        tokens = tokenize(text)
        edits = list(rule(tokens, Random(0)))
        return [changed(tokens.text, edit) for edit in edits[:3]]

    return apply


RULES = {
    "keys": lambda text: (spelling.sentence_key(text), spelling.wording_key(text)),
    "sentences": split_sentences,
    "paragraphs": lambda text: clean_paragraphs(text.split("\n")),
    "usable": why_unusable,
    "timestamps": parse_date,
    "dates": lambda text: take_times(take_dates(text, text[::-1])[0]),
    "numbers": lambda text: quantities(tokenize(text)),
    "names": lambda text: names(tokenize(text), tokenize(text.title())),
    "negation": lambda text: denied_places(tokenize(text)),
    "gist": gist_of.__wrapped__,
    "conflicts": _of_two(find_conflicts.__wrapped__),
    "changes": lambda text: (
        changeable(text),
        [edit_of_both(text, text.title(), k) for k in ("name", "roles")],
    ),
    "differences": _of_two(differences),
    "clauses": _of_two(lambda *two: (suggest_cut(*two), unmatched_clauses(*two))),
} | {f"edit {name}": _editing(rule) for name, rule in EDITS.items()}


def _lists(value):
    if isinstance(value, str):
        yield [entry for entry in map(str.strip, re.split(r"[,|/=>]", value)) if entry]
    elif isinstance(value, list):
        yield from _lists(",".join(value))
    elif isinstance(value, dict):
        yield from _lists(list(value))
        for inner in value.values():
            yield from _lists(inner)


WORD_LISTS = [
    words
    for path in sorted(WORDS_FOLDER.glob("*.toml"))
    for words in _lists(WordLists(path.stem).tables)
    if words
]


def random_text(random, length):
    """Draw from a few lists only, so that words which a rule looks for together do meet."""
    lists = [*random.sample(WORD_LISTS, random.randint(1, 5)), FIGURES.split(), MARKS.split(" ")]
    vocabulary = [random.choice(random.choice(lists)) for _ in range(random.randint(1, 40))]
    cases = random.choice([[str], [str, str, str.title], [str, str.title, str.upper]])
    gaps = random.choice([[" "], [" "] * 5 + [""], [""]])
    parts, size = [], 0
    while size < length:
        parts.append(random.choice(cases)(random.choice(vocabulary)) + random.choice(gaps))
        size += len(parts[-1])
    return "".join(parts)
