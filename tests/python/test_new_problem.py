"""A problem with no stage is added by dropping its folder into a copy of the tree."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from command_line import warpladder
from simulated import toolchain
from test_charts import words_in
from warpladder._results import load
from warpladder._system.paths import ROOT

pytestmark = pytest.mark.slow

# The stages and the other problems are left out, only to save compiling them.
KEPT = [
    *("CMakeLists.txt", "cmake", "python", "stages/CMakeLists.txt", "tests/bench/host_main.cpp"),
    *(f"common/{path.name}" for path in (ROOT / "common").iterdir() if path.name != "problems"),
    *("common/problems/CMakeLists.txt", "common/problems/families/reduction"),
]
# The benchmark, with a clock that needs no GPU.
HOST_BENCH = """add_executable(host_bench bench/host_main.cpp)
target_link_libraries(host_bench PRIVATE bench_core problems library_variants peers)
"""


@dataclass(frozen=True)
class Tree:
    root: Path

    def call(self, *command):
        unoptimised_with_no_gpu = {"CMAKE_BUILD_TYPE": "None", "CUDA_VISIBLE_DEVICES": ""}
        environment = os.environ | unoptimised_with_no_gpu | {"PYTHONPATH": f"{self.root}/python"}
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True
        )

    def output(self, *command):
        done = self.call(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def python(self, code):
        return self.output(sys.executable, "-c", code)

    def bench(self, *flags):
        return self.output("build/simulator/bin/host_bench", *flags)


WARPLADDER = (sys.executable, "-m", "warpladder")


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    toolchain()
    tree = Tree(tmp_path_factory.mktemp("tree"))
    for name in KEPT:
        (tree.root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tree.root / name)
    (tree.root / "tests" / "CMakeLists.txt").write_text(HOST_BENCH)
    shutil.copytree(ROOT / "tests/problems/row_total", tree.root / "common/problems/row_total")
    build = "cmake.build('simulator', ['host_bench'], tests=True)"
    tree.python(f"from warpladder._system import cmake; {build}")
    return tree


@pytest.fixture(scope="module")
def results(tree):
    tree.bench("--benchmark_out=results.json", "--benchmark_context=gpu=Host")
    return tree.root / "results.json"


def test_it_is_listed(tree):
    assert json.loads(tree.bench("--list", "--suite=quick", "--stage=row_total.library")) == [
        f"row_total/{variant}/f32/4x64" for variant in ("backwards", "library", "limit")
    ]
    batched = [name for name in json.loads(tree.bench("--list")) if name.endswith("/2x2x64")]
    assert batched == ["row_total/library/f32/2x2x64", "row_total/limit/f32/2x2x64"]


def test_it_is_timed_with_pytorch_to_follow(tree, results):
    assert {row.status for row in load(results).rows} == {"timed"}
    names = tree.python(
        "from pathlib import Path; from warpladder import _results; "
        "from warpladder._bench.pytorch import case_names; "
        "print(*case_names(_results.load(Path('results.json')).rows))"
    )
    assert names.split() == [
        f"row_total/{variant}/f32/{shape}"
        for shape in ("2x2x64", "4x64")
        for variant in ("torch", "torch_compiled")
    ]


def test_it_is_labelled_and_charted(tree, results):
    tree.output(*WARPLADDER, "plot", results, "--out", "charts")
    charts = {path.stem.rpartition("_")[2]: path for path in tree.root.glob("charts/*.svg")}
    assert charts.keys() == {"ladder", "aspects", "inputs"}
    for words in ("Library reaches", "From the right", "4\N{MULTIPLICATION SIGN}64"):
        assert words in words_in(charts["ladder"])
    assert "all ones" in words_in(charts["inputs"])
    assert "| 2x2x64 |" in (tree.root / "charts" / "host.md").read_text("utf-8")

    tree.output(*WARPLADDER, "compare", results, "--out", "report")
    report = (tree.root / "report" / "report.html").read_text("utf-8")
    for words in ("Totals of rows", "From the right", "all ones", "2x2x64"):
        assert words in report


def test_a_checkout_without_it_still_reads_its_results(results, tmp_path):
    assert warpladder("plot", results, "--out", tmp_path).status == 0
    assert "backwards" in words_in(tmp_path / "host_row_total_f32_ladder.svg")
    assert warpladder("compare", results, "--out", tmp_path).status == 0
    assert "Row total" in (tmp_path / "report.html").read_text("utf-8")


def test_it_is_verified_with_no_gpu_and_a_fault_is_found(tree):
    assert "2 right, 0 wrong" in tree.output(*WARPLADDER, "run", "--problem", "row_total")

    library = tree.root / "common/problems/row_total/library.cu"
    library.write_text(library.read_text().replace("row < job.rows", "row + 1 < job.rows"))
    done = tree.call(*WARPLADDER, "run", "--problem", "row_total")
    assert done.returncode == 1
    assert "FAILED row_total/library/f32/2x3x33/offset_1" in done.stdout
    assert "nan in matrix 1, row 2" in done.stdout
