"""The other files of a TEI corpus: the one that includes its texts, and its lists of people and parties."""

from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from wordtide.errors import InputError
from wordtide.read.formats import parlamint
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
    for elements in finished(blocks_of(corpus), None, INCLUDE, "{*}TEI", event="start"):
        for element in elements:
            if element.tag != INCLUDE:
                return [], []
            if file := corpus.beside(unquote(element.get("href", ""))):
                (texts if local(element.getparent()) == "teiCorpus" else lists).append(file)
    return lists, texts


def corpus_header(corpus: Source) -> Element:
    root = _tree(*_key(corpus))
    return next(root.iterchildren("{*}teiHeader"), root.makeelement("teiHeader"))


def speaker_lists(sitting: Source) -> list[dict[str, Element]]:
    """People and organisations by id, from the corpus file or, failing that, by ParlaMint's file names."""
    if sitting.corpus:
        hrefs = [unquote(e.get("href", "")) for e in corpus_header(sitting.corpus).iter(INCLUDE)]
        files = [sitting.corpus, *map(sitting.corpus.beside, hrefs)]
    else:
        files = [*parlamint.list_files(sitting)]
    lists = []
    for file in filter(None, files):
        with suppress(InputError):  # The speeches then say that their speakers are unknown.
            lists.append(_listed_in(*_key(file)))
    return lists


def by_id(root: Element) -> dict[str, Element]:
    return {name: element for element in root.iter("{*}person", "{*}org") if (name := id_of(element))}


def _key(file: Source) -> tuple[Source, int]:
    """The same for a file however it was reached, until it changes. It keeps no temporary file alive."""
    bare = Source(path=file.path, member=file.member, name=file.name, stem="", tar=file.tar and str(file.tar))
    return bare, file.path.stat().st_mtime_ns


@lru_cache(maxsize=4)
def _tree(file: Source, version: int) -> Element:
    return tree(file)


@lru_cache(maxsize=8)
def _listed_in(file: Source, version: int) -> dict[str, Element]:
    return by_id(tree(file))
