"""Plain paragraphs from the text that scrapers save: HTML, Markdown, or a list printed as text."""

import ast
import html
import re
from contextlib import suppress

from crawler.text.paragraphs import rejoined

_BLOCKS = "p|div|article|section|h[1-6]|ul|ol|li|table|tr|td|figure|figcaption|blockquote"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS})(?:\s[^<>]*)?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</(?:a|b|i|u|em|strong|span|font|su[bp]|script)>|<img\s", re.IGNORECASE)
_NOT_THE_STORY = "head, script, style, nav, footer, figcaption, h1, h2, h3, h4, h5, h6"
_ENTITY = re.compile(r"&#?\w{2,8};")

_LINK_TARGET = r"\((?:[^()\s]|\([^()\s]*\)){1,2000}(?: \"[^\"\n]*\")?\)"
_MARKDOWN = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^ {0,3}#{1,6} .*|^.+\n(?:={3,}|-{3,}) *$|^ *\|.*\| *$", ""),  # headings and tables
        (rf"!\[[^\[\]]*\]{_LINK_TARGET}", ""),  # pictures
        (rf"^[ *+-]*\[[^\[\]]*\]{_LINK_TARGET} *$", ""),  # a link to another story
        (rf"\[([^\[\]]*)\]{_LINK_TARGET}", r"\1"),
        (r"(?<!\*)\*{2,3}([^*\n]*\w[^*\n]*?)\*{2,3}(?!\*)", r"\1"),
        (r"(?<![\w*(])([*_]{1,2})(?=[\w\"“])([^*_\n]+)(?<! )\1(?![\w*])", r"\2"),
        (r"^> ", ""),
        (r"\\([-.!#*_()\[\]+])", r"\1"),
    )
]
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")


def plain_paragraphs(text: str) -> list[str]:
    """Return a paragraph for each line, except where a sentence runs on into the next line."""
    text = _list_items(text.strip())
    if "\n" not in text:
        text = text.replace("\\r\\n", "\n").replace("\\n", "\n")
    text = _without_html(text)
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    runs = re.split(r"\n\s*\n", "\n".join(text.splitlines()))
    return [one for run in runs for one in rejoined(filter(None, map(str.strip, run.split("\n"))))]


def _list_items(text: str) -> str:
    """Read a list as Python, numpy or JSON prints it into a cell: ['First.', 'Second.']."""
    if text[:1] == "[" and re.fullmatch(r"\[[\s,]*\]", _STRING.sub("", text)):
        with suppress(SyntaxError, ValueError):
            items = "\n".join(ast.literal_eval(item) for item in _STRING.findall(text))
            return items.encode(errors="ignore").decode()
    return text


def _without_html(text: str) -> str:
    if not any(tag.search(text) for tag in (_BLOCK_TAG, _LINE_BREAK, _INLINE_TAG)):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    from bs4 import BeautifulSoup

    if _BLOCK_TAG.search(text):
        text = _BLOCK_TAG.sub("\n\n\\g<0>\n\n", " ".join(text.split()))
    soup = BeautifulSoup(_LINE_BREAK.sub("\n", text), "lxml")
    for tag in soup.select(_NOT_THE_STORY):
        tag.extract()
    return soup.get_text()
