"""A book's imprint and licence. They hold its title and number, so they never recur word for word."""

import re

from wordtide.read.document import Spans, merged

EDGE = 6_000
"""Characters at each end of a book. Further in, or in a shorter text, licences are the subject."""
REACH = 200
_SIGN = re.compile(r"©|IS[BS]N\b|(?i:creative\s*commons|all rights reserved)")
# Looking for these first spares nearly every text the slower pattern.
_HINTS = ("©", "ISBN", "ISSN", "ommons", "OMMONS", "eserved", "ESERVED")


def imprints(text: str) -> Spans:
    if len(text) < EDGE:
        return ()
    edges = {start: text[start : start + EDGE] for start in (0, len(text) - EDGE)}
    places = [
        start + sign.start()
        for start, edge in edges.items()
        if any(hint in edge for hint in _HINTS)
        for sign in _SIGN.finditer(edge)
    ]
    return merged([(max(place - REACH, 0), min(place + REACH, len(text))) for place in places])
