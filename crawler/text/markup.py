"""Plain paragraphs from what scrapers save: HTML, Markdown, or lists of paragraphs and blocks."""

import ast
import html
import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from corpus.formats.printed import parse_printed
from crawler.text.paragraphs import MAX_CAPTION_LENGTH, ends_like_a_sentence, rejoined

if TYPE_CHECKING:
    from bs4 import Tag

_NOT_BLANK = re.compile(r"\S")
_BLOCKS = "p|div|article|section|h[1-6]|ul|ol|li|table|tr|td|figure|figcaption|blockquote"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS})(?:\s[^<>]*)?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<(?:br|lb)\b[^<>]*>", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</(?:a|b|i|u|em|strong|span|font|su[bp]|script)>|<img\s", re.IGNORECASE)
_NOT_THE_STORY = (
    "head, script, noscript, style, nav, aside, footer, button, iframe, video, comments, caption, "
    "figcaption, h1, h2, h3, h4, h5, h6"
)
# Text that went through two programs is escaped twice.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
_PRINTED_BYTES = re.compile(r"""b'.*'|b".*\"""")
_ESCAPED_TAG = re.compile(r"&lt;(?:/\w+|br ?/?)&gt;", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_ESCAPED_LETTERS = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")

_LINK_TARGET = r"\((?:[^()\s]|\([^()\s]*\)){1,2000}(?: \"[^\"\n]*\")?\)"
# Markdown and its like, by pattern. A Markdown parser would also eat the stars of "3*4*5".
_MARKDOWN = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^```.*\n(?:(?!```).*\n){0,200}```", ""),  # code
        (r"\[(img|caption|video|embed)\b[^\[\]]*\][^\[]*\[/\1\]", ""),  # forums and WordPress
        (r"\[/?(?:b|i|u|url|size|color|font|center|quote)(?:=[^\[\]]*)?\]", ""),
        (r"^ {0,3}#{1,6} .*|^ *\|.*\| *$", ""),  # headings and tables
        # An underlined heading, or only the rule where it follows a sentence.
        (r"^(?:.*[^.!?…\"”\s] *\n)?(?:={3,}|-{3,}) *$", ""),
        (rf"!\[[^\[\]]*\]{_LINK_TARGET}", ""),  # pictures
        # A menu, or a link to another story.
        (rf"^(?:(?:[ *+|>»-]*\[[^\[\]]*\]{_LINK_TARGET})+|https?://\S+)[ *]*$", ""),
        (rf"\[([^\[\]]*)\]{_LINK_TARGET}", r"\1"),
        # Links and notes that refer to a list at the end.
        (r"^ {0,3}\[(?:\^\w+\]:.*|[^\[\]\n]+\]: *https?://.*)|\[\^\w+\]", ""),
        (r"!\[[^\[\]]*\]\[\w*\]", ""),
        (r"\[(?!\d+\])([^\[\]]+)\]\[\w*\]", r"\1"),
        (r"`([^`\n]+)`", r"\1"),
        (r"(?<!\*)\*{2,3}([^*\n]*\w[^*\n]*?)\*{2,3}(?!\*)", r"\1"),
        (r"(?<![\w*(])([*_]{1,2})(?=[\w\"“])([^*_\n]+)(?<! )\1(?![\w*])", r"\2"),
        (r"^> ", ""),
        (r"\\([-.!#*_()\[\]+])", r"\1"),
        # Scrapy joins a list with commas when it writes CSV.
        (r",(?<=\w\w[.!?],|\w[.!?][\"”],)(?=[A-ZĐÁÂĂÍÔỞƯÝ“][^\W\d]*[ ,])", "\n"),
    )
]
# The sentence in which a news service cut the story short.
_CUT_SHORT = re.compile(r"(?<![^.!?\n])[^.!?\n]*(?:\.\.\.)? ?\[(?:\+\d+ chars|…)\]\s*\Z")
# The keys under which a block of a story holds its words, and the kinds of block that are no story.
_BLOCK_TEXT = ("text", "content", "value", "paragraphs", "summary", "sapo", "body", "sections")
_OTHER_BLOCKS = re.compile(
    r"im(a)?g|photo|picture|figure|caption|video|head|title|^h\d|relat", re.I
)


def plain_paragraphs(text: str) -> list[str]:
    """Return a paragraph for each line, except where a sentence runs on into the next line."""
    text = _unprinted(text.strip())
    if "\n" not in text:
        text = text.replace("\\r\\n", "\n").replace("\\n", "\n")
        text = _ESCAPED_LETTERS.sub(lambda letters: json.loads(f'"{letters[0]}"'), text)
    text = _without_html(text.encode(errors="ignore").decode())
    text = _CUT_SHORT.sub("", text) if "]" in text[-9:] else text
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    runs = re.split(r"\n\s*\n", "\n".join(text.splitlines()))
    return [one for run in runs for one in rejoined(filter(None, map(str.strip, run.split("\n"))))]


def text_in(value: object) -> str:
    """Return the words in a list of paragraphs or blocks, with a line for each."""
    if isinstance(value, dict):
        is_story = not _OTHER_BLOCKS.search(str(value.get("type", "")))
        return text_in([value[key] for key in value if key in _BLOCK_TEXT and is_story])
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    text = ""
    for piece in filter(None, map(text_in, value)):
        # A link or a bold word cuts a sentence into pieces, which keep their blanks.
        is_cut = " " in (text[-1:], piece[0]) and not ends_like_a_sentence(text[-20:].rstrip())
        is_cut |= piece[0] in ",.;:!?)" and not piece.startswith("...")
        text += piece if is_cut or not text else f"\n{piece}"
    return text


def _unprinted(text: str) -> str:
    """Read bytes, a list or an object as Python, numpy or JSON prints it into a cell."""
    if _PRINTED_BYTES.fullmatch(text):
        with suppress(SyntaxError, ValueError, AttributeError):
            return str(ast.literal_eval(text).decode())
    printed = parse_printed(text)
    return text if printed is None else text_in(printed)


def _without_html(text: str) -> str:
    text = _CDATA.sub("", html.unescape(text) if _ESCAPED_TAG.search(text) else text)
    if not any(tag.search(text) for tag in (_BLOCK_TAG, _LINE_BREAK, _INLINE_TAG)):
        return _unescaped(text)
    from bs4 import BeautifulSoup

    if _BLOCK_TAG.search(text):
        text = _BLOCK_TAG.sub("\n\n\\g<0>\n\n", " ".join(text.split()))
    soup = BeautifulSoup(_LINE_BREAK.sub("\n", text), "lxml")
    for tag in soup.select(_NOT_THE_STORY):
        tag.extract()
    for tag in soup.select("[class*=caption i]"):
        if len(tag.get_text().strip()) <= MAX_CAPTION_LENGTH:
            tag.extract()
    for caption in list(filter(None, map(_caption_below, soup.select("img")))):
        caption.extract()
    # A paragraph that is all one link leads to another story.
    for link in soup.select("p > a:only-child, li > a:only-child"):
        if link.parent and link.parent.get_text().strip() == link.get_text().strip():
            link.extract()
    return _unescaped(soup.get_text())


def _caption_below(picture: "Tag") -> "Tag | None":
    """Return the line after a picture, if it is in italics or centred, or has no full stop."""
    words = picture.find_next(string=_NOT_BLANK)
    line = words.find_parent(("p", "div", "td")) if words else None
    if line is None or len(text := line.get_text().strip()) > MAX_CAPTION_LENGTH:
        return None
    if line.find(string=_NOT_BLANK) is not words:
        return None  # the picture stands within the line
    in_italics = "".join(tag.get_text() for tag in line.select("em, i")).strip() == text
    is_whole = ends_like_a_sentence(text) or text[-1] in ":;"
    return line if in_italics or "center" in str(line.attrs) or not is_whole else None


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
