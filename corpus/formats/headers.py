"""The names that people and tools give their columns. "Nhãn" is a label, and "Nhân" a person."""

import re
from collections.abc import Sequence

from corpus.formats.values import exact_name, is_label, parse_label, spellings
from vietnamese.spelling import fold, without_diacritics

# How far down the header may be.
TITLE_ROWS = 30
_STEMS = spellings("sentence sentences sent s text câu vănbản question q string segment para")
_SENTENCE_NAMES = [
    ("sentence1", "sentence2"),
    ("1string", "2string"),
    *((s + a, s + b) for s in _STEMS for a, b in ("12", "ab", ("one", "two"))),
    ("firstsentence", "secondsentence"),
    ("premise", "hypothesis"),
    ("text", "textpair"),
    ("original", "paraphrase"),
    *zip(
        spellings("câuthứnhất câuthứ1 câugốc câugốc"),
        spellings("câuthứhai câuthứ2 câuviếtlại câuđồngnghĩa"),
        strict=True,
    ),
]
_ROLE_NAMES = {
    role: spellings(names)
    # In order of preference, where a table has several.
    for role, names in {
        "label": "label labels nhãn goldlabel gold quality isparaphrase paraphrase đồngnghĩa "
        "isduplicate gánnhãn kếtquả class choice",
        "final": "finallabel nhãncuối nhãncuốicùng adjudicatedlabel nhãnchốt nhãnthốngnhất",
        # The final label in some sheets. In others it says whether the annotators agree.
        "settled": "final settled consensus majority agree agreed adjudicated adjudication "
        "adjudicator decision finaldecision resolved corrected thốngnhất đồngthuận chốt kếtluận "
        "quyếtđịnh phânxử cuốicùng kếtquảcuối kếtquảcuốicùng trọngtài đồngý sửalại",
        "relation": "relation quanhệ",
        "tags": "tags",
        "annotator": "annotator annotatorname annotatorid ngườigánnhãn ngườigán ngườiđánhgiá rater "
        "coder labeler labeller user username userid worker workerid completedby",
        # A form's answers begin with their time, and then say who gave them.
        "time_of_answer": "timestamp dấuthờigian completiontime",
        "respondent": "emailaddress địachỉemail email họvàtên họtên têncủabạn tên fullname name",
        # Not "Nhóm", which is as often the team that did the work.
        "group": "group groupid",
        "split": "split",
        "origin": "origin",
        "definition": "definition",
        "score": "score điểm similarity sim",
    }.items()
}


def _any_of(words: str) -> str:
    return "|".join(spellings(words)).replace("-", " ")


# Columns that may hold only 0 and 1 without being anybody's labels.
_BOOKKEEPING = re.compile(
    r"|(pair|task|annotation|sentence|instance|item|doc|[12])?id|unnamed\d*|.+score|"
    + _any_of(
        "idx index stt tt no số mã row line fold wor overlap guideline labelsource round leadtime "
        "agreement match khớp checked done reviewed đãkiểmtra đãxong hint seconds blindlabel "
        "parent square released nhóm đợt group batch topic cluster version"
    )
)
# A model's opinion is nobody's label.
_NAMES_A_MODEL = re.compile(
    r"\b(predict\w*|proba\w*|suggest\w*|pre ?label\w*|(chat)?gpt\w*|xlm\w*|llama\w*|qwen\w*|"
    + _any_of(
        "pred prob auto model machine llm bert phobert mbert roberta gemini claude silver pseudo "
        "weak svm classifier gợi-ý dự-đoán mô-hình tự-động nhãn-máy"
    )
    + r")\b"
)
_ASKS_IF_DIFFERENT = re.compile(r"(haicau)?(co)?khac(nhau|nghia|biet)(khong)?|isdifferent|differs?")
_REMARKS = re.compile(
    rf"\b((note|comment|remark|reason|tag)s?|{_any_of('ghi-chú nhận-xét lý-do')})\b"
)
_ANNOTATOR_PREFIX = re.compile(rf"({_any_of('annotator ann rater coder người label nhãn')}).+")
_PATH_OR_BRACKET = re.compile(
    r"^(?:fields|meta|metadata|inputs?|answer|paraphrases|pairs|annotations|votes)\."
    r"|\s*[(\[（].*[)\]）]\s*$",
    re.IGNORECASE,
)


def sentence_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    names = _names(cells)
    for first, second in _SENTENCE_NAMES:
        if first in names and second in names:
            return names.index(first), names.index(second)
    return None


def names_a_sentence(name: str) -> bool:
    return exact_name(name) in _SENTENCE_NAMES[0]


def columns_named(role: str, cells: Sequence[str]) -> list[int]:
    """Return the columns that have the best name for `role`: one, unless that name repeats."""
    names = _names(cells)
    if role == "label":  # but not "Nhãn (máy gợi ý)"
        names = [n if may_hold_labels(cell) else "" for n, cell in zip(names, cells, strict=True)]
    best = next((name for name in _ROLE_NAMES[role] if name in names), None)
    return [index for index, name in enumerate(names) if name == best]


def is_named(role: str, name: str) -> bool:
    return bool(columns_named(role, [name]))


def may_hold_labels(name: str) -> bool:
    """Say whether a column of this name could be people's labels, which `is_hard` could not."""
    words = _words(name)
    is_a_flag = words.startswith(("is ", "has ")) and exact_name(name) not in _ROLE_NAMES["label"]
    # In capitals only, since "Ai" is a name.
    is_a_models = _NAMES_A_MODEL.search(words) or "AI" in re.split(r"[\W_]+", name)
    return not (is_a_models or _BOOKKEEPING.fullmatch(exact_name(name))) and (
        means_no(name) or not is_a_flag
    )


def means_no(name: str) -> bool:
    """Say whether the name is like `Không` or `not_paraphrase`, under which a 1 means no."""
    name = name.rstrip("? ")
    if _ASKS_IF_DIFFERENT.fullmatch(without_diacritics(exact_name(name))):
        return True
    return len(name) > 3 and is_label(name) and parse_label(name) == 0


def names_remarks(name: str) -> bool:
    return bool(_REMARKS.search(_words(name)))


def may_name_a_person(name: str) -> bool:
    is_an_answer = name.endswith("?") or means_no(name)
    return not (is_an_answer or is_named("settled", name) or is_named("score", name))


def names_an_annotator(name: str) -> bool:
    return bool(_ANNOTATOR_PREFIX.fullmatch(exact_name(name))) and may_hold_labels(name)


def annotator_name(column: str) -> str:
    """Return the person in a column's name: `An` for `label_An`, `Nhãn của An` or `Nhãn (An)`."""
    prefixed = re.fullmatch(r"(?:labels?|nhãn|nhan)(?: của| by)?[\s_:.(-]+(\D.*?)\)?", column, re.I)
    return prefixed[1] if prefixed else column


def _names(cells: Sequence[str]) -> list[str]:
    """Return the names, without a remark in brackets or the path to a nested field."""
    return [exact_name(_PATH_OR_BRACKET.sub("", cell)) if len(cell) < 80 else "" for cell in cells]


def _words(name: str) -> str:
    parted = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", name)  # modelLabel
    return re.sub(r"[\W_]+", " ", fold(parted)).strip()
