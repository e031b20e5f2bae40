import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import tempfile
import zipfile

import pytest

from wordtide.errors import InputError
from wordtide.read import unpacking
from wordtide.read.sources import find_sources, stem_of
from wordtide.read.unpacking import zstd

TEXT = "Η κρίση ήταν μεγάλη.\n".encode() * 50


def write(root, *names, data=TEXT):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def content(source):
    with source.open() as stream:
        return stream.read()


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("name", "stem"),
    [("a.b.txt.gz", "a.b"), ("v1.2 notes.txt", "v1.2 notes"), ("A.TXT", "A"), ("lat_0400.0", "lat_0400.0")],
)
def test_stem_loses_only_known_extensions(name, stem):
    assert stem_of(name) == stem


def test_a_folder_is_walked_in_order_without_litter_studies_or_loops(tmp_path):
    write(tmp_path / "c", "b.txt", "1850/a.txt", ".DS_Store", "~$b.docx", "Thumbs.db", "x.pdf.part")
    write(tmp_path / "c", "__MACOSX/a.txt", "study/wordtide.json", "study/deep/t.parquet")
    (tmp_path / "c/1850/up").symlink_to(tmp_path / "c")
    found = find_sources([tmp_path / "c", tmp_path / "c/b.txt"])
    assert [(s.folders, s.name, s.label) for s in found] == [
        (("c", "1850"), "a.txt", "c"),
        (("c",), "b.txt", "c"),
    ]
    assert pickle.loads(pickle.dumps(found)) == found


def test_globs_home_and_names_with_brackets(tmp_path, monkeypatch):
    write(
        tmp_path, "c/1850/a.txt", "c/1900/b.txt", "c/1900/c.md", "c/s/wordtide.json", "c/s/d.txt", "[1].txt"
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for pattern in ("c/**/*.txt", "~/c/*/*.txt"):
        assert [s.folders for s in find_sources([pattern])] == [("c", "1850"), ("c", "1900")]
    assert [s.name for s in find_sources(["[1].txt"])] == ["[1].txt"]


def test_labels_tell_inputs_apart_without_absolute_paths(tmp_path):
    write(tmp_path, "x/text/a.txt", "y/text/b.txt", "z/1.txt", "z/2.txt", "z/3.txt")
    found = find_sources([tmp_path / "x/text", tmp_path / "y/text", *(tmp_path / "z").iterdir()])
    assert [s.label for s in found] == ["x/text", "y/text", "z", "z", "z"]


@pytest.mark.parametrize("missing", ["nowhere", "*.pdf"])
def test_a_missing_input_is_named(tmp_path, missing):
    with pytest.raises(InputError, match="Nothing was found"):
        find_sources([tmp_path / missing])


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_compression_is_known_by_content_and_damage_is_reported(tmp_path, compress):
    write(tmp_path, "a.txt", data=compress(TEXT))
    write(tmp_path, "b.txt.gz", data=compress(TEXT)[:-12])
    write(tmp_path, "c.txt.gz")
    sound, cut, plain = find_sources([tmp_path])
    assert content(sound) == content(plain) == TEXT
    with pytest.raises(InputError, match="cannot be unpacked"):
        content(cut)


def test_zip_members_keep_their_folders_but_an_epub_is_one_file(tmp_path):
    members = {"1850/å.txt.gz": gzip.compress(TEXT), "__MACOSX/._a": b"", "../../b.txt": TEXT, "e/": b""}
    found = find_sources([pack(tmp_path / "c.zip", members)])
    assert [(s.folders[1:], s.stem, content(s)) for s in found] == [
        (("c", "1850"), "å", TEXT),
        (("c",), "b", TEXT),
    ]
    (book,) = find_sources([pack(tmp_path / "book.zip", {"META-INF/container.xml": b"", "a.html": b""})])
    assert book.member is None


def test_a_zip_index_is_read_once_until_the_file_changes(tmp_path):
    path = pack(tmp_path / "c.zip", {f"{i}.txt": b"old" for i in range(300)})
    before = unpacking._open_archive.cache_info().misses
    assert {content(s) for s in find_sources([path])} == {b"old"}
    assert unpacking._open_archive.cache_info().misses == before + 1
    assert [content(s) for s in find_sources([pack(path, {"0.txt": b"new"})])] == [b"new"]


def test_what_cannot_be_opened_is_still_listed_and_says_why(tmp_path):
    write(tmp_path, "broken.zip", "x.tar.gz")
    pack(tmp_path / "outer.zip", {"inner.zip": b""})
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nothing")
    reasons = ["cannot be unpacked", "cannot be opened", "not nested", "cannot be unpacked"]
    for source, reason in zip(find_sources([tmp_path]), reasons, strict=True):
        with pytest.raises(InputError, match=reason):
            source.open()


def test_limits_on_size_and_layers(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", 10**5)
    write(tmp_path, "a.gz", data=bz2.compress(b"a" * 10**6))
    write(tmp_path, "b.gz", data=gzip.compress(gzip.compress(gzip.compress(gzip.compress(TEXT)))))
    for source, reason in zip(
        find_sources([tmp_path]), ["more than 100,000 bytes", "over 3 times"], strict=True
    ):
        with pytest.raises(InputError, match=reason):
            content(source)


@pytest.mark.parametrize("outer", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("inner", [gzip.compress, bz2.compress, bytes])
def test_any_compression_may_lie_inside_any_other(tmp_path, outer, inner):
    write(tmp_path, "a.txt", data=outer(inner(TEXT)))
    pack(tmp_path / "b.zip", {"b.txt": outer(inner(TEXT))})
    assert [content(source) for source in find_sources([tmp_path])] == [TEXT, TEXT]


def test_joined_bzip2_streams_are_read_to_the_end(tmp_path):
    write(tmp_path, "a.bz2", data=bz2.compress(TEXT) * 3)
    assert [content(source) for source in find_sources([tmp_path])] == [TEXT * 3]


def test_zstd_with_the_longest_window(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    packed = packer.compress(TEXT) + packer.flush()
    with pytest.raises(zstd.ZstdError, match="memory"):
        zstd.decompress(packed)
    write(tmp_path, "RC_2015-01.zst", data=packed)
    assert [(s.stem, content(s)) for s in find_sources([tmp_path])] == [("RC_2015-01", TEXT)]


def tar_of(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(data, str):
                entry.type, entry.linkname = tarfile.SYMTYPE, data
                archive.addfile(entry)
            else:
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "compress"), [("c.tar", bytes), ("c.tgz", gzip.compress), ("c.tar.zst", zstd.compress)]
)
def test_a_tar_is_read_like_a_zip_and_leaves_nothing_behind(tmp_path, monkeypatch, name, compress):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    members = {"./1850/å.txt.gz": gzip.compress(TEXT), "._a": b"x", "../b.txt": b"b", "link.txt": "b.txt"}
    write(tmp_path, name, data=compress(tar_of(members)))
    found = find_sources([tmp_path / name])
    expected = [(("c", "1850"), "å", TEXT), (("c",), "b", b"b")]
    assert [(s.folders[1:], s.stem, content(s)) for s in found] == expected
    sent = pickle.loads(pickle.dumps(found))
    del found
    assert not list((tmp_path / "temporary").iterdir())
    assert [content(source) for source in sent] == [TEXT, b"b"]


@pytest.mark.parametrize("length", [700, 1024, 1100])
def test_a_tar_that_is_cut_short_says_so(tmp_path, length):
    write(tmp_path, "c.tar", data=tar_of({"a.txt": b"a" * 400, "b.txt": b"b"})[:length])
    assert "cannot be unpacked" in find_sources([tmp_path])[0].problem
