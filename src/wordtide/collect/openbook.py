"""openbook.gr: listing pages lead to posts, and a post's buttons lead to the book."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from lxml import etree, html

from wordtide import progress
from wordtide.collect.addresses import FetchError, Missing, parse
from wordtide.collect.download import download
from wordtide.collect.items import Failure, Item, Row, safe_name, tagged
from wordtide.collect.options import Options
from wordtide.collect.web import Page, Web
from wordtide.errors import InputError
from wordtide.languages import people

SITE = "https://www.openbook.gr"
MAX_PAGES = 5000
_FIRST_EBOOK_YEAR = 2000
_LONGEST_REPRINT_GAP = 300  # a book by an author dead for longer is a new translation
_BREAK = "\u2028"
_LABELS = {
    "title": r"Τ[ίι]τλος\s*:",
    "author": r"Συγγραφ(?:[έε]ας|ε[ίι]ς)\s*:",
    "translator": r"Μετ[άα]φρασ[^:\u2028]{0,50}:",
    "genre": r"Ε[ίι]δος\s*:",
    "year": r"[ΈΕ]τος\b[^:\u2028]{0,40}:",
    "isbn": r"ISBN(?:-1[03](?=\s*:))?\s*:?",
    "pages": r"Σελ[ίι]δες\s*:",
    "licence": r"[ΆΑ]δεια\b[^:\u2028]{0,20}:",
}
_LABEL = re.compile("|".join(rf"\b(?P<{name}>{label})" for name, label in _LABELS.items()), re.IGNORECASE)
_NOT_A_BOOK = re.compile(
    r"kindle|mobi|azw|\bapps?\b|android|\bios\b|ipad|itunes|ibooks|apple|play|audio|mp3|ακο[υύ]σ|online",
    re.IGNORECASE,
)


def offer(web: Web, options: Options) -> Iterator[Item | Failure]:
    site = options.base_url or SITE
    category = quote(options.subject or "literature", safe="")
    listings = [
        f"{site}/category/{category}/page/{{}}/",
        *([] if options.subject else [site + "/page/{}/?s"]),
    ]
    for listing in listings:
        posts, failures = _walk(web, listing, options.limit)
        if posts:
            break
        if failures:
            raise InputError(f"Cannot read {failures[0].url}: {failures[0].reason}. Try again later.")
    else:
        raise InputError(
            f"Found no books at {listings[0].format(1)}: the category does not exist, or the site's layout "
            'has changed. If you can list the addresses of the books, use the source "urls".'
        )
    if listing != listings[0]:
        progress.note("The literature category lists no books, so the whole site's listing is used.")
    yield from failures
    taken = set()
    for post in posts[: options.limit]:
        name = safe_name(unquote(parse(post).request_uri).strip("/").rpartition("/")[2])
        name = tagged(name, parse(post).request_uri) if name.casefold() in taken else name
        taken.add(name.casefold())
        yield Item(
            name, post, partial(_fetch, web, post), {"post_url": post, "language": options.language or "el"}
        )


def _walk(web: Web, listing: str, limit: int | None) -> tuple[list[str], list[Failure]]:
    """Page on until a 404, or until two pages in a row bring nothing new."""
    posts: dict[str, None] = {}
    failures, barren = [], 0
    with progress.task("Reading the listing", None) as advance:
        for number in range(1, MAX_PAGES + 1):
            before, address = len(posts), listing.replace("{}", str(number))
            try:
                posts |= dict.fromkeys(_post_links(web, web.page(address)))
            except Missing:
                if number > 1:
                    break
                with suppress(Missing):  # the first page may go by the category's own address
                    posts |= dict.fromkeys(_post_links(web, web.page(address.replace("page/1/", ""))))
                if not posts:
                    break
            except FetchError as error:
                failures.append(Failure(f"listing page {number}", address, str(error)))
            advance(1)
            barren = 0 if len(posts) > before else barren + 1
            if barren == 2 or (limit and len(posts) >= limit):
                break
        else:
            failures.append(Failure("listing", listing, f"stopped at the limit of {MAX_PAGES:,} pages"))
    return list(posts), failures


def _post_links(web: Web, page: Page) -> Iterator[str]:
    root = _tree(page)
    # Sidebars use the same class of link, so look inside the listing where there is one.
    for area in root.find_class("listing") or root.findall(".//article") or [root]:
        for link in area.find_class("image-link"):
            if address := link.get("href"):
                with suppress(FetchError):
                    yield web.locate(address, page.url).url


def _tree(page: Page) -> html.HtmlElement:
    try:
        return html.document_fromstring(page.body, html.HTMLParser(encoding=page.charset or "utf-8"))
    except etree.ParserError:
        return html.Element("html")
    except LookupError:
        raise FetchError(f"{page.url} is in an unknown encoding, {page.charset!r}") from None


def _fetch(web: Web, post: str, stem: Path) -> Row:
    page = web.page(post)
    root = _tree(page)
    if not (bodies := root.find_class("post-content")):
        raise FetchError("the post has no .post-content, so the site's layout may have changed")
    addresses = _downloads(
        web, bodies[0].find_class("wpcmsdev-button") or root.find_class("wpcmsdev-button"), page
    )
    return {**_describe(root, bodies[0]), **download(web, addresses, stem, accept=[".pdf", ".epub"])}


def _downloads(web: Web, buttons: list[html.HtmlElement], page: Page) -> list[str]:
    """The buttons' addresses: PDF first, then ePub, then those that do not say."""
    ranked, problem = [], "the post has no PDF or ePub button, or the site's layout has changed"
    for button in buttons:
        text, target = button.text_content().lower(), button.get("href", "")
        clues = ("pdf" in text, ".pdf" in target.lower(), "epub" in text, ".epub" in target.lower())
        if target and (any(clues) or not _NOT_A_BOOK.search(text)):
            try:
                ranked.append(((*clues, True).index(True), web.locate(target, page.url).url))
            except FetchError as error:
                problem = str(error)
    if not ranked:
        raise FetchError(problem)
    return [address for _, address in sorted(ranked, key=lambda pair: pair[0])]


def _describe(root: html.HtmlElement, body: html.HtmlElement) -> Row:
    found = _labelled(body)
    first = {name: values[0] for name, values in found.items()}
    author, translator = (people.person(first.get(role, "")) for role in ("author", "translator"))
    years = map(int, re.findall(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)", " ".join(found.get("year", []))))
    year = min(years, default=None)
    died = translator.death if translator.name else author.death
    # The site gives old books the year of their e-book, which says nothing about their language.
    reissue = bool(year and died and 0 < year - died <= _LONGEST_REPRINT_GAP and year >= _FIRST_EBOOK_YEAR)
    headings = (" ".join(heading.text_content().split()) for heading in root.find_class("post-title"))
    tags = (link.text_content().strip() for cloud in root.find_class("tagcloud") for link in cloud.iter("a"))
    return {
        **first,
        "title": first.get("title") or next(headings, None),
        **people.columns("author", [author]),
        **people.columns("translator", [translator]),
        "year": None if reissue else year,
        "released": year if reissue else None,
        "licence": first.get("licence", "not stated"),
        "tags": "; ".join(tags),
    }


def _labelled(body: html.HtmlElement) -> dict[str, list[str]]:
    """The values that follow each label, up to the next label or the end of the line."""
    for aside in body.xpath(".//blockquote | .//script | .//style"):
        if not aside.xpath("self::blockquote[contains(., 'Συγγραφέας:')]"):
            aside.drop_tree()
    for element in body.iter("br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4"):
        element.text, element.tail = _BREAK + (element.text or ""), _BREAK + (element.tail or "")
    text = unicodedata.normalize("NFC", body.text_content())
    labels = list(_LABEL.finditer(text))
    found: dict[str, list[str]] = {}
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        line = re.split(rf"{_BREAK}|(?<!:)//|\n\s*\w+:", text[label.end() : end])[0]
        if value := " ".join(line.split()).strip(" |,"):
            found.setdefault(str(label.lastgroup), []).append(value)
    return found
