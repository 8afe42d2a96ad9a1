"""Times forward and backward passes together, beside PyTorch, torch.compile and Liger.

Needs a GPU with 40 GB and PyTorch. Liger is timed if it is installed. Prints the tables and saves
docs/reference/training.json; run `./run_all.sh lessons` after. Exits with 1 if Warp Ladder's own
step fails or is wrong.
"""

import argparse
import importlib
import importlib.metadata
import json
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional

import warpladder
from warpladder._arrays.places import scratch
from warpladder._commands.lessons import training
from warpladder._system import machine
from warpladder._system.output import write_whole

DEVICE = "cuda"
_EPS = 1e-5
_HOLD_CYCLES = 6_000_000  # about three milliseconds
_ROUNDS = 3
_WARM_UP_STEPS = 2
_STEPS = 7
_TOLERANCES = {"bfloat16": 2e-2, "float32": 1e-4}

Function = Callable[..., Any]
Step = Callable[[], list[Any]]


@dataclass(frozen=True)
class Work:
    name: str
    shape: tuple[int, ...]
    dtype: str = "bfloat16"
    axis: int = -1


_SHAPES = [(174762, 768), (32768, 4096), (8192, 16384)]
WORKS = [
    *(Work(name, shape) for name in ("softmax", "layer_norm", "rms_norm") for shape in _SHAPES),
    Work("cross_entropy", (8192, 128256)),
    *(Work("recurrence", (8, 4096, 2048), "float32", axis) for axis in (1, -1)),
]
IN_PYTORCH: dict[str, Function] = {
    "softmax": lambda x: x.softmax(-1),
    "layer_norm": lambda x, weight, bias: functional.layer_norm(
        x, x.shape[-1:], weight, bias, _EPS
    ),
    "rms_norm": lambda x, weight: functional.rms_norm(x, x.shape[-1:], weight, _EPS),
    "cross_entropy": lambda scores, target: functional.cross_entropy(scores, target),
}


def runners_of(work: Work) -> list[str]:
    if work.name not in IN_PYTORCH:
        return ["ours"]
    return ["ours", "torch", "compiled", *["liger"] * ("Liger" in versions())]


def versions() -> dict[str, str]:
    try:
        liger = {"Liger": importlib.metadata.version("liger-kernel")}
    except importlib.metadata.PackageNotFoundError:
        liger = {}
    return {"PyTorch": str(torch.__version__), **liger}


def function_of(work: Work, runner: str) -> Function:
    if runner == "torch":
        return IN_PYTORCH[work.name]
    if runner == "compiled":
        torch.compiler.reset()  # so that no call pays for the guards of another shape
        compiled: Function = torch.compile(IN_PYTORCH[work.name], dynamic=False, fullgraph=True)
        return compiled
    if runner == "liger":
        liger = importlib.import_module("liger_kernel.transformers.functional")
        theirs: Function = getattr(liger, f"liger_{work.name}")
        if work.name == "rms_norm":  # by default it overwrites the gradient that it is given
            return lambda x, weight: theirs(x, weight, _EPS, in_place=False)
        return (lambda *arrays: theirs(*arrays, _EPS)) if work.name == "layer_norm" else theirs
    ours: Function = getattr(warpladder, work.name)
    if work.name == "recurrence":
        return lambda a, b: ours(a, b, work.axis)
    return (lambda *arrays: ours(*arrays, eps=_EPS)) if "norm" in work.name else ours


def arrays_of(work: Work) -> tuple[list[Any], Any]:
    """The inputs, and the result's gradient."""
    torch.manual_seed(1)

    def normal(*shape: int) -> Any:
        return torch.randn(shape, dtype=getattr(torch, work.dtype), device=DEVICE)

    x, columns = normal(*work.shape), work.shape[-1]
    if work.name == "cross_entropy":
        return [x, torch.randint(columns, work.shape[:1], device=DEVICE)], None
    if work.name == "recurrence":
        return [x.sigmoid_(), normal(*work.shape)], normal(*work.shape)
    scales = {"layer_norm": 2, "rms_norm": 1}.get(work.name, 0)
    return [x, *(normal(columns) for _ in range(scales))], normal(*work.shape)


def step_of(function: Function, inputs: Sequence[Any], gradient: Any) -> Step:
    """It gives the result, and then the gradients."""
    inputs = [one.detach().requires_grad_(one.is_floating_point()) for one in inputs]
    leaves = [one for one in inputs if one.requires_grad]

    def step() -> list[Any]:
        result = function(*inputs)
        return [result, *torch.autograd.grad(result, leaves, gradient)]

    return step


def reference_of(work: Work, inputs: Sequence[Any], gradient: Any) -> list[Any]:
    """PyTorch's result and gradients in float32."""

    def loop(a: Any, b: Any) -> Any:
        states = [torch.zeros_like(b.select(work.axis, 0))]
        for factor, term in zip(a.unbind(work.axis), b.unbind(work.axis), strict=True):
            states.append(torch.addcmul(term, factor, states[-1]))
        return torch.stack(states[1:], work.axis)

    wide = [one.float() if one.is_floating_point() else one for one in inputs]
    step = step_of(IN_PYTORCH.get(work.name, loop), wide, gradient)
    return [one.detach() for one in step()]


def require_agreement(work: Work, found: Sequence[Any], reference: Sequence[Any]) -> float:
    """Gives the largest distance from the reference, as a share of the reference's length."""
    pairs = zip(found, reference, strict=True)
    errors = [float((one.detach() - right).norm() / right.norm()) for one, right in pairs]
    if not all(error < _TOLERANCES[work.dtype] for error in errors):
        raise ArithmeticError(f"the result and the gradients are off by {errors}")
    return max(errors)


def peak_bytes_of(step: Step) -> int:
    """The most that a step holds beyond its inputs."""
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    step()
    return int(torch.cuda.max_memory_allocated() - before)


def sample(step: Step) -> tuple[float, float, bool]:
    """Seconds on the device and on the host, and whether the step waited for the device."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(_HOLD_CYCLES)  # so that the GPU never waits for Python's next launch
    start.record()
    began = time.perf_counter()
    step()
    on_host = time.perf_counter() - began
    stop.record()
    waited = start.query()
    stop.synchronize()
    return start.elapsed_time(stop) / 1e3, on_host, waited


def race(work: Work) -> dict[str, dict[str, Any]]:
    """By runner, its figures or why it failed."""
    figures: dict[str, dict[str, Any]] = {runner: {} for runner in runners_of(work)}
    steps: dict[str, Step] = {}

    @contextmanager
    def turn_of(runner: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            figures[runner] = {"failure": f"{type(error).__name__}: {error}"[:300]}
            steps.pop(runner, None)

    warpladder.release_scratch()
    inputs, gradient = arrays_of(work)
    reference = reference_of(work, inputs, gradient)
    for runner in figures:
        with turn_of(runner):
            # Liger's cross-entropy overwrites the scores.
            own = [one.clone() for one in inputs] if runner == "liger" else inputs
            steps[runner] = step_of(function_of(work, runner), own, gradient)
            figures[runner]["error"] = require_agreement(work, steps[runner](), reference)
            figures[runner]["peak_bytes"] = peak_bytes_of(steps[runner])
    figures["ours"]["kept_bytes"] = scratch.kept_bytes()

    # They take turns, so that a change in the GPU's clock or the host's load meets them all.
    # A turn repeats its step, as training does, so that no runner pays for another's cache misses.
    samples: dict[str, list[tuple[float, float, bool]]] = {runner: [] for runner in steps}
    for _ in range(_ROUNDS):
        for runner, step in list(steps.items()):
            with turn_of(runner):
                taken = [sample(step) for _ in range(_WARM_UP_STEPS + _STEPS)]
                samples[runner] += taken[_WARM_UP_STEPS:]
    for runner in steps:
        columns = zip(*samples[runner], strict=True)
        device, host, waits = map(statistics.median, columns)
        figures[runner] |= {"device_s": device, "host_s": host, "waits": bool(waits)}
    return figures


def configure_compiler() -> None:
    """The kernels' tuning is not stored: that done beside other processes would be poor."""
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    settings: Any = importlib.import_module("torch._inductor.config")
    settings.autotune_local_cache = False


def build(work: Work, runner: str) -> None:
    """Leaves a step's kernels in the caches on disk."""
    configure_compiler()
    step_of(function_of(work, runner), *arrays_of(work))()
    torch.cuda.empty_cache()


def build_all(works: Sequence[Work]) -> None:
    """On all cores. Whatever fails here fails again in its race, which records why."""
    kinds = {(work.name, work.axis): work for work in works}
    jobs = [(work, "ours") for work in kinds.values()]
    for runner in ("compiled", "liger"):
        jobs += [(work, runner) for work in reversed(works) if runner in runners_of(work)]
    workers = min(machine.cores(), len(jobs), 16)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        building = [pool.submit(build, *job) for job in jobs]
        configure_compiler()
        torch.compile(lambda x: x.sin())(torch.ones(8, device=DEVICE))  # its start takes seconds
        wait(building)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=training.SAVED)
    names = sorted({work.name for work in WORKS})
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="FUNCTION")
    options = parser.parse_args(arguments)
    works = [work for work in WORKS if work.name in options.only]
    rows: list[dict[str, Any]] = []
    document = {"gpu": torch.cuda.get_device_name(), "versions": versions(), "rows": rows}
    began = time.monotonic()
    build_all(works)
    for work in works:
        print(f"{time.monotonic() - began:.0f} s: {work}", file=sys.stderr, flush=True)
        rows.append({**vars(work), "runners": race(work)})
        write_whole(options.out, json.dumps(document, indent=1) + "\n")
        for runner, figures in rows[-1]["runners"].items():
            print(f"  {runner}: {figures}", file=sys.stderr, flush=True)
    print(training.tables(document))
    return int(any("failure" in row["runners"]["ours"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
