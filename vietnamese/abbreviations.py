"""What a full stop after an abbreviation or an initial means in Vietnamese news."""

import re

from vietnamese.lexicon import WordLists
from vietnamese.names import FORMS_OF_ADDRESS, GIVEN_NAMES, SURNAMES
from vietnamese.spelling import fold, is_vietnamese_syllable

_LISTS = WordLists("abbreviations")
_TITLES = {spelling for title in _LISTS.written("titles") for spelling in (title, title.upper())}
_PLACE_KINDS = _LISTS.words("place_kinds")
_PLACE_LETTERS = frozenset("QPHXTĐ")
_ONE_SYLLABLE_PLACES = _LISTS.words("one_syllable_places")
_BEFORE_NUMBERS = _LISTS.words("before_numbers")
_COMPANY_FORMS = _LISTS.words("company_forms")
_ABBREVIATED = _PLACE_KINDS | _BEFORE_NUMBERS | _COMPANY_FORMS | {"vs"}
_INITIAL = re.compile(r"[^\W\d_]|Th|Tr|Ng|Ngh|Nh|Ph|Kh|Ch|Gi|Qu")
_LETTERED = _LISTS.words("lettered")
_PERSONS = FORMS_OF_ADDRESS | _LISTS.words("before_a_person")
_LEADS_A_NAME = _LISTS.words("openers_before_names")
_OPENERS = _LEADS_A_NAME | _LISTS.words("openers")
_NAMES_LIKE_OPENERS = _LISTS.words("names_like_openers")
_WORD = re.compile(r"[^\W_]+")
_NEXT_WORDS = re.compile(r"([^\W_]+)(\.?)(?: ([^\W_]+))?")


def is_abbreviation(token: str) -> bool:
    """Say whether a full stop straight after `token` may be part of it."""
    last = token.rpartition(".")[2]
    return (
        last in _TITLES
        or (last[:1].isupper() and _INITIAL.fullmatch(last) is not None)
        or fold(last) in _ABBREVIATED
        or last in ("Man", "q", "p")
    )


def ends_sentence(before: str, token: str, after: str) -> bool:
    """Say whether the stop after the abbreviation `token` also ends a sentence."""
    following = _NEXT_WORDS.match(after)
    if following is None:
        return after[0] in '"“‘'
    first, stop, second = following[1], following[2], following[3] or ""
    last = token.rpartition(".")[2]
    previous = words[-1] if (words := _WORD.findall(before)) and before[-1] == " " else ""
    if before.endswith((", ", "; ", ": ")):
        previous = ""
    opens = opens_sentence(first, second)

    if last in _TITLES or token in ("Th.S", "Th.s"):
        return opens
    if fold(last) in _PLACE_KINDS or last in ("q", "p"):
        return opens or not _is_place(first, second)
    if fold(last) in _COMPANY_FORMS:
        return fold(first) not in _COMPANY_FORMS
    if fold(last) in _BEFORE_NUMBERS and last != "Tr":
        return not first[0].isdigit()
    if last in ("vs", "Man"):
        return last == "Man" and first not in ("United", "Utd", "City")

    if before.endswith("°") or (token == last and fold(previous) in _LETTERED):
        return True
    if first[0].isdigit() or (stop and _INITIAL.fullmatch(first)):
        return False
    if opens:
        return True
    if not first.isupper() and not is_vietnamese_syllable(first):
        return False  # John C. Stennis, V. Putin
    if fold(previous) in SURNAMES and previous[0].isupper():
        return not (second[:1].isupper() or fold(first) in GIVEN_NAMES or not second)
    is_person = fold(previous) in _PERSONS or (previous.istitle() and before.count(" ") > 1)
    if token in _PLACE_LETTERS and _is_place(first, second):
        return is_person and fold(previous) not in ("của", "với", "cho")
    if token == last and not is_person and second[:1].isupper():
        return False  # B. Bình Dương
    return not (token.count(".") < 2 and fold(first) in GIVEN_NAMES and not second[:1].isupper())


def opens_sentence(first: str, second: str = "") -> bool:
    """Say whether these capitalised words begin a sentence rather than a name."""
    if second[:1].isupper():
        return fold(first) in _LEADS_A_NAME and fold(f"{first} {second}") not in _NAMES_LIKE_OPENERS
    return fold(first) in _OPENERS


def _is_place(first: str, second: str) -> bool:
    return (
        first[0].isdigit()
        or second[:1].isupper()
        or fold(first) in _ONE_SYLLABLE_PLACES
        or not is_vietnamese_syllable(first)
    )
