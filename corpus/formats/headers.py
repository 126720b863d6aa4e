"""The names that people and tools give their columns."""

import re
from collections.abc import Sequence

from corpus.formats.values import plain_name

# How far down the header may be.
TITLE_ROWS = 30
_STEMS = "sentence sentences sent s text cau vanban question q string segment para"
_SENTENCE_NAMES = [
    ("sentence1", "sentence2"),
    ("1string", "2string"),
    *((s + a, s + b) for s in _STEMS.split() for a, b in ("12", "ab", ("one", "two"))),
    ("firstsentence", "secondsentence"),
    ("cauthunhat", "cauthuhai"),
    ("cauthu1", "cauthu2"),
    ("premise", "hypothesis"),
    ("text", "textpair"),
    ("original", "paraphrase"),
    ("caugoc", "cauvietlai"),
    ("caugoc", "caudongnghia"),
]
# In order of preference, where a table has several.
_ROLE_NAMES = {
    "label": "finallabel nhancuoi nhancuoicung label labels nhan goldlabel gold quality "
    "isparaphrase paraphrase dongnghia isduplicate final gannhan ketqua class choice",
    "annotator": "annotator annotatorname annotatorid nguoigannhan nguoigan nguoidanhgia rater "
    "coder labeler labeller user username worker workerid completedby",
    "group": "group groupid nhom",
    "split": "split",
    "origin": "origin",
}
# Columns that may hold only 0 and 1 without being anybody's labels.
_NEVER_LABELS = re.compile(
    r"|(pair|task|annotation|sentence|[12])?id|idx|index|unnamed\d*|stt|tt|no|so|ma|row|line|fold|wor|overlap|.*score|prob.*"
    r"|pred.*|similarity|guideline|labelsource|round|leadtime|agreement|agreed?|match|khop"
    r"|dongthuan|checked|done|reviewed|dakiemtra|daxong|hint|seconds"
)
_ANNOTATOR_PREFIX = re.compile(r"(annotator|ann|rater|coder|nguoi|label|nhan).+")
_REMARK = re.compile(r"\s*[(\[（].*[)\]）]\s*$")


def sentence_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    names = _names(cells)
    for first, second in _SENTENCE_NAMES:
        if first in names and second in names:
            return names.index(first), names.index(second)
    return None


def names_a_sentence(name: str) -> bool:
    return plain_name(name) in _SENTENCE_NAMES[0]


def columns_named(role: str, cells: Sequence[str]) -> list[int]:
    """The columns that have the best name for `role`: one, unless that name repeats."""
    names = _names(cells)
    best = next((name for name in _ROLE_NAMES[role].split() if name in names), None)
    return [index for index, name in enumerate(names) if name == best]


def may_hold_labels(name: str) -> bool:
    return not _NEVER_LABELS.fullmatch(plain_name(name))


def names_an_annotator(name: str) -> bool:
    return bool(_ANNOTATOR_PREFIX.fullmatch(plain_name(name))) and may_hold_labels(name)


def annotator_name(column: str) -> str:
    """`label_An`, `Nhãn của An` and `Nhãn (An)` all give `An`."""
    prefixed = re.fullmatch(r"(?:label|nhãn|nhan)(?: của| by)?[\s_:(-]+(\D.*?)\)?", column, re.I)
    return prefixed[1] if prefixed else column


def _names(cells: Sequence[str]) -> list[str]:
    return [plain_name(_REMARK.sub("", cell)) if len(cell) < 80 else "" for cell in cells]
