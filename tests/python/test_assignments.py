"""Assignments: a teacher's folder, taken wherever a stage is."""

import csv
import json
import re
import subprocess

import numpy as np
import pytest

from command_line import assert_refused, warpladder
from simulated import toolchain
from warpladder._assignments.arguments import Layout, Role
from warpladder._assignments.reference import judged
from warpladder._assignments.signature import misfit
from warpladder._catalog.assignments import FILES, PROBLEM, assignment_in
from warpladder._commands.exercises import building, checking, headline
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.document import document
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._system.paths import ROOT

START = "void solve(const float* x, float* total, int n) {}"
CASES = """
def cases(rng):
    for n in (1, 300):
        yield rng.random(n, "f4"), np.zeros(1, "f4"), n
"""
REFERENCE = """
def reference(x, total, n):
    total[0] = x.astype("f8") @ x
"""
RIGHT = """
__global__ void add(const float* x, float* total, int n) {
  float sum = 0;
  for (int at = threadIdx.x; at < n; at += blockDim.x) sum += x[at] * x[at];
  atomicAdd(total, sum);
}
extern "C" void solve(const float* x, float* total, int n) {
  cudaMemset(total, 0, sizeof(float));
  add<<<1, 64>>>(x, total, n);
}
"""


def assignment(folder, problem=CASES + REFERENCE, start=START, **others):
    folder.mkdir(exist_ok=True)
    files = {"README.md": "# Norm\n\nAdd up\nthe squares.\n\nMore.", "start.cu": start}
    files |= {"problem.py": problem, **{f"{name}.py": text for name, text in others.items()}}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def simulated(folder, text):
    toolchain()
    (folder / "mine.cu").write_text(text)
    exercise, source = exercise_of(assignment_in(folder)), Source.read(folder / "mine.cu")
    builder = building.for_simulator(PROBLEM)
    return document(checking.in_simulator(exercise, source, builder, folder))


def roles(reference, *values):
    layouts = [Layout.of(f"a{at}", one) for at, one in enumerate(values)]
    return judged(reference, layouts, values, None)


def test_the_reference_shows_what_each_array_is_for():
    def reference(given, zeros, part, running, n):
        zeros[:] = 0
        part[:n] = given[:n]
        running += given

    arrays = np.arange(1, 4, dtype="i4"), np.zeros(2, "f4"), np.zeros(3, "i4"), np.zeros(3, "i4")
    found = roles(reference, *arrays, 2)
    wanted = [Role.INPUT, Role.OUTPUT, Role.OUTPUT, Role.UPDATED, Role.NUMBER]
    assert [one.role for one in found] == wanted
    assert np.isnan(found[1].before).all()
    assert found[2].before.tolist() == [-0x7F7F7F80, -0x7F7F7F80, 0]
    assert (found[2].after.tolist(), found[2].bytes_written) == ([1, 2, 0], 8)
    assert found[3].before.tolist() == [0, 0, 0]


def test_an_input_of_zeros_and_a_result_that_looks_like_garbage_keep_their_values():
    def reference(places, out):
        out[places] = 128

    places, out = roles(reference, np.zeros(2, "i4"), np.zeros(2, "u1"))
    assert (places.role, places.before.tolist()) == (Role.INPUT, [0, 0])
    assert out.after.tolist() == [128, 0]


@pytest.mark.parametrize(
    ("kind", "given", "fits"),
    [
        ("f32*", np.zeros(1, "f4"), True),
        ("f64*", np.zeros(1, "f4"), False),
        ("char*", np.zeros(1, "u1"), True),
        ("?*", np.zeros(1, "f2"), True),
        ("f32", np.zeros(1, "f4"), False),
        ("f32*", 3, False),
        ("f32", 3, True),
        ("i32", 0.5, False),
        ("i32", 2**31, False),
        ("u32", 2**31, True),
        ("u64", -1, False),
        ("?", 1, False),
    ],
)
def test_a_parameter_takes_only_what_it_can_hold(kind, given, fits):
    assert (misfit([kind], [[Layout.of("x", given)]]) is None) == fits


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("def cases(rng)\n", "problem.py:1: SyntaxError"),
        (CASES, "no function `reference`"),
        (CASES.replace("rng.random", "random") + REFERENCE, "problem.py:4: NameError"),
        (CASES + REFERENCE.replace("total[0]", "total[1]"), "problem.py:7: IndexError"),
        (CASES + REFERENCE.replace("total[0] =", "return"), "changes none of its arguments"),
        (CASES.replace(", n\n", "\n") + REFERENCE, "gives 2 arguments, but `reference` takes 3"),
        (CASES.replace('n, "f4"', "n") + REFERENCE, "takes `float*` for `x`, but a case gives an"),
        (CASES.replace('np.zeros(1, "f4")', "[0]") + REFERENCE, "gives a list for `total`"),
        (CASES.replace("(1, 300)", "()") + REFERENCE, "yields no case"),
        (CASES.replace("(1, 300)", "iter(lambda: 1, 0)") + REFERENCE, "more than 100 cases"),
        (CASES.replace("300", "2**23") + REFERENCE, "belongs in `timed`"),
        (CASES + REFERENCE + "raise SystemExit", "SystemExit"),
        (CASES + REFERENCE + "tolerance = -1", "`tolerance`"),
        (CASES + REFERENCE + "hints = 'one'", "`hints`"),
        (CASES + REFERENCE + "targets = {'speed': (1, 2)}", "no measure 'speed'"),
        (CASES + REFERENCE + "targets = {'launches': 1}", "least and most"),
        (CASES + REFERENCE + "def timed(rng): pass", "a size with a default"),
    ],
)
def test_a_mistake_in_the_problem_is_told_as_its_authors(tmp_path, problem, words):
    outcome = warpladder("start", assignment(tmp_path, problem), "--folder", tmp_path / "work")
    assert_refused(outcome, "its author's to mend", words)
    assert not (tmp_path / "work").exists()


def test_a_folder_that_lacks_a_file_or_a_solve_is_refused(tmp_path):
    assert_refused(warpladder("check", tmp_path), "no README.md and no start.cu and no problem.py")
    assignment(tmp_path, start=f"__global__ {START}")
    assert_refused(warpladder("check", tmp_path), "start.cu", "must define `solve`")


@pytest.mark.parametrize("name", FILES)
def test_a_file_may_be_saved_as_on_windows_but_not_as_utf_16(tmp_path, name):
    path = assignment(tmp_path) / name
    text = path.read_text()
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert exercise_of(assignment_in(tmp_path)).goal == "Add up the squares."
    path.write_text(text, "utf-16")
    assert_refused(warpladder("check", tmp_path), name, "save it as UTF-8")


def test_a_mistake_in_a_hidden_case_quotes_nothing(tmp_path):
    assignment(tmp_path, hidden="def cases(rng):\n  print(4711)\n  raise ValueError(4711)")
    outcome = warpladder("check", tmp_path, "--file", tmp_path / "start.cu")
    assert_refused(outcome, "hidden.py:3: ValueError")
    assert "4711" not in (outcome.out + outcome.err).replace(str(tmp_path), "")


def test_start_hint_and_progress_take_the_folder(tmp_path):
    problem = f"from extra import hints\n{CASES}{REFERENCE}"
    folder = assignment(tmp_path / "my norm", problem, extra="hints = ['Square.', 'Add.']")
    work = ("--folder", tmp_path / "work")
    assert "Goal: Add up the squares.\n" in warpladder("start", folder, *work).out
    assert (tmp_path / "work" / "my norm" / "solve.cu").read_text() == START
    assert warpladder("hint", folder, *work).out == "Hint 1 of 2: Square.\n"
    assert re.search(r"assignments +my norm +started +1", warpladder("progress", *work).out)
    assert not list(folder.glob("__pycache__"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "atomicAdd(total, sum);",
            "atomicAdd(total, sum); if (threadIdx.x == 0) *(float*)x = 0;",
            "changed_input",
        ),
        ("cudaMemset(total, 0, sizeof(float));", "return;", "unwritten_result"),
        (
            "cudaMemset(total, 0, sizeof(float));",
            "float was; cudaMemcpy(&was, total, 4, cudaMemcpyDefault);"
            "if (was != was) cudaMemset(total, 0, 4);",
            "second_call",
        ),
        ("at < n;", "at < min(n, 256);", "larger_case"),
    ],
)
def test_a_wrong_answer_gets_its_cause_and_its_values(tmp_path, old, new, cause):
    report = simulated(assignment(tmp_path), RIGHT.replace(old, new))
    assert (report["answer"], report["wrong"]["cause"]) == ("wrong", cause)
    wrong = [one["name"] for one in report["values"]["outputs"] if one["wrong_count"]]
    assert wrong == ["x" if cause == "changed_input" else "total"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("using Real = double;\nvoid solve(Real* x, float*, int) {}", "takes `double*` for `x`"),
        ("void solve(const float*, float*) {}", "takes 2 arguments, but the cases give 3"),
        ("void other() {}", "must define `void solve(const float* x, float* total, int n)`"),
    ],
)
def test_a_solve_that_does_not_fit_is_the_learners_mistake(tmp_path, text, words):
    report = simulated(assignment(tmp_path), text)
    assert report["answer"] == "does_not_compile"
    assert words in report["compiler_output"]
    assert "mine.cu" in report["compiler_output"]
    assert "\n" not in report["compiler_output"]


@pytest.mark.slow
def test_an_update_in_place_keeps_its_values_and_may_have_targets(tmp_path):
    problem = (
        "targets = {'launches': (None, 1)}\n"
        "def cases(rng): yield rng.random((2, 3)).astype('f2').T, np.float32(0.5), 6\n"
        "def reference(x, by, n): x += by\n"
    )
    start = "#include <cuda_fp16.h>\nvoid solve(__half* x, float by, size_t n) {\n}\n"
    kernel = "__global__ void add(__half* x, float by) { *x = __half2float(*x) + by; }\nvoid solve"
    text = start.replace("void solve", kernel).replace(
        "{\n}", "{ while (n > 0) add<<<1, 1>>>(x + --n, by); }"
    )
    report = simulated(assignment(tmp_path, problem, start), text)
    assert (report["answer"], report["targets"][-1]["value"]) == ("short_of_goal", 6)


@pytest.mark.slow
def test_the_estimate_sees_work_that_grows_faster_than_the_arrays(tmp_path):
    problem = (
        "def timed(rng, n=1024): return rng.random((n, n), 'f4'), np.zeros((n, n), 'f4'), n\n"
        "def cases(rng): yield timed(rng, 5)\n"
        "def reference(a, square, n): square[:] = a @ a\n"
    )
    text = """
    __global__ void multiply(const float* a, float* square, int n) {
      const int row = blockIdx.y, column = blockIdx.x * 32 + threadIdx.x;
      float sum = 0;
      for (int k = 0; k < n && column < n; ++k) sum += a[row * n + k] * a[k * n + column];
      if (column < n) square[row * n + column] = sum;
    }
    void solve(const float* a, float* square, int n) {
      multiply<<<dim3((n + 31) / 32, n), 32>>>(a, square, n);
    }"""
    toolchain()
    exercise = exercise_of(assignment_in(assignment(tmp_path, problem, text)))
    source, builder = Source.read(exercise.starting_point), building.for_simulator(PROBLEM)
    harness = checking.harness_of(exercise, source, builder, tmp_path / "built")
    scale = headline.miniature_of(exercise, harness).scale
    assert (scale.factor, scale.power) == (64, 1.5)


@pytest.mark.slow
def test_the_teachers_ten_lines_set_an_assignment_that_grades(tmp_path, monkeypatch, nvcc):
    toolchain()
    page = (ROOT / "docs" / "course" / "assignments.md").read_text("utf-8")
    script = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]
    assert script.count("\n") == 10
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    hidden = "def cases(rng): yield np.full(4711, -2, 'f4'), np.zeros(1, 'f4'), 4711"
    (tmp_path / "norm" / "hidden.py").write_text(hidden)
    (handed_in := tmp_path / "handed_in").mkdir()
    (handed_in / "ada.cu").write_text(RIGHT)
    printing = 'if (threadIdx.x == 0) printf("%d", n); atomicAdd'
    sloppy = RIGHT.replace("x[at] * x[at]", "x[at] * fabsf(x[at])").replace("atomicAdd", printing)
    (handed_in / "ben.cu").write_text(f"#include <cstdio>\n{sloppy}")

    assert warpladder("grade", "norm", "handed_in", "--out", "grades").status == 0
    sheet = (tmp_path / "grades" / "grades.csv").read_text("utf-8-sig")
    ada, ben = csv.DictReader(sheet.splitlines())
    assert (ada["answer"], ben["answer"], ben["cause"]) == ("passed", "wrong", "hidden_case")
    assert 1e-5 < float(ada["estimated_seconds"]) < 1e-2
    assert "H100" in ada["estimated_for"]
    feedback = (tmp_path / "grades" / "feedback" / "ben.cu.txt").read_text()
    assert "hidden" in feedback
    assert "4711" not in feedback + sheet

    assert warpladder("export", "norm", "--out", "for_class").status == 0
    explained = warpladder("explain", "handed_in/ben.cu", "--stage", "for_class", "--json")
    assert explained.status == 0
    assert json.loads(explained.out)["kernels"][0]["global_load_requests"] > 0
