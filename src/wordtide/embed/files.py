"""Vector files of other tools: word2vec text and binary, GloVe, and fastText's .vec and .bin."""

import mmap
import re
import struct
from pathlib import Path

import numpy as np
import polars as pl

from wordtide.embed.subwords import Ngrams, ngram_buckets, word_means
from wordtide.embed.vectors import Vectors
from wordtide.errors import InputError, SettingError
from wordtide.files import atomic

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_FASTTEXT_HEADER = struct.Struct("<14id3i2q")
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\d+)[ \t]+(\d+)[ \t\r]*\n")
_SPACE = re.compile(r"[ \t\n\r\v\f]")
_ROWS_AT_ONCE = 20_000
_MOST_DIMENSIONS = 1_000_000
_LONGEST_NGRAM = 100
ENDINGS = (".vec", ".txt", ".bin")


def write_vectors(vectors: Vectors, path: Path | str) -> None:
    """Write word2vec text (.vec, .txt) or binary (.bin). A space within a word becomes _."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in ENDINGS:
        raise SettingError(
            f"Cannot tell the format from the name {path.name}. End it in .vec for text or .bin for binary."
        )
    words = [_SPACE.sub("_", word) for word in vectors.words]
    matrix = np.asarray(vectors.matrix, "<f4")
    try:
        with atomic(path) as temporary, temporary.open("wb") as file:
            file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
            if suffix == ".bin":
                file.writelines(
                    word.encode() + b" " + row.tobytes() + b"\n"
                    for word, row in zip(words, matrix, strict=True)
                )
            else:
                table = pl.DataFrame(matrix, orient="row").insert_column(
                    0, pl.Series("word", words, pl.String)
                )
                table.write_csv(file, include_header=False, separator=" ", quote_style="never")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def read_vectors(path: Path | str) -> Vectors:
    """Read any of the formats, chosen by content. Half a character in a word becomes U+FFFD."""
    try:
        with Path(path).open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with np.errstate(over="ignore", invalid="ignore"):  # Such numbers are refused below.
            vectors = _read_fasttext(data) if data[:4] == _FASTTEXT_MAGIC else _read_word2vec(data)
        if not vectors.matrix.size:
            raise ValueError("it holds no vectors")
        if not np.isfinite(vectors.matrix).all():
            raise ValueError("some of its numbers are NaN or infinite")
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    except (ValueError, struct.error) as error:
        raise InputError(
            f"Cannot read vectors from {path}: {error}. "
            "Give a complete, uncompressed word2vec, GloVe or fastText file."
        ) from error
    return vectors


def _decode(word: bytes) -> str:
    return word.decode("utf-8-sig", errors="replace")


def _numbers_at_end(line: bytes) -> int:
    """How many fields after the first are numbers, counted from the end."""
    fields = line.split()[:0:-1]
    for count, field in enumerate(fields):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _read_word2vec(data: mmap.mmap) -> Vectors:
    header = _HEADER.match(data[:100])
    start = header.end() if header else 0
    data.seek(start)
    line = data.readline()
    numbers = _numbers_at_end(line)
    data.seek(start)
    if not header:
        if not numbers:
            raise ValueError("its first line is neither two sizes nor a word and its numbers")
        return _read_text(data, numbers, first_line=1)
    count, dim = int(header[1]), int(header[2])
    _check_sizes(count, dim, len(data))
    if numbers > dim:
        raise ValueError(f"it promises {dim} dimensions but its first word has {numbers} numbers")
    # Raw floats can begin with a digit and a line feed, but hardly with two numbers.
    vectors = (
        _read_text(data, dim, first_line=2) if numbers >= min(dim, 2) else _read_binary(data, count, dim)
    )
    if len(vectors.words) != count:
        raise ValueError(f"it promises {count:,} words but holds {len(vectors.words):,}")
    return vectors


def _check_sizes(count: int, dim: int, file_size: int) -> None:
    if not 0 < dim <= _MOST_DIMENSIONS:
        raise ValueError(f"it promises {dim:,} dimensions, and 1 to {_MOST_DIMENSIONS:,} can be read")
    if not 0 <= count * dim <= file_size:
        raise ValueError(
            f"it promises {count:,} words of {dim:,} dimensions but has only {file_size:,} bytes"
        )


def _read_text(data: mmap.mmap, dim: int, first_line: int) -> Vectors:
    words, numbers = [], bytearray()
    for number, line in enumerate(iter(data.readline, b""), first_line):
        # From the right, because some GloVe words hold spaces.
        fields = line.rsplit(None, dim)
        if not fields:
            continue
        try:
            numbers += np.array(fields[1:], np.float32).reshape(dim).tobytes()
        except ValueError:
            raise ValueError(f"line {number:,} is not a word and {dim} numbers") from None
        words.append(_decode(fields[0]))
    return Vectors(words, np.frombuffer(numbers, np.float32).reshape(len(words), dim))


def _read_binary(data: mmap.mmap, count: int, dim: int) -> Vectors:
    words: list[str] = []
    numbers = bytearray()
    place = data.tell()
    while len(words) < count:
        space = data.find(b" ", place)
        end = space + 1 + 4 * dim
        if space < 0 or end > len(data):
            break
        words.append(_decode(data[place:space].lstrip(b"\n")))
        numbers += data[space + 1 : end]
        place = end
    return Vectors(words, np.frombuffer(numbers, "<f4").reshape(len(words), dim))


def _read_fasttext(data: mmap.mmap) -> Vectors:
    """The n-gram rows stay in the file, mapped."""
    _, _, dim, *_, buckets, minn, maxn, _, _, entries, size, _, _, pruned = _FASTTEXT_HEADER.unpack_from(data)
    _check_sizes(size, dim, len(data))
    if not (size <= entries <= len(data) and buckets >= 0 and pruned <= len(data)):
        raise ValueError("the sizes in its header do not fit the file")
    if not (0 <= minn <= _LONGEST_NGRAM and 0 <= maxn <= _LONGEST_NGRAM):
        raise ValueError(
            f"it promises n-grams of {minn:,} to {maxn:,} letters, and 0 to {_LONGEST_NGRAM} can be read"
        )
    words, place = [], _FASTTEXT_HEADER.size
    for _ in range(entries):
        end = data.find(b"\0", place)
        if end < 0:
            raise ValueError("it ends inside its list of words")
        words.append(_decode(data[place:end]))
        place = end + 10  # the NUL, a count and a type
    del words[size:]  # a classifier's labels
    quantised, height, width = struct.unpack_from("<?2q", data, place + 8 * max(pruned, 0))
    if quantised or pruned >= 0:
        raise ValueError("it is a quantised fastText model (.ftz)")
    if (height, width) != (size + buckets, dim) or place + 17 + 4 * height * width > len(data):
        raise ValueError("its matrix is cut short or has the wrong size")
    rows = np.frombuffer(data, "<f4", height * width, place + 17).reshape(height, width)
    matrix = np.array(rows[:size])
    if not (maxn and buckets):
        return Vectors(words, matrix)
    for start in range(0, size, _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        owners, found = ngram_buckets(words[part], minn, maxn, buckets)
        real = np.array([word != "</s>" for word in words[part]])[owners]
        matrix[part] = word_means(matrix[part], rows[size:], owners[real], found[real])
    return Vectors(words, matrix, Ngrams(minn, maxn, buckets, np.arange(buckets), rows[size:]))
