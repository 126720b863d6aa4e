"""A list or an object as Python or NumPy prints it into a cell of a table."""

import ast
import json
import re
from contextlib import suppress

_VALUE = re.compile(r"""('(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|[\w.]++)(\s+(?=['"\w]))?""")


def parse_printed(text: str) -> object:
    """Return the list or the object, or None if the text is neither."""
    if text[:1] + text[-1:] in ("[]", "{}"):
        # NumPy parts the items by white space alone.
        with_commas = _VALUE.sub(lambda found: found[1] + ("," if found[2] else ""), text)
        for parse in (json.loads, ast.literal_eval):
            with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
                return parse(with_commas)
    return None
