"""From a specification to a picture. Nothing here needs a browser, a script or the network."""

import re
from collections.abc import Callable
from os import PathLike

from wordtide.errors import SettingError
from wordtide.files import atomic
from wordtide.present.charts import renderer
from wordtide.present.charts.fonts import with_warning
from wordtide.present.charts.style import LINK_PREFIX, Spec
from wordtide.present.destination import file_to_write

_PNG_SCALE = 3
_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Wordtide chart</title>'
    '<link rel="icon" href="data:,">{}</html>'
)
# Vega has escaped the description for an attribute, which is also right for an element's text.
_DESCRIBED = re.compile(r'<(path|text|line) (aria-label="([^"]*)"[^>]*?)(?:/>|>([^<]*)</text>)')


def _svg(spec: Spec) -> str:
    if obstacle := renderer.why_no_charts():
        raise SettingError(obstacle)
    return renderer.svg(spec)


def inline_svg(spec: Spec) -> str:
    """SVG for a web page, whose marks name their values on pointing."""
    # The Tab key would stop at every mark. The explorer lets it stop at one, and the arrows go on from there.
    linked = _svg(spec).replace(f'<a xlink:href="{LINK_PREFIX}', '<a tabindex="-1" href="')
    return _DESCRIBED.sub(r"<\1 \2>\4<title>\3</title></\1>", linked)


def _png(spec: Spec) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(with_warning(_svg(spec)), ppi=72 * _PNG_SCALE)


def _pdf(spec: Spec) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(with_warning(_svg(spec)))


RENDERERS: dict[str, Callable[[Spec], bytes]] = {
    ".svg": lambda spec: _svg(spec).encode(),
    ".png": _png,
    ".pdf": _pdf,
    ".html": lambda spec: _PAGE.format(inline_svg(spec)).encode(),
}


def save_chart(spec: Spec, name: str | PathLike[str]) -> None:
    path = file_to_write(name, RENDERERS)
    picture = RENDERERS[path.suffix.lower()](spec)
    with atomic(path) as temporary:
        temporary.write_bytes(picture)
