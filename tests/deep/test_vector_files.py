import struct
import tracemalloc
from codecs import BOM_UTF8

import numpy as np
import pytest

from paraphrase.errors import InputError
from paraphrase.scorers.deep import vectors
from paraphrase.scorers.deep.vectors import read_vectors


def binary(*entries, between=b"\n"):
    rows = [word + b" " + struct.pack("<2f", *values) + between for word, values in entries]
    return f"{len(entries)} 2\n".encode() + b"".join(rows)


# The first number's bytes are two line feeds and two spaces, which a reader of text would trip over.
AWKWARD = struct.unpack("<f", b"\n\n  ")[0]
ENTRIES = [(b"Cat", (AWKWARD, 2)), (b"cat", (9, 9)), ("café".encode(), (-3, 0.5))]
TEXT = f"Cat {AWKWARD} 2\ncat 9 9\ncafé -3 0.5\n".encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", TEXT),
        ("windows.txt", TEXT.replace(b"\n", b"\r\n") + b"\r\n"),
        ("notepad.txt", BOM_UTF8 + TEXT),
        ("spaced.txt", b"\n" + TEXT.replace(b" ", b"  ").replace(b"\n", b"\n\n ")),
        ("tabs.vec", BOM_UTF8 + (b"3 2\n" + TEXT).replace(b" ", b"\t")),
        ("word2vec.vec", b"3 2\n" + TEXT.replace(b"\n", b" \n")),
        ("word2vec.bin", binary(*ENTRIES)),
        ("packed.BIN", binary(*ENTRIES, between=b"")),
    ],
)
def test_every_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = read_vectors(tmp_path / name).words(["café", "dog", "cat"])
    np.testing.assert_allclose(found, [[-3, 0.5], [0, 0], [AWKWARD, 2]], rtol=1e-6)
    assert found.dtype == np.float32


def test_a_glove_word_may_hold_spaces(tmp_path):
    (tmp_path / "glove.txt").write_text("the 1 2\n. . . 3 4\n")
    assert read_vectors(tmp_path / "glove.txt").words([". . ."]).tolist() == [[3, 4]]


def test_the_published_samples_load(mirror):
    glove = read_vectors(mirror / "vectors" / "glove-sample.txt")
    assert glove.vectors.shape[1] == 50
    assert glove.words(["the"])[0, :3] == pytest.approx([0.418, 0.24968, -0.41242])
    word2vec = read_vectors(mirror / "vectors" / "word2vec-sample.bin")
    assert word2vec.vectors.shape == (2747, 10)
    assert word2vec.words(["the"])[0, 0] == struct.unpack("<f", bytes.fromhex("b9c8d73e"))[0]


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(vectors, "COMMON_WORDS", 10)
    values = b"0.25 " * 100 if suffix == ".txt" else struct.pack("<100f", *[0.25] * 100)
    path = tmp_path / f"large{suffix}"
    path.write_bytes(b"10000 100\n" + b"".join(b"w%d %s\n" % (number, values) for number in range(10_000)))

    tracemalloc.start()
    table = read_vectors(path, wanted={"w9999"})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < path.stat().st_size / 20
    assert table.words(["w9", "w10", "w9999"])[:, 0].tolist() == [0.25, 0, 0.25]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "holds no vectors"),
        ("ragged.txt", b"a 1 2\nb 1\n", "vector 2 has 1 numbers and should have 2"),
        ("prose.txt", b"This is a letter.\n", "vector 1 holds something that is not a number"),
        ("nan.txt", b"a 1 2\nb nan 2\n", "vector 2 holds something that is not a number"),
        ("short.vec", b"3 2\na 1 2\n", "promises 3 vectors and holds 1"),
        ("cut.bin", binary(*ENTRIES)[:-4], "cut short"),
        ("headless.bin", TEXT, "does not open with a count"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_vectors(tmp_path / name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt cannot be read"):
        read_vectors(tmp_path / "absent.txt")
