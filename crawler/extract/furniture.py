"""What surrounds and interrupts a story: menus, teasers for other stories, captions, bylines."""

import re
from enum import Enum, auto
from itertools import pairwise

from crawler.extract.layout import Block, Box, Layout, TextLength
from crawler.text.paragraphs import (
    ends_in_credit,
    ends_like_a_sentence,
    is_caption,
    is_masthead,
    runs_on,
    without_sign_off,
)


class Role(Enum):
    PROSE = auto()
    CAPTION = auto()
    LINK = auto()
    OTHER = auto()


# Names of boxes that are never the story, however much text they hold.
_NEVER = re.compile(r"\b(?:comments?|cmt|binh ?luan|footer|copyright|modal|popup|cookies?)\b")
# Names of boxes that stand beside the story. Outlets give its own wrapper such names too.
_BESIDE = re.compile(
    r"\b(?:relat\w+|lien ?quan|tinlienquan|recommend\w*|suggest\w*|read ?more|see ?more|xem ?them"
    r"|most ?(?:read|view\w*)|popular|trending|nav|navigation|menu|breadcrumbs?|sidebar|widget"
    r"|ads?|adv|advert\w*|adsense|banner|sponsor\w*|promo\w*|quang ?cao|share|sharing|social|tags?"
    r"|author|byline|signature|tac ?gia|credit|source|audio|player|tts|podcast|vote|poll|quiz"
    r"|rating|newsletter|subscri\w+|login|donate|hidden|d none|toc|notebox|disclaimer|contact"
    r"|inner article|insert link|link content|wiki ?(?:note|articlebox)|(?:box|detail) info)\b"
)
_PICTURE = re.compile(
    r"caption|chu ?thich|\b(?:image|img|photo|pic|picture|fig|figure|video|gallery|ex?p ?edit)\b"
)
_ALIGNED = re.compile(r"(?:text-align:\s*|^|text-)(center|right)\b")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
MAX_CAPTION_LENGTH = 350
MAX_TEASER_LENGTH = 700
MAX_FOOTER_LINES = 8


def assign_roles(layout: Layout, *, headline: Block | None, dropped: set[int]) -> list[Role]:
    """Return the role of each block. No box around the `headline` is taken for furniture.

    `dropped` holds the ids of tags that the outlet's definition rules out.
    """
    blocks = layout.blocks
    roles = [_own_role(block) for block in blocks]
    for block, following in reversed(list(pairwise(blocks))):
        before_prose = roles[block.index] is Role.OTHER and roles[following.index] is Role.PROSE
        if before_prose and is_cut(block, following):
            roles[block.index] = Role.PROSE
    protected = set(headline.box.lineage() if headline else ())
    length = TextLength(blocks)

    def recast(box: Box, role: Role) -> None:
        for index in range(box.start, box.end):
            if roles[index] is Role.PROSE or role is Role.OTHER:
                roles[index] = role

    suspects = [box for box in layout.boxes if box not in protected and box.end > box.start]
    for box in suspects:
        if id(box.tag) in dropped or box.tag.name == "footer" or _NEVER.search(box.names):
            recast(box, Role.OTHER)
        elif length.within(box) <= MAX_TEASER_LENGTH and _is_teaser(box, layout):
            recast(box, Role.LINK)
        elif box.end - box.start <= MAX_FOOTER_LINES and _is_footer(blocks[box.start : box.end]):
            recast(box, Role.OTHER)
    prose = TextLength(blocks, lambda block: roles[block.index] is Role.PROSE)
    for box in suspects:
        held = prose.within(box)
        holds_story = held > 0.6 * prose.total and box.end - box.start > 2
        if box.tag.name in ("nav", "aside", "form") or _BESIDE.search(box.names):
            if not holds_story:
                recast(box, Role.OTHER)
        elif held and _is_figure(box, length.within(box)):
            recast(box, Role.CAPTION)
    return roles


def is_heading(block: Block) -> bool:
    return block.box.tag.name in _HEADINGS


def is_cut(block: Block, following: Block) -> bool:
    """Say whether a line or paragraph break has cut one sentence into these two blocks."""
    together = block.box is following.box or block.box.parent is following.box.parent
    return together and not is_heading(block) and runs_on(block.text, following.text)


def _is_footer(blocks: list[Block]) -> bool:
    """Recognise a footer: at least half of its lines are the outlet's masthead."""
    # A paragraph of the story may end in one such line.
    is_paragraph = blocks[0].box.tag.name == "p" and blocks[0].box is blocks[-1].box
    is_story = is_paragraph and not is_masthead(blocks[0].text) and len(blocks[0].text) > 60
    return not is_story and 2 * sum(is_masthead(block.text) for block in blocks) >= len(blocks)


def _own_role(block: Block) -> Role:
    text = block.text
    if block.linked > 0.75:
        return Role.LINK
    if is_caption(text):
        return Role.CAPTION
    is_sentence = ends_like_a_sentence(text) or ends_like_a_sentence(without_sign_off(text))
    stands_out = is_heading(block) or block.bold > 0.9 or "subtitle" in block.box.names
    if stands_out and len(text) < 150 and not (is_sentence and text[-1] not in "?!"):
        return Role.OTHER
    alignment = _alignment(block.box)
    if alignment == "right" and len(text) < 150:
        return Role.OTHER
    if block.after_picture and len(text) <= MAX_CAPTION_LENGTH:
        italic = block.italic > 0.9 or "italic" in str(block.box.tag.get("style"))
        is_whole = (is_sentence or text[-1] in ":;") and not ends_in_credit(text)
        if italic or alignment == "center" or not is_whole:
            return Role.CAPTION
    # A writer may forget the full stop, but a short line without one is a heading or a label.
    if is_sentence or len(text) >= 110 or (text[-1] in ":;" and len(text) >= 40):
        return Role.PROSE
    return Role.OTHER


def _alignment(box: Box) -> str:
    for key in ("align", "style", "class"):
        if found := _ALIGNED.search(str(box.tag.attrs.get(key, ""))):
            return found[1]
    return ""


def _is_teaser(box: Box, layout: Layout) -> bool:
    """Recognise a linked headline with a line or two about the other story."""
    blocks = layout.blocks[box.start : box.end]
    sentences = [b for b in blocks if b.linked <= 0.75 and len(b.text) > 50]
    headlines = [b for b in blocks if b.linked > 0.75 and len(b.text) >= 15]
    if not headlines or len(sentences) > len(headlines):
        return False
    return bool(sentences) and headlines[0].index < sentences[0].index


def _is_figure(box: Box, length: int) -> bool:
    if box.tag.name == "figcaption" or "caption" in box.names:
        return length <= 3 * MAX_CAPTION_LENGTH
    if box.tag.name in ("figure", "table") and box.has_picture:
        return length <= 2 * MAX_CAPTION_LENGTH
    if length > MAX_CAPTION_LENGTH or box.end - box.start > 2:
        return False
    if _PICTURE.search(box.names):
        return True
    # An unnamed wrapper of a picture and one line, between ordinary paragraphs.
    if not box.has_picture or box.tag.name == "p" or box.parent is None:
        return False
    neighbours = box.tag.find_previous_sibling(), box.tag.find_next_sibling()
    return bool(box.children) and any(tag is not None and tag.name == "p" for tag in neighbours)
