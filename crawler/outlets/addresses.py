"""Web addresses: one article has one key, however it was linked to."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urljoin, urlsplit, urlunsplit

MAX_URL_LENGTH = 2000

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING = re.compile(
    r"(utm|vn|itm|mc|pk|mtm|zalo|fb|_ga)_\w*|\w*clid|[gw]braid|zarsrc|gidzl|igshid|mibextid|_g[al]"
    r"|ref|ref_src|refer|referr?er|cmpid|srsltid|fbid",
    re.IGNORECASE,
)
_VARIANT_PARAMETER = re.compile(r"(amp|mobile|ismobile)=.*|\w+=(amp|mobile)|m=[01]", re.IGNORECASE)
_VARIANT_HOST = re.compile(r"^(?:(?:www\d?|m|mobile|amp|wap)\.)+(?=[^.]+\.)")
_AMP_PATH = re.compile(r"/amp(?=/|$)|[.-]amp(?=\.\w{2,5}$|/?$)")
_EXTENSION = re.compile(r"\.(?:s?html?|aspx?|php|chn|ldo|vov|tpo|vnp|epi)$")


def clean_url(url: str, *, base: str = "") -> str | None:
    """Return the address without tracking or fragment, or None if it is no web address."""
    try:
        parts = urlsplit(urljoin(base, url.strip()))
        host, port = (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not re.fullmatch(r"[\w.:-]+", host):
        return None
    if ":" in host:
        host = f"[{host}]"
    if port is not None and port != _DEFAULT_PORTS[parts.scheme]:
        host = f"{host}:{port}"
    kept = [p for p in parts.query.split("&") if p and not _TRACKING.fullmatch(p.partition("=")[0])]
    path, query = (
        quote(part, safe="%/:=&?~+!$,;'@()*", errors="replace")
        for part in (parts.path or "/", "&".join(kept))
    )
    cleaned = urlunsplit((parts.scheme, host, path, query, ""))
    return cleaned if len(cleaned) <= MAX_URL_LENGTH else None


def typed_url(text: str) -> str | None:
    """Read an address as people type it, often without its scheme."""
    text = text.strip()
    if "://" not in text:
        host = text.partition("/")[0]
        if not re.fullmatch(r"localhost(:\d+)?|[\w-]+(\.[\w-]+)+(:\d+)?", host):
            return None
        is_local = re.fullmatch(r"localhost|[\d.]+|.*:\d+", host) and not host.endswith(":443")
        text = f"{'http' if is_local else 'https'}://{text}"
    return clean_url(text)


def outlet_of(url: str) -> str:
    """Return the host (and port) without www., m. or amp., or "" if this is no web address."""
    return _VARIANT_HOST.sub("", urlsplit(clean_url(url) or "").netloc)


@lru_cache(maxsize=64)  # each address is compared with those of the moved outlets
def url_key(url: str) -> str | None:
    """Return a key that an article's http, https, mobile, AMP and tracked addresses share."""
    cleaned = clean_url(url)
    if cleaned is None:
        return None
    parts = urlsplit(cleaned)
    path = _AMP_PATH.sub("", quote(unquote(parts.path, "latin-1"), encoding="latin-1"))
    parameters = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    query = urlencode(
        sorted(p for p in parameters if not _VARIANT_PARAMETER.fullmatch("=".join(p))),
        encoding="latin-1",
    )
    site = _VARIANT_HOST.sub("", parts.netloc)
    # An AMP copy often differs in its extension alone: story-1.amp beside story-1.html.
    return site + _EXTENSION.sub("", path.rstrip("/")) + (f"?{query}" if query else "")


def is_under(url: str, folder: str) -> bool:
    """Say whether an address lies within a part of a site, such as https://example.vn/sport/."""
    return f"{url_key(url)}/".startswith(f"{url_key(folder)}/")


def is_within(host: str, domain: str) -> bool:
    """Say whether a host is this domain or one of its subdomains."""
    return f".{host}".endswith(f".{domain}")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"
