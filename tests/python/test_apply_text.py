"""Text files as people and spreadsheets save them."""

import numpy as np
import pandas as pd
import pytest

from command_line import warpladder
from warpladder._commands import apply
from warpladder._commands.apply import files
from warpladder._commands.apply.text import body, source
from warpladder._commands.apply.text.layout import Layout
from warpladder._system.errors import UnusableError

SQUARE = [[1, 2], [3, 4]]


@pytest.fixture
def read(tmp_path):
    def read(content, **layout):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return files.read(path, Layout(**layout), 1000).values

    return read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff1,2\r\n3,4\r\n",
        "1,2\r3,4",
        "1;2\n3;4\n",
        "1\t2\n3\t4\n",
        "1|2\n3|4\n",
        "  1   2\n  3   4\n",
        "1, 2\t\n3,\t4\t\n",
        '"1","2"\n"3","4"\n',
        "1,2,\n3,4,\n",
        ",1,2\n,3,4\n",
        "\n1,2\n,\n\n3,4\n\n",
        "a,b\n1,2\n3,4\n",
        "Results; final, 2024\n\na\tb\n1\t2\n3\t4\n",
        "Export\n\n1,2\n3,4\n",
        "sep=,\n1,2\n3,4\n",
        "Run 7 of 9\n1 2\n3 4\n",
        "Results, final\nleft,right\n1,2\n3,4\n",
        "sep=;\na;b\n1;2\n3;4\n",
        "# a b\n1.000000e+00 2.000000e+00\n# more\n3.0 4.0\n",
        ",a,b\n0,1,2\n1,3,4\n",
        ",a,b\n2,1,2\n7,3,4\n",
        ",a,b\n2024-01-01,1,2\n2024-01-02,3,4\n",
        ",0,1\n0,1,2\n1,3,4\n",
        "0,1\n1.0,2.0\n3.0,4.0\n",
        "Unnamed: 0,a,b\n0,1,2\n1,3,4\n",
        '"","a","b"\n"1",1,2\n"2",3,4\n',
        '"";"a";"b"\n"4";1,0;2\n"9";3;4\n',
        '"a" "b"\n"1" 1 2\n"2" 3 4\n',
        '"a"\t"b"\n"Mazda RX4"\t1\t2\n"Valiant"\t3\t4\n',
        "a\tb\n1\t1\t2\n2\t3\t4\n",
        "#made by hand\n1,2\n# 5 is left out\n3,4\n",
        " 1 ; 2 \n 3\u00a0;4\n",
        "1\t2\r\n3\t4\r\n".encode("utf-16"),
        "Größe;Höhe\n1;2\n3;4\n".encode("cp1252"),
    ],
)
def test_every_form_of_one_table_reads_the_same(read, content):
    values = read(content)
    assert (values.tolist(), values.dtype) == (SQUARE, np.int64)


@pytest.mark.parametrize(
    ("content", "layout", "expected"),
    [
        ("1,5;2\n3;\u22124,25", {}, [[1.5, 2], [3, -4.25]]),
        ("1.234,5;2.000", {}, [[1234.5, 2000]]),
        ('"1,234.5",2', {}, [[1234.5, 2]]),
        ("1\u00a0234,5;1'000", {}, [[1234.5, 1000]]),
        ("1.234\n2.500", {}, [[1.234], [2.5]]),
        ("1,234\t2", {"decimal": "."}, [[1234, 2]]),
        ("x\n1,5\n2", {"decimal": ","}, [[1.5], [2]]),
        ("9007199254740993\n-1", {}, [[2**53 + 1], [-1]]),
        ("18446744073709551615 0", {}, [[2**64 - 1, 0]]),
        ("1e30,-Inf", {}, [[1e30, -np.inf]]),
        ("0,1\n1,2\n3,4", {"skip": 1}, SQUARE),
        ("Title\nday,Low,high\nMon,1,2\n,3,4", {"columns": ("low", "3")}, SQUARE),
        ("Mon,1,2\nTue,3,4", {"columns": ("2", "3"), "header": False}, SQUARE),
        ("2024-01-01,1,2\n2024-01-02,3,4", {"columns": ("2", "3")}, SQUARE),
        ("site,1998,1999\nx,1,2\ny,3,4", {"columns": ("1998", "1999")}, SQUARE),
        ("0,1\n1,2\n3,4", {"header": True}, SQUARE),
        ("1,2\n#5,6\n3,4", {"comments": True}, SQUARE),
        ("1,2\n?,?\n3,4\nSource: me", {"skip_lines": frozenset({2, 4})}, SQUARE),
        ("name,v\nAnn,1\nBob,2\nCarol,3", {"columns": ("v",)}, [[1], [2], [3]]),
        ("name,v\nAnn,5\nBob,7\nMax,9", {"columns": ("v",)}, [[5], [7], [9]]),
        ('"n"\n"x" 2001\n"y" 7', {}, [[2001], [7]]),
        ("Depths in the lake\ndepth\n1\n2", {}, [[1], [2]]),
        ('"a" "b"\n"1" 5 "a \\"b\\""\n"2" 6 "c"', {"columns": ("a",)}, [[5], [6]]),
        ('"a"\t"b"\n"1"\t10\t200\n"2"\t30\t400\n', {"columns": ("b",)}, [[200], [400]]),
        ("order,qty\n#101,20\n# late\n#102,40", {"columns": ("qty",)}, [[20], [40]]),
        ("order,qty\n#101,20\nA103,5", {"columns": ("qty",), "comments": True}, [[5]]),
        ("order,qty\n#101,20\n103,5", {"columns": ("qty",), "comments": False}, [[20], [5]]),
        ("day,v\nMon,1\nTue,2\nTotal,3", {"columns": ("v",)}, [[1], [2]]),
        ("day,v\nMon,1\nTue,2\nTotal,4", {"columns": ("v",), "all_rows": True}, [[1], [2], [4]]),
        ("#,qty\n1,20", {"columns": ("qty",)}, [[20]]),
        ("title,genres,v\nx,a|b,1\ny,c|d,2\nz,e,3", {"columns": ("v",)}, [[1], [2], [3]]),
        ("name,tags,v\nx,1;2;3,1\ny,4;5;6,2", {"columns": ("v",)}, [[1], [2]]),
        ('note,v\n"two\nlines",1\nx,2', {"columns": ("v",)}, [[1], [2]]),
        ("1,234\n12,000", {"separator": "none", "decimal": "."}, [[1234], [12000]]),
        ("1,234\n12,000", {"separator": ","}, [[1, 234], [12, 0]]),
        ("100,200\n300,400", {}, [[100, 200], [300, 400]]),
        ("0,1\n1,2", {"holds_pairs": True}, [[0, 1], [1, 2]]),
        (",a\n2,10\n5,20", {"row_names": False}, [[2, 10], [5, 20]]),
        ("id,a\n2,10\n5,20", {"row_names": True}, [[10], [20]]),
        (",".join(["1"] * 300) + "\n" + ",".join(["2"] * 300), {}, [[1] * 300, [2] * 300]),
        ("\n \n", {}, []),
    ],
)
def test_numbers_as_they_are_written(read, content, layout, expected):
    assert read(content, **layout).tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,2\n\n3\n4,5\n6,7\n", "line 3 has 1 column, but line 4 has 2"),
        ("1,2\n3,4,5\n6,7\n8,9\n", "line 2 has 3 columns"),
        ("a,b\n1,2\n3,x\n", "line 3, column 2: 'x' is not a number"),
        ("x,2\n3,4\n", "line 1, 'x,2', could be the header or data"),
        ("1O\n2\n", "line 1, column 1: '1O'"),
        ("value\nabout 1.5\n2\n", "line 2, column 1: 'about 1.5'"),
        ("#N/A\n2\n", "line 1, column 1: '#N/A'"),
        ("1\n2\nthree\n4\n", "line 3, column 1"),
        ("1,2,3\n4,,6\n", "line 2, column 2: the cell is empty"),
        ("1_000\n2\n", "'1_000' is not a number"),
        ("day,low\nMon,1\nTue,2\n", "column 1 holds text.*--column"),
        ("price\n1,5\n2,5\n", "if a line is one number.*--decimal ,"),
        ("1,234\t5\n", "decimal or a thousands mark"),
        ("1.234;5\n", "decimal or a thousands mark"),
        ("1.5;2,5\n", "column 2: '2,5' has a different decimal mark"),
        ("1\n99999999999999999999\n", "line 2, column 1.*64 bits"),
        ("1\n1e999\n", "line 2, column 1.*too large"),
        ("1,234\n2,500\n12,000\n", "one number or two.*--separator none"),
        ("a\tb\n2\t1\t2\n7\t3\t4\n", "--row-names"),
        ('a,b\n1,2\n"3\n",x\n', "line 3, column 2"),
        ("1,2\n" * 300 + "1,2,3\n", "line 301 has 3 columns"),
        ("1,2\n" * 300 + "1,2,3,4,5\n", "line 301 has 5 columns"),
        (",2\n" * 300 + "1,2\n", "line 301, column 1 is filled"),
        ('1,2\n3,"4\n', "cannot be split"),
        ("hello\nworld\n", "no numbers"),
        (b"PK\3\4....", "workbook"),
        (b"\x1f\x8b\x08\x00\x00\x00\x00", "not text"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(read, content, message):
    with pytest.raises(UnusableError, match=rf"data\.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("site,1998,1999\nx,6,2\ny,3,8", "2", "line 1.*--header.*--no-header"),
        ("1998,1999\n6,2\n3,8", "2", "line 1.*--header"),
        ("0,1,2\n6,2,1\n3,8,5", "3", "line 1.*--header"),
        ("5,25\n0.5,0.2\n0.3,0.8", "2", "line 1.*--header"),
        ("Rain\nsite\t1998\nx\t6\ny\t3", "2", "line 2.*--skip 1 --header"),
        ("Year,2024\nleft,right\n1,2\n3,4", "2", "--skip 1 if it is a title"),
        ("site,1998\nx,6\nsite,1998\ny,3", "1998", "line 3 repeats the header"),
        ("key,n\np,3\nq,later\n7,6\n8,9", "2", "line 3, column 2: 'later'"),
        ("key,n\nq,later\n7,6\n8,9", "2", "line 2, column 2: 'later'"),
        ("n\nlater\n6\n9", "1", "line 2, column 1: 'later'"),
        ("key,n\np,3,4,5\nq,6\nr,7", "n", "line 2 has 4 columns"),
        ("key,n,m\np,3,4\nq,6\nr,7,1\ns,2,2", "n", "line 3 has 2 columns"),
        ("key,n\np,3,25\nq,6,5", "n", "one column more.*--row-names"),
        ("key,n\n1,3,25\n2,6,5", "n", "one column more"),
        ("key,n\np,$3,250\nq,$6,500", "n", "one column more"),
        ("a,b\n1,5,2,5\n3,5,4,5", "1", "line 1 has 2 columns"),
        ("key|n|m\np|4.100|0,5\nq|7.250|2,5", "n", "thousands mark; give --decimal"),
        ("key\tn\np\t4.100\nq\t950", "n", "thousands mark"),
        ("n\n100\n200 300\n400\n500", "n", "line 3 has 2 columns"),
        ("key,n\np,3\nq,9\nSum,12\nMean,6", "n", "--all-rows.*--skip-lines 4,5 "),
        ("key,n\np,3\nq,9\nEast total,12\nr,1\nWest total,1", "n", "--skip-lines 4,6 "),
        ("key,n\np,3\nq,9\nMax,9", "n", "--skip-lines 4 "),
        ("key,n\np,3\nq,9\nCymedr,6", "n", "--skip-lines 4 "),
        ("key,n\nAnn,3\nCarl,9\nDinah,8\nCymedr,6.67", "n", "--skip-lines 5 "),
        ("key,n\n#7,3\n8,9", "n", "--comments.*--no-comments"),
        ('key,n,note\np,3,"big\nq,9,small', "n", "line 2 cannot be split"),
    ],
)
def test_a_choice_of_column_hides_no_second_reading(read, content, column, message):
    with pytest.raises(UnusableError, match=message):
        read(content, columns=(column,))


def test_the_flags_for_reading_reach_the_reader(monkeypatch):
    requests = []
    monkeypatch.setattr(apply, "apply", requests.append)
    flags = "--no-header", "--skip-lines", "4,9", "--skip-lines", "2", "--all-rows"
    warpladder("apply", "matching", "a.csv", *flags)
    assert requests[0].layout == Layout(header=False, skip_lines={2, 4, 9}, all_rows=True)
    assert requests[0].layout.holds_pairs
    assert warpladder("apply", "sum", "a.csv", "--skip-lines", "last").status == 2


def test_an_unknown_column_lists_the_known_ones(read):
    with pytest.raises(UnusableError, match="from 1 to 2, or one of 'a', 'b'"):
        read("a,b\n1,2\n", columns=("c",))


def test_whatever_is_left_out_is_said(read, capsys):
    read(",a,b\n0,1,2\n1,3,4\n")
    said = capsys.readouterr().err
    assert "line 1, ',a,b', as the header" in said
    assert "left out the first column" in said
    read("depth\n\n5\n# why\n9\n")
    said = capsys.readouterr().err
    assert "left out 2 lines with no row" in said


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("index", [True, False])
def test_whatever_pandas_saves_reads_back(read, monkeypatch, separator, index):
    monkeypatch.setattr(body, "_CELLS_AT_ONCE", 50)
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 3)))
    frame = frame[frame[0] > -1]
    decimal = "," if separator == ";" else "."
    for one in (frame, frame.add_prefix("x")):
        assert np.array_equal(read(one.to_csv(sep=separator, index=index, decimal=decimal)), one)


@pytest.mark.parametrize("content", ["1,2\n3,4\n", '"1",2\n3,4\n'])
@pytest.mark.parametrize(("module", "limit"), [(source, "MOST_BYTES"), (source, "MOST_VALUES")])
def test_text_past_a_limit_is_refused(read, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(UnusableError, match="at most"):
        read(content)
