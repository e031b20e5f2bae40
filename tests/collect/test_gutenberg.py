import gzip

import pytest

from wordtide import Study
from wordtide.collect import connections, gutenberg
from wordtide.errors import InputError
from wordtide.languages.people import Person, person

FEED = "/cache/epub/feeds/pg_catalog.csv"
CATALOGUE = """Text#,Type,Issued,Title,Language,Authors,Subjects,LoCC,Bookshelves
7,Text,2003-01-01,"=Δύο
""λόγοι""\",el,"Lysias, 445? BCE-380? BCE; Alfa, A., 1866- [Translator]; Vita, B. [Editor]",Oratory,PA,
12345,Text,2010-05-06,Παραμύθια,fr; el,"Gamma, G., 1700-1760; Delta, D., 1835-1908",Tales,PZ,Children
200,Sound,2005-01-01,Τραγούδι,el,Various,,,
300,Text,2006-01-01,Sagor,sv,,Tales,,
400,Text,2007-01-01,Μόνο HTML,el,Anonymous,,,
../5,Text,2007-01-01,Not a number,el,,,,
"""
BOOK = """Release date: May 6, 2010 [eBook #7]\r
Original publication: Athens: 1520 Hermes Street, Alfa, Vita & Co.,\r
        1910\r
Credits: Volunteers of 1899\r
\r
*** START OF THE PROJECT GUTENBERG EBOOK X ***\r
Κείμενο.
"""
RDF = """<r:RDF xmlns:r="urn:r" xmlns:p="http://www.gutenberg.org/2009/pgterms/" xmlns:d="urn:d"><p:ebook>
<d:issued>2006-01-01</d:issued><d:rights>Copyrighted. Read the notice.</d:rights>
<p:marc260>$a Lund : $b Tryckeriet, $c 1872, 1890</p:marc260>
<d:trl><p:agent><p:name>Gammal</p:name><p:birthdate>-69</p:birthdate><p:deathdate>0</p:deathdate></p:agent></d:trl>
</p:ebook></r:RDF>"""
GREEK_8_BIT = "Release Date: 2010\n\nΜια φορά".encode("iso-8859-7")


@pytest.fixture(autouse=True)
def library(site):
    site.routes |= {
        FEED: CATALOGUE,
        "/0/7/7-0.txt": BOOK,
        "/cache/epub/12345/pg12345.txt": "<html><body>Blocked</body></html>",
        "/1/2/3/4/12345/12345-8.txt": GREEK_8_BIT,
        "/files/300/300.txt": "Det var en gång.",
        "/cache/epub/300/pg300.rdf": RDF,
    }


def test_books_come_with_true_dates_and_lives(folder):
    result = folder.collect("gutenberg", language="el")
    assert [failure.id for failure in result.failed] == ["pg400"]
    speeches, tales = folder.rows()
    assert speeches.items() >= {
        "id": "pg7", "file": "pg7.txt", "title": "'=Δύο \"λόγοι\"", "year": "1910", "released": "2003-01-01",
        "author": "Lysias", "author_birth": "-445", "author_death": "-380", "translator": "Alfa, A.",
        "translator_birth": "1866", "translator_death": "", "url": folder.site.url + "/0/7/7-0.txt",
    }.items()  # fmt: skip
    assert (tales["year"], tales["author"], tales["translator_birth"]) == ("", "Gamma, G.", "1835")
    assert "Gutenberg" in tales["licence"]
    assert (folder.path / "pg12345.txt").read_bytes() == GREEK_8_BIT


def test_the_rdf_fills_in_what_is_lacking(folder):
    folder.collect("gutenberg", language="SV")
    (row,) = folder.rows()
    assert (row["year"], row["translator_birth"], row["translator_death"]) == ("1872", "-70", "-1")
    assert row["licence"].startswith("Copyrighted")


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"subject": "tales"}, ["pg12345", "pg300"]),
        ({"subject": "children"}, ["pg12345"]),
        ({"author": "G. Gamma"}, ["pg12345"]),
        ({"language": "sv,fr"}, ["pg12345", "pg300"]),
        ({"limit": 1}, ["pg7"]),
    ],
)
def test_a_dry_run_filters_and_writes_nothing(site, folder, options, ids):
    assert [row["id"] for row in folder.collect("gutenberg", dry_run=True, **options).planned] == ids
    assert [request.path for request in site.requests] == ["/robots.txt", FEED]
    assert not folder.path.exists()


def test_the_catalogue_may_be_compressed(site, folder):
    site.routes[FEED + ".gz"] = gzip.compress(site.routes.pop(FEED).encode())
    assert folder.collect("gutenberg", limit=1).fetched == ("pg7",)


def test_no_match_and_no_catalogue_are_errors(site, folder):
    with pytest.raises(InputError, match="code such as el"):
        folder.collect("gutenberg", language="Greek")
    site.routes[FEED] = "<html>Go away</html>"
    with pytest.raises(InputError, match="blocked you or changed"):
        folder.collect("gutenberg")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sophocles, 496? BCE-407 BCE", ("Sophocles", -496, -407)),
        ("Ovid, 43 BCE-18?", ("Ovid", -43, 18)),
        ("Lodge, Oliver, Sir, 1851-1940", ("Lodge, Oliver, Sir", 1851, 1940)),
        ("Name-Name, -1900", ("Name-Name", None, 1900)),
        ("United States", ("United States", None, None)),
        ("Κωστής Παλαμάς\xa0(1859 – 1943)", ("Κωστής Παλαμάς", 1859, 1943)),
        ("Ζολά (Émile Zola, 1840–1902)", ("Ζολά (Émile Zola)", 1840, 1902)),
        ("Πλάτων (427-347 π.Χ.)", ("Πλάτων", -427, -347)),
        ("Τμήματα Γ1-Γ2", ("Τμήματα Γ1-Γ2", None, None)),
    ],
)
def test_lives_are_read(text, expected):
    assert person(text) == Person(*expected)


def test_add_dates_books_by_imprint_or_translator_and_never_by_release(folder, tmp_path):
    folder.collect("gutenberg", language="el")
    study = Study(tmp_path / "study", jobs=1)
    study.add(folder.path)
    last_years = {row["id"]: row["year_to"] for row in study.documents()}
    assert last_years == {"pg7": 1910, "pg12345": 1908}


@pytest.mark.parametrize("fault", ["certificate", "busy", "lacks the books"])
def test_a_second_mirror_stands_in(site, serve, folder, monkeypatch, request, fault):
    first = serve(tls=request.getfixturevalue("certificate")[0] if fault == "certificate" else None)
    if fault == "busy":
        first.routes["/cache/epub/7/pg7.txt"] = 503, {}
    address = first.url.replace("http:", "https:") if fault == "certificate" else first.url
    monkeypatch.setattr(gutenberg, "SITE", site.url)
    monkeypatch.setattr(gutenberg, "MIRRORS", (address, site.url))
    monkeypatch.setattr(connections, "resolve", lambda host, _: [host])  # the stand-ins are on loopback
    assert folder.collect("gutenberg", base_url=None, retries=0, limit=2).fetched == ("pg7", "pg12345")
    assert all(row["url"].startswith(site.url) for row in folder.rows())
    assert bool(first.asked("/cache/epub/12345")) == (fault == "lacks the books")
