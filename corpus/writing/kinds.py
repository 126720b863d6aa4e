"""The kinds of writing task, and the label and overlap that each aims at."""

import re
from dataclasses import dataclass

from corpus.language import N_
from corpus.records import Label, WritingKind


@dataclass(frozen=True, slots=True)
class Kind:
    title: str
    instruction: str
    # Only an aim: other people's labels decide.
    intended_label: Label


KINDS: dict[WritingKind, Kind] = {
    "equalise": Kind(
        N_("Equalise"),
        N_(
            "Edit until the two sentences say the same. Cut what only one of them says, and keep "
            "each one's own wording."
        ),
        1,
    ),
    "reword": Kind(
        N_("Reword"),
        N_("Say the same in other words. Add no fact and drop none."),
        1,
    ),
    "twist": Kind(
        N_("Twist"),
        N_("Keep the words and change the meaning. It must still read like real news."),
        0,
    ),
}


@dataclass(frozen=True, slots=True)
class Twist:
    request: str
    # What a sentence must contain for this change to be possible.
    needs: re.Pattern[str]


_ANYTHING = re.compile("")
# A capital letter after a word in lower case starts a name.
_NAME = r"[a-zà-ỹ] [A-ZĐ]"
_TIME = r"\b(ngày|tháng|năm|giờ|sáng|trưa|chiều|tối|đêm|tuần|hôm|trước|sau)\b"

TWISTS = {
    "roles": Twist(
        N_("Swap the roles: who does what to whom, or from where to where."),
        re.compile(rf"{_NAME}.* [a-zđ].*{_NAME}"),
    ),
    "number": Twist(N_("Change a number, or what it counts."), re.compile(r" \d+ ")),
    "name": Twist(N_("Change a name or a place."), re.compile(_NAME)),
    "negation": Twist(N_("Negate it, or use an opposite word."), _ANYTHING),
    "time": Twist(N_("Change when it happens, or the order of events."), re.compile(_TIME, re.I)),
    "certainty": Twist(
        N_("Change how certain it is: done, planned, possible or suspected."),
        re.compile(r"\b(đã|sẽ|vừa|có thể|dự kiến|nghi|khẳng định|quyết định)\b"),
    ),
    "scope": Twist(
        N_("Change the scope: all, most, some or only."),
        re.compile(r"\b(các|nhiều|một số|tất cả|toàn|chỉ|mọi|hầu hết|đều)\b", re.I),
    ),
}
