"""A learner's kernel on their own array, beside PyTorch and the library."""

import importlib.util
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import warpladder as wl
from warpladder._arrays.dispatch import call
from warpladder._arrays.operation import OPERATIONS
from warpladder._catalog.stages import find_exercise
from warpladder._commands import cell_magics
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.folder import DEFAULT, Work
from warpladder._commands.own_kernel import BACKWARD, EPSILON, JOBS, OwnKernel
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown
from warpladder._views.wording import time_text

_SECONDS_EACH = 1
_OTHER_NAMES = {
    "threshold": "threshold_bounds",
    "histogram": "bincount",
    "segment_scan": "segment_cumsum",
}


def _called_as_stage(problem: str, function: Callable[..., Any], x: Any, *others: Any) -> Any:
    match problem:
        case "row_scan" | "column_scan":
            return function(x, 1 if problem == "row_scan" else 0)
        case "select":
            return function(x, x >= others[0])
        case "sort":
            return function(x.reshape(-1))
        case "histogram":
            return function(x.reshape(-1), minlength=256)
        case "segment_sum" | "segment_scan":
            return function(x.reshape(-1), *others)
        case "cross_entropy":
            return function(x, *others, reduction="none")
        case "recurrence" if len(others) == 2:
            return function(x, others[0], start=others[1])
    return function(x, *others)


def _backward_in_library(x: Any, gradient: Any, _: Any, __: Any, weight: Any = None) -> Any:
    """It finds the rows' statistics again."""
    return call(OPERATIONS[BACKWARD], (gradient, x, weight), (1, EPSILON, True, True), None)


def _backward_in_pytorch(x: Any, gradient: Any, means: Any, scales: Any, weight: Any = None) -> Any:
    import torch

    # It gives the gradients only of a weight and a bias that are there, and never reads the bias.
    weight = x.new_ones(x.shape[1]) if weight is None else weight
    return torch.ops.aten.native_layer_norm_backward(
        gradient, x, x.shape[1:], means, scales, weight, weight, [True] * 3
    )


def _rivals(problem: str) -> dict[str, Callable[..., Any]]:
    if problem == BACKWARD:
        return {"the library": _backward_in_library, "PyTorch": _backward_in_pytorch}
    name = _OTHER_NAMES.get(problem, "cumsum" if problem.endswith("scan") else problem)
    functions = {"the library": getattr(wl, name), "PyTorch": OPERATIONS[name].peer}
    return {who: partial(_called_as_stage, problem, one) for who, one in functions.items() if one}


def own_kernel(stage_name: str, file: Path | None) -> OwnKernel:
    stage = find_exercise(stage_name)
    if stage.problem not in JOBS:
        raise UnusableError(f"the kernels of {stage.problem} cannot be called on arrays")
    title = f"your kernel {stage.number}"
    if file is None and stage.name in cell_magics.checked_cells:
        return OwnKernel(title, stage.problem, cell_magics.checked_cells[stage.name])
    path = file or Work(DEFAULT, stage).kernel
    if file is None and not path.is_file():
        raise UnusableError(
            f"no %%check {stage.number} cell has been run, and there is no {shown(path)}. "
            f"Begin with %start {stage.number}"
        )
    source = Source.read(path)
    return OwnKernel(title, stage.problem, source.movable_text, (source.path.parent,))


def _on_host(array: Any) -> Any:
    if hasattr(array, "cpu"):
        return array.cpu().double().numpy()
    return np.asarray(array.get() if hasattr(array, "get") else array, np.float64)


def _disagreement(own: Any, right: Any) -> str | None:
    """Loosely, since each adds in its own order. `check` is the judge of an exercise."""
    if own is None or right is None:
        return None if own is right else f"yours gives {own}, and the library {right}"
    if isinstance(right, tuple) and hasattr(right[0], "dtype"):
        whys = enumerate(map(_disagreement, own, right))
        return next((f"in result {number}, {why}" for number, why in whys if why), None)
    kind = f"{own.dtype} {right.dtype}"
    share = 0 if "float" not in kind else 2**-6 if "16" in kind else 1e-3
    own, right = _on_host(own), _on_host(right)
    if own.shape != right.shape:
        return f"yours has shape {own.shape}, and the library's {right.shape}"
    largest = np.abs(right, where=np.isfinite(right), out=np.zeros_like(right)).max(initial=0)
    wrong = np.flatnonzero(~np.isclose(own, right, 0, share * largest, equal_nan=True))
    if wrong.size == 0:
        return None
    first = wrong[0]
    return f"element {first} is {own.flat[first]:g}, and the library's is {right.flat[first]:g}"


def _why_untimed() -> str | None:
    if importlib.util.find_spec("torch") is None:
        return "PyTorch is not installed"
    import torch

    return None if torch.cuda.is_available() else "PyTorch sees no GPU"


def _why_not_in_pytorch(peer: Callable[[], Any] | None) -> str | None:
    if peer is None:
        return "PyTorch has no such operation."
    try:
        peer()
    except RuntimeError as error:  # Many of its kernels lack a type, such as uint32.
        return f"PyTorch cannot do this on these arrays: {str(error).splitlines()[0]}"
    return None


def _time(kernel: OwnKernel, arguments: tuple[Any, ...]) -> None:
    import torch

    from warpladder._bench.pytorch.stopwatch import Stopwatch

    device = arguments[0].device if getattr(arguments[0], "is_cuda", False) else "cuda"

    def on_gpu(one: Any) -> Any:
        if getattr(one, "ndim", 0) == 0:
            return one
        dense = np.array(one, order="C") if isinstance(one, np.ndarray) else one
        return torch.as_tensor(dense, device=device).contiguous()

    tensors = [on_gpu(one) for one in arguments]
    functions: dict[str, Callable[..., Any]] = {"yours": kernel, **_rivals(kernel.problem)}
    calls = {label: partial(function, *tensors) for label, function in functions.items()}
    with torch.cuda.device(tensors[0].device):
        if why_no_peer := _why_not_in_pytorch(calls.get("PyTorch")):
            calls.pop("PyTorch", None)
        medians, waits = Stopwatch(cold=True).medians(calls, _SECONDS_EACH)
        clock = ", by the host's clock" if waits else ""
        print(f"Median times on {torch.cuda.get_device_name()}, with a cold cache{clock}:")
    for name, seconds in sorted(medians.items(), key=lambda item: item[1]):
        ratio = "" if name == "yours" else f"{medians['yours'] / seconds:8.2f}x as fast as yours"
        print(f"  {name:12}{time_text(seconds):>10}{ratio}")
    if why_no_peer:
        print(why_no_peer)


def _require_whole_cover(x: Any, offsets: Any) -> None:
    """A stage trusts its offsets, and on a GPU a stray access would end the notebook's process."""
    bounds = _on_host(offsets).ravel()
    if [*bounds[:1], *bounds[-1:]] != [0, math.prod(x.shape)] or (np.diff(bounds) < 0).any():
        raise ValueError("offsets must start at 0, never fall, and end at the size of x")


def race(kernel: OwnKernel, arguments: tuple[Any, ...]) -> None:
    if JOBS[kernel.problem].others == ("offsets",) and len(arguments) == 2:
        _require_whole_cover(*arguments)
    if why := _disagreement(kernel(*arguments), _rivals(kernel.problem)["the library"](*arguments)):
        print(f"There is no race, because the results differ: {why}.")
        return
    print("Your result agrees with the library's.")
    if why := _why_untimed():
        print(f"Nothing can be timed here: {why}.")
    else:
        _time(kernel, arguments)
