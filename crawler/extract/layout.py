"""Reducing a page's HTML to blocks of text inside nested boxes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice

from bs4.element import NavigableString, Tag

from crawler.text.paragraphs import ends_like_a_sentence
from vietnamese.spelling import display_text

# Browsers stop nesting at 512.
MAX_DEPTH = 512

_NEVER_TEXT = re.compile(
    "head|script|style|noscript|template|svg|math|button|select|textarea|label|iframe|object|video"
    "|audio|canvas"
)
_INLINE = re.compile(
    r"a|abbr|b|big|cite|code|del|em|font|i|ins|mark|nobr|q|s|small|span|strong|su[bp]|time|u|wbr"
    r"|acronym|bdi|data|dfn|kbd|strike|tt|var|\w+:\w+"
)
_STYLING = frozenset({"a", "b", "strong", "i", "em"})
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_UNSEEN_CLASS = re.compile(
    r"hidden|d-none|sr-only|visually-hidden|material-(?:icons|symbols).*|tooltip[-_]*(?:text|content)"
)
# These are dropped or made boxes, unless a sentence runs through them.
_SOMETIMES_INLINE = re.compile(r"button|label|math|\w+-[\w-]+")
_INLINE_FURNITURE = re.compile(r"\b(?:location|stamp|tooltip|icon|logo|hidden|source)\b")
# A class that tells of the page's state or subject, and not of what the element is.
_STATE_CLASS = re.compile(
    r"(?:has|no|with|without|allow|tag|category)[-_].*|.*[-_](?:open|closed|enabled|disabled)"
)
_INLINE_BOX = re.compile(r"caption|\b(?:sapo|lead|author|related)\b")
_PLAIN_WORD = re.compile(r"[^\W\d_]+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAMING_ATTRIBUTES = ("id", "type", "role", "itemprop", "data-role", "data-slot")


class TooDeep(Exception):
    """The page nests more than MAX_DEPTH elements."""


@dataclass(eq=False, slots=True)
class Box:
    """An element that is laid out as a block. It holds the page's blocks `start` to `end`."""

    tag: Tag
    parent: "Box | None"
    names: str
    start: int
    end: int = 0
    has_picture: bool = False
    children: list["Box"] = field(default_factory=list)

    def lineage(self) -> Iterator["Box"]:
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent


@dataclass(eq=False, slots=True)
class Block:
    """One paragraph, heading or line. `linked`, `bold` and `italic` are shares of its text."""

    index: int
    text: str
    box: Box
    linked: float
    bold: float
    italic: float
    after_picture: bool


@dataclass(frozen=True, slots=True)
class Layout:
    """A page's boxes and blocks in reading order, so a box comes after its parent."""

    boxes: list[Box]
    blocks: list[Block]


class TextLength:
    """Tells at once how many characters a box holds, in those of its blocks that `count`."""

    def __init__(
        self, blocks: list[Block], count: Callable[[Block], bool] = lambda _block: True
    ) -> None:
        self._before = list(accumulate((len(b.text) * count(b) for b in blocks), initial=0))
        self.total = self._before[-1]

    def within(self, box: Box) -> int:
        return self._before[box.end] - self._before[box.start]


def lay_out(root: Tag) -> Layout:
    return _Reader(root).layout


def names_of(tag: Tag) -> str:
    """Return the words in a class, id and so on: "RelatedNewsBox" gives "related news box"."""
    values = [one for one in tag.get_attribute_list("class") if not _STATE_CLASS.fullmatch(one)]
    values += [str(value) for key in _NAMING_ATTRIBUTES if (value := tag.attrs.get(key))]
    if _is_unseen(tag):
        values.append("hidden")
    return " ".join(_WORD.findall(" ".join(values))).lower()


def _is_unseen(tag: Tag) -> bool:
    if "hidden" in tag.attrs or tag.get("role") == "tooltip":
        return True
    by_class = any(map(_UNSEEN_CLASS.fullmatch, tag.get_attribute_list("class")))
    return by_class or bool(_HIDDEN.search(str(tag.attrs.get("style", ""))))


def _text_after(tag: Tag) -> str:
    """Return the first words that follow an element on its line."""
    while tag.next_sibling is None and tag.parent and _INLINE.fullmatch(tag.parent.name):
        tag = tag.parent
    for node in islice(tag.next_siblings, 5):
        if isinstance(node, Tag) and not _INLINE.fullmatch(node.name):
            break
        if text := node.get_text().strip():
            return text
    return ""


class _Reader:
    def __init__(self, root: Tag) -> None:
        self.box = Box(root, None, "", 0)
        self.layout = Layout([self.box], [])
        self.runs: list[tuple[str, frozenset[str]]] = []
        self.after_picture = False
        self.read(root, frozenset(), 0)
        self.end_block()
        self.box.end = len(self.layout.blocks)

    def read(self, parent: Tag, within: frozenset[str], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeep
        for node in parent.children:
            if type(node) is NavigableString:
                self.runs.append((node, within))
            if not isinstance(node, Tag):
                continue
            if node.name in ("img", "amp-img", "video", "iframe"):
                self.see_picture()
            if node.name == "br":
                self.end_block()
            is_words = self.is_within_a_sentence(node)
            if not node.contents or (_NEVER_TEXT.fullmatch(node.name) and not is_words):
                continue
            names = names_of(node)
            is_anchor = node.name == "a" and "href" not in node.attrs
            inside = within | {node.name} if node.name in _STYLING and not is_anchor else within
            if is_words:
                self.read(node, inside, depth + 1)
            elif not _INLINE.fullmatch(node.name) or _INLINE_BOX.search(names):
                outer = self.open_box(node, names)
                self.read(node, inside, depth + 1)
                self.end_block()
                self.box.end = len(self.layout.blocks)
                outer.has_picture |= self.box.has_picture
                self.box = outer
            elif not _INLINE_FURNITURE.search(names):
                self.read(node, inside, depth + 1)

    def is_within_a_sentence(self, tag: Tag) -> bool:
        """Say whether a sentence runs through this element, and would lose words without it."""
        if not (_INLINE.fullmatch(tag.name) or _SOMETIMES_INLINE.fullmatch(tag.name)):
            return False
        if not (after := _text_after(tag)) or _is_unseen(tag):
            return False
        before = "".join(text for text, _within in self.runs[-5:]).strip()
        is_begun = bool(before) and not ends_like_a_sentence(before)
        return is_begun or after[0].islower() or after[0] == ","

    def open_box(self, tag: Tag, names: str) -> Box:
        self.end_block()
        outer = self.box
        self.box = Box(tag, outer, names, len(self.layout.blocks))
        outer.children.append(self.box)
        self.layout.boxes.append(self.box)
        return outer

    def see_picture(self) -> None:
        self.box.has_picture = True
        # A picture in the middle of a line is an emoji or a logo.
        self.after_picture |= not any(t.strip() for t, _ in self.runs[-20:])

    def end_block(self) -> None:
        runs, self.runs = self.runs, []
        text = display_text("".join(text for text, _ in runs))
        if not text:
            return
        total = sum(len(text.strip()) for text, _ in runs)

        def share(*tags: str) -> float:
            return sum(len(t.strip()) for t, within in runs if not within.isdisjoint(tags)) / total

        blocks = self.layout.blocks
        linked, bold, italic = share("a"), share("b", "strong"), share("i", "em")
        plain = "".join(words for words, within in runs if "a" not in within)
        # A sentence with a long link in it is no headline of another story.
        if text[-1] == "." and ":" not in plain and len(_PLAIN_WORD.findall(plain)) > 1:
            linked = min(linked, 0.5)
        blocks.append(Block(len(blocks), text, self.box, linked, bold, italic, self.after_picture))
        self.after_picture = False
