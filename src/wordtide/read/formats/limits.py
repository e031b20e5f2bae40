"""A file's bytes, and how many of them the readers will take."""

from collections.abc import Iterator
from functools import partial

from wordtide.errors import InputError
from wordtide.read.sources import Source

BLOCK_BYTES = 1 << 16
MAX_WHOLE_BYTES = 2 << 30
"""A plain text or a packed PDF, which is held in memory."""
MAX_MARKUP_BYTES = 256 << 20
"""The markup of one document, unpacked. Its tree takes several times as much memory."""
MAX_DEPTH = 256
MAX_HTML_DEPTH = 2048
"""Nested elements. libxml2 enforces both."""


def too_large(limit: int) -> InputError:
    return InputError(
        f"The file holds more than {limit >> 20:,} MB when unpacked, the limit for one document. "
        "Split it into smaller files."
    )


def blocks_of(source: Source, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    with source.open() as stream:
        # Unlike read, read1 hands over what it has before it meets a break.
        yield from iter(partial(getattr(stream, "read1", stream.read), size), b"")


def head_of(source: Source, size: int = BLOCK_BYTES) -> bytes:
    """The first bytes or, if a packed file breaks among them, those before the break."""
    head = b""
    try:
        for block in blocks_of(source, size):
            head += block
            if len(head) >= size:
                break
    except InputError:
        if not head:
            raise
    return head[:size]


def whole(source: Source, limit: int = MAX_WHOLE_BYTES) -> bytes:
    """All of a file, counting its bytes rather than trusting a stated size."""
    blocks = []
    size = 0
    for block in blocks_of(source, 16 * BLOCK_BYTES):
        size += len(block)
        if size > limit:
            raise too_large(limit)
        blocks.append(block)
    return b"".join(blocks)
