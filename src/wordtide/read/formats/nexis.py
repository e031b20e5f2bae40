"""Nexis exports: many articles in one text, Word, RTF, HTML or PDF file, each with its fields."""

import re
from dataclasses import replace

from wordtide.read.document import Document
from wordtide.read.formats.header import filled, numbered

SOUGHT_CHARACTERS = 1 << 20
"""A list of up to 500 results may come before the first article."""
HEADLINE_LINES = 4
"""More lines than this before a paper's name are that list."""
FIELDS = {
    "length": "length|länge|longueur|lengte",
    "author": "byline|autor|auteur",
    "section": "section|rubrik|rubrique|sectie",
    "dateline": "dateline",
    "highlight": "highlight|headline",
    "graphic": "graphic|grafik|graphique|correction",
    "released": "load-date|update|date-chargement",
    "publication_type": "publication-type|publikationstyp|type-publication",
    "other": "language|sprache|langue|taal|(?:document-|pub-)?type|(?:journal|zeitungs)-code|code-revue|subject"
    "|person|organization|company|industry|geographic|country|state|city|ticker|url|source|correction-date",
}
FIELD = re.compile(
    "|".join(rf"(?P<{name}>(?:{labels}) ?:\s*)" for name, labels in FIELDS.items()), re.IGNORECASE
)
QUICK_SIGNS = ("End of Document", "Ende des Dokuments", "Fin du document", "LENGT", "LÄNGE", "LONGUEUR")
"""Every export has one, and they are found faster than the patterns below."""
LENGTH = re.compile(rf"^(?:{FIELDS['length']}) ?: *\d+ \w+ *$", re.IGNORECASE | re.MULTILINE)
NUMBER = re.compile(r"^ *(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van|of) \d+) *$", re.MULTILINE)
END = re.compile(r"^ *(?:End of Document|Ende des Dokuments|Fin du document) *$", re.MULTILINE)
BODY = re.compile(r"^ *Body *$", re.MULTILINE)
AFTER_BODY = re.compile(r"^ *(?:Classification *\n\s*(?=\S+:)|(?=Load-Date:))", re.MULTILINE)
COPYRIGHT = re.compile(r"copyright\b|©|all rights reserved", re.IGNORECASE)
DATE = re.compile(r"(?:\w+,? )?(?:\w+\.? \d\d?,|\d\d?\.? (?:de )?\w+\.?(?: de)?|[^\W\d]+,?) (?:19|20)\d\d\b")
PAGE_NUMBER = re.compile(r"^ *Page \d+ of \d+ *$", re.MULTILINE)
Fields = dict[str, str]


def articles(export: Document) -> list[Document]:
    """None, if the document is no Nexis export."""
    start = export.text[:SOUGHT_CHARACTERS]
    if not any(mark in start for mark in QUICK_SIGNS):
        return []
    start = _tidy(start)
    if END.search(start) and BODY.search(start) and (LENGTH.search(start) or "Load-Date:" in start):
        found = map(_new_article, END.split(_tidy(export.text)))
    elif NUMBER.search(start) and LENGTH.search(start):
        found = map(_old_article, NUMBER.split(_tidy(export.text))[1:])
    else:
        return []
    return list(numbered(replace(article, repairs=export.repairs) for article in found if article.text))


def _tidy(text: str) -> str:
    return text.replace("\xa0", " ").replace("\f", "\n\n")


def _new_article(text: str) -> Document:
    """Nexis Uni: headline, paper, date, copyright and fields; "Body" and the text; then more fields."""
    head, *rest = BODY.split(PAGE_NUMBER.sub("", text), 1)
    if not rest:
        return Document(text=text.strip())
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    # The first article follows the list of results, so its head is sought from the end.
    dated = [n for n, line in enumerate(lines[:-1]) if DATE.match(line)]
    credited = [n for n in dated if any(map(COPYRIGHT.match, lines[n + 1 : n + 5]))]
    date_at = next(reversed(credited or dated), None)
    body, *tail = AFTER_BODY.split(rest[0], 1)
    fields = _fields(lines[date_at or 0 :]) | _fields("".join(tail).splitlines())
    fields["text"] = re.sub(r"(?m)^Graphic *$", "", body)
    if date_at is not None:
        *title, paper = lines[:date_at] or [""]
        title = title if len(title) <= HEADLINE_LINES else title[-1:]
        fields |= {"title": " ".join(title), "publication": paper, "date": lines[date_at]}
    return _article(fields)


def _fields(lines: list[str]) -> Fields:
    """A highlight may run over several lines."""
    fields: Fields = {}
    name = None
    for line in lines:
        if label := FIELD.match(line):
            name = str(label.lastgroup)
            fields[name] = line[label.end() :]
        elif name == "highlight":
            fields[name] += f" {line}"
    return fields


def _old_article(text: str) -> Document:
    """LexisNexis until 2019: paper, date and headline; fields in capitals around the text; the copyright."""
    blocks = [block.strip() for block in re.split(r"\n\s*\n", text) if block.strip()]
    while blocks and COPYRIGHT.match(blocks[-1]):
        blocks.pop()
    date_at = next((n for n, block in enumerate(blocks[:5]) if DATE.match(block)), -1)
    fields: Fields = {}
    if date_at >= 0:
        papers = [block for block in blocks[:date_at] if not COPYRIGHT.match(block)]
        fields = {"publication": " ".join(papers), "date": blocks[date_at]}
    body: list[str] = []
    is_head = True
    for block in blocks[date_at + 1 :]:
        label = FIELD.match(block)
        if not label or not label[0].isupper():
            body.append(block.removeprefix("BODY:").strip())
            continue
        if is_head:
            fields["title"], body, is_head = " ".join(body), [], False
        name, value = str(label.lastgroup), block[label.end() :]
        if name == "graphic":
            body.append(value)
        else:
            fields[name] = f"{fields.get(name, '')} {value}"
    return _article(fields | {"text": "\n\n".join(body)})


def _article(fields: Fields) -> Document:
    parts = (fields.get(name, "").strip() for name in ("title", "highlight", "text"))
    kept = ("title", "author", "publication", "section", "dateline", "publication_type", "released")
    date = DATE.match(fields.get("date", ""))
    return Document(
        text=re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, parts))),
        date=date[0] if date else None,
        metadata=filled({name: " ".join(fields.get(name, "").split()) for name in kept}),
    )
