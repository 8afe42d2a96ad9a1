"""Each bug hunt starts from a kernel that has its one bug, and ends when that is mended."""

import difflib
import json

import pytest

from command_line import assert_refused, warpladder
from kernels_to_check import Kernel, answer_to, prepare, report
from simulated import toolchain
from warpladder._catalog.stages import all_hunts, find_exercise
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Answer
from warpladder._system.paths import ROOT

pytestmark = pytest.mark.quick_for("h1|on_no_ladder|on_its_page")

# The finding's kind and text on its line, or the cause of a wrong result.
BUGS = {
    "h1": ("dropped_tail", None),
    "h2": ("shared_race", "partial["),
    "h3": ("shared_race", "partial[lane] ="),
    "h4": ("shuffle_outside_mask", "__shfl_down_sync"),
    "h5": ("global_race", "block_sums["),
    "h6": ("shared_race", "sums[thread] +="),
    "h7": ("wrong_identity", None),
}


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


def suspect(number):
    return Kernel(exercise_of(find_exercise(number)).starting_point)


def each(kernel_for, numbers=BUGS):
    cases = [pytest.param(number, kernel_for(number), id=number) for number in numbers]
    return pytest.mark.parametrize(("number", "kernel"), cases)


def test_every_hunt_is_tested_and_on_its_page():
    assert [hunt.number for hunt in all_hunts().values()] == list(BUGS)
    page = (ROOT / "docs" / "course" / "bug-hunts.md").read_text()
    assert all(f"generated: exercise {number} " in page for number in BUGS)


@each(suspect)
def test_the_suspect_has_its_bug(number, kernel):
    fault, (name, text) = report(number, kernel).fault, BUGS[number]
    if text is None:
        assert fault.diagnosis.cause.name.lower() == name
    else:
        finding = fault.findings[0]
        assert finding.kind == name
        assert text in kernel.text.split("\n")[finding.place.line - 1]


@each(answer_to)
def test_a_few_lines_mend_it(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.PASSED, (result.fault, result.readings)
    changes = difflib.ndiff(suspect(number).text.split("\n"), kernel.text.split("\n"))
    assert 0 < sum(line.startswith("+") for line in changes) <= 6


@each(lambda _: answer_to("00"), ["h1", "h2", "h3", "h4", "h5"])
def test_throwing_the_kernel_away_is_no_cure(number, kernel):
    assert report(number, kernel).answer is Answer.SHORT_OF_GOAL


def test_a_learner_starts_explains_and_mends_one(tmp_path):
    toolchain()
    assert "one bug" in warpladder("start", "H6", "--folder", tmp_path).out
    kernel = tmp_path / "h6_running_sums" / "kernel.cuh"
    explained = json.loads(warpladder("explain", kernel, "--json").out)
    assert [finding["kind"] for finding in explained["findings"]] == ["shared_race"]
    assert "Hint 1" in warpladder("hint", "h6", "--folder", tmp_path).out

    kernel.write_text(answer_to("h6").text)
    checked = warpladder("check", "h6", "--folder", tmp_path)
    assert (checked.status, "start h7" in checked.out) == (0, True)
    assert f", 1 of {len(BUGS)} bug hunts" in warpladder("progress", "--folder", tmp_path).out


def test_a_hunt_is_on_no_ladder():
    assert_refused(warpladder("run", "--stage", "h1"), "no stage 'h1'")
