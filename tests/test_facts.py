import invented
from lxml import etree

from wordtide import Study


def test_a_result_carries_its_facts_also_from_the_cache(own_mice):
    fresh, cached = (Study(own_mice.folder).changes(*invented.PERIODS, unit="id") for _ in range(2))
    assert fresh.facts == cached.facts
    assert cached.periods == tuple(invented.PERIODS)
    assert cached.unit.name == "document"
    assert all(warning.remedy for warning in cached.warnings) and cached.warnings
    assert {str(cached.unit), *map(str, cached.warnings)} <= set(cached.notes)


def test_a_chart_is_captioned_from_the_facts_and_not_from_the_notes(mice, tmp_path):
    result = mice.changes("side=left", "side=right", top=3)
    result.notes.clear()
    result.plot(tmp_path / "chart.svg")
    assert "Comparing side=left with side=right. Gained" in "".join(
        etree.parse(tmp_path / "chart.svg").getroot().itertext()
    )
