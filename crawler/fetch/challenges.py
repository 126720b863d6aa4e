"""Recognising the page that a site shows to robots in place of the one asked for."""

import re

_VENDORS = re.compile(
    rb"<title>\s*(?:just a moment|attention required|access denied|ddos-guard|checking your browser"
    rb"|one moment, please)|cf-browser-verification|_cf_chl_opt|incapsula incident"
    rb"|captcha-delivery\.com",
    re.IGNORECASE,
)
_PUZZLE = re.compile(rb"document\.cookie\s*=|captcha", re.IGNORECASE)
_NOT_TEXT = re.compile(rb"<script\b.*?(?:</script>|$)|<[^<>]*>|\s", re.IGNORECASE | re.DOTALL)


def is_challenge(content: bytes) -> bool:
    if len(content) < 60_000 and _VENDORS.search(content):
        return True
    # Otherwise: a script that sets a cookie, or a puzzle, on a page with next to no text.
    if len(content) > 8000 or not _PUZZLE.search(content):
        return False
    return len(_NOT_TEXT.sub(b"", content)) < 200
