"""Students' names in files and sheets."""

import pytest

from coursework.reports.folder import page_names
from coursework.spreadsheet import as_cell


def test_pages_have_distinct_portable_names():
    names = page_names(["Al", "al", "a:b", "a?b", "CON", "李" * 200, "李明"])
    assert len({name.lower() for name in names.values()}) == 7
    assert names["李明"] == "李明.html" and names["CON"] != "CON.html"
    assert all(len(n.encode()) < 255 and ":" not in n for n in names.values())


@pytest.mark.parametrize(
    "name, cell",
    [("=1", "'=1"), ("+1", "'+1"), (" -1", "' -1"), ("@a", "'@a"), ("a;=1", "a;'=1")],
)
def test_no_name_becomes_a_formula(name, cell):
    assert as_cell(name) == cell
    assert as_cell("Anne-Marie") == "Anne-Marie"
