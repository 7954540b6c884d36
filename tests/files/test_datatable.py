import pytest

from regquiz.errors import RegquizError
from regquiz.files.datatable import read_numeric_table


@pytest.fixture
def read(tmp_path):
    def read(text, target="y", features=()):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_numeric_table(tmp_path / "data.csv", target, features)

    return read


def test_unusable_columns_and_rows_are_left_out_and_noted(read):
    table = read("Trial, 2026\nID;Acid;site;k;Y\n1;0,5;a;1;1,250\n2;NA;b;1;2\n3;−1,5;c;1;1.000,5\nTotal;-1;;3;1003,75")
    assert (table.features, table.target, table.X, table.y) == (["Acid"], "Y", [[0.5], [-1.5]], [1.25, 1000.5])
    for left_out in ("'ID'", "'site'", "'k'", "(1 of 3): 4", "Row 6"):
        assert left_out in " ".join(table.notes)


def test_named_features_keep_their_order_and_ignore_gaps_elsewhere(read):
    table = read("a,b,c,y\n1,2,,1.125\n3,5,,2.250", features=["B", "a"])
    assert (table.features, table.X, table.y, table.notes) == (["b", "a"], [[2, 1], [5, 3]], [1.125, 2.25], [])


def test_thousands_follow_the_decimal_mark_shown_elsewhere(read):
    assert read('x,y\n0.5,"1,234"\n0.7,"2,000"').y == [1234, 2000]
    assert read("x;y\n0,5;1.234\n0,7;2.000").y == [1234, 2000]


def test_an_unlabelled_total_is_no_observation(read):
    assert read("x,y\n1,2\n2,5\n4,1\n7,8").y == [2, 5, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x;y\n1;1,234\n2;2,000", "row 2, column 'y': '1,234' could be 1.234 or 1234"),
        ("x,y\n1,2\n2O,3\n4,5", "row 3, column 'x': '2O' is not a number"),
        ("x,y\n1,2\n1e999,3\n4,5", "'1e999' is not a number"),
        ("x,y\n1,2\n0,5,3\n4,5", "row 3 has more cells"),
        ("x,x,y\n1,2,3\n2,3,4", "2 columns called 'x'"),
        ("x,z\n1,2\n2,3", "no column 'y'"),
        ("x,y\n1,2\n2,2", "one value throughout"),
        ("x,y\n1,\n2,", "'y' has no values"),
        ("x,y\na,1\nb,2", "no numeric column"),
    ],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(RegquizError, match=cause):
        read(text)
