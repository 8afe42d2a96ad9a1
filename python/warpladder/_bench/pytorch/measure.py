"""One PyTorch case: checked, timed, checked again, and reported as a Google Benchmark row."""

import math
import statistics
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import torch
from numpy.typing import NDArray

from warpladder._bench.pytorch.case import COMPILED, EAGER, Case
from warpladder._bench.pytorch.stopwatch import Stopwatch
from warpladder._catalog.torch_peer import Bound
from warpladder._results import sides_of

_BUDGET_S = 0.15
_TYPES = {
    "u8": torch.uint8,
    "u16": torch.uint16,
    "i32": torch.int32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
}


class _SkipError(Exception):
    pass


@lru_cache(maxsize=1)
def _arrays(case: Case) -> tuple[Sequence[NDArray[Any]], NDArray[Any]]:
    """The inputs and the CPU's result, which the next variant will want too."""
    inputs = case.peer.inputs(sides_of(case.shape), case.element_type)
    return inputs, case.peer.reference(*inputs)


def _call_for(
    case: Case, inputs: Sequence[NDArray[Any]], device: torch.device
) -> Callable[[], torch.Tensor]:
    tensors = [torch.from_numpy(one).to(device).to(_TYPES[case.element_type]) for one in inputs]
    if case.variant != COMPILED:
        return partial(case.peer.operation, *tensors)
    # Dynamo falls back to eager after a few shapes unless it starts afresh.
    torch.compiler.reset()
    # Tuning is not cached: a choice made while the compilers shared the GPU could be a slow one.
    options = {"autotune_local_cache": False}
    compiled = torch.compile(case.peer.operation, fullgraph=True, dynamic=False, options=options)
    return partial(compiled, *tensors)


def reason(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


def compile_only(name: str, device: torch.device) -> None:
    case = Case.named(name)
    _call_for(case, case.peer.inputs(sides_of(case.shape), case.element_type), device)()


def _first_output(
    case: Case, call: Callable[[], torch.Tensor], stopwatch: Stopwatch
) -> torch.Tensor:
    try:
        return call()
    except Exception as error:
        stopwatch.wait()  # raises if the trouble is a fault on the GPU
        if case.variant != COMPILED:
            raise
        raise _SkipError(f"torch.compile cannot build it: {reason(error)}") from error


def _require_right(
    output: torch.Tensor, expected: torch.Tensor, bound: Bound | None, when: str
) -> None:
    if bound and output.shape == expected.shape:
        right = torch.allclose(output, expected, bound.relative, bound.absolute)
    else:
        right = torch.equal(output, expected)
    if not right:
        raise RuntimeError(f"wrong {when}: it differs from the CPU's result")


def _poison(output: torch.Tensor) -> None:
    output.fill_(math.nan if output.is_floating_point() else torch.iinfo(output.dtype).max)


def _samples(case: Case, stopwatch: Stopwatch) -> list[float]:
    inputs, reference = _arrays(case._replace(variant=EAGER))
    call = _call_for(case, inputs, stopwatch.device)
    output = _first_output(case, call, stopwatch)
    expected = torch.as_tensor(reference).to(stopwatch.device).to(output.dtype)
    if case.peer.repeats_rows:
        expected = expected[torch.arange(len(inputs[0]), device=expected.device) % len(expected)]
    bound = case.peer.bounds.get(case.element_type)
    _require_right(output, expected, bound, "before timing")
    del output

    samples, output = stopwatch.samples(call, _BUDGET_S, _poison)
    _require_right(output, expected, bound, "after timing")
    return samples


def _row(name: str, samples: list[float], **fields: object) -> dict[str, Any]:
    full_name = f"{name}/iterations:{len(samples)}/manual_time" if samples else name
    mean_us = statistics.fmean(samples or [0]) * 1e6
    return {
        "name": full_name,
        "run_name": full_name,
        "run_type": "iteration",
        "iterations": len(samples),
        "real_time": mean_us,
        "cpu_time": mean_us,
        "time_unit": "us",
        **fields,
    }


def measure(name: str, stopwatch: Stopwatch) -> dict[str, Any]:
    case = Case.named(name)
    try:
        samples = sorted(_samples(case, stopwatch))
    except torch.cuda.OutOfMemoryError:
        return _row(name, [], skipped=True, skip_message="PyTorch ran out of GPU memory")
    except _SkipError as error:
        return _row(name, [], skipped=True, skip_message=str(error))
    except RuntimeError as error:
        return _row(name, [], error_occurred=True, error_message=reason(error))

    p10, median, p90 = (samples[int(share * (len(samples) - 1) + 0.5)] for share in (0.1, 0.5, 0.9))
    moved = case.peer.elements_moved(sides_of(case.shape)) * _TYPES[case.element_type].itemsize
    noisy = int(p90 - p10 > median / 10)
    return _row(name, samples, median_s=median, p10_s=p10, p90_s=p90, bytes=moved, noisy=noisy)
