"""`warpladder compare`: its figures, its flags and its exit status."""

import csv
import html
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from command_line import assert_refused, warpladder
from sample_results import CONTEXT, GPU, failed, run, timed
from warpladder._commands.compare import runs as reader
from warpladder._commands.compare.bandwidth import Kind, trend
from warpladder._commands.compare.cards import card_of
from warpladder._commands.compare.sheets import sheets_by_problem
from warpladder._results import save
from warpladder._system import paths

VERSION_1 = Path(__file__).with_name("data") / "results_v1.json"
GOOGLE_COMPARE = Path("/usr/share/benchmark/compare.py")
LARGE = 2**28
TOP = "10_single_pass"


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"

    def file(self, name, rows=None, **context):
        path = self.folder / "in" / f"{name}.json"
        save(path, CONTEXT | context, run() if rows is None else rows)
        return path

    def compare(self, *arguments):
        return warpladder("compare", *arguments, "--out", self.out)

    def source(self):
        return (self.out / "report.html").read_text("utf-8")

    def page(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.source())).split())

    def table(self, **wanted):
        with (self.out / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def at_large(**speeds):
    names = {"first": "01_interleaved_divergent", "ninth": "09_vector_loads", "top": TOP}
    return [timed(names.get(name, name), LARGE, speed) for name, speed in speeds.items()]


def test_the_page_and_the_table_give_each_figure(desk):
    assert desk.compare(desk.file("one")).status == 0
    assert "10 Single pass 990 99.0% 1.10x 1.10x" in desk.page()
    assert "06 Templated block size 502 50.2% 0.56x 1.004x within noise" in desk.page()
    assert "00 Atomic add at 2²⁴ 2.00" in desk.page()
    (row,) = desk.table(variant="02_interleaved_strided", shape=str(LARGE))
    figures = [
        float(row[key]) for key in ("gb_per_s", "share_of_limit", "speed_vs_cub", "step_gain")
    ]
    assert figures == pytest.approx([200, 0.2, 200 / 900, 2], rel=1e-5)
    assert (row["vs_cub_verdict"], row["step_verdict"]) == ("slower", "faster")
    assert len(desk.table()) == len(run())


@pytest.mark.parametrize("count", [1, 7], ids=["side by side", "crowd"])
def test_the_step_from_a_capped_stage_is_given_at_its_largest_size(desk, count):
    rows = run(sizes=(2**24, LARGE), variants=("00_atomic_add", "01_interleaved_divergent"))
    assert desk.compare(*(desk.file(name, rows) for name in range(count))).status == 0
    assert re.search(r"divergent 100 (100 )?50\.0x (7 faster )?at 2²⁴", desk.page())


def test_the_library_is_the_top_or_else_the_last_stage(desk):
    for speeds, top in (({"top": 990, "library": 990}, "library"), ({"top": 990}, TOP)):
        runs = reader.read([desk.file(top, at_large(**speeds))]).runs
        assert sheets_by_problem(runs)["sum"][0].top.variant == top


def test_the_recorded_files_are_the_default(desk, monkeypatch):
    desk.file("two", gpu="Second")
    monkeypatch.setattr(paths, "RECORDED", desk.file("one").parent)
    assert desk.compare().status == 0
    assert f"{GPU} (recorded) and Second (recorded)" in desk.page()


def test_launch_cost_and_half_limit_are_those_of_a_card_with_known_ones(desk):
    def limit(count):
        return timed("limit", count, 4 * count / (5e-6 + 4 * count / 1e12) / 1e9)

    files = desk.file("whole", [limit(4**power) for power in range(5, 16)])
    partial = desk.file("partial", [limit(2**20), limit(2**22)])
    whole, unknown = map(card_of, reader.read([files, partial]).runs)
    figures = whole.launch_s, whole.gigabytes_per_s, whole.half_limit_bytes
    assert figures == pytest.approx((5e-6, 1000, 5e6), rel=0.01)
    assert (unknown.launch_s, unknown.gigabytes_per_s, unknown.half_limit_bytes) == (None,) * 3


def kinds(*files):
    runs = reader.read(files).runs
    found = (trend(line, runs) for line in sheets_by_problem(runs)["sum"][0].ladder[:3])
    return [one and one.kind for one in found]


def test_stages_that_follow_memory_are_told_from_those_that_do_not(desk):
    chip = {"compute_capability": "9.0", "sms": "100"}
    base = desk.file("a", at_large(first=100, ninth=800, top=990, limit=1000), **chip)
    faster = desk.file("b", at_large(first=101, ninth=980, top=1480, limit=1500), gpu="B", **chip)
    small = desk.file("c", at_large(first=10, ninth=80, top=99, limit=100), gpu="C", sms="10")
    alike = desk.file("d", at_large(first=100, ninth=800, top=990, limit=1050), gpu="D")
    expected = [Kind.IGNORES, Kind.PARTLY, Kind.FOLLOWS]
    assert kinds(base, faster) == kinds(small, base, faster) == expected
    assert kinds(base, small) == [Kind.OTHER, Kind.FOLLOWS, Kind.FOLLOWS]
    assert kinds(base, alike) == [None] * 3
    desk.compare(base, faster)
    assert "Does not follow it 01 Interleaved, divergent 1.01x for 1.50x the limit" in desk.page()


@pytest.mark.parametrize(
    ("after", "flags", "status", "words"),
    [
        (at_large(top=800, cub=900), [], 1, f"SLOWER sum/{TOP}/f32/{LARGE}"),
        (at_large(top=800, cub=900), ["--tolerance", 30], 0, "1 within the tolerance of 30%"),
        (at_large(top=995, cub=900), ["--tolerance", 0], 0, "1 within noise"),
        (at_large(top=1200, cub=500), [], 0, "0 slower, 1 faster"),
        ([failed(TOP, LARGE)], [], 1, f"FAILED sum/{TOP}"),
    ],
)
def test_before_and_after(desk, after, flags, status, words):
    files = desk.file("before", at_large(top=1000, cub=900)), desk.file("after", after)
    outcome = desk.compare(*files, *flags, "--fail-on-slowdown")
    assert (outcome.status, words in outcome.out) == (status, True)
    assert f"Before and after on {GPU}" in desk.page()
    assert desk.compare(*files).status == 0


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"gpu": "Other"}, "one model of card"),
        ({"cache": "warm"}, "one cache mode"),
        ({"complete": "false"}, "that finished"),
        ({"rows": run(sizes=(64,))}, "same size"),
    ],
)
def test_a_slowdown_check_that_compares_nothing_does_not_pass(desk, other, cause):
    before = desk.file("before")
    assert_refused(desk.compare(before, desk.file("after", **other), "--fail-on-slowdown"), cause)
    assert_refused(desk.compare(before, before, "--fail-on-slowdown"), "and has 1")


def test_a_case_that_is_no_longer_timed_does_not_pass(desk):
    rows = run(sizes=(1024, 2**22))
    lost = next(row for row in rows if f"{TOP}/f32/1024/" in row["name"])
    others = [row for row in rows if row is not lost]
    before = desk.file("before", rows)
    for after, why in (
        (others, "not in the second run"),
        ([*others, failed(TOP, 1024, "skipped: no room")], "skipped"),
    ):
        outcome = desk.compare(before, desk.file("after", after), "--fail-on-slowdown")
        assert_refused(outcome, "1 case that only the first run timed", TOP, why)
        assert "Timed before, and not after" in desk.page()
    assert desk.compare(desk.file("after", others), before, "--fail-on-slowdown").status == 0


def test_runs_that_do_not_compare_are_flagged_and_shown_at_a_size_they_share(desk):
    odd = desk.file("odd", run(sizes=(1024, 2**22)), gpu="Odd", kernel_hash="b", cache="warm")
    usual = [desk.file(name, gpu=name, kernel_hash="a") for name in ("X", "Y")]
    assert desk.compare(odd, *usual).status == 0
    flags = {row["gpu"]: row["run_flags"] for row in desk.table()}
    assert flags == {"Odd": "other kernel sources, other cache mode, other sizes", "X": "", "Y": ""}
    assert "Sum f32, 2²²" in desk.page()


def test_a_limit_that_counts_more_bytes_is_flagged_and_not_blamed_on_the_machine(desk):
    rows = [row | {"bytes": 4.25 * LARGE} for row in at_large(top=1000, limit=900)]
    files = desk.file("before", at_large(top=1000, limit=1000)), desk.file("after", rows)
    assert desk.compare(*files, "--fail-on-slowdown").status == 0
    flags = {row["file"]: row["run_flags"] for row in desk.table()}
    assert flags == {"before.json": "other bytes", "after.json": ""}
    assert "points at the machine" not in desk.page()


@pytest.mark.parametrize(("version", "blamed"), [("3.0.1", True), ("3.5.0", False)])
def test_only_the_same_cub_can_point_at_the_machine(desk, version, blamed):
    after = desk.file("after", at_large(top=1000, cub=800), cub_version=version)
    desk.compare(desk.file("before", at_large(top=1000, cub=900)), after)
    assert ("points at the machine" in desk.page()) == blamed


def test_a_class_is_a_crowd_that_one_small_card_does_not_hold_back(desk):
    for number in range(99):
        desk.file(f"{number}/results", at_large(top=900 + number, cub=900, limit=1000))
    desk.file("small/results", [timed(TOP, 1024)])
    (desk.folder / "in" / "._results.json").write_bytes(b"\0\5\26\7")
    assert desk.compare(desk.folder / "in").status == 0
    assert "timed in 99 runs 949 900 to 998 94.9% 90.0% to 99.8%" in desk.page()
    assert f"{GPU} (98) 998 99.8%" in desk.page()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (VERSION_1.read_text()[:2000], "cut short"),
        ('{"context": {}, "benchmarks": []}', "not a Warp Ladder results file"),
        (json.dumps({"context": CONTEXT | {"format_version": "2"}}), "newer"),
        (json.dumps({"context": CONTEXT, "benchmarks": []}), "no cases"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named_and_the_good_one_still_reported(desk, text, cause):
    bad = desk.file("good").with_name("bad.json")
    bad.write_text(text)
    assert_refused(desk.compare(bad), "bad.json", cause)
    assert not (desk.out / "report.html").exists()
    assert_refused(desk.compare(bad.parent), "bad.json", cause)
    assert "Left out in/bad.json" in desk.page()
    assert len(desk.table(file="good.json")) == len(run())


def test_other_unusable_input(desk, monkeypatch):
    assert_refused(desk.compare(desk.folder), "no .json file")
    assert_refused(desk.compare(desk.folder / "absent.json"), "absent.json", "No such file")
    assert_refused(desk.compare(desk.file("a"), "--tolerance", "nan"), "--tolerance")
    monkeypatch.setattr(reader, "MAX_FILES", 1)
    assert_refused(desk.compare(desk.file("b").parent), "over 1 files")


def test_names_stay_text(desk):
    name = "=<script>$x^$</script>{{ 7 * 7 }};@A1"
    rows = [*run(), timed("-<b>", LARGE), failed("+<i>", LARGE, "=<u>")]
    assert desk.compare(desk.file("@<s>", rows, gpu=name, cache="=<q>")).status == 0
    assert name in desk.page()
    assert not re.search("<(script|b|i|u|s|q)>(?!@)", desk.source())
    cells = {cell for row in desk.table() for cell in row.values()}
    assert {"'=<script>$x^$</script>{{ 7 * 7 }};'@A1", "'-<b>", "'=<u>", "'@<s>.json"} <= cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_a_version_1_file_from_a_real_card_still_reads(desk):
    assert desk.compare(VERSION_1).status == 0
    (row,) = desk.table(variant=TOP, shape=str(LARGE))
    assert (row["gpu"], round(float(row["gb_per_s"]))) == ("NVIDIA H100 80GB HBM3", 3166)
    assert [row["special"] for row in desk.table(status="skipped")] == ["path"]
    assert "Row scan f32, 5000x5000" in desk.page()


@pytest.mark.skipif(not GOOGLE_COMPARE.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmarks_own_tool_reads_our_files(desk):
    rows = json.loads(VERSION_1.read_bytes())["benchmarks"]
    slower = desk.file("slower", [row | {"real_time": 2 * row["real_time"]} for row in rows])
    command = [sys.executable, GOOGLE_COMPARE, "--no-color", "benchmarks", VERSION_1, slower]
    printed = subprocess.check_output(command, text=True)
    assert re.search(rf"sum/{TOP}/f32/{LARGE}\S* +\+1\.0000", printed)
