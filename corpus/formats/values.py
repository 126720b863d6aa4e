"""Labels, splits and column names as people write them."""

import re
import unicodedata
from functools import lru_cache
from typing import get_args

from corpus.language import LANGUAGES, catalogue
from corpus.records import Split
from corpus.relations import RELATIONS, TITLES, Relation, Tag
from vietnamese.spelling import fold, without_diacritics


def plain_name(text: str) -> str:
    """Return a name without case, accents or punctuation: `cau1` for `Câu 1` and `CAU_1`."""
    return without_diacritics(exact_name(text))


def exact_name(text: str) -> str:
    """Return a name without case or punctuation, but with its tone marks: `câu1` for `CÂU_1`."""
    return re.sub(r"[\W_]+", "", fold(unicodedata.normalize("NFKC", text)))


def spellings(names: str) -> list[str]:
    """Return each of these names as it is written, and as it is typed without diacritics."""
    return [one for name in names.split() for one in (fold(name), without_diacritics(name))]


_YES = (
    "yes y true t có c đúng paraphrase paraphrases paraphrased para positive pos duplicate "
    "same equivalent đồngnghĩa cùngnghĩa câuđồngnghĩa giốngnghĩa"
)
_NO = (
    "no n false f không ko k sai notparaphrase nonparaphrase noparaphrase notaparaphrase nonpara "
    "negative neg notduplicate different notequivalent khôngđồngnghĩa khôngcùngnghĩa khácnghĩa "
    "khôngphải"
)
_BLANK = "na nan null none skip skipped unlabelled unlabeled unsure bỏqua chưagán chưagánnhãn"
_LABEL_WORDS: dict[str, int | None] = {
    word: label
    for words, label in ((_YES, 1), (_NO, 0), (_BLANK, None))
    for word in spellings(words)
}

# These mark a column of labels, though a lab must say what it means by them.
_LIKE_A_LABEL = re.compile(
    r"(khong|not?|non|dis)?((giong|khac|trung|tuongduong|tuongtu|tuongdong)(nhau|nghia|y)?"
    r"|similar|match|(same|different)meaning)"
)
_NUMBER = re.compile(r"\+?([01])(?:[.,]0+)?(?:e[+-]?0+)?")
_NUMBER_AND_WORD = re.compile(r"([01])\s*[-–:=.(]\s*([^\W\d].*?)\)?")
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training", "huanluyen"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation", "development"), "dev"),
    **dict.fromkeys(("test", "testing", "heldout", "kiemtra"), "test"),
}
_MISSING = {"", "nan", "NaN", "NaT", "None", "null", "NULL", "NA", "N/A", "<NA>", "#N/A", "\\N"}
STRAY_MARKS = ",;."
_SPREADSHEET_ERRORS = {
    *("#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!"),
    *("#ERROR!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
}


@lru_cache(maxsize=1024)
def parse_label(text: str) -> int | None:
    """Return 1, 0, or None for no label. Raise ValueError for anything else."""
    value = unicodedata.normalize("NFKC", text).strip().lower().rstrip(STRAY_MARKS + " ")
    if value in ("", "-", "–", "—", "?"):
        return None
    if number := _NUMBER.fullmatch(value):
        return int(number[1])
    if (both := _NUMBER_AND_WORD.fullmatch(value)) and parse_label(both[2]) == int(both[1]):
        return int(both[1])
    # A question mark or a sign beside a word may reverse or weaken it, and # marks an error value.
    if not re.search(r"[?!~¬]|^[-#]", value) and (word := exact_name(value)) in _LABEL_WORDS:
        return _LABEL_WORDS[word]
    raise ValueError(text)


def is_label(text: str) -> bool:
    try:
        return len(text) < 40 and parse_label(text) is not None
    except ValueError:
        return False


def stands_for_a_label(text: str) -> bool:
    """Say whether a cell is meant as a label, even if it cannot be read as one."""
    if is_label(text) or is_spreadsheet_error(text):
        return True
    return len(text) < 40 and bool(_LIKE_A_LABEL.fullmatch(plain_name(text)))


def is_blank(text: str) -> bool:
    """Say whether a cell is empty, or holds what a program writes for a missing value."""
    return text.strip() in _MISSING


@lru_cache(maxsize=64)
def parse_split(text: str) -> Split | None:
    return _SPLITS.get(plain_name(text))


@lru_cache(maxsize=64)
def parse_relation(text: str) -> Relation | None:
    """Return the relation of this name or title, None for a blank, or raise ValueError."""
    word = plain_name(text)
    for relation in RELATIONS:
        title = TITLES[relation]
        translated = (catalogue(language).get(title, title) for language in LANGUAGES)
        if word in map(plain_name, (relation, *translated)):
            return relation
    if parse_label(text) is not None:
        raise ValueError(text)
    return None


@lru_cache(maxsize=64)
def parse_tags(text: str) -> tuple[str, ...] | None:
    """Return the tags in a cell such as `name|number`, or None if any is not one of Sánh's."""
    tags = tuple(dict.fromkeys(re.findall(r"\w+", text.lower())))
    return tags if set(tags) <= set(get_args(Tag)) else None


def is_spreadsheet_error(text: str) -> bool:
    return text in _SPREADSHEET_ERRORS
