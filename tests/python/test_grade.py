"""`grade`, on a class's hand-ins as they really arrive."""

import csv
import os

import pytest

from command_line import assert_refused, warpladder
from kernels_to_check import answer_to
from simulated import toolchain
from warpladder._catalog.stages import find_stage
from warpladder._commands import grade
from warpladder._commands.grade import hand_ins
from warpladder._commands.grade.marks import Mark
from warpladder._system.errors import UnusableError

STAGE = "03_sequential_addressing"
RIGHT = answer_to("03").text
LAUNCH = "void launch(const ladder::SumJob<T>& job) {"


def first_doing(statement):
    return answer_to("03", LAUNCH, f"{LAUNCH}\n{statement}").text


# A name; what it holds; its answer and cause.
CLASS = {
    "Zoë Brand/kernel.cuh": (RIGHT, "passed", ""),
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
    out = folder / "grades"
    return warpladder("grade", 3, folder, "--out", out), rows_in(out), out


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
    out = write(tmp_path / "out", {"grades.csv": "my marks"})
    assert warpladder("grade", 3, folder, "--out", out).status == 0
    assert set(rows_in(out)) == {"'@x", "'-2", "a;'=b", names[3], "caf\\udce9", names[5]}
    assert len(list((out / "feedback").iterdir())) == len(names)
    assert (out / "grades.1.csv").read_text() == "my marks"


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
