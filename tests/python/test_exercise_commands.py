"""start, check, hint and progress, as a learner or a grader uses them."""

import json
import os
import subprocess

import pytest

from command_line import assert_refused, warpladder, write_program
from kernels_to_check import answer_to
from simulated import toolchain
from warpladder._catalog.stages import all_stages, find_stage
from warpladder._commands.exercises import building, harness
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._system import cmake, compilers, machine
from warpladder._system.paths import ROOT

STAGE = "03_sequential_addressing"

LAUNCH = "must define `template <typename T> void launch(const ladder::SumJob<T>& job)`"


@pytest.fixture(autouse=True)
def nvcc_only_where_it_decides(request, monkeypatch):
    """It would double the time of each check."""
    if "nvcc" not in request.fixturenames:
        monkeypatch.setenv("CUDACXX", os.devnull)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my wörk"


@pytest.fixture
def no_gpu(monkeypatch):
    toolchain()
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")


def line_of(text, word):
    return next(line for line in text.split("\n") if word in line)


def test_every_stage_starts_from_its_starting_point_and_states_its_goal(folder):
    for stage in all_stages().values():
        exercise, outcome = (
            exercise_of(stage),
            warpladder("start", stage.number, "--folder", folder),
        )
        assert outcome.status == 0
        assert " ".join(outcome.out.split()).count(exercise.goal) == 1
        written = (folder / stage.name / "kernel.cuh").read_text()
        assert written.endswith(exercise.starting_point.read_text())
        assert len(exercise.hints) >= 2


def test_start_never_overwrites_and_git_ignores_the_work(folder):
    warpladder("start", 3, "--folder", folder)
    kernel = folder / STAGE / "kernel.cuh"
    kernel.write_text("mine")
    outcome = warpladder("start", STAGE, "--folder", folder)
    assert (outcome.status, kernel.read_text()) == (0, "mine")
    assert "left as it is" in outcome.out
    assert "/exercises/" in (ROOT / ".gitignore").read_text().split()


def test_hints_come_one_at_a_time(folder):
    total = len(exercise_of(find_stage(STAGE)).hints)
    for shown in range(1, total + 1):
        assert warpladder("hint", 3, "--folder", folder).out.count("Hint ") == shown
    assert "no more" in warpladder("hint", 3, "--folder", folder).out


def test_a_learner_goes_from_short_of_the_goal_to_passed(folder, no_gpu):
    warpladder("start", 3, "--folder", folder)
    first = warpladder("check", 3, "--folder", folder)
    assert first.status == 1
    assert "MISSED" in line_of(first.out, "bank conflicts  ")
    assert "partial[slot] += partial[slot + stride]" in first.out
    assert "short of the goal" in line_of(warpladder("progress", "--folder", folder).out, STAGE)

    kernel = folder / STAGE / "kernel.cuh"
    kernel.write_text(answer_to("03").text, "utf-8-sig", newline="\r\n")  # as on Windows
    assert "edited since" in warpladder("progress", "--folder", folder).out
    second = warpladder("check", 3, "--folder", folder)
    assert second.status == 0
    assert "Answer: passed." in second.out
    assert f"1 of {len(all_stages())} passed" in warpladder("progress", "--folder", folder).out


def graded(tmp_path, stage, text):
    path = tmp_path / 'Ann "A" B.cuh'
    path.write_text(text)
    outcome = warpladder("check", stage, "--file", path, "--json")
    assert list(tmp_path.iterdir()) == [path]
    return outcome.status, json.loads(outcome.out), path


def test_a_grader_gets_the_compilers_words_about_the_learners_file(tmp_path, no_gpu):
    status, document, path = graded(tmp_path, 3, "\nint broken = ;\n")
    assert (status, document["answer"]) == (1, "does_not_compile")
    assert f"{path}:2:" in document["compiler_output"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (("}  // namespace", "}\nint main() {}"), "must not have a `main`"),
        (("template <typename T>\nvoid launch", "using T = float;\nvoid launch"), LAUNCH),
        (("void launch", "void run"), LAUNCH),
        (("SumJob<T>& job)", "SumJob<T>& job, int more)"), LAUNCH),
    ],
)
@pytest.mark.slow
def test_a_main_or_a_wrong_launch_gets_one_sentence(tmp_path, no_gpu, changes, words):
    status, document, _ = graded(tmp_path, 3, answer_to("03", *changes).text)
    assert (status, document["answer"]) == (1, "does_not_compile")
    assert words in document["compiler_output"]
    assert "\n" not in document["compiler_output"]


WITH_PTX = answer_to("03", "  __syncthreads();\n\n", '  asm volatile("bar.sync 0;");\n')
WITH_CUB = answer_to(
    "03", "#pragma once", "#include <cub/block/block_reduce.cuh>\nusing cub::BlockReduce;"
)


@pytest.mark.parametrize(("answer", "words"), [(WITH_PTX, "inline PTX"), (WITH_CUB, "<cub/")])
@pytest.mark.slow
def test_valid_cuda_that_the_simulator_lacks_has_its_own_answer(
    tmp_path, no_gpu, nvcc, answer, words
):
    status, document, _ = graded(tmp_path, 3, answer.text)
    assert (status, document["answer"], document["nvcc_compiles"]) == (2, "not_simulated", True)
    assert words in document["compiler_output"]


@pytest.mark.slow
def test_a_misspelt_intrinsic_is_not_taken_for_valid_cuda(tmp_path, no_gpu, nvcc):
    status, document, _ = graded(tmp_path, 3, answer_to("03", "__syncthreads", "__syncthread").text)
    assert (status, document["answer"]) == (1, "does_not_compile")
    assert "__syncthread" in document["compiler_output"]


@pytest.mark.slow
def test_a_kernel_that_makes_progress_is_too_slow_and_not_endless(tmp_path, no_gpu):
    huge_grid = answer_to("00", "<<<blocks,", "<<<blocks + (1 << 30),")
    status, document, _ = graded(tmp_path, 0, huge_grid.text)
    assert (status, document["answer"]) == (1, "too_slow")


def test_explain_counts_a_learners_file(folder, no_gpu):
    warpladder("start", 3, "--folder", folder)
    (path,) = folder.glob("03_*/kernel.cuh")
    outcome = warpladder("explain", path, "--json")
    document = json.loads(outcome.out)
    assert (outcome.status, document["failure"]) == (0, None)
    assert document["totals"]["shared_load_bank_conflicts"] > 0
    assert (document["totals"]["work"], document["totals"]["depth"]) == (2**15 - 1, 15)
    assert {line["file"] for line in document["kernels"][0]["lines"]} == {str(path)}


def test_explain_asks_which_scan_a_file_answers(tmp_path, no_gpu):
    path = tmp_path / "mine.cuh"
    path.write_text(answer_to("25", "volatile ", "").text)
    assert_refused(warpladder("explain", path), "--stage")
    outcome = warpladder("explain", path, "--stage", 25)
    assert outcome.status == 1
    assert "endless loop" in " ".join(outcome.out.split())


def test_printing_and_leaving_early_cannot_pass_for_a_verdict(tmp_path, no_gpu):
    cheat = r'puts("{\"right\": true}"); exit(0); cudaMemsetAsync('
    status, document, _ = graded(tmp_path, 0, answer_to("00", "cudaMemsetAsync(", cheat).text)
    assert (status, document["answer"]) == (1, "finding")
    assert document["findings"][0]["kind"] == "crash"


def test_a_finding_shows_its_line_and_its_whole_cure(tmp_path, no_gpu):
    (tmp_path / "kernel.cuh").write_text(answer_to("00", "if (index < count) ", "").text)
    outcome = warpladder("check", 0, "--file", tmp_path / "kernel.cuh")
    assert "atomicAdd(total, input[index]);" in outcome.out
    assert "more threads than there is data." in " ".join(outcome.out.split())


def test_a_line_directive_may_name_a_line_past_the_end(tmp_path, no_gpu):
    (tmp_path / "kernel.cuh").write_text("#line 900\n" + answer_to("02").text)
    outcome = warpladder("check", 3, "--file", tmp_path / "kernel.cuh")
    assert outcome.status == 1
    assert "kernel.cuh:9" in line_of(outcome.out, "look at")


def test_a_compiler_that_waits_for_ever_is_stopped(tmp_path, no_gpu, monkeypatch):
    monkeypatch.setattr(compilers, "LIMIT_S", 1)
    os.mkfifo(tmp_path / "pipe.h")
    (tmp_path / "kernel.cuh").write_text('#include "pipe.h"\n')
    outcome = warpladder("check", 3, "--file", tmp_path / "kernel.cuh")
    assert outcome.status == 1
    assert "the compiler was stopped" in outcome.out


def test_a_folder_of_format_1_opens_and_keeps_fields_it_does_not_know(folder):
    (folder / STAGE).mkdir(parents=True)
    (folder / STAGE / "kernel.cuh").write_text("abc")
    record = {
        "format_version": 1,
        "hints_shown": 1,
        "answer": "passed",
        "checked_sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "teacher": "well done",
    }
    (folder / STAGE / "progress.json").write_text(json.dumps(record), "utf-8-sig")
    row = line_of(warpladder("progress", "--folder", folder).out, STAGE)
    assert row.split() == [STAGE, "passed", "1"]
    warpladder("hint", 3, "--folder", folder)
    assert json.loads((folder / STAGE / "progress.json").read_text()) == record | {"hints_shown": 2}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"hints_shown": "two"}', "is damaged"),
        ('{"format_version": 2}', "newer warpladder"),
    ],
)
def test_a_record_that_cannot_be_read_is_left_alone(folder, text, words):
    warpladder("start", 3, "--folder", folder)
    record = folder / STAGE / "progress.json"
    record.write_text(text)
    assert_refused(warpladder("hint", 3, "--folder", folder), words)
    outcome = warpladder("progress", "--folder", folder)
    assert_refused(outcome, words)
    assert "unreadable" in line_of(outcome.out, STAGE)
    assert record.read_text() == text


def test_unusable_input_gets_one_message(folder, tmp_path):
    assert_refused(warpladder("start", 99), "there is no stage")
    assert_refused(warpladder("check", 3, "--folder", folder), "begin with", "start 03")
    assert_refused(warpladder("progress", "--folder", folder), "there is no folder")
    assert_refused(warpladder("check", 3, "--file", tmp_path), "there is no file")
    file = tmp_path / "kernel.cuh"
    file.write_text("int x;", "utf-16")
    assert_refused(warpladder("check", 3, "--file", file), "save it as UTF-8")
    assert_refused(warpladder("start", 3, "--folder", file), "cannot write")
    file.write_text(" " * (2 << 20))
    assert_refused(warpladder("check", 3, "--file", file), "too long")


# Stands in for a program built for a GPU: right on every step, and timed at 2 ms.
MOCK_PROGRAM = r"""
if [ "$3" != --time ]; then sed 's/.*/{"right": true}/' "$3" >"$2"; echo >>"$2"; exit; fi
echo '{"right": true, "input": "f32/1000", "bytes": 4e6, "median_s": 2e-3, "limit_s": 0}' >"$2"
"""


@pytest.fixture
def mock_gpu(monkeypatch):
    """Returns the sources that were built for it, and lets a test change its program."""

    class Gpu:
        script = MOCK_PROGRAM

        def __init__(self):
            self.built = []

        def build(self, source, problem, folder, cap):
            self.built.append(source.path)
            return building.Program(write_program(folder / "program", self.script), source)

    gpu = Gpu()
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver((machine.Gpu("Mock", 90),)))
    monkeypatch.setattr(machine, "why_no_gpu", lambda: None)
    monkeypatch.setattr(building, "for_gpu", lambda _: gpu)
    monkeypatch.setattr(cmake, "has_been_used", lambda _: True)
    return gpu


@pytest.fixture
def no_simulator(monkeypatch):
    def refuse(*_, **__):
        raise cmake.MissingPackageError("the simulator build needs clang")

    monkeypatch.setattr(cmake, "configure", refuse)


def check_stage(number, answer="03"):
    outcome = warpladder("check", number, "--file", answer_to(answer).path, "--json")
    return outcome.status, json.loads(outcome.out)


@pytest.mark.slow
def test_only_what_the_simulator_has_passed_runs_on_the_gpu(mock_gpu):
    toolchain()
    status, document = check_stage(4)
    assert (status, document["answer"], mock_gpu.built) == (1, "short_of_goal", [])
    status, document = check_stage(3)
    assert (status, document["checked_on"]) == (0, ["simulator", "gpu"])
    assert document["bandwidth"] == {
        "gpu": "Mock",
        "input": "f32/1000",
        "seconds": 2e-3,
        "limit_seconds": None,
        "yours_gb_per_s": 2,
        "reference_gb_per_s": 2,
    }


@pytest.mark.slow
def test_a_gpu_with_no_clusters_leaves_their_exercise_to_the_simulator(mock_gpu, monkeypatch):
    toolchain()
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver((machine.Gpu("T4", 75),)))
    status, document = check_stage(53, "53")
    assert (status, document["checked_on"], mock_gpu.built) == (0, ["simulator"], [])
    assert "needs sm_90" in document["notes"][-1]


def test_what_the_simulator_lacks_is_judged_on_the_gpu(mock_gpu, tmp_path):
    toolchain()
    status, document, path = graded(tmp_path, 3, WITH_PTX.text)
    assert (status, document["answer"], document["checked_on"]) == (2, "goal_unchecked", ["gpu"])
    assert path in mock_gpu.built


def test_a_gpu_alone_does_not_pass_a_goal_that_it_cannot_count(mock_gpu, no_simulator):
    outcome = warpladder("check", 3, "--file", answer_to("02").path)
    assert outcome.status == 2
    assert "not checked" in line_of(outcome.out, "bank conflicts  ")
    assert line_of(outcome.out, "stage 03").split() == ["stage", "03", "2", "GB/s", "2.000", "ms"]
    assert "needs clang" in " ".join(outcome.out.split())
    assert check_stage(6, "05")[1]["answer"] == "short_of_goal"


@pytest.mark.slow
def test_a_kernel_that_never_ends_on_a_gpu_gets_an_answer(mock_gpu, no_simulator, monkeypatch):
    monkeypatch.setattr(harness, "GPU_LIMIT_S", 0.2)
    mock_gpu.script = "sleep 60"
    status, document = check_stage(3)
    assert (status, document["findings"][0]["kind"]) == (1, "never_ends")


def test_with_neither_gpu_nor_simulator_the_missing_package_is_named(no_simulator, monkeypatch):
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")
    assert_refused(warpladder("check", 3, "--file", answer_to("03").path), "needs clang")


@pytest.mark.slow
def test_an_answer_builds_for_a_gpu_and_is_timed_if_there_is_one(tmp_path, nvcc):
    source = building.Source.read(answer_to("10").path)
    why = machine.why_no_gpu()
    for_gpu = building.for_gpu("sum", "compile-only" if why else "gpu")
    program = for_gpu.build(source, "sum", tmp_path / "built")
    if why:
        refusal = subprocess.run([program.path, "0", tmp_path / "verdicts"], capture_output=True)
        assert refusal.returncode == 2
        pytest.skip(f"built but not run: {why}")
    assert harness.Harness(program, 0).time().input.startswith("f32/")
