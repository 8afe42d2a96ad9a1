"""Times each function beside PyTorch and CuPy, all called from Python, for the manual.

Needs a GPU, PyTorch and CuPy. Prints the tables and saves docs/reference/python_calls.json; run
`./run_all.sh lessons` after.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cupy
import torch

import warpladder
from warpladder._arrays.operation import OPERATIONS
from warpladder._bench.pytorch.stopwatch import Stopwatch
from warpladder._commands.lessons import python_calls
from warpladder._system import machine

_SECONDS_EACH = 0.2
_SMALL = (8, 128)
_SMALL_CALLS = 300
_SMALL_ROUNDS = 9
_FIRST_USE = """
import time, torch
x = torch.rand(5000, 5000, device="cuda"); x[0, 0].item(); start = time.perf_counter()
import warpladder as wl
wl.cumsum(x, axis=0)[0, 0].item(); print(time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Work:
    """Each call is an expression of `x` and `y`, which have the shape, `row`, `mask` and `offsets`.

    PyTorch's is the same call of the peer in the function's record.
    """

    ours: str
    shape: tuple[int, ...]
    cupy: str = ""
    benchmark: str = ""
    """The problem under which the benchmark times the same C++ call."""
    dtype: str = "float32"


_FLAT, _SQUARE, _LARGE, _ROWS = (2**28,), (5000, 5000), (16384, 16384), (65536, 4096)
WORKS = [
    Work("sum(x)", _FLAT, "x.sum()", "sum"),
    Work("sum(x, 0)", _LARGE, "x.sum(0)", "column_sum"),
    Work("mean(x, 1)", _LARGE, "x.mean(1)"),
    Work("var(x)", _FLAT, "x.var()"),
    Work("std(x, 0)", _LARGE, "x.std(0)"),
    Work("min(x)", _FLAT, "x.min()"),
    Work("max(x, 1)", _LARGE, "x.max(1)"),
    Work("argmin(x)", _FLAT, "x.argmin()", "argmin"),
    Work("argmax(x, 1)", _LARGE, "x.argmax(1)"),
    Work("cumsum(x)", _FLAT, "x.cumsum()", "scan"),
    Work("cumsum(x, 0)", _SQUARE, "x.cumsum(0)", "column_scan"),
    Work("cumsum(x, 1)", _SQUARE, "x.cumsum(1)", "row_scan"),
    Work("cumsum(x[:, ::2], 1)", _SQUARE, "x[:, ::2].cumsum(1)"),
    Work("cumprod(x, 1)", _SQUARE, "x.cumprod(1)"),
    Work("cummin(x, 0)", _SQUARE),
    Work("cummax(x, 1)", _LARGE, "", "running_max"),
    Work("summed_area(x)", _SQUARE, "x.cumsum(1).cumsum(0)", "summed_area"),
    Work("recurrence(x, y)", _ROWS, benchmark="recurrence"),
    Work("softmax(x)", _ROWS, "cupy_softmax(x, 1)", "softmax"),
    Work("softmax(x, 0)", _SQUARE, "cupy_softmax(x, 0)"),
    Work("layer_norm(x, row, row)", _ROWS, "", "layer_norm"),
    Work("rms_norm(x, row)", _ROWS, "", "rms_norm"),
    Work("exact_sum(x)", _FLAT, "x.sum(dtype='d')", "exact_sum"),
    Work("psnr(x, y)", (2**27,), "-10 * cupy.log10(cupy.square(x - y).mean())", "psnr"),
    Work("select(x, mask)", _FLAT, "x[mask]"),
    Work("histogram(x, 256, (0, 1))", _FLAT, "cupy.histogram(x, 256, (0, 1))"),
    Work("bincount(x)", _FLAT, "cupy.bincount(x)", dtype="uint8"),
    Work("threshold_bounds(x, 2)", _FLAT, "(x >= 2).nonzero()"),
    Work("matching(x)", (2**24, 2), dtype="int32"),
    Work("segment_sum(x, offsets)", _FLAT),
    Work("sort(x)", _FLAT, "cupy.sort(x)"),
    *(
        Work(f"{name}(x)", shape, f"cupy.{name}(x)")
        for shape in [(65536, 1024), (64, 128256)]
        for name in ["sort", "argsort"]
    ),
]
# With PyTorch's own call, since a peer's wrapper would show in times this short.
SMALL_WORKS = {
    "sum(x, 0)": "x.sum(0)",
    "cumsum(x, 0)": "x.cumsum(0)",
    "cumsum(x, 1)": "x.cumsum(1)",
    "softmax(x)": "x.softmax(1)",
    "layer_norm(x, row, row)": "F.layer_norm(x, row.shape, row, row)",
}


def cupy_softmax(x: Any, axis: int) -> Any:
    """As cupyx.scipy.special has it, which needs SciPy."""
    powers = cupy.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def calls_of(work: Work, shape: tuple[int, ...]) -> dict[str, Callable[[], Any]]:
    def filled() -> Any:
        if work.dtype == "float32":
            return torch.rand(shape, device="cuda")
        end = 256 if work.dtype == "uint8" else math.prod(shape)
        return torch.randint(end, shape, dtype=getattr(torch, work.dtype), device="cuda")

    x, y = filled(), filled()
    tensors = {"x": x, "y": y, "row": y[0], "mask": y < 0.5}
    # Segments of random lengths, 256 on average.
    cuts = torch.randint(len(x) + 1, (len(x) // 256 + 2,), device="cuda").sort().values
    cuts[0], cuts[-1] = 0, len(x)
    tensors["offsets"] = cuts
    arrays = {name: cupy.asarray(tensor) for name, tensor in tensors.items()}
    modules: dict[str, Any] = {
        "wl": warpladder,
        "torch": torch,
        "F": torch.nn.functional,
        "cupy": cupy,
    }

    def function(expression: str, names: Mapping[str, Any]) -> Any:
        return eval(f"lambda: {expression}", {**modules, **names, "cupy_softmax": cupy_softmax})

    name, _, arguments = work.ours.partition("(")
    modules["peer"] = OPERATIONS[name].peer
    pytorch = SMALL_WORKS.get(work.ours) or (f"peer({arguments}" if modules["peer"] else "")
    sources = {
        "ours": (f"wl.{work.ours}", tensors),
        "torch": (pytorch, tensors),
        "ours_on_cupy": (f"wl.{work.ours}", arrays),
        "cupy": (work.cupy, arrays),
    }
    return {name: function(*source) for name, source in sources.items() if source[0]}


def build_kernels() -> None:
    """On all cores, by calling everything on small arrays."""

    def call_each(work: Work) -> None:
        for call in calls_of(work, tuple(min(side, 64) for side in work.shape)).values():
            call()

    with ThreadPoolExecutor(machine.cores()) as pool:
        list(pool.map(call_each, WORKS))


def time_large(work: Work, stopwatch: Stopwatch) -> dict[str, Any]:
    calls = calls_of(work, work.shape)
    del calls["ours_on_cupy"]
    seconds, waits = stopwatch.medians(calls, _SECONDS_EACH)
    facts = {"call": work.ours, "shape": work.shape, "dtype": work.dtype, "waits": waits}
    return {**facts, "benchmark": work.benchmark, "seconds": seconds}


def time_small(work: Work) -> dict[str, Any]:
    def sample(call: Callable[[], Any]) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(_SMALL_CALLS):
            call()
        return (time.perf_counter() - start) / _SMALL_CALLS

    calls = calls_of(work, _SMALL)
    for call in calls.values():
        call()
    rounds = [{name: sample(call) for name, call in calls.items()} for _ in range(_SMALL_ROUNDS)]
    seconds = {name: statistics.median(one[name] for one in rounds) for name in calls}
    return {"call": work.ours, "shape": _SMALL, "seconds": seconds}


def time_first_use() -> list[float]:
    """With an empty cache, and then in a second process."""
    with tempfile.TemporaryDirectory() as cache:
        command, environment = [sys.executable, "-c", _FIRST_USE], {"WARPLADDER_CACHE": cache}
        return [float(subprocess.check_output(command, env=os.environ | environment)) for _ in "12"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=python_calls.SAVED)
    out = parser.parse_args().out
    build_kernels()
    stopwatch = Stopwatch(cold=True)
    document = {
        "gpu": torch.cuda.get_device_name(),
        "versions": {"PyTorch": str(torch.__version__), "CuPy": cupy.__version__},
        "first_use_s": time_first_use(),
        "small": [time_small(work) for work in WORKS if work.ours in SMALL_WORKS],
        "large": [time_large(work, stopwatch) for work in WORKS],
    }
    out.write_text(json.dumps(document, indent=1) + "\n", "utf-8")
    print(python_calls.large_table(document, None), python_calls.small_table(document), sep="\n\n")


if __name__ == "__main__":
    main()
