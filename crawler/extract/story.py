"""Finding the lead and the body among a page's blocks, with or without the outlet's selectors."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from bs4 import BeautifulSoup

from crawler.extract.furniture import Role, assign_roles, is_cut, is_heading
from crawler.extract.layout import Block, Box, Layout, TextLength, lay_out
from crawler.extract.metadata import Metadata
from crawler.outlets.catalogue import Selectors
from crawler.text.paragraphs import rejoined, without_credit, without_signature
from vietnamese.spelling import fold

_BODY_NAME = re.compile(
    r"\b(?:(?:article|art|detail|post|entry|news|cms|singular) (?:body|content|text)"
    r"|content (?:detail|body)|fck|noi ?dung|maincontent)\b"
)
_LEAD_NAME = re.compile(
    r"\b(?:sapo|lead|summary|description|desc|chap+e(?:au)?|intro|excerpt|standfirst|teaser)\b"
)
# What a paragraph is worth to each box further out. The story's own box then outscores the page,
# while the common parent of a story in many parts outscores each part.
DECAY = 0.85
# A selector that finds fewer characters is taken to be out of date.
MIN_SELECTED_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    lead: list[str]
    body: list[str]
    # What stands between the headline and the body, where the date is printed.
    dateline: list[str]


def find_story(soup: BeautifulSoup, metadata: Metadata, selectors: Selectors) -> Story:
    layout = lay_out(soup)
    headline = _headline(layout, metadata)
    chosen_body = _selected(soup, layout, selectors.body)
    chosen_lead = _selected(soup, layout, selectors.lead)
    roles = assign_roles(layout, headline=headline, dropped=_tag_ids(soup, selectors.drop))
    start = headline.index + 1 if headline else 0
    body = [block for block in chosen_body if roles[block.index] is Role.PROSE]
    if _length(body) < MIN_SELECTED_LENGTH:
        body = _densest(layout, roles, start, {Role.PROSE})
    if _length(body[1:]) < MIN_SELECTED_LENGTH:
        # A photo story is told in its captions.
        with_captions = _densest(layout, roles, start, {Role.PROSE, Role.CAPTION})
        if len(with_captions) >= len(body) + 4:
            body = with_captions
    opening = layout.blocks[start : body[0].index + 1] if body else layout.blocks[start:][:15]
    lead = [block for block in chosen_lead if _could_lead(block)][:1]
    lead = lead or _lead(opening, roles, metadata, after_headline=headline is not None)
    while lead and (rest := layout.blocks[lead[-1].index + 1 :][:1]) and is_cut(lead[-1], rest[0]):
        lead += rest
    title = headline.text if headline else metadata.title
    texts = [
        without_credit(block.text) if roles[block.index] is Role.CAPTION else block.text
        for block in body
        if block not in lead and block.text != title
    ]
    near_headline = layout.blocks[max(0, start - 6) : start - 1][::-1] if headline else []
    return Story(
        title,
        rejoined(block.text for block in lead),
        rejoined(texts),
        [block.text for block in opening[:12] + near_headline if len(block.text) < 80],
    )


def _headline(layout: Layout, metadata: Metadata) -> Block | None:
    title = fold(metadata.title)
    # A site's logo is often an h1 too, so what repeats the page's title counts for more.
    named = [
        block
        for block in layout.blocks
        if len(block.text) >= len(title) / 3 and title.startswith(fold(block.text[:400]))
    ]
    firsts = [b for b in layout.blocks if b.box.tag.name == "h1" and "logo" not in b.box.names]
    for candidates in (
        [block for block in named if block.box.tag.name == "h1"],
        [block for block in firsts if block.linked < 0.5],
        [block for block in named if is_heading(block) or "title" in block.box.names],
    ):
        if candidates:
            return candidates[0]
    return None


def _tag_ids(soup: BeautifulSoup, selector: str) -> set[int]:
    return {id(tag) for tag in soup.select(selector)} if selector else set()


def _selected(soup: BeautifulSoup, layout: Layout, selector: str) -> list[Block]:
    tags = _tag_ids(soup, selector)
    chosen = {i for box in layout.boxes if id(box.tag) in tags for i in range(box.start, box.end)}
    return [layout.blocks[index] for index in sorted(chosen)]


def _densest(layout: Layout, roles: list[Role], start: int, wanted: set[Role]) -> list[Block]:
    """Return the wanted blocks of the box that holds most of them with the fewest links."""
    blocks = layout.blocks
    text = TextLength(blocks, lambda b: b.index >= start and roles[b.index] in wanted)
    links = TextLength(blocks, lambda b: b.index >= start and roles[b.index] is Role.LINK)
    worth: dict[Box, float] = defaultdict(float)
    for block in blocks[start:]:
        if roles[block.index] in wanted:
            worth[block.box] += len(block.text)
    best, best_score = None, 0.0
    for box in reversed(layout.boxes):
        held = text.within(box)
        if not held:
            continue
        if box.parent is not None:
            adds_nothing = text.within(box.parent) == held
            is_paragraph = box.end - box.start == 1
            worth[box.parent] += worth[box] * (1 if adds_nothing or is_paragraph else DECAY)
        score = worth[box] * held / (held + links.within(box) / 3)
        score *= 1.3 if _BODY_NAME.search(box.names) else 1
        if score > best_score and (box.end - box.start > 1 or box.tag.name != "p"):
            best, best_score = box, score
    if best is None:
        return []
    # An advertisement may cut the body into several boxes of one class.
    siblings = best.parent.children if best.parent and best.tag.get("class") else [best]
    parts = [box for box in siblings if box.tag.get("class") == best.tag.get("class")]
    return [
        block
        for part in parts
        for block in blocks[max(part.start, start) : part.end]
        if roles[block.index] in wanted
    ]


def _lead(
    opening: list[Block], roles: list[Role], metadata: Metadata, *, after_headline: bool
) -> list[Block]:
    description = fold(without_signature(metadata.description))[:50]
    for block in filter(_could_lead, opening):
        described = len(description) >= 30 and description in fold(block.text)
        named = any(_LEAD_NAME.search(box.names) for box in islice(block.box.lineage(), 2))
        named = named and roles[block.index] not in (Role.LINK, Role.CAPTION)
        if described or (named and after_headline and len(block.text) >= 60):
            return [block]
    prose = [block for block in opening[:-1] if roles[block.index] is Role.PROSE]
    return prose[:2] if after_headline else []


def _could_lead(block: Block) -> bool:
    return len(block.text) >= 30 and block.linked < 0.9


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)
