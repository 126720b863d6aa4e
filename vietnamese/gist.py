"""The gist of a sentence: its news, without what the guideline tells annotators to overlook.

Who reports it, linking words, ages and home towns do not keep two sentences from being
paraphrases. An entailment model counts them as facts, and they make its input longer.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from vietnamese.spelling import display_text

# What is left must still be a statement.
_FEWEST_WORDS = 5
# Far beyond any sentence. It bounds the time that the patterns take on a pasted page.
_MOST_CHARACTERS = 2000

_LINKS = re.compile(
    r"^(?:(?:tuy nhiên|tuy vậy|thế nhưng|được biết|trước đó|theo đó|cụ thể|ngoài ra|bên cạnh đó"
    r"|đồng thời|trong khi đó|trong đó|hiện tại|hiện nay|do đó|do vậy|vì vậy|vì thế|chính vì \w+"
    r"|(?:ngay )?sau đó|tiếp đó|mặt khác|thêm vào đó|ngược lại|như vậy|nhưng|và)\b(?: là)?,?"
    r"|(?:hiện|đặc biệt|đáng chú ý|thậm chí|qua đó|mới đây|vừa qua|thực tế|trên thực tế|song"
    r"|(?:theo )?thông tin ban đầu(?: cho biết)?|liên quan (?:đến|tới) vụ [^,]{1,30}"
    r"|như [^,]{0,40}(?:đưa tin|đã đưa|thông tin|phản ánh)),) ",
    re.IGNORECASE,
)
_SAYS = (
    r"(?:cho biết|cho hay|cho thấy|cho rằng|đưa tin|khẳng định|nhấn mạnh|nhận định|nhận xét|tiết lộ"
    r"|kể lại|nêu rõ|giải thích|(?:nói|kể|viết|chia sẻ|thông tin|thông báo|tuyên bố|đánh giá"
    r"|phát biểu|xác nhận|tâm sự|bày tỏ|lý giải)(?= ?(?:thêm|rằng|[,:.]|$)))(?: thêm)?"
)
_TITLE = r"(?:phó|giám đốc|tổng|chủ tịch|trưởng|chánh|đại diện|\w+ trưởng|người phát ngôn)\b"
_SOURCES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # “…”, ông Nam nói.
        rf"(?:(?<=[”\"])\.? ?[,–-]|,(?=[^,]{{1,45}}$)| [–-])[^”“\"]{{1,160}}? {_SAYS}\.?$",
        r", theo [^,]{1,30}$",
        # Chiều 9/3, đại diện Sở cho biết …
        rf"^[^”“\"]{{1,220}}? {_SAYS}(?: rằng| là)? ?[,:]? ",
        # Theo ông Nam, Giám đốc Sở, …
        rf"^(?:(?:cũng |còn )?theo|trao đổi với|trả lời|phát biểu|(?:thông |nguồn )?tin từ)"
        rf" [^,]{{1,110}}?(?:,| thì)(?: {_TITLE}[^,]{{1,80}},)? ",
    )
)
# A clause with one of these is news of its own, whatever verb it ends in.
_NO_SOURCE = re.compile(
    r"\b(?:không(?! quân)(?<!hàng không)|chưa|nhưng|vì|để|khiến|nên|dõi|đuổi)\b"
)
_WHO_OR_WHERE = re.compile(
    r"tuổi\b|\b(?:SN|sinh năm|ngụ|trú|quê|phường|xã|huyện|quận|tỉnh|thành phố|thị trấn|thuộc|tức"
    r"|còn gọi|gọi tắt|giờ)\b|^(?:ngày )?\d\d?[/.-]\d\d?$"
)
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_AGE = re.compile(r", (?:\d\d? tuổi|(?:SN|sinh năm) \d{4})(?:,|(?=\.))")
_DAY_AND_MONTH = re.compile(
    r"\b((?:ngày|hôm|sáng|trưa|chiều|tối|đêm|nay|qua),? \d\d?)[.-](\d\d?)\b", re.IGNORECASE
)
_LOOSE_MARK = re.compile(r" (?=[,.;:!?%)”])|(?<=[(“]) ")
_QUOTES = re.compile('[“”"]')


class Gist(NamedTuple):
    text: str
    # What was taken out, apart from linking words: who reports it, and ages and addresses.
    sources: tuple[str, ...]
    details: tuple[str, ...]


def tightened(sentence: str) -> str:
    """Remove the spaces that tokenised corpora put around punctuation."""
    return _LOOSE_MARK.sub("", display_text(sentence))


@lru_cache(maxsize=20_000)
def gist_of(sentence: str) -> Gist:
    sources: list[str] = []
    details: list[str] = []

    def without(pattern: re.Pattern[str], text: str, removed: list[str]) -> str:
        found = pattern.search(text)
        if found is None or (removed is sources and _NO_SOURCE.search(found[0])):
            return text
        rest = text[: found.start()] + text[found.end() :]
        if len(rest.split()) < _FEWEST_WORDS:
            return text
        removed.append(found[0].strip(" ,.:–-"))
        return rest

    def unbracketed(found: re.Match[str]) -> str:
        if not (found[1][:1].isupper() or _WHO_OR_WHERE.search(found[1])):
            return found[0]
        details.append(found[1])
        return ""

    whole = tightened(sentence)[:_MOST_CHARACTERS]
    text = without(_AGE, _BRACKETS.sub(unbracketed, whole), details)
    for source in _SOURCES:
        text = without(source, without(_LINKS, text, []), sources)
    text = without(_LINKS, _QUOTES.sub("", text).strip(), [])
    text = _DAY_AND_MONTH.sub(r"\1/\2", text).rstrip(" ,.") or whole
    ending = "" if text[-1:] in ".!?…" else "."
    return Gist(f"{text[:1].upper()}{text[1:]}{ending}", tuple(sources), tuple(details))
