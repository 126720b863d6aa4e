"""A licence as people write it, turned into the identifier that Hugging Face's hub lists."""

import re
from difflib import get_close_matches

from corpus.errors import UserError
from corpus.language import _

# From the hub's documentation (docs/hub/repositories-licenses.md), less those of single models.
IDENTIFIERS = """
    cc cc0-1.0 cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc-by-nd-4.0
    cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
    cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0
    odc-by odbl pddl c-uda cdla-sharing-1.0 cdla-permissive-1.0 cdla-permissive-2.0 etalab-2.0
    apache-2.0 mit bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear isc unlicense wtfpl zlib
    gpl gpl-2.0 gpl-3.0 agpl-3.0 lgpl lgpl-2.1 lgpl-3.0 lgpl-lr gfdl mpl-2.0 epl-1.0 epl-2.0
    afl-3.0 artistic-2.0 bsl-1.0 ecl-2.0 eupl-1.1 lppl-1.3c ms-pl ncsa ofl-1.1 osl-3.0
    postgresql openrail openrail++ bigscience-openrail-m bigscience-bloom-rail-1.0
    bigcode-openrail-m creativeml-openrail-m unknown other
""".split()  # noqa: SIM905

_SPELLINGS = {
    # A long name that is followed by its short one in brackets.
    r"^.*\((.+)\)\s*$": r"\1",
    r"https?://|www\.|\.org/(licenses|publicdomain)|/(deed|legalcode).*": " ",
    r"\b(the|gnu|licen[cs]e|version|international|universal|unported|public)\b": " ",
    r"creative ?commons": "cc",
    r"attribution": "by",
    r"non\W?commercial": "nc",
    r"share\W?alike": "sa",
    r"no\W?deriv\w*": "nd",
    r"zero": "0",
    r"v(?=\d)|\.0\b": "",
    r"[^a-z0-9+]": "",
    # These have only one version, so people leave it out or the hub does.
    r"^(cc0|odbl|odcby|pddl)1$": r"\1",
}


def _key(name: str) -> str:
    name = name.lower()
    for pattern, plain in _SPELLINGS.items():
        name = re.sub(pattern, plain, name)
    return name


_BY_KEY = {_key(identifier): identifier for identifier in IDENTIFIERS}


def licence_identifier(written: str) -> str:
    """Return `cc-by-4.0` for "CC BY 4.0" and the like. An unknown licence is refused."""
    key = _key(written[:200])
    if key in _BY_KEY:
        return _BY_KEY[key]
    near = [_BY_KEY[one] for one in get_close_matches(key, _BY_KEY)] or ["cc-by-4.0"]
    raise UserError(
        _(
            "Hugging Face lists no licence called “{name}”. Give one with its version, such as "
            "{near}, or “other” for terms of your own.",
            name=written[:60],
            near=", ".join(near),
        )
    )
