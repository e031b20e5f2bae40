import re

import pytest

from wordtide.clean.marks import without

BOOK = "THE SALT ROAD\n\nLONDON\n1851\n\nThe carts left before dawn.\n\nNobody waved."
HEADER = """The Project Gutenberg eBook of The Salt Road

Title: The Salt Road,
       and Other Ways

Author: A Carter

Release date: May 1, 2004 [eBook #12]
                Most recently updated: June 2, 2020

Original publication: London: Mill, Pond, & Co., 1851

"""


def own_text(document):
    return without(document.text, document.notices).strip()


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK X ***", "*** END OF THE PROJECT GUTENBERG EBOOK X ***"),
        (" ***START OF THIS PROJECT GUTENBERG EBOOK A\nLONG TITLE***", "End of Project Gutenberg's X"),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*", "Ende dieses Projekt Gutenberg Etextes"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_gutenberg_wrapping_goes_and_its_fields_stay(read, start, end, newline):
    text = (
        f"{HEADER}{start}\n\nProduced by volunteers\n\n[Transcriber's Note: see [1].]\n\n{BOOK}\n\n"
        f"{end}\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\nLicence terms."
    )
    [book] = read(text.replace("\n", newline))
    assert (own_text(book), book.id, book.date) == (BOOK, None, "1851")
    assert book.text.startswith("Produced by volunteers\n\n[Transcriber")
    assert book.metadata == {
        "title": "The Salt Road, and Other Ways",
        "author": "A Carter",
        "released": "May 1, 2004",
        "original_publication": "London: Mill, Pond, & Co., 1851",
    }
    assert len(book.repairs) == 1


def test_books_joined_into_one_file_are_all_kept(read):
    wrapped = "{}*** START OF THE PROJECT GUTENBERG EBOOK ***\n{}\nEnd of Project Gutenberg's X\nLicence\n"
    [found] = read("".join(wrapped.format(HEADER, word) for word in ("one", "two", "three")))
    assert (found.text.split(), found.date) == (["one", "two", "three"], None)


def test_a_release_date_is_not_the_date(read):
    header = HEADER.partition("Original")[0]
    assert read(f"{header}*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{BOOK}")[0].date is None


def test_a_closing_note_is_marked(read):
    book = f"{BOOK}\n\n" * 9
    [found] = read(
        f"*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{book}TRANSCRIBER'S NOTES\n\nTypos fixed."
    )
    assert own_text(found) == book.strip()
    assert found.text.endswith("Typos fixed.")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "note",
    ["Transcriber's note: a new tape.", "[Transcriber’s note: a door slams]", "TRANSCRIBER'S NOTE\nA pause."],
)
def test_a_note_late_in_an_interview_takes_nothing_with_it(read, note, gap):
    text = gap.join(["Q: And then?", "A: We went down the pit."] * 30 + [note, "Q: Last?", "A: It closed."])
    [found] = read(text)
    assert (found.text, [text[start:end] for start, end in found.notices]) == (text, [note])


def test_a_note_in_two_languages_is_marked_without_any_marker(read):
    title_page = "ΤΟ ΑΛΑΤΙ\n\nΕΝ ΑΘΗΝΑΙΣ\n1899\n\nΣημείωση: ο συγγραφέας έλειπε."
    notes = (
        "help in proofreading.\n\nNote: accents were simplified.\n\nFootnotes were moved to the end.\n\n"
        "Σημείωση: οι τόνοι απλοποιήθηκαν.\n\nΟι υποσημειώσεις μεταφέρθηκαν όλες στο τέλος του τόμου.\n\n"
    )
    assert own_text(read(notes + title_page)[0]) == title_page


@pytest.mark.parametrize(
    "text",
    [
        "Produced by the heat, steam rises.\n\nNote: it scalds.\n",
        "Project Gutenberg began in 1971.\n\nTitle: none\n",
        "<Anon> wrote this in 1850.\n",
        "1\tfirst item\n2\tsecond item\n",
    ],
)
def test_other_text_is_left_alone(read, text):
    [found] = read(text)
    assert (found.text, found.repairs, found.metadata) == (text, (), {})


def test_as_is_passes_everything_through(read):
    text = "<s> dico#2 plane_nn </s>\r\n*** END OF THE PROJECT GUTENBERG EBOOK ***\r\n"
    assert read(text, as_is=True)[0].text == text


def test_real_greek_books_have_their_notes_marked_and_little_else(read_all, real_corpus):
    for path in sorted((real_corpus("greek-books") / "project_gutenberg").rglob("*.txt"))[::6]:
        [book] = read_all(path)
        assert not re.search("polytonic|πολυτονικό σε", own_text(book)[:3000]), path.name
        assert len(path.read_text(encoding="utf-8")) - len(own_text(book)) < 3500, path.name
