"""Kernels are built on first use, once. Building needs nvcc, and no GPU."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from array_kinds import require_an_engine
from warpladder._arrays.building import gpu_library
from warpladder._arrays.dispatch import call
from warpladder._arrays.forms import dense
from warpladder._arrays.operation import plan_for
from warpladder._arrays.operations.psnr import PSNR
from warpladder._arrays.operations.scans import CUMSUM
from warpladder._arrays.places.scratch import context_of
from warpladder._arrays.plans import Binding, Kernel
from warpladder._arrays.steps import COPY as COPYING
from warpladder._system import machine
from warpladder._system.paths import PACKAGE

BUILD_A_COPY = """
from warpladder._arrays.building import gpu_library
from warpladder._arrays.plans import Kernel
from warpladder._arrays.steps import COPY
print(gpu_library.build(Kernel("a strided copy of uint8", COPY.binding, ("uint8", "uint8")), 90))
"""
COPY = Kernel("a copy", COPYING.binding, ("uint8", "uint8"))

needs_nvcc = pytest.mark.skipif(machine.nvcc() is None, reason="nvcc was not found")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPLADDER_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache"


@needs_nvcc
@pytest.mark.slow
def test_of_several_processes_one_builds_and_says_so(cache):
    def start():
        command, pipe = [sys.executable, "-c", BUILD_A_COPY], subprocess.PIPE
        return subprocess.Popen(command, cwd=PACKAGE.parent, stdout=pipe, stderr=pipe, text=True)

    outputs = [process.communicate() for process in [start() for _ in range(4)]]
    outputs.append(start().communicate())
    assert "".join(said for _, said in outputs) == (
        "warpladder: building a strided copy of uint8 for sm_90, once.\n"
    )
    (built,) = [path for path in cache.iterdir() if path.suffix != ".lock"]
    assert {path for path, _ in outputs} == {f"{built}\n"}


@needs_nvcc
@pytest.mark.slow
def test_a_library_for_an_old_gpu_loads_and_reads_its_arguments():
    def scratch_bytes(count):
        plan = plan_for(CUMSUM, (dense("bfloat16", [count]),), (0, False, False), False)
        library = gpu_library.Library(plan.kernel, gpu_library.build(plan.kernel, 75))
        return -library.call(context_of(0), bytes(16) + plan.words)

    assert 0 < scratch_bytes(10) < scratch_bytes(2**30) < 2**31 / 100


@needs_nvcc
@pytest.mark.slow
def test_a_library_with_another_signature_is_not_loaded():
    kernel = COPY._replace(binding=COPY.binding._replace(signature="in out float"))
    with pytest.raises(RuntimeError, match=r"takes 'in out int .* record says 'in out float'"):
        gpu_library.Library(kernel, gpu_library.build(kernel, 90))


def test_a_record_that_has_an_int_for_a_double_is_caught():
    require_an_engine()
    slip = replace(PSNR, binding=PSNR.binding._replace(signature="in in out int int"))
    with pytest.raises(RuntimeError, match="takes 'in in out int float'"):
        call(slip, (np.ones(2, "u1"),) * 2, (255,), None)


def test_a_damaged_entry_is_built_again(cache):
    def run():
        code = "import warpladder as wl, numpy; print(wl.exact_sum(numpy.ones(3, 'f')))"
        command = [sys.executable, "-c", code]
        ended = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True)
        return ended.stdout, "building" in ended.stderr

    require_an_engine()
    assert [run(), run()] == [("3.0\n", True), ("3.0\n", False)]
    (built,) = [path for path in cache.iterdir() if path.suffix != ".lock"]
    for damage, number in [(os.truncate, 20_000), (os.truncate, 0), (os.chmod, 0o644)]:
        damage(built, number)
        assert run() == ("3.0\n", True)


@needs_nvcc
@pytest.mark.slow
def test_a_failed_build_shows_the_compilers_words_and_leaves_nothing(cache):
    with pytest.raises(RuntimeError, match=r"(?s)cannot build it for sm_90.*Missing"):
        gpu_library.build(Kernel("it", Binding("binding.hpp", "Missing", ""), ()), 90)
    assert [path.suffix for path in cache.iterdir()] == [".lock"]


@needs_nvcc
def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.touch()
    with pytest.raises(RuntimeError, match="WARPLADDER_CACHE chooses another"):
        gpu_library.build(COPY, 90)


def test_with_no_nvcc_that_is_said(monkeypatch):
    monkeypatch.setenv("CUDACXX", os.devnull)
    with pytest.raises(RuntimeError, match="nvcc was not found"):
        gpu_library.build(COPY, 90)
