"""The other files of a TEI corpus: the one that includes its texts, and its lists of people and parties."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from wordtide.errors import InputError
from wordtide.read.formats.limits import blocks_of
from wordtide.read.formats.markup import Element, finished, id_of, local, tree
from wordtide.read.sources import Source

INCLUDE = "{http://www.w3.org/2001/XInclude}include"


def included(corpus: Source) -> tuple[list[Source], list[Source]]:
    """The files that a corpus includes in its header, and those that are its texts.

    There are none if it holds texts itself. Only files under its own folder count.
    """
    lists: list[Source] = []
    texts: list[Source] = []
    for elements in finished(blocks_of(corpus), None, INCLUDE, "{*}TEI"):
        for element in elements:
            if element.tag != INCLUDE:
                return [], []
            if file := corpus.beside(unquote(element.get("href", ""))):
                (texts if local(element.getparent()) == "teiCorpus" else lists).append(file)
    return lists, texts


def corpus_header(corpus: Source) -> Element:
    root = _tree(corpus, _version(corpus))
    return next(root.iterchildren("{*}teiHeader"), root.makeelement("teiHeader"))


def speaker_lists(sitting: Source) -> list[dict[str, Element]]:
    """People and organisations by id, from the corpus file or, failing that, by ParlaMint's file names."""
    if sitting.corpus:
        hrefs = [unquote(e.get("href", "")) for e in corpus_header(sitting.corpus).iter(INCLUDE)]
        files = [sitting.corpus, *map(sitting.corpus.beside, hrefs)]
    elif country := re.match(r"ParlaMint-[A-Z]+(-[A-Z]+)?", sitting.name):
        names = [country[0] + end for end in ("-listPerson.xml", "-listOrg.xml", ".xml", ".ana.xml")]
        files = [sitting.beside(name, levels_up=up) for name in names for up in (0, 1)]
    else:
        files = []
    lists = []
    for file in filter(None, files):
        with suppress(InputError):  # The speeches then say that their speakers are unknown.
            lists.append(_listed_in(file, _version(file)))
    return lists


def by_id(root: Element) -> dict[str, Element]:
    return {name: element for element in root.iter("{*}person", "{*}org") if (name := id_of(element))}


def _version(file: Source) -> int:
    return file.path.stat().st_mtime_ns


@lru_cache(maxsize=4)
def _tree(file: Source, version: int) -> Element:
    return tree(file)


@lru_cache(maxsize=32)
def _listed_in(file: Source, version: int) -> dict[str, Element]:
    return by_id(tree(file))
