"""Removing captions, bylines and the like by their words alone, from pages and imported text."""

import re
from collections.abc import Iterable

from vietnamese.abbreviations import ends_sentence, is_abbreviation, opens_sentence
from vietnamese.sentences import split_sentences
from vietnamese.spelling import display_text, fold, sentence_key

_DASH = r"\s*[-–—]+\s*"
# "(Dân trí) - ", "[VOV2] - ", "VOV.VN - ", "Kinhtedothi - ". A name before a dash ("Ông An - giám
# đốc") is no signature, so without brackets it must be an abbreviation, a domain or on this list.
_SIGNATURE = re.compile(
    rf"[(\[][^\W\d][^()\[\]]{{1,30}}[)\]](?:{_DASH}|\s*:\s+)"
    r"|[(\[](?:[A-ZĐ]{2,8}|(?i:dân trí|[\w.]+\.(?:vn|com|net)))[)\]]\s+"
    rf"|(?i:[\w.]+\.(?:vn|com|net)|\w+ online|kinhtedothi|vietnamnet|dân việt|bnews){_DASH}"
    r"|(?:[A-ZĐ]{1,5}O|NDĐT|QĐND|GD&TĐ|SKĐS|ANTĐ|ANTD|SGGP|VOV\d?|VTV\d?|VTC News|TTXVN|VNN"
    r"|TP|TT|TN|PN|ND|LĐ|KTĐT|ĐTCK|GDVN|DNVN|VNF|TTTĐ)\s*[-–—]\s+"
)
_MEDIA = r"(?:ảnh|hình|video|clip|đồ họa|đồ hoạ|infographic|photo|nguồn|biểu đồ|thiết kế)"
_CREDIT = (
    rf"(?:{_MEDIA}(?: (?:ảnh|video|clip|tư liệu|chụp màn hình|minh h(?:ọa|oạ)))?\s*:[^:]{{0,70}}"
    r"|ảnh (?:minh h(?:ọa|oạ)|chụp màn hình|cắt từ|tư liệu|do .{1,30} cung cấp)[^:.]{0,30})"
)
_ENDS_IN_CREDIT = re.compile(rf"(?:^|[.!?…\"”)]\s*|\s[-–—|]\s*|\(){_CREDIT}\)?\.?$", re.IGNORECASE)
# "Nguồn: …" closes a paragraph of the story as often as a caption.
_NAMES_A_SOURCE = re.compile(r"nguồn\s*:[^:]*$", re.IGNORECASE)
_CREDIT_INSIDE = re.compile(r"[.!?…] \(?(?:Ảnh|Nguồn|Video|Đồ h)[\w ]{0,15}:")
_ONLY_A_CREDIT = re.compile(rf"\(?{_CREDIT}\)?\.?", re.IGNORECASE)
_POINTER = re.compile(
    r"(?:>{2,}|»|►|▶|→|👉)"
    r"|[\W_]*(?:(?:xem|đọc|tham khảo) (?:thêm|tiếp|ngay|video|clip|chi tiết|toàn bộ)(?: \w+){0,5}"
    r"|(?:tin|bài|video|bài viết) (?:liên quan|cùng chuyên mục)|có thể bạn quan tâm|từ kh(?:óa|oá)"
    r"|tags?|(?:link|tin tức) (?:bài )?(?:gốc|nguồn)|tin, ảnh|bài(?:,| và) ảnh|thực hiện"
    r"|hotline|e-?mail|điện thoại|website)\s*(?::|>|\.*$)"
    r"|[\W_]*(?:xin )?mời (?:quý )?(?:các )?(?:bạn|độc giả|vị|khán giả)\b.{0,30}"
    r"\b(?:xem|đọc|nghe|theo dõi|gửi)"
    r"|(?:©|copyright\b|bản quyền thuộc|trình duyệt của bạn|your browser|to view this video)",
    re.IGNORECASE,
)
_CLICK_HERE = re.compile(
    r"(?:(?:^|bạn |độc giả )(?:\w+ ){0,3}(?:xem|tải|đọc|gửi|đăng ký|theo dõi)\b.{0,120}"
    r"|\b(?:xem|bấm|nhấn|click|chi tiết) )\b(?:tại|vào) đây\W*$",
    re.IGNORECASE,
)
# What an outlet prints about itself at the foot of every page.
_MASTHEAD = re.compile(
    r"^(?:(?:phó |quyền )?tổng (?:biên tập|thư ký tòa soạn)|cơ quan chủ quản|tr[uụ] sở(?: chính)?"
    r"|(?:địa chỉ )?tòa soạn|chịu trách nhiệm[\w ]{0,30}|liên hệ quảng cáo|đường dây nóng) ?:"
    r"|^(?:số )?giấy phép.{0,70}(?:gp[- ]+(?:btttt|bvhtt|ttđt|stttt|c?bc\b)|bộ (?:thông tin|tt))"
    r"|^(?:[®©] ?)?(?:(?:nghiêm )?cấm sao chép|không được sao chép|(?:\w+ ){0,4}ghi rõ nguồn)"
    r"|giữ bản quyền nội dung|all rights reserved"
)
# What is about the outlet if it closes an article, but could be news anywhere else.
_CLOSING_LINE = re.compile(
    r"^\W*(?:địa chỉ|đ/c|đt|điện thoại|tel|fax|e-?mail|liên hệ|văn phòng|tòa soạn)[\w ]{0,25}:"
    r"|^(?:trụ sở )?tòa soạn (?:đặt|ở|tại) |^(?:cơ quan (?:ngôn luận|của)|tiếng nói của)\b[^,]*$"
    r"|^(?:báo(?! cáo| chí)|tạp chí|trang (?:tin|thông tin)|chuyên trang)\b[^,.]{0,50}\b"
    r"(?:là (?:cơ quan|tờ báo|tiếng nói|diễn đàn|trang|kênh)|hoạt động theo giấy phép"
    r"|(?:có|đặt) (?:trụ sở|tòa soạn))"
    # Its rights.
    r"|©|ghi rõ nguồn|^\W*(?:toàn bộ |mọi )?bản quyền (?:thuộc|\d{4}|của báo|bài|nội dung)"
    r"|(?:nội dung|bài viết|trang|website)\b.{0,30}\b(?:thuộc|giữ) bản quyền"
    r"|(?:sao chép|phát hành lại|đăng lại).{0,120}(?:chấp thuận|đồng ý|cho phép).{0,30}"
    r"(?:bằng văn bản|tòa soạn|của báo)"
    # Its words to the reader.
    r"|^mọi (?:ý kiến|thông tin|bài vở|thư từ|góp ý|phản ánh|thắc mắc)\b.{0,100}(?:xin|vui lòng) "
    r"|\b(?:bạn đọc|độc giả)\b.{0,100}\b(?:gửi|liên hệ)\b.{0,80}(?:tòa soạn|@|đường dây nóng)"
    r"|^(?:hãy )?(?:theo dõi|tải (?:ứng dụng|app))\b.{0,80}(?:google news|fanpage|tin (?:tức|mới))"
    r"|^(?:xin )?cảm ơn (?:quý |các )?(?:bạn|độc giả)\b.{0,20}\bđã (?:đọc|theo dõi|quan tâm)"
)
# A line that ends in a comma or in one of these words is no whole sentence.
_OPEN_END = re.compile(
    r"(?:,|\b(?:của|và|là|tại|ở|với|cho|từ|do|bởi|rằng|các|những|ông|bà|tỉnh|huyện|quận|phường))$"
)
_SOURCE_NOTE = re.compile(
    r"\s*\((?:theo|nguồn|tổng hợp|dịch|t/h|th\b|ttxvn|vietnam\+)[^()]{0,60}\)\W*$", re.IGNORECASE
)
_TITLE_OR_PLACE = re.compile(r"(?:[A-Z]{2,3}|T[ph]S?)\.")
_END_MARK = re.compile(r"\s*\.?\s*/\.$")
_SENTENCE_END = re.compile(r"[.!?…][\"”’'»)\]]*$")
MAX_CAPTION_LENGTH = 400
_LONGEST_CAPTION_OF_TWO = 250
MAX_BYLINE_WORDS = 9


def clean_paragraphs(paragraphs: Iterable[str]) -> list[str]:
    """Drop captions, credits, bylines, pointers to other stories, signatures and repeats."""
    kept: dict[bytes, str] = {}
    written = [display_text(paragraph) for paragraph in paragraphs]
    # An article's only paragraph is its story, even if it ends like a caption.
    for paragraph in written if len(written) > 1 else map(without_credit, written):
        if len(kept) < 2:
            paragraph = without_signature(paragraph)
        paragraph = without_sign_off(_without_captions_inside(paragraph))
        if paragraph and not _is_furniture(paragraph):
            kept.setdefault(sentence_key(paragraph), paragraph)
    return _without_closing_lines(list(kept.values()))


def _without_captions_inside(paragraph: str) -> str:
    """Drop each credit in a story that lost its line breaks, with the caption before it."""
    if not _CREDIT_INSIDE.search(paragraph):
        return paragraph
    *sentences, last = split_sentences(paragraph)
    kept: list[str] = []
    for sentence in sentences:
        if not (_ONLY_A_CREDIT.fullmatch(sentence) and len(sentence.split()) <= MAX_BYLINE_WORDS):
            kept.append(sentence)
        elif kept and not _NAMES_A_SOURCE.search(sentence):
            kept.pop()
    return " ".join([*kept, last])


def _without_closing_lines(paragraphs: list[str]) -> list[str]:
    """Drop what the outlet says of itself after the story: who and where it is, and its rights."""
    while paragraphs and (sentences := split_sentences(paragraphs[-1])):
        story = len(sentences)
        while story and _is_closing_line(sentences[story - 1]):
            story -= 1
        if story == len(sentences):
            break
        paragraphs[-1:] = [" ".join(sentences[:story])] if story else []
    return paragraphs


def _is_closing_line(sentence: str) -> bool:
    is_short = len(sentence) <= MAX_CAPTION_LENGTH
    return is_short and (is_masthead(sentence) or bool(_CLOSING_LINE.search(fold(sentence))))


def without_signature(paragraph: str) -> str:
    """Remove the outlet's name from the start of a lead, as in "(Dân trí) - "."""
    found = _SIGNATURE.match(paragraph)
    rest = paragraph[found.end() :] if found else paragraph
    return paragraph if rest[:1].islower() else rest


def ends_like_a_sentence(paragraph: str) -> bool:
    return bool(_SENTENCE_END.search(paragraph[-8:]))


def runs_on(before: str, after: str) -> bool:
    """Say whether a line break between these two lines has cut a sentence in two."""
    start, _space, word = before[-60:].rpartition(" ")
    # An initial may well close a paragraph, but "TP." or "PGS." waits for its name.
    if _TITLE_OR_PLACE.fullmatch(word) and is_abbreviation(word[:-1]) and after[:2].isalpha():
        return not ends_sentence(f"{start} ", word[:-1], after[:60])
    if ends_like_a_sentence(before) or before[-1:] in ":;" or after[1:2] in (")", "."):
        return False
    if after[:1].islower():
        return True
    is_open = after[:1].isalnum() and _OPEN_END.search(before[-10:])
    return bool(is_open) and not opens_sentence(after[:20].split()[0].rstrip(","))


def rejoined(lines: Iterable[str]) -> list[str]:
    """Mend the sentences that a stray line break has cut in two."""
    paragraphs: list[list[str]] = []
    for line in lines:
        if paragraphs and runs_on(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]


def is_caption(paragraph: str) -> bool:
    """Say whether this is a picture's caption: a sentence, or two short ones, and a credit."""
    if len(paragraph) > MAX_CAPTION_LENGTH or not ends_in_credit(paragraph):
        return False
    if _NAMES_A_SOURCE.search(paragraph) and ends_like_a_sentence(without_credit(paragraph)):
        return False
    most = 2 if len(paragraph) <= _LONGEST_CAPTION_OF_TWO else 1
    return len(split_sentences(without_credit(paragraph))) <= most


def ends_in_credit(paragraph: str) -> bool:
    return without_credit(paragraph) != paragraph


def is_masthead(paragraph: str) -> bool:
    return len(paragraph) <= MAX_CAPTION_LENGTH and bool(_MASTHEAD.search(fold(paragraph)))


def without_credit(caption: str) -> str:
    """Remove a closing credit, such as "Ảnh: TTXVN"."""
    found = _ENDS_IN_CREDIT.search(caption, max(0, len(caption) - 120))
    if found is None:
        return caption
    closing = found[0][0] if found[0][0] in '.!?…"”)' else ""
    text = caption[: found.start()].rstrip() + closing
    # In "… tăng nhẹ (Nguồn: Sở)." the sentence's own stop comes after the credit.
    lacks_stop = text and caption.endswith(").") and not ends_like_a_sentence(text)
    return f"{text}." if lacks_stop else text


def without_sign_off(paragraph: str) -> str:
    """Remove a credit, a note of the source or an end mark from the end of a paragraph."""
    if not is_caption(paragraph):
        paragraph = without_credit(paragraph)
    note = _SOURCE_NOTE.search(paragraph, max(0, len(paragraph) - 90))
    if note and ends_like_a_sentence(paragraph[: note.start()]):
        paragraph = paragraph[: note.start()]
    # State outlets close a story with "./.".
    return _END_MARK.sub(".", paragraph) if paragraph.endswith("/.") else paragraph


def _is_furniture(paragraph: str) -> bool:
    if is_caption(paragraph) or _POINTER.match(paragraph) or _is_byline(paragraph):
        return True
    return is_masthead(paragraph) or (len(paragraph) <= 200 and bool(_CLICK_HERE.search(paragraph)))


def _is_byline(paragraph: str) -> bool:
    """Recognise names and sources alone, such as "Minh An (theo AFP)" or "Theo Lan Chi/VOV"."""
    if len(paragraph) > 100:
        return False
    words = re.findall(r"[^\W\d_]+", _SOURCE_NOTE.sub("", paragraph))
    if not words:
        return not any(character.isdigit() for character in paragraph)
    if words[0].lower() == "theo" and len(words) <= 6 and not ends_like_a_sentence(paragraph):
        return paragraph[-1] not in ":,"
    capitalised = all(word[0].isupper() for word in words)
    spoken = ends_like_a_sentence(paragraph) and words[0] != "Theo"
    return len(words) <= MAX_BYLINE_WORDS and capitalised and not spoken
