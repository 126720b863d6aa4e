"""The names that people and tools give their columns."""

import re
from collections.abc import Sequence

from corpus.formats.values import is_label, parse_label, plain_name
from vietnamese.spelling import without_diacritics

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
    "label": "label labels nhan goldlabel gold quality isparaphrase paraphrase dongnghia "
    "isduplicate gannhan ketqua class choice",
    "final": "finallabel nhancuoi nhancuoicung adjudicatedlabel nhanchot nhanthongnhat",
    "relation": "relation quanhe",
    "tags": "tags",
    "annotator": "annotator annotatorname annotatorid nguoigannhan nguoigan nguoidanhgia rater "
    "coder labeler labeller user username worker workerid completedby",
    # A form's answers begin with their time, and then say who gave them.
    "time_of_answer": "timestamp dauthoigian completiontime",
    "respondent": "emailaddress diachiemail email hovaten hoten tencuaban ten fullname name",
    # Not "Nhóm", which is as often the team that did the work.
    "group": "group groupid",
    "split": "split",
    "origin": "origin",
    "definition": "definition",
    "score": "score diem similarity sim",
}
# Columns that may hold only 0 and 1 without being anybody's labels.
_NEVER_LABELS = re.compile(
    r"|(pair|task|annotation|sentence|[12])?id|idx|index|unnamed\d*|stt|tt|no|so|ma|row|line|fold"
    r"|wor|overlap|.*score|diem|similarity|sim|guideline|labelsource|round|leadtime|agreement"
    r"|match|khop|checked|done|reviewed|dakiemtra|daxong|hint|seconds|blindlabel|parent|nhom|dot"
    r"|group|batch|topic|cluster|version"
)
# A model's opinion is nobody's label.
_OF_A_MODEL = re.compile(
    r"\b(pred|predict\w*|prob|proba\w*|suggest\w*|pre ?label\w*|auto|model|machine|llm|bert|phobert"
    r"|(chat)?gpt\w*|gemini|claude|goi y|du doan|mo hinh|tu dong|nhan may|silver|pseudo|weak|svm"
    r"|mbert|roberta|xlm\w*|llama\w*|qwen\w*|classifier)\b"
)
# The final label, if it follows the annotators; in other sheets it says whether they agree.
_SETTLED = re.compile(
    r"final.*|settled|consensus|majority|agreed?|adjudicat.*|decision|resolved|thongnhat|dongthuan"
    r"|chot|ketluan|quyetdinh|phanxu|cuoicung|ketquacuoi(cung)?|trongtai|dongy|sualai|corrected"
)
_OF_A_DIFFERENCE = re.compile(r"(haicau)?(co)?khac(nhau|nghia|biet)(khong)?|isdifferent|differs?")
_REMARKS = re.compile(r"\b(notes?|comments?|remarks?|reasons?|ghi chu|nhan xet|ly do|tags?)\b")
_LABEL_WORD = re.compile(r"\b(label\w*|nhan|gold|answer|human|ket qua|paraphrase|dong nghia)\d*\b")
_ANNOTATOR_PREFIX = re.compile(r"(annotator|ann|rater|coder|nguoi|label|nhan).+")
_REMARK = re.compile(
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
    return plain_name(name) in _SENTENCE_NAMES[0]


def columns_named(role: str, cells: Sequence[str]) -> list[int]:
    """Return the columns that have the best name for `role`: one, unless that name repeats."""
    names = _names(cells)
    if role == "label":  # but not "Nhãn (máy gợi ý)"
        names = [n if may_hold_labels(cell) else "" for n, cell in zip(names, cells, strict=True)]
    best = next((name for name in _ROLE_NAMES[role].split() if name in names), None)
    return [index for index, name in enumerate(names) if name == best]


def may_hold_labels(name: str) -> bool:
    # In capitals only, since "Ái" is a name.
    is_a_models = _OF_A_MODEL.search(_words(name)) or "AI" in re.split(r"[\W_]+", name)
    return not (is_a_models or _NEVER_LABELS.fullmatch(plain_name(name)) or means_no(name))


def means_no(name: str) -> bool:
    """Say whether the name is like `Không` or `not_paraphrase`, under which a 1 means no."""
    name = name.rstrip("? ")
    if _OF_A_DIFFERENCE.fullmatch(plain_name(name)):
        return True
    return len(name) > 3 and is_label(name) and parse_label(name) == 0


def names_remarks(name: str) -> bool:
    return bool(_REMARKS.search(_words(name)))


def may_be_settled(name: str) -> bool:
    return bool(_SETTLED.fullmatch(plain_name(name)))


def may_name_a_person(name: str) -> bool:
    return not (may_be_settled(name) or name.endswith("?"))


def mentions_labels(name: str) -> bool:
    return bool(_LABEL_WORD.search(_words(name))) or may_be_settled(name)


def names_a_flag(name: str) -> bool:
    """Say whether the name is like `is_hard` or `has_number`."""
    return _words(name).startswith(("is ", "has ")) and not mentions_labels(name)


def names_an_annotator(name: str) -> bool:
    return bool(_ANNOTATOR_PREFIX.fullmatch(plain_name(name))) and may_hold_labels(name)


def annotator_name(column: str) -> str:
    """Return the person in a column's name: `An` for `label_An`, `Nhãn của An` or `Nhãn (An)`."""
    prefixed = re.fullmatch(r"(?:labels?|nhãn|nhan)(?: của| by)?[\s_:.(-]+(\D.*?)\)?", column, re.I)
    return prefixed[1] if prefixed else column


def _names(cells: Sequence[str]) -> list[str]:
    """Return the plain names, without a remark in brackets or the path to a nested field."""
    return [plain_name(_REMARK.sub("", cell)) if len(cell) < 80 else "" for cell in cells]


def _words(name: str) -> str:
    parted = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", name)  # modelLabel
    return re.sub(r"[\W_]+", " ", without_diacritics(parted)).strip()
