"""`grade`, on a class's hand-ins as they really arrive."""

import csv
import os
import re
import threading

import pytest

from command_line import assert_refused, warpladder
from kernels_to_check import answer_to, written
from simulated import toolchain
from warpladder._catalog.stages import all_stages, find_stage
from warpladder._commands import grade
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.grade import copies, hand_ins
from warpladder._commands.grade.marks import NO_ROOM, Mark
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

STAGE = "03_sequential_addressing"
RIGHT = answer_to("03").text
CHECKOUT = {
    "run_all.sh": "",
    f"stages/{STAGE}/stage.json": "{}",
    f"stages/{STAGE}/kernel.cuh": RIGHT,
}
LAUNCH = "void launch(const ladder::SumJob<T>& job) {"


def without_comments(text):
    return re.sub("//.*", "", text)


def first_doing(statement):
    return without_comments(answer_to("03", LAUNCH, f"{LAUNCH}\n{statement}").text)


# A name; what it holds; its answer and cause.
CLASS = {
    "Zoë Brand/kernel.cuh": (first_doing('fclose(fopen("debug.txt", "w"));'), "passed", ""),
    "same.cuh": (RIGHT, "copied", "copy"),
    "lazy.cuh": (f'#include "{find_stage("04").kernel}"', "copied", "includes_course_file"),
    "friend/kernel.cuh": ('#include "../Zoë Brand/kernel.cuh"', "copied", "includes_other_hand_in"),
    f"clone/exercises/{STAGE}/kernel.cuh": (
        f'#include "../../stages/{STAGE}/kernel.cuh"',
        "copied",
        "includes_course_file",
    ),
    "tidy/kernel.cuh": ('#include "scratch.hpp"', "passed", ""),
    "=1+1.cu": (answer_to("02").text, "short_of_goal", "bank_conflicts"),
    "racing.cuh": (
        answer_to("03", "    __syncthreads();\n  }", "  }").text,
        "finding",
        "shared_race",
    ),
    "unset.cuh": (
        answer_to("08", "T sum{};", "T sum;").text,
        "finding",
        "uninitialised_local_read",
    ),
    "ones.cuh": (answer_to("03", ": T{}", ": T{1}").text, "wrong", "wrong_identity"),
    "slip.cuh": (answer_to("03", "partial[0]", "partail[0]").text, "does_not_compile", "compiler"),
    "crashes.cuh": (first_doing("std::abort();"), "finding", "crash"),
    "hangs.cuh": (first_doing("for (volatile int on = 1; on;) {}"), "finding", "never_ends"),
    "fills.cuh": (
        first_doing("for (;;) memset(malloc(1 << 26), 1, 1 << 26);"),
        "finding",
        "crash",
    ),
    "essay.pdf": ("%PDF", "not_checked", "no_kernel"),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def rows_in(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["hand_in"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    toolchain()
    folder = write(tmp_path_factory.mktemp("class"), {name: one[0] for name, one in CLASS.items()})
    write(folder / "clone", CHECKOUT)
    write(folder, {"tidy/scratch.hpp": without_comments(RIGHT)})
    desk = write(tmp_path_factory.mktemp("desk"), {"debug.txt": "the teacher's"})
    out = folder / "grades"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(desk)
        patch.setenv("CUDACXX", os.devnull)  # test_nvcc.py grades with it
        outcome = warpladder("grade", 3, folder, "--out", out)
    assert (desk / "debug.txt").read_text() == "the teacher's"
    return outcome, rows_in(out), out


@pytest.mark.slow
def test_every_hand_in_gets_its_own_answer(graded):
    outcome, rows, _ = graded
    assert outcome.status == 0
    assert {name.lstrip("'"): (row["answer"], row["cause"]) for name, row in rows.items()} == {
        name.partition("/")[0]: expected[1:] for name, expected in CLASS.items()
    }
    assert f"{len(CLASS)}/{len(CLASS)}" in outcome.err and "your rights" in outcome.err


@pytest.mark.slow
def test_a_row_has_its_counts_line_and_message(graded):
    _, rows, _ = graded
    assert rows["Zoë Brand"]["file"] == "Zoë Brand/kernel.cuh"
    assert int(rows["'=1+1.cu"]["bank_conflicts"]) > 0 == int(rows["Zoë Brand"]["bank_conflicts"])
    assert rows["racing.cuh"]["bank_conflicts"] == ""
    assert "partial[0]" in RIGHT.split("\n")[int(rows["slip.cuh"]["line"]) - 1]
    assert "partail" in rows["slip.cuh"]["message"]
    assert "MiB of memory" in rows["fills.cuh"]["message"]


@pytest.mark.slow
def test_each_learner_gets_what_check_would_print(graded):
    _, rows, out = graded
    assert len(list((out / "feedback").iterdir())) == len(rows)
    assert "Likely cause: wrong identity" in (out / "feedback" / "ones.cuh.txt").read_text()
    assert "\nracing.cuh:" in (out / "feedback" / "racing.cuh.txt").read_text()
    for page in (out / "feedback").iterdir():
        assert not re.search(f"{out.parent}|{ROOT}|possible.copy", page.read_text())


@pytest.mark.slow
def test_the_sheet_says_what_may_be_a_copy_and_what_nvcc_has_not_seen(graded):
    outcome, rows, _ = graded
    assert rows["tidy"]["flags"] == "possible_copy not_seen_by_nvcc"
    assert "honest work can come out the same" in rows["tidy"]["message"]
    assert (rows["same.cuh"]["flags"], rows["slip.cuh"]["flags"]) == ("copy", "")
    assert "flagged not_seen_by_nvcc" in outcome.out


def disguised(text):
    """With other names, comments, spacing and braces, and a statement more."""
    text = without_comments(text).replace("{\n", "{ /* mine */ ").replace("const ", "")
    for name in set(re.findall(r"\b(?:k[A-Z]\w+|T|index|tile|thread|sum|input|lane)\b", text)):
        text = re.sub(rf"\b{name}\b", f"my_{name[::-1]}", text)
    return text.replace("__syncthreads();", "__syncthreads(); int unused = 0;", 1)


@pytest.mark.parametrize(("number", "is_proved"), [("03", False), ("18", True), ("54", True)])
def test_a_disguise_hides_no_copy_but_a_small_edit_may_be_honest(number, is_proved):
    stage = find_stage(number)
    found = copies.likeness(exercise_of(stage), disguised(stage.kernel.read_text()))
    assert (found.stage, bool(found.proof)) == (stage, is_proved)


@pytest.mark.slow
def test_each_stage_is_known_for_a_copy_and_no_other_answer_is():
    for stage in all_stages().values():
        exercise = exercise_of(stage)
        assert copies.likeness(exercise, stage.kernel.read_text()).proof, stage.name
        assert not copies.likeness(exercise, exercise.starting_point.read_text()), stage.name
    for path in (ROOT / "tests" / "exercises" / "right").iterdir():
        exercise = exercise_of(find_stage(path.name[:2]))
        assert not copies.likeness(exercise, written(path.stem).text), path.name


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        (["Mine.CU"], "Mine.CU"),
        (["kernel.cuh.txt", "notes.txt"], "kernel.cuh.txt"),
        (["kernel.cuh", "kernel (1).cuh", "._kernel.cuh", "__MACOSX/kernel.cuh"], "kernel.cuh"),
        (["answer.cuh", "helper.cuh"], "answer.cuh"),
        (
            ["exercises/02_interleaved_strided/kernel.cuh", f"exercises/{STAGE}/kernel.cuh"],
            f"exercises/{STAGE}/kernel.cuh",
        ),
        (
            [*(f"repo/{name}" for name in CHECKOUT), f"repo/exercises/{STAGE}/kernel.cuh"],
            f"repo/exercises/{STAGE}/kernel.cuh",
        ),
        ([*CHECKOUT, "tests/right.cuh", "env/pyvenv.cfg", "env/lib/a.cu", "mine.cu"], "mine.cu"),
    ],
)
def test_the_kernel_is_found_in_a_learners_folder(tmp_path, files, chosen):
    write(tmp_path, {name: "" if "helper" in name else RIGHT for name in files})
    assert hand_ins.HandIn(tmp_path, find_stage(STAGE)).kernel() == tmp_path / chosen


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "no .cuh or .cu file"),
        (["work.ZIP"], "unpack it first"),
        (["one.cuh", "two.cuh"], "one.cuh, two.cuh"),
        (["02_interleaved_strided/kernel.cuh"], f"but not {STAGE}"),
        ([*CHECKOUT, "common/problems/sum/library.cu"], "a checkout with no exercises/03"),
        ([*CHECKOUT, "exercises/02_interleaved_strided/kernel.cuh"], f"but not {STAGE}"),
    ],
)
def test_a_folder_with_no_clear_kernel_says_why(tmp_path, files, cause):
    write(tmp_path, dict.fromkeys(files, RIGHT))
    with pytest.raises(UnusableError, match=cause):
        hand_ins.HandIn(tmp_path, find_stage(STAGE)).kernel()


def test_odd_names_stay_text_and_earlier_grades_are_kept(tmp_path):
    toolchain()
    names = ["@x", "-2", "a;=b", 'say "hi",\nbye', os.fsdecode(b"caf\xe9"), "n" * 255]
    folder = write(tmp_path / "in", dict.fromkeys([*names, ".DS_Store", "Thumbs.db"], ""))
    out = write(tmp_path / "out", {"grades.csv": "my marks", "feedback/@x.txt": "my words"})
    (out / "feedback.1").mkdir()
    assert warpladder("grade", 3, folder, "--out", out).status == 0
    assert set(rows_in(out)) == {"'@x", "'-2", "a;'=b", names[3], "caf\\udce9", names[5]}
    assert len(list((out / "feedback").iterdir())) == len(names)
    assert (out / "grades.2.csv").read_text() == "my marks"
    assert (out / "feedback.2" / "@x.txt").read_text() == "my words"


def test_a_hand_in_that_fills_the_disk_costs_only_its_own_row(tmp_path, monkeypatch):
    """The other's first check goes wrong, as it would on a disk that is full."""
    started, filled, tries = threading.Event(), threading.Event(), []

    def mark(*arguments):
        name = arguments[-1].name
        tries.append(name)
        if name == "fills.cuh":
            started.wait()
            return Mark(answer="not_checked", cause=NO_ROOM, message="the disk is full")
        if tries.count(name) > 1:
            return Mark("passed")
        started.set()
        filled.wait()
        return Mark("finding")

    def as_completed(futures):
        first, second = futures
        first.result()
        filled.set()
        yield from (first, second)

    toolchain()
    monkeypatch.setattr(grade, "mark", mark)
    monkeypatch.setattr(grade, "as_completed", as_completed)
    folder = write(tmp_path / "in", {"fills.cuh": RIGHT, "other.cuh": RIGHT})
    outcome = warpladder("grade", 3, folder, "--out", tmp_path, "--jobs", 2)
    assert (outcome.status, "for 1 hand-in, the disk is full" in outcome.err) == (2, True)
    assert [row["answer"] for row in rows_in(tmp_path).values()] == ["not_checked", "passed"]


def test_ctrl_c_keeps_the_finished_rows(tmp_path, monkeypatch):
    def as_completed(futures):
        yield next(iter(futures))
        raise KeyboardInterrupt

    toolchain()
    monkeypatch.setattr(grade, "mark", lambda *_: Mark("passed"))
    monkeypatch.setattr(grade, "as_completed", as_completed)
    folder = write(tmp_path / "in", {"a.cuh": RIGHT, "b.cuh": RIGHT})
    assert warpladder("grade", 3, folder, "--out", tmp_path).status == 130
    rows = [(row["answer"], row["cause"]) for row in rows_in(tmp_path).values()]
    assert rows == [("passed", ""), ("not_checked", "interrupted")]


def test_a_folder_that_cannot_be_used_is_refused(tmp_path):
    out = tmp_path / "out"
    assert_refused(warpladder("grade", 3, tmp_path / "absent", "--out", out), "cannot read")
    assert_refused(warpladder("grade", 3, tmp_path, "--out", out), "no hand-ins")
    assert_refused(warpladder("grade", 3, tmp_path, "--out", tmp_path), "--out")
    assert not out.exists()
