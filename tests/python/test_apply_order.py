"""`apply` for segments, the sorts and unique."""

import numpy as np
import pytest

from applying import answer, array, in_a_fresh_folder, saved  # noqa: F401
from command_line import warpladder

FIVE = np.float32([1, 2, 4, 8, 16])


@pytest.mark.parametrize(
    ("offsets", "words"),
    [
        ("2\n0\n3\n", "never fall, but 2 at index 0 is followed by 0"),
        ("1\n3\n6\n", "must lie from 0 to 5"),
        ("0\n2.5\n5\n", "exact whole numbers"),
        ("start,end\n0,2\n2,5\n", "one column or one row"),
        ("", "one column or one row"),
        (np.uint64([0, 2**63]), "must lie from 0 to 5"),
    ],
)
def test_bad_offsets_are_refused(offsets, words):
    name = saved(offsets, "cuts.csv" if isinstance(offsets, str) else "cuts.npy")
    outcome = warpladder("apply", "segment_sum", saved(FIVE), name)
    assert (outcome.status, words in outcome.err, name in outcome.err) == (2, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "offsets",
    [
        "0\n2\n2\n5\n",
        "0,2,2,5\n",
        "0 2 2 5",
        "\ufeffoffset\r\n0\r\n2\r\n2\r\n5\r\n",
        ",0\n0,0\n1,2\n2,2\n3,5\n",
        '"","x"\n"1",0\n"2",2\n"3",2\n"4",5\n',
        "".join(f"{one:.18e}\n" for one in (0, 2, 2, 5)),
        np.uint16([0, 2, 2, 5]),
    ],
)
def test_offsets_as_people_save_them(offsets):
    name = saved(offsets, "cuts.csv" if isinstance(offsets, str) else "cuts.npy")
    assert array("segment_sum", saved(FIVE), name).tolist() == [3, 0, 28]


@pytest.mark.slow
def test_each_problem_on_segments():
    files = saved(FIVE), saved("0\n2\n5\n", "cuts.txt")
    assert array("segment_mean", *files).tolist() == [1.5, np.float32(28 / 3)]
    assert array("segment_min", *files).tolist() == [1, 4]
    assert array("segment_max", *files).tolist() == [2, 16]
    assert array("segment_scan", *files).tolist() == [1, 3, 4, 12, 28]
    outcome = warpladder("apply", "segment_sum", files[0], saved("0\n2\n", "starts.txt"))
    assert (outcome.out, "leaves 3 rows in no segment" in outcome.err) == ("3.0\n", True)


@pytest.mark.slow
def test_the_flags_for_a_table_drop_no_offset():
    table, cuts = saved("Sales\nday,v\nMo,1\nTu,2\nWe,4\n", "a.csv"), saved("0\n1\n3\n", "cuts.txt")
    assert array("segment_sum", table, cuts, "--skip", 1, "--column", "v").tolist() == [[1], [6]]
    assert array("segment_sum", saved("1,2,4\n", "row.csv"), cuts).tolist() == [1, 6]
    both = saved("id,at\n7,0\n8,5\n", "both.csv")
    assert array("segment_sum", saved(FIVE), both, "--column", "at").tolist() == [31]


@pytest.mark.slow
def test_the_sorts():
    keys = saved(np.float32([[1, 2, 1, 2], [4, 0, 3, 9]]))
    assert array("sort", keys, "--axis", 0).tolist() == [[1, 0, 1, 2], [4, 2, 3, 9]]
    assert array("argsort", keys, "--descending").tolist() == [[1, 3, 0, 2], [3, 0, 2, 1]]
    values = saved(np.int32([[5, 6, 7, 8], [1, 2, 3, 4]]), "b.npy")
    assert array("sort_pairs", keys, values).tolist() == [[5, 7, 6, 8], [2, 3, 1, 4]]
    table = saved(np.float32([[2, 7], [1, 8], [2, 6]]))
    assert array("sort_pairs", table).tolist() == [[1, 8], [2, 7], [2, 6]]


@pytest.mark.slow
def test_unique_with_and_without_counts():
    name = saved(np.float32([np.nan, 0.1, -np.inf, 0.1, np.nan]))
    assert warpladder("apply", "unique", name).out == "-inf\n0.1\nnan\n"
    assert warpladder("apply", "unique", name, "--counts").out == "-inf,1\n0.1,2\nnan,2\n"
    assert answer("unique", name) == {
        "values": ["-inf", np.float32(0.1), "nan"],
        "counts": [1, 2, 2],
    }
    assert array("unique", name, "--counts")["count"].tolist() == [1, 2, 2]
