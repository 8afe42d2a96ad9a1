"""What `explain`, `check` and `compare` say of a card."""

import json
import re
import subprocess
from dataclasses import astuple

import pytest

from command_line import assert_refused, warpladder
from simulated import explain, toolchain
from warpladder._catalog.stages import find_stage
from warpladder._estimate import forecast
from warpladder._estimate.cards import named_card
from warpladder._machine_code.kernels import Resources
from warpladder._machine_code.occupancy import occupancy_of
from warpladder._results import recorded_files
from warpladder._results.portrait import Multiprocessor
from warpladder._system import machine
from warpladder._system.paths import RECORDED

PROGRAM = """\
__global__ void copy(const float* from, float* to, int stride) {
  extern __shared__ float staged[];
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = from[at];
  to[at * stride] = staged[threadIdx.x];
}
int main() {
  int count = 0;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  float *from, *to;
  cudaMalloc(&from, 1 << 20);
  cudaMalloc(&to, 32 << 20);
  cudaMemset(from, 0, 1 << 20);
  copy<<<count, 256, 40000>>>(from, to, 1);
  copy<<<count, 256, 1024>>>(from, to, 32);
}
"""
H100 = Multiprocessor(2048, 32, 65536, 233472, 1024)
T4 = Multiprocessor(1024, 16, 65536, 65536, 0)


@pytest.fixture
def tools(nvcc):
    toolchain()
    pytest.importorskip("highspy", reason="the extra `estimate` is not installed")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("estimate") / "copy.cu"
    path.write_text(PROGRAM)
    return path


def as_json(*arguments):
    return json.loads(explain(*arguments, "--json").stdout)


def words(text):
    return " ".join(text.split())


def test_each_launch_has_its_registers_its_occupancy_and_an_estimate(tools, program):
    near, apart = as_json(program, "--gpu", "H200", "--sass")["kernels"]
    assert near["grid"] == [132, 1, 1]
    assert 4 < near["registers"] < 32
    assert (near["shared_bytes"], near["spilled_bytes"]) == (40000, 0)
    assert near["occupancy"] == {
        "blocks": 5,
        "warps": 40,
        "share": 0.625,
        "limited_by": "shared memory",
    }
    assert near["estimate"]["gpu"] == "NVIDIA H200"
    assert near["estimate"]["held_back_by"] == "the cost of launching"
    assert 1e-6 < near["estimate"]["seconds"] < apart["estimate"]["seconds"] < 1e-4
    assert {"cause": "scattered_stores", "line": 5} in [
        {key: term[key] for key in ("cause", "line")} for term in apart["estimate"]["terms"]
    ]
    assert [one["line"] for one in near["sass"] if one["text"].startswith("LDG")] == [4]


def test_the_terminal_and_the_replay_show_the_machine_code(tools, program, tmp_path):
    said = explain(program, "--sass", "--html", tmp_path / "page.html").stdout
    under_line_4 = said.rpartition("= from[at];")[2].partition("to[at * stride]")[0]
    assert "LDG" in under_line_4
    assert "Estimated on NVIDIA H100" in said
    assert "This is an estimate, not a measurement." in said
    assert "was told 4. The estimates are for the grids that it then launched." in words(said)
    page = (tmp_path / "page.html").read_text()
    assert "LDG" in page.partition('"0:4":')[2].partition('"0:5":')[0]


def test_with_no_nvcc_a_program_says_why_it_has_no_estimate(program, monkeypatch):
    monkeypatch.setenv("CUDACXX", "none")
    outcome, with_sass = explain(program), explain(program, "--sass")
    assert (outcome.returncode, with_sass.returncode) == (0, 2)
    assert "There is no estimate of its time: nvcc has not compiled it." in outcome.stdout
    assert "there is no machine code to show" in with_sass.stderr


def test_a_stage_needs_no_nvcc_for_its_estimate(monkeypatch):
    toolchain()
    monkeypatch.setenv("CUDACXX", "none")
    said = words(warpladder("explain", "03").out)
    assert re.search(r"for f32 of size 2\^28: about [\d.]+ ms, \d+% of the limit\. Measured", said)
    assert "Held back by: the chain of barriers in each block (line 22)." in said


def test_a_card_that_cannot_be_used_is_named(tmp_path):
    assert_refused(warpladder("explain", "03", "--gpu", "t4"), "t4", "nvidia-h200")
    assert_refused(warpladder("explain", "03", "--gpu", "nvidia"), "give more of the name")
    document = json.loads(recorded_files()[0].read_bytes())
    rows = [row for row in document["benchmarks"] if not row["name"].startswith("portrait/")]
    (tmp_path / "results.json").write_text(json.dumps(document | {"benchmarks": rows}))
    assert_refused(warpladder("explain", "03", "--gpu", tmp_path), "has no portrait")


@pytest.mark.slow
def test_a_results_file_brings_its_own_card(tools, program, tmp_path):
    document = json.loads((RECORDED / "nvidia-h200.json").read_bytes())
    document["context"] |= {
        **{"gpu": "Tesla [b]T4", "compute_capability": "7.5", "sms": "40"},
        **{"threads_per_sm": "1024", "shared_bytes_per_sm": "32768"},
    }
    (path := tmp_path / "teacher.json").write_text(json.dumps(document))
    too_large, fitting = as_json(program, "--gpu", path)["kernels"]
    assert (too_large["estimate"], too_large["occupancy"]["blocks"]) == (None, 0)
    assert (fitting["grid"][0], fitting["occupancy"]["warps"]) == (40, 32)
    said = explain(program, "--gpu", path, "--sass").stdout
    assert "instructions for sm_75" in said
    assert "Estimated on Tesla [b]T4" in said


@pytest.mark.quick_for("03")
@pytest.mark.parametrize("number", ["03", "09", "18", "20", "41"])
def test_an_answer_is_estimated_as_the_stored_profile_of_the_same_kernel_is(
    tools, number, tmp_path
):
    stage = find_stage(number)
    (path := tmp_path / "mine.cuh").write_text(stage.kernel.read_text())
    estimate = json.loads(warpladder("check", number, "--file", path, "--json").out)["estimate"]
    own = forecast.of_stage(stage, named_card("h100"))
    assert estimate["stage_seconds"] == own.estimate.seconds
    # Another release of nvcc makes other code.
    assert estimate["seconds"] == pytest.approx(own.estimate.seconds, rel=0.25)
    assert estimate["limit_seconds"] == own.limit_seconds


@pytest.mark.slow
def test_a_grid_that_is_too_small_is_estimated_slower_and_still_judged_by_counts(tools, tmp_path):
    text = find_stage("08").kernel.read_text()
    assert "ladder::blocks_that_fit(kBlockSize)" in text
    path = tmp_path / "08_mine.cuh"
    path.write_text(text.replace("ladder::blocks_that_fit(kBlockSize)", "32"))
    estimate = as_json(path)["estimate"]
    assert estimate["seconds"] > 5 * estimate["stage_seconds"]
    assert "the latency of loads" in estimate["held_back_by"]
    outcome = warpladder("check", "08", "--file", path)
    assert outcome.status == 0
    assert "The stage's own kernel:" in words(outcome.out)


@pytest.mark.slow
def test_the_lesson_on_machine_code_is_true(tools):
    def code_of(number):
        return [one["text"] for one in as_json(number, "--sass")["kernels"][0]["sass"]]

    def names(code):
        return [re.sub(r"^@\S+ ", "", text).split(" ")[0] for text in code]

    looped, unrolled, wide = map(code_of, ("03", "06", "09"))
    assert any(re.match(r"@!?P\d FADD", text) for text in looped)
    assert "BRA" in names(looped)
    assert "BRA" not in names(unrolled)
    assert names(wide)[: names(wide).index("FADD")].count("LDG.E.128") >= 2


def test_the_report_says_why_a_stage_gains_more_on_one_card(tmp_path):
    assert warpladder("compare", *recorded_files(), "--out", tmp_path).status == 0
    (page,) = tmp_path.rglob("report.html")
    item = words(
        page.read_text("utf-8").partition("<b>08_grid_stride</b>")[2].partition("</li>")[0]
    )
    assert re.match(r"gains 1\.\d+x on NVIDIA H200.* on NVIDIA H100", item)
    assert re.search(r"held back by waiting within blocks, to \d+ µs, held back by memory", item)
    item = words(
        page.read_text("utf-8").partition("<b>09_vector_loads</b>")[2].partition("</li>")[0]
    )
    assert "The stage shortens the time for waiting within blocks." in item


ORACLE = """\
#include <cuda_occupancy.h>
#include <cstdio>
int main() {
  cudaOccDeviceProp card;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
  int blocks, threads;
  card.warpSize = 32, card.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024, card.numSms = 1;
  card.sharedMemPerBlock = card.sharedMemPerBlockOptin = 49152, card.regsPerBlock = 65536;
  while (scanf("%d %d %d %d %d %zu %zu %d %d %zu", &card.computeMajor, &card.computeMinor,
               &card.maxThreadsPerMultiprocessor, &blocks, &card.regsPerMultiprocessor,
               &card.sharedMemPerMultiprocessor, &card.reservedSharedMemPerBlock, &threads,
               &kernel.numRegs, &kernel.sharedSizeBytes) == 10) {
    cudaOccResult result;
    cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, threads, 0);
    printf("%d\\n", result.activeBlocksPerMultiprocessor);
  }
}
"""


@pytest.mark.slow
def test_occupancy_agrees_with_nvidias_calculator(nvcc, tmp_path):
    (source := tmp_path / "oracle.cpp").write_text(ORACLE)
    subprocess.run([nvcc, "-cudart=none", source, "-o", tmp_path / "oracle"], check=True)
    cases = [
        (version, room, threads, Resources(registers, shared_bytes=shared))
        for version, room in (("9 0", H100), ("7 5", T4))
        for threads in (1, 32, 96, 100, 256, 640, 1024)
        for registers in (8, 32, 33, 41, 64, 65, 168, 255)
        for shared in (0, 100, 4000, 20000, 40000)
    ]
    lines = [
        " ".join(map(str, (version, *astuple(room), threads, used.registers, used.shared_bytes)))
        for version, room, threads, used in cases
    ]
    said = subprocess.check_output([tmp_path / "oracle"], input="\n".join(lines), text=True)
    ours = [occupancy_of(used, threads, room).blocks for _, room, threads, used in cases]
    assert ours == [int(word) for word in said.split()]


@pytest.mark.slow
def test_progress_shows_the_learners_own_ladder(tools, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "why_no_gpu", lambda: "none for this test")

    def ladder():
        return warpladder("progress", "--folder", tmp_path).out.partition("Your ladder")[2]

    warpladder("start", "03", "--folder", tmp_path)
    warpladder("check", "03", "--folder", tmp_path)
    assert re.search(r"03_sequential_addressing +[5-9]\d\d +#{20} +estimated, NVIDIA", ladder())
    kernel = next(tmp_path.glob("03*/kernel.cuh"))
    kernel.write_text(kernel.read_text().replace("+=", "-="))
    warpladder("check", "03", "--folder", tmp_path)
    assert ladder() == ""
