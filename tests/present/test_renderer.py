import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from wordtide.present.charts import renderer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")


def labelled(text):
    return {"title": text, "data": {"values": []}, "mark": "point"}


def limited(*arguments):
    """Run Python with 6 GB of address space."""
    command = ["sh", "-c", 'ulimit -v 6291456; exec "$@"', "sh", sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_each_thread_gets_its_own_picture():
    titles = [f"chart {number}" for number in range(8)]
    with ThreadPoolExecutor(4) as threads:
        pictures = list(threads.map(renderer.svg, map(labelled, titles)))
    assert all(title in picture for title, picture in zip(titles, pictures, strict=True))


def test_a_failure_spares_the_next_chart():
    with pytest.raises(renderer.Stopped, match="conversion failed"):
        renderer.svg({"mark": "no such mark"})
    assert "afterwards" in renderer.svg(labelled("afterwards"))


def test_with_little_address_space_a_plot_fails_with_the_cause_after_its_table(mice, tmp_path):
    done = limited("-m", "wordtide", "frequency", mice.folder, "mouse", "--plot", tmp_path / "chart.png")
    assert (done.returncode, "1900-1949" in done.stdout, list(tmp_path.iterdir())) == (1, True, [])
    assert "`ulimit -v` allows 6.0 GB" in done.stderr
    assert "Traceback" not in done.stderr


def test_with_little_address_space_a_report_has_tables_for_charts(mice, tmp_path):
    path = tmp_path / "report.html"
    assert limited("-m", "wordtide", "report", mice.folder, "-o", path, "--top", 1).returncode == 0
    page = html.parse(path).getroot()
    assert "`ulimit -v` allows 6.0 GB" in page.text_content()
    assert page.xpath("//figure/details[@open]//td")
    assert not page.xpath("//figure//svg")
