"""What users saved under earlier releases. Each folder in data/ was written at that commit."""

import csv
import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import sample_results as sample
from array_kinds import require_an_engine
from command_line import warpladder
from kernels_to_check import builder
from warpladder._commands import race
from warpladder._results import load, parse_row
from warpladder._system import machine
from warpladder._system.paths import LIBRARY

DATA = Path(__file__).with_name("data")
SAVED = {"88b0501": "09_vector_loads", "0ecdc9e": "31_fused"}


def saved_kernel(release):
    return DATA / release / "exercises" / SAVED[release] / "kernel.cuh"


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def simulator(monkeypatch):
    builder("sum")
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")


@pytest.mark.parametrize("release", SAVED)
def test_a_saved_exercise_includes_a_header_that_the_library_lacks(release):
    assert "#include <warpladder/plus.cuh>" in saved_kernel(release).read_text()
    assert not (LIBRARY / "warpladder" / "plus.cuh").exists()


@pytest.mark.parametrize(("release", "stage"), SAVED.items())
@pytest.mark.quick_for("88b0501")
def test_a_saved_exercise_passes_and_keeps_its_hints(simulator, tmp_path, release, stage):
    folder = shutil.copytree(DATA / release / "exercises", tmp_path / "exercises")
    assert warpladder("check", stage, "--folder", folder).status == 0
    listed = warpladder("progress", "--folder", folder).out.split("\n")
    assert next(line for line in listed if stage in line).split()[-2:] == ["passed", "1"]


@pytest.mark.slow
def test_a_saved_exercise_is_graded(simulator, tmp_path):
    shutil.copytree(DATA / "88b0501" / "exercises", tmp_path / "class" / "Ada")
    assert warpladder("grade", "09", tmp_path / "class", "--out", tmp_path).status == 0
    (row,) = rows_of(tmp_path / "grades.csv")
    assert (row["answer"], row["cause"]) == ("copied", "copy")  # it is that release's own stage
    assert row["message"].endswith("would be passed")


@pytest.mark.slow
def test_a_saved_exercise_is_explained(simulator):
    outcome = warpladder("explain", saved_kernel("88b0501"), "--json")
    assert outcome.status == 0
    assert json.loads(outcome.out)["totals"]["global_load_requests"] > 0


def test_a_saved_exercise_runs_on_an_array():
    require_an_engine()
    assert race.own_kernel("09", saved_kernel("88b0501"))(np.ones(1001, np.float32)) == 1001


def saved_results(release, folder):
    path = folder / f"{release}.json"
    path.write_bytes(gzip.decompress((DATA / release / "results.json.gz").read_bytes()))
    return path


@pytest.mark.parametrize("release", SAVED)
def test_saved_results_open_whole_and_with_a_library_for_each_problem(tmp_path, release):
    path = saved_results(release, tmp_path)
    written = set(map(parse_row, json.loads(path.read_bytes())["benchmarks"]))
    rows = load(path).rows
    assert written <= set(rows)
    assert {row.variant for row in set(rows) - written} <= {"library"}
    assert len({row.name for row in rows}) == len(rows)
    assert {row.problem for row in rows if row.variant == "library"} == {
        row.problem for row in rows
    }


def test_the_library_is_compared_across_releases(tmp_path):
    files = [saved_results(release, tmp_path) for release in SAVED]
    assert warpladder("compare", *files, "--out", tmp_path).status == 0
    times = {
        (row["file"], row["variant"]): row["median_s"]
        for row in rows_of(tmp_path / "summary.csv")
        if (row["problem"], row["type"], row["shape"]) == ("sum", "f32", str(2**28))
    }
    assert times["88b0501.json", "library"] == times["88b0501.json", "10_single_pass"]
    assert times["0ecdc9e.json", "library"] != times["0ecdc9e.json", "10_single_pass"]
    assert "Library reaches" in (tmp_path / "report.html").read_text("utf-8")


def test_a_later_run_that_lacks_the_library_is_given_none(tmp_path):
    results = load(sample.write(tmp_path, kernel_hash="07fef7523d4bcff1"))
    assert "library" not in {row.variant for row in results.rows}
