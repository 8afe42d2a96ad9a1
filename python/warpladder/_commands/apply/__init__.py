"""`warpladder apply`: the library's kernels on a user's own files."""

import json
import math
import sys
from collections.abc import Sequence

from warpladder._arrays.places import host
from warpladder._commands.apply import arrays, files, lines, reductions, sifting
from warpladder._commands.apply.files import Input
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.request import REDUCTIONS, Request, check
from warpladder._commands.apply.text.layout import Layout
from warpladder._system import machine
from warpladder._system.errors import UnusableError

__all__ = ["Layout", "Request", "apply"]

_MOST_ON_GPU = 2**31 - 1


def _reduce(request: Request, inputs: Sequence[Input]) -> reductions.Answer:
    match request.problem:
        case "sum":
            return reductions.total(inputs[0])
        case "exact_sum":
            return reductions.exact_total(inputs[0])
        case "threshold":
            return reductions.threshold(inputs[0], request.level())
        case "psnr":
            return reductions.psnr(inputs[0], inputs[1], request.peak)
    return reductions.extreme(request.problem, inputs[0])


def _show_answer(answer: reductions.Answer, *, as_json: bool) -> None:
    if as_json:
        finite = {
            key: value if value is None or math.isfinite(value) else str(value)
            for key, value in answer.items()
        }
        print(json.dumps(finite, allow_nan=False))
        return
    for key, value in answer.items():
        print(f"{key}: {'none' if value is None else value}")


def _deliver(request: Request, values: Array, **facts: object) -> None:
    """The facts are for --json."""
    if request.out:
        files.write(request.out, values)
        facts |= {"out": str(request.out), "shape": values.shape, "type": values.dtype.name}
    if request.as_json:
        print(json.dumps(facts))
    elif request.out:
        print(f"Wrote {'x'.join(map(str, values.shape))} {values.dtype.name} to {request.out}.")
    else:
        files.write_csv(sys.stdout, values)


def _array(request: Request, inputs: Sequence[Input]) -> Array:
    as_csv = request.out is None or request.out.suffix.lower() == ".csv"
    match request.problem:
        case "matching":
            return arrays.matching(inputs[0])
        case "select":
            return sifting.select(inputs[0], request.level())
        case "scan" | "row_scan" | "column_scan" | "summed_area":
            return arrays.scan(request.problem, inputs[0], as_csv=as_csv)
    shaped = inputs[-1] if request.problem == "recurrence" else inputs[0]
    if as_csv and shaped.values.ndim > 2:
        raise UnusableError(f"CSV holds only a matrix, and {shaped}; give --out FILE.npy")
    if request.problem == "recurrence":
        return lines.recurrence(inputs, request.factor, request.axis)
    return lines.normalise(request.problem, inputs, request.axis, request.epsilon)


def _solve(request: Request, inputs: Sequence[Input]) -> None:
    if request.problem in REDUCTIONS:
        _show_answer(_reduce(request, inputs), as_json=request.as_json)
    elif request.problem == "histogram":
        counts, edges = sifting.histogram(inputs[0], request.bins, request.ends)
        _deliver(request, counts, counts=counts.tolist(), edges=edges.tolist())
    else:
        _deliver(request, _array(request, inputs))


def apply(request: Request) -> int:
    check(request)
    why = host.why_simulated()
    engine = f"the CPU simulator, because {why}" if why else machine.gpu(request.device).name
    most_values = host.MOST_IN_SIMULATOR if why else _MOST_ON_GPU
    chosen = host.chosen_gpu.set(request.device)
    try:
        inputs = [files.read(path, request.layout, most_values) for path in request.paths]
        _solve(request, inputs)
    except MemoryError as error:
        raise UnusableError(f"{request.paths[0]} is too large for this machine's memory") from error
    except (ValueError, RuntimeError) as error:
        raise UnusableError(str(error)) from error
    finally:
        host.chosen_gpu.reset(chosen)
    for source in inputs:
        files.note(f"{source.path}: {source.reading}")
    files.note(f"It ran on {engine}.")
    return 0
