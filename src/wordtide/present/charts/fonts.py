"""Whether this computer's fonts can draw a chart. SVG and HTML leave that to the reader's browser."""

import html
import re
from functools import cache

from wordtide import progress

_NO_CHARACTER = "\U0010fffd"
_PROBE = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"><text y="16" font-family="{}">{}</text></svg>'
_WARNING = "The empty boxes are characters for which there was no font."
_LINE_HEIGHT = 20


@cache
def _drawn(character: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(_PROBE.format("Liberation Sans", character))


def lacking(svg: str) -> list[str]:
    """The characters that come out as one does that no font has."""
    shown = html.unescape("".join(re.findall(r">([^<]+)</(?:text|tspan)>", svg)))
    unusual = (
        character for character in dict.fromkeys(shown) if character > "\u024f" and character.isprintable()
    )
    return [character for character in unusual if _drawn(character) == _drawn(_NO_CHARACTER)]


def with_warning(svg: str) -> str:
    """Where a font is lacking, tell the user, and whoever sees the picture."""
    missing = lacking(svg)
    size = re.search(r'width="([\d.]+)" height="([\d.]+)"', svg)
    if not missing or not size:
        return svg
    progress.note(
        f"No font on this computer has {' '.join(missing[:5])}, so the chart shows empty boxes. Install a font "
        "for the script, such as one of Google's Noto, or save the chart as .svg or .html for a browser to draw."
    )
    height = float(size[2]) + _LINE_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[1]}" height="{height}">'
        f'<rect width="100%" height="100%" fill="white"/>{svg}'
        f'<text x="8" y="{height - 6}" font-family="Liberation Sans" font-size="11">{_WARNING}</text></svg>'
    )
