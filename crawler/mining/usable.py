"""Which sentences are worth an annotator's time, judged by their own words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vietnamese.spelling import fold

MIN_WORDS = 6
MAX_WORDS = 100

_WORD = re.compile(r"[^\W_]+")
_COMPLETE = re.compile(r"""[.!?…]["”’')\]]*$""")
_OPENING = re.compile(r"""["“‘']?(?:[^\W_]|\$\d)""")
_ITEM = re.compile(r"[-–—+*•]|(?:\d{1,2}|[IVX]+|[a-e])[.)/] ")
_CREDIT = re.compile(r"(?:^|[(\-–|.] ?)(?:ảnh|nguồn|photo|video|clip)(?: ?:|/| minh họa| chụp)")
_IN_THE_PICTURE = re.compile(
    r"\((?:ảnh|trong ảnh|(?:bên |bìa |phía |áo \w+, |thứ \w+ (?:từ )?)?(?:trái|phải|giữa))\b"
)
_TO_THE_READER = re.compile(
    r"\bmời (?:quý |các )*(?:bạn|độc giả|vị|khán giả)\b|\bquý (?:độc giả|bạn đọc)\b"
    r"|\b(?:bạn đọc|độc giả) (?:có thể|vui lòng|hãy|quan tâm)\b|\bvui lòng\b|\w@\w|https?://|www\."
    r"|^mọi (?:ý kiến|thông tin|đóng góp|sự giúp đỡ|chi tiết|thắc mắc)\b.*\b(?:xin|gửi|liên hệ)\b"
    r"|\b(?:sẽ|đang) (?:tiếp tục |liên tục )+(?:cập nhật|thông tin|đưa tin)\b|^tiếp tục cập nhật"
    r"|\b(?:dưới|sau) đây\b|\bxem (?:thêm|chi tiết|video|clip)\b|\bcấm sao chép\b"
)
# "The case is being investigated" closes every report of a crime, a crash or a fire.
_INQUIRY = r"(?:điều tra|làm rõ|xác minh|xử lý|thụ lý|giải quyết)"
_THE_CASE = r"(?:vụ việc|sự việc|vụ án|vụ tai nạn|vụ cháy|vụ hỏa hoạn|nguyên nhân)"
_AUTHORITY = r"(?:công an|cơ quan|lực lượng|cảnh sát|ngành chức năng|nhà chức trách|giới chức)"
_UNDER_INQUIRY = re.compile(
    rf"(?:(?:hiện|đến) ?(?:nay|tại|giờ)?,? )?(?:các |phía )?"
    rf"(?:{_THE_CASE}.{{0,60}} (?:đang|vẫn|tiếp tục|sẽ) .{{0,100}}{_INQUIRY}"
    rf"|{_AUTHORITY}.{{0,70}} (?:đang|tiếp tục) .{{0,50}}{_INQUIRY})"
    rf".{{0,55}}$"
)


class ArticleSentence(NamedTuple):
    id: int
    paragraph: int
    text: str


def judge_sentences(sentences: Sequence[ArticleSentence]) -> Iterator[str | None]:
    """Yield for each sentence of an article why it is left out, or None."""
    for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
        credited = (
            following is not None
            and following.paragraph == sentence.paragraph
            and len(following.text) < 60
            and _CREDIT.match(fold(following.text))
        )
        yield "caption" if credited else why_unusable(sentence.text)


def why_unusable(sentence: str) -> str | None:
    words = _WORD.findall(sentence)
    if len(words) < MIN_WORDS:
        return "short_sentence"
    if len(words) > MAX_WORDS:
        return "long_sentence"
    folded = fold(sentence)
    if _CREDIT.search(folded) or _IN_THE_PICTURE.search(folded):
        return "caption"
    if _ITEM.match(sentence) or _is_a_roll_of_names(words):
        return "list_item"
    starts_well = _OPENING.match(sentence) and not (words[0].islower() and words[0].isalpha())
    if not (starts_well and _COMPLETE.search(sentence[-6:])):
        return "fragment"
    if sentence.count("(") != sentence.count(")"):
        return "fragment"
    if sum(map(sentence.count, '"“”')) % 2:
        return "part_of_a_quotation"
    if _TO_THE_READER.search(folded) or _UNDER_INQUIRY.match(folded):
        return "boilerplate"
    return None


def _is_a_roll_of_names(words: Sequence[str]) -> bool:
    """Recognise a team's line-up, or a headline in capitals."""
    return len(words) >= 10 and sum(map(str.islower, words)) < 0.2 * len(words)
