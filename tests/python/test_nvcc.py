"""NVIDIA's compiler: which one is taken, what it refuses, and what is not held against a file."""

import csv
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from command_line import warpladder, write_program
from kernels_to_check import answer_to, written
from simulated import toolchain
from warpladder._commands.exercises import building
from warpladder._system import machine
from warpladder._system import nvcc as judge
from warpladder._system.nvcc import compiling

NOT_FOR_THE_DEVICE = answer_to(
    "03",
    "namespace {",
    "namespace {\ntemplate <class T> T none() { return {}; }",
    ": T{}",
    ": none<T>()",
)
# It fits for float and int, and not for double.
TOO_MUCH_SHARED = answer_to("03", "partial[kBlockSize]", "partial[32 * kBlockSize]")


@pytest.fixture(autouse=True)
def no_gpu(monkeypatch):
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")


def fake_nvcc(path, release):
    return write_program(path, f"echo 'Cuda compilation tools, release {release}.1'")


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no nvcc anywhere."""
    monkeypatch.delenv("CUDACXX", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(sys, "path", [str(tmp_path / "packages")])
    monkeypatch.setattr(machine, "_USUAL_NVCC", str(tmp_path / "usual" / "nvcc"))
    for name in ("BUILD", "OWN_BUILD"):
        monkeypatch.setattr(machine, name, tmp_path / "build")
    return tmp_path


def test_the_machines_nvcc_comes_before_pypis_unless_it_is_too_old(bare, monkeypatch):
    for folder in (bare / "build" / "toolkit", bare / "packages"):
        program = fake_nvcc(folder / "nvidia" / "cu13" / "bin" / "nvcc", 13)
        for part in ("lib/libcudart_static.a", "include/cccl"):
            assert machine.nvcc() != program
            write_program(program.parents[1] / part, "")
        assert machine.nvcc() == program
    assert machine.library_flags(program) == [f"-L{program.parents[1]}/lib"]
    old = fake_nvcc(bare / "bin" / "nvcc", 11)
    assert machine.nvcc() == program
    usual = fake_nvcc(bare / "usual" / "nvcc", 12)
    assert machine.nvcc() == usual
    monkeypatch.setenv("CUDACXX", str(old))
    assert machine.nvcc() == old


def test_a_driver_that_is_older_than_nvcc_is_named(tmp_path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("CUDACXX", str(fake_nvcc(tmp_path / "nvcc", 13)))
    gpus = (machine.Gpu("Card", 90),)
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver(gpus, newest_cuda=12))
    assert "update the driver, or install CUDA 12" in machine.why_no_gpu()
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver(gpus, newest_cuda=13))
    assert machine.why_no_gpu() is None


def checked(path, text):
    toolchain()
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    outcome = warpladder("check", 3, "--file", path, "--json")
    return outcome.status, json.loads(outcome.out)


def test_a_helper_that_lacks_device_does_not_compile(tmp_path, nvcc):
    path = tmp_path / 'Brand, "Zoë" $HOME' / "kernel.cuh"
    status, document = checked(path, NOT_FOR_THE_DEVICE.text)
    assert (status, document["answer"]) == (1, "does_not_compile")
    assert (document["nvcc_compiles"], document["targets"]) == (False, [])
    place, _, words = document["compiler_output"].partition(": error: ")
    assert "none<T>()" in NOT_FOR_THE_DEVICE.text.split("\n")[int(place.rpartition(":")[2]) - 1]
    assert "marked __device__" in words


@pytest.mark.slow
def test_grade_and_explain_hear_nvcc_too(tmp_path, nvcc):
    toolchain()
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "large.cuh").write_text(TOO_MUCH_SHARED.text)
    (folder / "fine.cuh").write_text(answer_to("02").text)
    warpladder("grade", 3, folder, "--out", tmp_path / "out")
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        fine, large = csv.DictReader(file)
    assert (fine["answer"], fine["flags"]) == ("short_of_goal", "")
    assert large["answer"] == "does_not_compile"
    assert "65,536 bytes, 49,152 max" in large["message"]

    outcome = warpladder("explain", folder / "large.cuh", "--stage", 3)
    assert (outcome.status, "too much shared data" in outcome.err) == (2, True)
    assert json.loads(warpladder("explain", folder / "fine.cuh", "--stage", 3, "--json").out)[
        "nvcc_compiles"
    ]

    program = tmp_path / "program.cu"
    program.write_text("__global__ void kernel() {}\nint main() { kernel(); }")
    outcome = warpladder("explain", program)
    assert (outcome.status, outcome.out) == (2, "")
    assert "program.cu:2: error" in outcome.err


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "nvcc was not found"),
        ("echo 'host.h:1:2: error: #error unsupported GNU version'; exit 1", "unsupported GNU"),
        ("echo 'nvcc fatal : Failed to preprocess host compiler'; exit 1", "does not work here"),
    ],
    ids=["absent", "refuses_everything", "broken"],
)
@pytest.mark.quick_for("absent")
def test_without_a_working_nvcc_what_went_unchecked_is_said(tmp_path, monkeypatch, script, words):
    monkeypatch.setenv(
        "CUDACXX", str(write_program(tmp_path / "nvcc", script) if script else os.devnull)
    )
    status, document = checked(tmp_path / "kernel.cuh", answer_to("03").text)
    assert (status, document["answer"], document["nvcc_compiles"]) == (0, "passed", None)
    (note,) = document["notes"]
    assert words in note
    assert "went unchecked" in note


def verdict_on(text, *flags, is_program=True):
    with judge.judging([judge.Unit(text, flags)], is_program=is_program) as verdicts:
        return verdicts()[0]


BOTH_SIDES = "int host(int);\n__host__ __device__ int both(int x) { return host(x); }\n"
MAXIMUM = (
    "#include <algorithm>\n__host__ __device__ int larger(int x) { return std::max(x, 1); }\n"
    "__global__ void kernel(int* x) { *x = larger(*x); }\n"
)
# The source; whether it is a program; whether it compiles; and words in the refusal or the note.
VERDICTS = {
    "host call reached": (
        BOTH_SIDES + "__global__ void kernel(int* x) { *x = both(*x); }",
        True,
        False,
        "entry.cu:2: error: calling a __host__",
    ),
    "warnings of no effect": (
        BOTH_SIDES + "__constant__ int table[2];\n__device__ int limit;\n"
        "__host__ __device__ int look_up(int x) { return table[x]; }\n"
        "__global__ void kernel(int* x) { *x = look_up(limit); }\n"
        "int main() { limit = both(1); cudaMemcpyToSymbol(limit, &limit, 4); return limit; }",
        True,
        True,
        "",
    ),
    "host sets a device variable": (
        "__device__ int count;\nint main() { count = 0; }",
        True,
        False,
        "cudaMemcpyToSymbol",
    ),
    "host uses blockDim": (
        "int main() {\n  return blockDim.x;\n}",
        True,
        False,
        "entry.cu:2: error: host code uses blockDim",
    ),
    "a program may need flags": (
        MAXIMUM
        + "__device__ int elsewhere();\n__global__ void other(int* x) { *x = elsewhere(); }\n"
        "void make() { auto twice = [] __device__(int x) { return 2 * x; }; }",
        True,
        True,
        "--extended-lambda -rdc=true --expt-relaxed-constexpr",
    ),
    "an exercise may not": (MAXIMUM, False, False, "fmaxf"),
    "an absent library": (
        "#include <nvAbsent.h>\nint main() { nvAbsentCall(); }",
        True,
        None,
        "lacks <nvAbsent.h>",
    ),
    "a fault beside it": (
        "#include <nvAbsent.h>\n__device__ void helper() {}\nint main() { helper(); }",
        True,
        False,
        "calling a __device__",
    ),
    "another release": (
        "int main() { cudaCallOfAnotherRelease(); }",
        True,
        None,
        "another release",
    ),
}


@pytest.mark.slow
def test_only_what_cannot_work_anywhere_is_refused(nvcc):
    def outcome(case):
        text, is_program, _, words = case
        verdict = verdict_on(text, is_program=is_program)
        said = verdict.refusal + "".join(verdict.notes)
        return verdict.compiles, words if words and words in said else said

    with ThreadPoolExecutor(machine.cores()) as pool:
        outcomes = dict(zip(VERDICTS, pool.map(outcome, VERDICTS.values()), strict=True))
    assert outcomes == {name: case[2:] for name, case in VERDICTS.items()}


@pytest.mark.parametrize("name", ["10_last_warp", "54_shifted_sums"])
@pytest.mark.slow
def test_a_right_answer_is_valid_cuda(nvcc, name):
    kernel = written(name)
    unit = building.for_nvcc(building.Source.read(kernel.path), kernel.problem)
    with judge.judging([unit], is_program=False) as verdicts:
        assert [(one.compiles, one.notes) for one in verdicts()] == [(True, ())]


@pytest.mark.slow
def test_machine_code_is_made_again_only_when_a_header_changes(tmp_path, monkeypatch, nvcc):
    monkeypatch.setattr(compiling, "FOLDER", tmp_path / "kept")
    header = tmp_path / "size.h"
    text = (
        "#include <size.h>\n__global__ void kernel(int* x) {\n"
        "  __shared__ int tile[SIZE];\n  tile[*x] = 1;\n  __syncthreads();\n  *x = *tile;\n}"
    )
    header.write_text("#define SIZE 100")
    first = verdict_on(text, f"-I{tmp_path}").made
    ((_, compiled),) = first
    assert compiled.cubin.startswith(b"\x7fELF") and b".debug_line" in compiled.cubin
    assert "400 bytes smem" in compiled.resources
    with monkeypatch.context() as patch:
        patch.delattr(compiling, "_compiled")
        assert verdict_on(text, f"-I{tmp_path}").made == first
    header.write_text("#define SIZE 200")
    assert "800 bytes smem" in verdict_on(text, f"-I{tmp_path}").made[0][1].resources
