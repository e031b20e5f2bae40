import openpyxl
import polars as pl
import pytest

from wordtide.present.tables import write_table


@pytest.mark.parametrize("text", ["word " * 20_000, "😀" * 20_000, "α" * 32_768], ids=range(3))
def test_a_cell_too_long_for_excel_goes_on_in_further_columns(tmp_path, capsys, text):
    write_table(pl.DataFrame({"text": [text, "short"], "year": [1850, 1900]}), tmp_path / "t.xlsx")
    header, long, short = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    assert (header[:2], header[-1]) == (("text", "text (part 2)"), "year")
    assert ("".join(long[:-1]), long[-1]) == (text, 1850)
    assert all(len(part.encode("utf-16-le")) <= 2 * 32_767 for part in long[:-1])
    assert [*filter(None, short)] == ["short", 1900]
    assert 'goes on in "text (part 2)"' in capsys.readouterr().err
