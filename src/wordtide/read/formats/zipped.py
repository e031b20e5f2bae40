"""Tell the formats that are zips apart."""

import zipfile
import zlib
from collections.abc import Iterator

from wordtide.errors import InputError
from wordtide.read.document import Document
from wordtide.read.formats import docx, epub, odt
from wordtide.read.formats.package import Package
from wordtide.read.sources import Source
from wordtide.settings import Intake


def read(source: Source, intake: Intake) -> Iterator[Document]:
    try:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            if any(info.flag_bits & 1 for info in archive.infolist()):
                raise InputError("The file is a zip with a password. Unpack it, and add what it holds.")
            document = _document(Package(archive))
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            "The file starts like an EPUB, DOCX or ODT file, but is cut short or damaged. Download it again."
        ) from error
    if not document.text:
        raise InputError(
            "The file holds no text, perhaps only pictures. Save it as a PDF, to be read by OCR."
        )
    yield document


def _document(package: Package) -> Document:
    if epub.CONTAINER in package:
        return epub.document(package)
    if docx.main_part(package):
        return docx.document(package)
    if odt.is_text(package):
        return odt.document(package)
    if "ppt/presentation.xml" in package or "content.xml" in package:
        raise InputError("The file holds slides, a drawing or a sheet. Save it as PDF or CSV, and add that.")
    raise InputError(
        "The file is a zip, but not EPUB, DOCX or ODT. If it is a document, save it as DOCX. "
        "If it is an archive of files, rename it to .zip."
    )
