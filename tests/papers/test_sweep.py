import json

import numpy as np
import pytest

from wordtide.cli import main
from wordtide.embed.vectors import Vectors
from wordtide.errors import SettingError
from wordtide.evaluate import quality


def test_twins_take_half_of_each_words_uses(swedish):
    stream = swedish.inquiry.texts.stream(swedish.inquiry.texts.documents)
    words = ["resa", "glad"]
    split = quality.with_twins(stream, words)
    assert len(split.words) == len(stream.words) + 2
    for twin in (len(stream.words), len(stream.words) + 1):
        (row,) = set(stream.ids[split.ids == twin])
        assert stream.words[row] in words
        assert abs(split.counts[twin] - stream.counts[row] / 2) <= 0.5

    matrix = np.eye(len(split.words), dtype=np.float32)
    for twin in (-1, -2):
        matrix[twin] = matrix[stream.ids[split.ids == len(split.words) + twin][0]]
    assert quality.twin_score(Vectors(split.words, matrix), words) == 1
    assert quality.twin_score(Vectors(split.words, matrix), [*words, "absent", "too"]) == 0.5


def test_a_sweep_changes_one_setting_at_a_time(swedish, tmp_path, capsys):
    near = [("resa", "tåg"), ("musik", "piano"), ("lag", "skatt"), ("barn", "hem"), ("notis", "spalt")]
    lines = [f"{a} {b} 9\n{a} {near[n - 1][1]} 1\n" for n, (a, b) in enumerate(near)]
    (tmp_path / "pairs.txt").write_text("".join(lines), encoding="utf-8")
    options = ["--vary", "rate=0.000001", "min-count=340", "--similarity", str(tmp_path / "pairs.txt")]
    main(["sweep", str(swedish.folder), "1880", *options, "--format", "json"])
    base, frozen, fewer = json.loads(capsys.readouterr().out)
    assert [row["setting"] for row in (base, frozen, fewer)] == ["defaults", "rate", "min-count"]
    assert base["pairs"] > 0.8 > frozen["pairs"]
    assert (
        fewer["words"]
        == sum(row.count >= 340 for row in swedish.frequency("*", period="1880"))
        < base["words"]
    )


@pytest.mark.parametrize(
    "vary", [{"size": [3]}, {"dim": ["many"]}, {"dim": [0]}, {"hierarchical": ["perhaps"]}]
)
def test_a_bad_grid_is_refused_before_training(swedish, vary):
    with pytest.raises(SettingError):
        swedish.sweep(vary=vary)
