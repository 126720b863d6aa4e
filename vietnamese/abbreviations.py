"""What a full stop after an abbreviation or an initial means in Vietnamese news."""

import re
import unicodedata

from vietnamese.spelling import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# Written before a name, in this letter case or in capitals.
_TITLES = frozenset(
    spelling
    for title in [
        "GS",
        "Gs",
        "PGS",
        "Pgs",
        "TS",
        "Ts",
        "TSKH",
        "ThS",
        "Ths",
        "BS",
        "Bs",
        "BSCK",
        "BSCKI",
        "BSCKII",
        "BSNT",
        "CK",
        "CKI",
        "CKII",
        "CK1",
        "CK2",
        "BSCK1",
        "BSCK2",
        "DS",
        "Ds",
        "DSCKI",
        "DSCKII",
        "KS",
        "Ks",
        "KTS",
        "LS",
        "Ls",
        "Lm",
        "NS",
        "NCS",
        "NSND",
        "NSƯT",
        "NGND",
        "NGƯT",
        "TTND",
        "TTƯT",
        "VS",
        "CN",
        "HT",
        "ĐĐ",
        "GĐ",
        "PGĐ",
        "TGĐ",
        "TM",
        "KT",
        "Mr",
        "Mrs",
        "Ms",
        "Dr",
        "Prof",
        "St",
        "Mt",
        "Gen",
        "Sen",
        "Rev",
        "Capt",
        "Atl",
    ]
    for spelling in (title, title.upper())
)
_PLACE_KINDS = _words("tp tx tt kp ql tl đt kcn kđt")
_PLACE_LETTERS = frozenset("QPHXTĐ")
_ONE_SYLLABLE_PLACES = _words("huế vinh hcm hn")
_BEFORE_NUMBERS = _words("tr no vol art tel sđt st nr fig")
_COMPANY_FORMS = _words("co corp inc ltd jsc bros jr sr")
_ABBREVIATED = _PLACE_KINDS | _BEFORE_NUMBERS | _COMPANY_FORMS | {"vs"}
_INITIAL = re.compile(r"[^\W\d_]|Th|Tr|Ng|Ngh|Nh|Ph|Kh|Ch|Gi|Qu")
# After these a lone letter is a thing's own name: vitamin C, 30 độ C, bảng B.
_LETTERED = _words(
    """vitamin độ bảng loại hạng nhóm gan khối cúm type tuýp típ serie series lô khu dãy tòa block
    máu chữ điểm hình án hoạch cổng mục lục cấp bằng size cỡ tia hệ giải hội sảnh ga đài vi
    model lớp phần kali"""
)
_PERSONS = _words(
    "anh chị ông bà em cháu bé cô chú bác cụ thầy tên can cáo nhân tượng văn thị của với cho"
)
_SURNAMES = _words("nguyễn trần lê phạm hoàng huỳnh phan vũ võ đặng bùi đỗ hồ ngô dương lý trịnh")
_GIVEN_NAMES = _words(
    """hoa lan hương hùng dũng tuấn hải hà linh thảo trang nga mai hạnh huy long sơn tùng nam minh
    hằng loan phương quân cường thắng ngọc hiếu yến oanh nhung thủy hiền vân"""
)
# Words that open a sentence and are no one's name.
_OPENERS = _words(
    """ông bà chị cháu theo tại ở còn khi sau trước trong ngoài nhưng và với về từ do vì nếu để
    đến đây đó này hiện ngày hôm sáng chiều tối đêm lúc năm nhiều các những một mỗi cả họ tôi
    chúng người việc vụ sở bộ cũng ngay nay vậy thế nhờ dù song riêng trên dưới qua tuy bên cùng
    hai ba ubnd hđnd csgt cơ"""
)
_NAMES_LIKE_OPENERS = frozenset(
    ["bà rịa", "bà điểm", "bà triệu", "tuy hòa", "tuy an", "tuy phong", "tuy phước", "tuy đức"]
)
_LEADS_A_NAME = _words(
    "ông bà chị cháu theo tại ở còn khi sau trước trong ngoài nhưng và với về từ do vì nếu để đến "
    "hiện sở bộ nhờ dù riêng tuy ubnd hđnd csgt"
)
_TONES_AND_HATS = re.compile("[\u0300-\u036f]")
_VIETNAMESE_SYLLABLE = re.compile(
    r"(ngh|ng|nh|ch|gh|gi|kh|ph|qu|th|tr|[bcdđghklmnprstvx])?[aeiouy]{1,3}(ng|nh|ch|[cmnpt])?"
)
_WORD = re.compile(r"[^\W_]+")
_NEXT_WORDS = re.compile(r"([^\W_]+)(\.?)(?: ([^\W_]+))?")


def is_vietnamese_syllable(word: str) -> bool:
    bare = _TONES_AND_HATS.sub("", unicodedata.normalize("NFD", fold(word)))
    return _VIETNAMESE_SYLLABLE.fullmatch(bare) is not None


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
    if fold(previous) in _SURNAMES and previous[0].isupper():
        return not (second[:1].isupper() or fold(first) in _GIVEN_NAMES or not second)
    is_person = fold(previous) in _PERSONS or (previous.istitle() and before.count(" ") > 1)
    if token in _PLACE_LETTERS and _is_place(first, second):
        return is_person and fold(previous) not in ("của", "với", "cho")
    if token == last and not is_person and second[:1].isupper():
        return False  # B. Bình Dương
    return not (token.count(".") < 2 and fold(first) in _GIVEN_NAMES and not second[:1].isupper())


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
