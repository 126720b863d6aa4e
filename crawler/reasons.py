"""Why a page gave no article. The keys are stored and printed in JSON, so they never change."""

from corpus.language import N_, _

# What the page turned out to be.
NOT_FOUND = "not_found"
VIDEO_ONLY = "video_only"
SECTION_PAGE = "section_page"
NO_TEXT = "no_text"
NOT_HTML = "not_html"
NOT_VIETNAMESE = "not_vietnamese"
TOO_DEEP = "too_deep"
BLOCKED = "blocked"
UNREADABLE = "unreadable"

# Why it could not be fetched.
DISALLOWED = "robots_disallowed"
NO_ROBOTS = "robots_unreachable"
PRIVATE_ADDRESS = "private_address"
UNREACHABLE = "unreachable"
BAD_CERTIFICATE = "bad_certificate"
TIMED_OUT = "timed_out"
TOO_LARGE = "too_large"
DAMAGED = "damaged"
TOO_MANY_REDIRECTS = "too_many_redirects"
BAD_REDIRECT = "bad_redirect"
SERVER_ERROR = "server_error"
RATE_LIMITED = "rate_limited"
REFUSED = "refused"

# What a source or a filter made of it.
NO_LINKS = "no_links"
LEADS_HOME = "leads_home"
OUTSIDE_DATES = "outside_dates"
UNDATED = "undated"
NO_KEYWORD = "no_keyword"
ALREADY_STORED = "already_stored"
TAKEN_DOWN = "taken_down"

LABELS = {
    NOT_FOUND: N_("not found"),
    VIDEO_ONLY: N_("video only"),
    SECTION_PAGE: N_("a section page, not an article"),
    NO_TEXT: N_("no article text"),
    NOT_HTML: N_("not a web page"),
    NOT_VIETNAMESE: N_("not in Vietnamese"),
    TOO_DEEP: N_("nested too deeply"),
    BLOCKED: N_("blocked by the site"),
    UNREADABLE: N_("Sánh failed on it, and set it aside"),
    DISALLOWED: N_("disallowed by robots.txt"),
    NO_ROBOTS: N_("robots.txt unreachable"),
    PRIVATE_ADDRESS: N_("private address"),
    UNREACHABLE: N_("connection failed"),
    BAD_CERTIFICATE: N_("bad certificate"),
    TIMED_OUT: N_("timed out"),
    TOO_LARGE: N_("too large"),
    DAMAGED: N_("damaged response"),
    TOO_MANY_REDIRECTS: N_("too many redirects"),
    BAD_REDIRECT: N_("redirect to no web address"),
    SERVER_ERROR: N_("server error"),
    RATE_LIMITED: N_("asked to slow down"),
    REFUSED: N_("request refused"),
    NO_LINKS: N_("no articles listed"),
    LEADS_HOME: N_("a sitemap that leads to the home page"),
    OUTSIDE_DATES: N_("outside the dates"),
    UNDATED: N_("no date"),
    NO_KEYWORD: N_("without the keywords"),
    ALREADY_STORED: N_("already stored"),
    TAKEN_DOWN: N_("taken down earlier"),
}

FILTERED = frozenset({OUTSIDE_DATES, UNDATED, NO_KEYWORD})
# Several of these in a row mean that the whole outlet is down, or does not want us.
OUTLET_TROUBLE = frozenset(
    {BLOCKED, NO_ROBOTS, UNREACHABLE, BAD_CERTIFICATE, TIMED_OUT, SERVER_ERROR, RATE_LIMITED}
)
# These may pass, so a later crawl tries the page again.
TEMPORARY = OUTLET_TROUBLE | {PRIVATE_ADDRESS, DISALLOWED, DAMAGED}

_CHECK_ADDRESS = N_("Check the address in a browser.")
_TRY_LATER = N_("Try again later; the crawl goes on where it stopped.")
_SAVE_PAGES = N_("Sánh does not get round this. Ask the outlet, or import pages that you saved.")
_NEXT_STEPS = {
    BLOCKED: _SAVE_PAGES,
    DISALLOWED: _SAVE_PAGES,
    PRIVATE_ADDRESS: N_(
        "If you trust it, add its host to allowed_hosts under [crawl] in settings.toml."
    ),
    UNREACHABLE: N_("Check the address and your network, then try again."),
    NO_ROBOTS: _TRY_LATER,
    TIMED_OUT: _TRY_LATER,
    SERVER_ERROR: _TRY_LATER,
    RATE_LIMITED: _TRY_LATER,
    LEADS_HOME: N_("The outlet has withdrawn it. Repeat the crawl to collect from its feeds."),
    NO_TEXT: N_("If it is an article, add its outlet with a selector for the body."),
} | dict.fromkeys(FILTERED, N_("Widen the filters to keep it."))


def label(reason: str) -> str:
    return _(LABELS.get(reason, reason))


def explained(reason: str) -> str:
    """Return the reason and the next step, in the reader's language."""
    return f"{label(reason)}. {_(_NEXT_STEPS.get(reason, _CHECK_ADDRESS))}"
