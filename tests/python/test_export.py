"""`warpladder export`, and the copy of the course that it writes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from command_line import assert_refused, warpladder
from simulated import toolchain
from test_links import broken
from warpladder._catalog.assignments import all_challenges, assignment_in
from warpladder._catalog.stages import all_exercises, find_exercise
from warpladder._commands import export
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.export import course
from warpladder._commands.grade.copies import _prints
from warpladder._system import cmake
from warpladder._system.paths import ROOT

# Of the phrases that an answer adds to its starting point. Unrelated kernels share up to 0.4.
MOST_SHARED = 0.5


def names_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "new" / "course"
    assert warpladder("export", "--out", folder).status == 0
    return folder


def run_in(copy, *command):
    environment = os.environ | {"PYTHONPATH": str(copy / "python"), "CUDA_VISIBLE_DEVICES": ""}
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)


def starting_point(stage):
    return exercise_of(stage).starting_point.read_text("utf-8")


def text_beside_starting_points(path):
    """All that a file says, less whatever is an exercise's starting point in its own place."""
    text = path.read_bytes().decode("utf-8", "replace")
    if path.name in ("start.cuh", "suspect.cuh", "skeleton.cuh"):
        assert text == starting_point(find_exercise(path.parent.name))
        return ""
    if path.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        assert not any(cell.get("outputs") for cell in cells)
        text = "\n".join("".join(cell["source"]) for cell in cells)
        for number in re.findall(r"^%%check (\w+)", text, re.MULTILINE):
            text = text.replace(starting_point(find_exercise(number)).strip(), "")
    return text


def phrases_in(text):
    """Only near a piece of C++, since taking the phrases of every table and chart is slow."""
    lines = [line.removeprefix("+") for line in text.splitlines()]
    code = [n for n, line in enumerate(lines) if re.search(r";(\s*//.*)?$|;\\n", line)]
    near = {n + step for n in code for step in range(-3, 2)}
    return _prints("\n".join(line for n, line in enumerate(lines) if n in near)).phrases


@pytest.fixture(scope="module")
def answers_in():
    """Names the exercises that a text answers, even under other names."""
    added = {}
    for stage in all_exercises().values():
        answer = _prints(stage.kernel.read_text("utf-8")).phrases
        added[stage.name] = answer - _prints(starting_point(stage)).phrases
    for one in all_challenges().values():
        given = _prints((one.folder / "start.cu").read_text("utf-8")).phrases
        for answer in one.kernel.parent.glob("*.cu"):
            added[f"{one.name}/{answer.stem}"] = _prints(answer.read_text("utf-8")).phrases - given
    # This answer is two calls of the library, and with no names they look like any other two.
    del added["28_two_scans"]

    def answers_in(text):
        phrases = phrases_in(text)
        found = {name for name, own in added.items() if len(own & phrases) > MOST_SHARED * len(own)}
        if all(f"warpladder::{call}(job." in text for call in ("row_scan", "column_scan")):
            found.add("28_two_scans")
        return found

    return answers_in


def test_the_search_finds_every_answer(answers_in):
    for stage in all_exercises().values():
        assert stage.name in answers_in(stage.kernel.read_text("utf-8"))
    for one in all_challenges().values():
        assert f"{one.name}/fast" in answers_in(one.kernel.read_text("utf-8"))
    for name in ("stages/03_sequential_addressing/README.md", "docs/programs/first_program.cu"):
        assert "03_sequential_addressing" in answers_in((ROOT / name).read_text("utf-8"))


def test_no_file_holds_an_answer_but_as_a_starting_point(copy, answers_in):
    found = {name: answers_in(text_beside_starting_points(copy / name)) for name in names_in(copy)}
    assert {name: answers for name, answers in found.items() if answers} == {}


def test_each_exercise_starts_in_its_own_folder_from_an_earlier_one(copy):
    for stage in all_exercises().values():
        (given,) = (copy / stage.folder.relative_to(ROOT)).glob("*.cuh")
        assert given.read_text("utf-8") == starting_point(stage)
        assert (exercise_of(stage).starts_from or "") < stage.name


def test_what_is_withheld_stays_behind(copy):
    withheld = r"^(tests|build|exercises|plots/runs|tools/everyday|\.git)/|__pycache__"
    withheld += r"|/(kernel\.cuh|hidden\.py|solution\.cu)$"
    assert [name for name in names_in(copy) if re.search(withheld, name)] == []
    assert "The bug" not in (copy / "docs/course/bug-hunts.md").read_text("utf-8")
    for lesson in copy.glob("stages/*/README.md"):
        text = lesson.read_text("utf-8")
        assert not re.search("## The solution|```diff|generated: (code|diff)", text)
        assert "Show the counts" in text and "Show the times" in text


def test_all_else_travels(copy):
    """A new kind of file must be added to the list of what is exported."""
    patterns = ("common/**/*", "python/**/*", "cmake/*", "docs/*/*", "stages/*/*", "plots/*.svg")
    patterns += ("challenges/**/*", "plots/[!r]*/*.json", "plots/recorded/*")
    found = {path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()}
    names = {str(path.relative_to(ROOT)) for path in found if path.suffix != ".pyc"}
    left = {Path(name).name for name in names - names_in(copy)}
    measured = {"measured.json", "python_calls.json", "training.json"}
    assert left - {"hidden.py"} == {"kernel.cuh", *(measured & {Path(one).name for one in names})}


def test_no_link_is_dead(copy):
    assert [link for page in copy.rglob("*.md") for link in broken(page, copy)] == []


def test_stray_files_stay_behind_and_a_challenge_is_an_assignment(tmp_path, monkeypatch):
    strays = ("notes.md", "docs/course/exam.md", "docs/notebooks/1_sum-Copy1.ipynb", "tools/a.py")
    strays += ("stages/00_atomic_add/mine.cu", "stages/old/README.md", "plots/runs/a/results.json")
    root = write(tmp_path, dict.fromkeys([*strays, "docs/course/notebooks.md"], ""))
    challenge = assignment_in(write(root / "challenges" / "dot", ASSIGNMENT))
    monkeypatch.setattr(course, "all_challenges", lambda: {"dot": challenge})
    monkeypatch.setattr(course, "ROOT", root)
    monkeypatch.setattr(course, "EXPORT_MARK", root / "mark")
    monkeypatch.setattr(course, "all_exercises", dict)
    assert set(map(str, course.contents())) == {"mark", *(f"challenges/dot/{n}" for n in NEEDED)}


@pytest.mark.parametrize("command", ["test", "lessons"])
def test_the_script_says_what_needs_the_answers(copy, command):
    done = run_in(copy, "./run_all.sh", command)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "exported without them" in done.stderr


@pytest.mark.parametrize(
    "command",
    ["export --out new", "run --stage 3", "run --record", "plot --counts --out new"],
)
def test_a_command_says_that_it_needs_the_answers(command, monkeypatch, tmp_path):
    monkeypatch.setattr("warpladder._system.paths.EXPORTED", True)
    monkeypatch.chdir(tmp_path)
    assert_refused(warpladder(*command.split()), "exported without them")


# The copy is configured, but links with this checkout's simulator, which is slow to build again.
WITH_OUR_BUILD = """
import pathlib, sys
from warpladder import _cli
from warpladder._system import cmake
built = pathlib.Path(sys.argv.pop(1))
cmake.build = lambda *_, **__: cmake.configure("simulator") and built
_cli.main()
"""


@pytest.mark.slow
def test_an_exercise_is_done_in_the_copy(tmp_path):
    toolchain()
    built = cmake.build("simulator", ["simulator", "check_sum"])
    assert warpladder("export", "--out", tmp_path).status == 0
    command = (sys.executable, "-c", WITH_OUR_BUILD, built)
    assert run_in(tmp_path, *command, "start", "03").returncode == 0
    stage = find_exercise("03")
    work = tmp_path / "exercises" / stage.name / "kernel.cuh"
    assert starting_point(stage) in work.read_text("utf-8")
    work.write_bytes(stage.kernel.read_bytes())
    done = run_in(tmp_path, *command, "check", "03")
    assert done.returncode == 0, done
    refused = run_in(tmp_path, *command, "explain", "03")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


def test_an_installed_copy_exports_no_course(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "INSTALLED", True)
    assert_refused(warpladder("export", "--out", tmp_path), "checkout")


def test_the_course_is_not_exported_into_itself():
    assert_refused(warpladder("export", "--out", ROOT / "common" / "copy"), "inside")
    assert not (ROOT / "common" / "copy").exists()


ASSIGNMENT = {
    "README.md": "![A](a%20b.svg) [More](more.md) [Ours](solution.cu) [Up](../up.md) `[x](x.txt)`",
    "a b.svg": "",
    "more.md": '<img src="pictures/c.png">',
    "pictures/c.png": "",
    "start.cu": '#include "helpers.cuh"\n',
    "helpers.cuh": "",
    "problem.py": (
        '"""hidden.py"""\nimport inputs\nraise SystemExit(HERE / "data" / "small.npy", ".", "..")\n'
    ),
    "inputs.py": 'open("sizes.csv")\n',
    "sizes.csv": "",
    "data/small.npy": "",
    "data/large.npy": "",
    "hidden.py": 'load("data/large.npy")\n',
    "solution.cu": "",
    "__pycache__/hidden.pyc": "",
    "x.txt": "",
}
LEFT_OUT = ("__pycache__/hidden.pyc", "data/large.npy", "hidden.py", "solution.cu", "x.txt")
NEEDED = ASSIGNMENT.keys() - LEFT_OUT


@pytest.fixture
def homework(tmp_path):
    write(tmp_path, {"up.md": ""})
    return write(tmp_path / "homework", ASSIGNMENT)


def test_an_assignment_takes_only_what_it_needs(homework):
    outcome = warpladder("export", homework, "--out", out := homework / "out")
    assert outcome.status == 0
    assert names_in(out) == NEEDED
    assert "Left out: __pycache__/, data/large.npy, hidden.py, solution.cu, x.txt" in outcome.out
    assert (out / "README.md").read_text().endswith("[More](more.md) Ours Up `[x](x.txt)`")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("problem.py", "import hidden", "imports hidden"),
        ("problem.py", "def cases():\n    from . import hidden", "imports hidden"),
        ("inputs.py", "from hidden import cases", "imports hidden"),
        ("problem.py", "importlib.import_module('hidden')", "imports hidden"),
        ("problem.py", "def cases(", "not valid Python"),
        ("problem.py", "open('../up.md')", "outside"),
        ("start.cu", '#include "solution.cu"', "includes solution.cu"),
    ],
)
def test_an_assignment_that_would_not_work_is_refused(homework, tmp_path, name, text, cause):
    write(homework, {name: text})
    assert_refused(warpladder("export", homework, "--out", tmp_path / "out"), cause)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "target", "cause"),
    [("sizes.csv", "../up.md", "leads out"), ("start.cu", "solution.cu", "never gets")],
)
def test_a_link_brings_nothing_along(homework, tmp_path, name, target, cause):
    (homework / name).unlink()
    (homework / name).symlink_to(target)
    assert_refused(warpladder("export", homework, "--out", tmp_path / "out"), cause)


def test_a_challenge_is_taken_by_name_and_a_stage_is_not(tmp_path):
    assert_refused(warpladder("export", "03", "--out", tmp_path), "no assignment")
    assert warpladder("export", "transpose", "--out", tmp_path).status == 0
    assert names_in(tmp_path) == {"README.md", "start.cu", "problem.py"}
    assert list(broken(tmp_path / "README.md", tmp_path)) == []


def test_nothing_is_overwritten(homework):
    assert_refused(warpladder("export", homework, "--out", homework), "holds other files")
    assert_refused(warpladder("export", "--out", homework), "holds other files")
    assert_refused(warpladder("export", homework, "--out", homework / "x.txt"), "cannot write")
    assert names_in(homework) == ASSIGNMENT.keys()


def test_a_failure_leaves_nothing(homework, tmp_path, monkeypatch):
    def write_bytes(path, _):
        if path.name == "small.npy":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    (tmp_path / "mine").mkdir()
    outcome = warpladder("export", homework, "--out", tmp_path / "mine" / "new" / "out")
    assert_refused(outcome, "No space")
    assert list((tmp_path / "mine").iterdir()) == []
