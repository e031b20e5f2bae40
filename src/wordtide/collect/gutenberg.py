"""Project Gutenberg: the catalogue from the main site and books from a mirror, as its robot policy asks."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path

from lxml import etree

from wordtide.collect.addresses import FetchError, Missing
from wordtide.collect.download import download
from wordtide.collect.items import Item, Row
from wordtide.collect.options import Options, listed
from wordtide.collect.web import Web, first_found
from wordtide.errors import InputError
from wordtide.languages import people
from wordtide.languages.people import Person

SITE = "https://www.gutenberg.org"
MIRRORS = ("https://gutenberg.pglaf.org", "https://aleph.pglaf.org")
_CATALOGUE_BYTES = 256_000_000
_IMPRINT = re.compile(r"^[ \t]*Original publication:(.*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE)
_START = re.compile(r"^[ \t]*\*{3} ?START OF", re.IGNORECASE | re.MULTILINE)


def offer(web: Web, options: Options) -> Iterator[Item]:
    books = [book for book in _catalogue(web, options) if _wanted(book, options)]
    if not books:
        raise InputError(
            "No text in Project Gutenberg's catalogue matches. --language takes a code such as el or sv, "
            "and --author a name in Latin letters."
        )
    given = options.base_url or options.mirror
    mirrors = [given] if given else list(MIRRORS)
    for book in books[: options.limit]:
        number, row = book["Text#"], _describe(book)
        address = _addresses(mirrors[0], number, main_site_too=False)[0]
        yield Item(f"pg{number}", address, partial(_fetch_from_any, web, mirrors, number, row), row)


def _catalogue(web: Web, options: Options) -> list[dict[str, str]]:
    address = f"{options.base_url or SITE}/cache/epub/feeds/pg_catalog.csv"
    try:
        body = first_found([address, address + ".gz"], partial(web.page, limit=_CATALOGUE_BYTES)).body
        if body.startswith(b"\x1f\x8b"):
            unpacker = zlib.decompressobj(wbits=31)
            body = unpacker.decompress(body, _CATALOGUE_BYTES)
            if not unpacker.eof:
                raise FetchError("it is cut short or too large")
        reader = csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline=""), restval="")
        if not {"Text#", "Title", "Language"} <= set(reader.fieldnames or ()):
            raise FetchError("it lacks the usual columns, so the site has blocked you or changed its layout")
        books = {book["Text#"]: book for book in reader if re.fullmatch("[0-9]{1,9}", book["Text#"])}
    except (FetchError, UnicodeDecodeError, csv.Error, zlib.error) as error:
        raise InputError(
            f"Cannot read the catalogue {address}: {error}. Try later, or give another --base-url."
        ) from None
    return list(books.values())


def _wanted(book: dict[str, str], options: Options) -> bool:
    languages = set(listed((options.language or "").lower()))
    topics = f"{book.get('Subjects', '')}; {book.get('Bookshelves', '')}".casefold()
    names = re.findall(r"\w+", (options.author or "").casefold())
    return (
        book.get("Type", "Text") == "Text"
        and (not languages or not languages.isdisjoint(re.split(r";\s*", book["Language"])))
        and (options.subject or "").casefold() in topics
        and any(all(name in one for name in names) for one in book.get("Authors", "").casefold().split(";"))
    )


def _describe(book: dict[str, str]) -> Row:
    authors: list[Person] = []
    translators: list[Person] = []
    others = []
    for entry in filter(None, book.get("Authors", "").split("; ")):
        tagged = re.fullmatch(r"(.*) \[([^][]*)\]", entry)
        one, role = people.person(tagged[1] if tagged else entry), tagged[2].lower() if tagged else "author"
        # The translator's tag is sometimes missing, but no co-author is born after the author's death.
        too_late = bool(authors and authors[0].death and one.birth and one.birth > authors[0].death)
        if role == "translator" or (role == "author" and too_late):
            translators.append(one)
        elif role == "author":
            authors.append(one)
        else:
            others.append(entry)
    return {
        "title": " ".join(book["Title"].split()),
        **people.columns("author", authors),
        **people.columns("translator", translators),
        "released": book.get("Issued"),
        "language": book["Language"],
        "contributors": "; ".join(others),
        "subjects": book.get("Subjects"),
        "bookshelves": book.get("Bookshelves"),
        "locc": book.get("LoCC"),
    }


def _addresses(mirror: str, number: str, *, main_site_too: bool) -> list[str]:
    """The generated text, then the hand-made ones: Unicode, 8-bit, ASCII, Big-5."""
    folders = [f"{'/'.join(number[:-1]) or '0'}/{number}", *([f"files/{number}"] if main_site_too else [])]
    paths = [f"cache/epub/{number}/pg{number}.txt"]
    paths += [f"{folder}/{number}{variant}.txt" for variant in ("-0", "-8", "", "-5") for folder in folders]
    paths += [f"ebooks/{number}.txt.utf-8"] if main_site_too else []
    return [f"{mirror}/{path}" for path in paths]


def _fetch_from_any(web: Web, mirrors: list[str], number: str, known: Row, stem: Path) -> Row:
    """The books share the list of mirrors. One that fails, other than by lacking a book, goes to its end."""
    faults = []
    for mirror in list(mirrors):
        try:
            return _fetch(web, mirror, number, known, stem)
        except FetchError as error:
            faults.append(str(error))
            if not isinstance(error, Missing):
                mirrors.append(mirrors.pop(mirrors.index(mirror)))
    raise FetchError("; and ".join(faults))


def _fetch(web: Web, mirror: str, number: str, known: Row, stem: Path) -> Row:
    addresses = _addresses(mirror, number, main_site_too=bool(web.options.base_url))
    row = download(web, addresses, stem, accept=[".txt"])
    with stem.with_suffix(".txt").open(encoding="utf-8-sig", errors="replace") as text:
        header = _START.split(text.read(20_000))[0]
    record = _record(web, f"{mirror}/cache/epub/{number}/pg{number}.rdf")
    stated = _IMPRINT.search(header)
    imprint = stated[1] if stated else re.sub(r"\$[a-z]", " ", record.findtext(".//{*}marc260") or "")
    translators = [_agent(agent) for agent in record.iterfind(".//{*}trl/{*}agent")]
    if translators and not known["translator"]:
        row |= people.columns("translator", translators)
    return {
        **row,
        "year": _printed(imprint),
        "imprint": " ".join(imprint.split()),
        "licence": record.findtext(".//{*}rights") or "Project Gutenberg License; see the file's header",
    }


def _record(web: Web, address: str) -> etree._Element:
    """The book's RDF, or an empty element: a mirror need not carry it."""
    try:
        return etree.fromstring(web.page(address).body, etree.XMLParser(resolve_entities=False))
    except (FetchError, etree.XMLSyntaxError):
        return etree.Element("none")


def _agent(agent: etree._Element) -> Person:
    def year(tag: str) -> int | None:
        text = agent.findtext("{*}" + tag, "").strip()
        if not re.fullmatch(r"-?[0-9]{1,4}", text):
            return None
        return int(text) if int(text) > 0 else int(text) - 1  # RDF writes 1 BC as 0

    return Person(agent.findtext("{*}name", ""), year("birthdate"), year("deathdate"))


def _printed(imprint: str) -> int | None:
    """The earliest year named. A number before a capitalised word is a street address."""
    numbers = map(int, re.findall(r"(?<!\d)\d{4}(?!\d| [A-Z])", imprint))
    return min((year for year in numbers if 1450 <= year <= date.today().year), default=None)
