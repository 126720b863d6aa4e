"""Finding pairs by a phrase that is typed with all, some or none of its diacritics."""

import re
import unicodedata
from itertools import chain

from sqlalchemy import ColumnElement, Connection, FromClause, and_, exists, or_, true

from corpus.language import _
from corpus.pairs.final_labels import first_sentence, second_sentence
from corpus.pairs.withholding import SIDES
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.batches import short_write
from db import text_index
from db.tables.pairs import pairs, sentences
from vietnamese.spelling import display_text, fold, without_diacritics

# With more sentences than this, it is quicker to walk the pairs until a page is full.
_MOST_LISTED = 5000
_SENTENCES_PER_WRITE = 300
_TONES = "\u0300\u0301\u0303\u0309\u0323"
_LETTERS = [
    chr(code) for code in chain(range(0x61, 0x7B), range(0xE0, 0x1B1), range(0x1EA0, 0x1EFA))
]
_TONE_ON_FIRST_VOWEL = re.compile(rf"([ou])([{_TONES}])([aey])(?![\w\u0300-\u036f])")
# A typo that was corrected stays stored, and must not count as an exact match.
_IN_A_PAIR = or_(*(exists().where(side == sentences.c.id) for side in SIDES))


def has_phrase(connection: Connection, typed: str) -> ColumnElement[bool]:
    """Filter `select_pairs` by a phrase in either sentence.

    A word without diacritics matches any, and a word with them only itself. If no sentence fits,
    the words may lack some of their marks, so that "Viêt" finds "Việt".
    """
    phrase = fold(display_text(typed))
    bare = without_diacritics(phrase)
    for loosely in (False, True) if phrase != bare else (False,):
        spelt = _spelt_as(connection, sentences, phrase, loosely=loosely)
        queries = (one.where(spelt, _IN_A_PAIR) for one in text_index.holding(connection, bare))
        ids = [id_ for query in queries for id_ in connection.scalars(query.limit(_MOST_LISTED))]
        if ids:
            break
    if len(ids) < _MOST_LISTED:
        return or_(pairs.c.sentence1_id.in_(ids), pairs.c.sentence2_id.in_(ids))
    return or_(
        *(
            and_(
                side.c.search_text.contains(bare, autoescape=True),
                _spelt_as(connection, side, phrase, loosely=loosely),
            )
            for side in (first_sentence, second_sentence)
        )
    )


def _spelt_as(
    connection: Connection, table: FromClause, phrase: str, *, loosely: bool
) -> ColumnElement[bool]:
    """Filter the sentences whose text has the marks that were typed, with either tone placement."""
    if phrase == without_diacritics(phrase):
        return true()
    moved = _TONE_ON_FIRST_VOWEL.sub(r"\1\3\2", unicodedata.normalize("NFD", phrase))
    patterns = []
    for spelling in {phrase, unicodedata.normalize("NFC", moved)}:
        places = [
            _letters_for(letter, exactly=not loosely and word != without_diacritics(word))
            for word in re.split(r"(\W)", spelling)
            for letter in word
        ]
        patterns.append(text_index.fits(connection, table.c.text, places))
    return or_(*patterns)


def _letters_for(typed: str, *, exactly: bool) -> str:
    """Return the letters that a typed one may stand for, or "" for any character."""
    if not typed.isalnum() or (not exactly and typed in "adeiouy"):
        return ""
    parts = set(unicodedata.normalize("NFD", typed))
    with_more = (one for one in _LETTERS if parts <= set(unicodedata.normalize("NFD", one)))
    letters = {typed} if exactly else {typed, *with_more}
    capitals = {one.upper() for one in letters if len(one.upper()) == 1}
    return "".join(sorted(letters | capitals)) + ("Ðð" if typed == "đ" else "")


def sentences_to_index(workspace: Workspace) -> int:
    with workspace.read() as connection:
        return text_index.not_indexed(connection)


def index_sentences(workspace: Workspace, progress: Progress) -> int:
    """Bring the text index up to date in short writes, and count the sentences that were added."""
    done, total = 0, sentences_to_index(workspace)
    while done < total:
        progress(_("Indexing the sentences"), done, total)
        with short_write(workspace) as connection:
            if not (step := text_index.extend_index(connection, _SENTENCES_PER_WRITE)):
                break
        done += step
    return done
