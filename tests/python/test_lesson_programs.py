"""The programs that lessons are built on, and the regions made from their output."""

import json
import os
import re
import subprocess

import pytest

from kernels_to_check import answer_to
from simulated import toolchain
from test_explain import explain
from warpladder._commands.lessons import measured, sweep
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.simulation import Simulation
from warpladder._system.paths import ROOT

FIRST = ROOT / "docs" / "programs" / "first_program.cu"


def test_the_first_program_is_right_and_shows_no_simulated_time():
    outcome = explain(FIRST, "--json", "--", 1001)
    assert (outcome.returncode, json.loads(outcome.stdout)["findings"]) == (0, [])
    assert outcome.stderr == "GPU 3003, CPU 3003: right\n"


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("kBlockSize = 256", "kBlockSize = 2048", "invalid_launch"),
        ("check(cudaMemset(", "// ", "uninitialised_global_read"),
    ],
)
@pytest.mark.slow
def test_the_slips_that_its_lesson_suggests_are_found(tmp_path, old, new, kind):
    (changed := tmp_path / "changed.cu").write_text(FIRST.read_text().replace(old, new))
    outcome = explain(changed, "--json", "--", 1001)
    assert json.loads(outcome.stdout)["findings"][0]["kind"] == kind


def test_littles_law_and_the_ridge_follow_from_the_sweep(tmp_path, monkeypatch):
    lines = [
        "test,multiprocessors,warps,loads,multiply_adds,bytes,seconds",
        "in_flight,10,4,1,1,1024e6,0.001",
        "latency,10,0,1,0,4000,0.0005",
        "roofline,10,32,8,1,1e9,0.001",
        "roofline,10,32,8,64,1e9,0.004",
    ]
    sample = measured.Measured("Example", {"memory_sweep": lines}, {})
    monkeypatch.setattr(sweep, "measured", lambda: sample)
    page = Page(tmp_path / "page.md", Simulation(), [])
    figures = re.findall(r"\| ([\d,.]+ \S+) \|\n", sweep.littles_law(page))
    assert figures == ["500 ns", "1,024 GB/s", "500 KiB", "50.0 KiB"]
    assert "meet at 8 operations a byte" in sweep.roofline(page, title="Roof")


@pytest.mark.parametrize(("handed_in", "score"), [(True, 10), (False, 0)])
@pytest.mark.slow
def test_the_autograder_in_the_manual_scores_a_submission(tmp_path, handed_in, score):
    toolchain()
    for name in ("submission", "results"):
        (tmp_path / name).mkdir()
    if handed_in:
        (tmp_path / "submission" / "kernel.cuh").write_text(answer_to("03").text)
    page = (ROOT / "docs" / "course" / "grading.md").read_text()
    script = re.search(r"^#!/usr/bin/env bash\n.*?^END\n", page, re.DOTALL | re.MULTILINE)[0]
    places = {"/opt/warpladder": ROOT, "/autograder": tmp_path, "/tmp": tmp_path}
    script = re.sub("|".join(places), lambda found: os.fspath(places[found[0]]), script)
    subprocess.run(["bash", "-c", script], check=True)
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == score
