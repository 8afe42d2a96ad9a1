"""`warpladder apply`: reads a user's own files, calls the library's function, and writes."""

import json
import math
import sys
from collections.abc import Callable
from typing import NamedTuple

from warpladder._arrays.places import host
from warpladder._commands.apply import arrays, files, lines, reductions, segments, sorting
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.request import Request
from warpladder._system import machine
from warpladder._system.errors import UnusableError

_MOST_ON_GPU = 2**31 - 1


def _read_each(request: Request, most_values: int) -> list[files.Input]:
    return [files.read(path, request.layout, most_values) for path in request.paths]


class Problem(NamedTuple):
    solve: Callable[..., reductions.Answer | Array | tuple[Array, dict[str, Array]]]
    """Takes the request and the inputs. Beside an array, it may give more of them for --json."""
    flags: tuple[str, ...] = ()
    file_counts: tuple[int, ...] = (1,)
    files_in_words: str = "one file"
    read: Callable[[Request, int], list[files.Input]] = _read_each


_NORM = Problem(
    lines.normalise,
    ("out", "axis", "epsilon"),
    (1, 2, 3),
    "a file, and perhaps a weight and a bias",
)
_SORT_FLAGS = ("out", "axis", "descending")
PROBLEMS = {
    "sum": Problem(reductions.total),
    "exact_sum": Problem(reductions.exact_total),
    **dict.fromkeys(["mean", "var", "std"], Problem(reductions.moment)),
    **dict.fromkeys(["argmin", "argmax"], Problem(reductions.extreme)),
    "threshold": Problem(reductions.threshold, ("at",)),
    "psnr": Problem(reductions.psnr, ("peak",), (2,), "two files"),
    **dict.fromkeys(
        ["scan", "row_scan", "column_scan", "summed_area"], Problem(arrays.scan, ("out",))
    ),
    "matching": Problem(arrays.matching, ("out",)),
    "softmax": Problem(lines.normalise, ("out", "axis")),
    **dict.fromkeys(["layer_norm", "rms_norm"], _NORM),
    "logsumexp": Problem(lines.logsumexp, ("out", "axis")),
    "cross_entropy": Problem(lines.cross_entropy, ("axis",), (2,), "scores and classes, two files"),
    "recurrence": Problem(lines.recurrence, ("out", "axis", "factor"), (1, 2), "one file or two"),
    "select": Problem(arrays.select, ("out", "at")),
    "histogram": Problem(arrays.histogram, ("out", "bins", "range")),
    **dict.fromkeys(
        [f"segment_{way}" for way in ("sum", "mean", "min", "max", "scan", "cumsum")],
        Problem(segments.solve, ("out",), (2,), "values and offsets, two files", segments.read),
    ),
    **dict.fromkeys(["sort", "argsort"], Problem(sorting.sort, _SORT_FLAGS)),
    "sort_pairs": Problem(sorting.sort_pairs, _SORT_FLAGS, (1, 2), "one file or two"),
    "unique": Problem(sorting.unique, ("out", "counts")),
}


def _problem_of(request: Request) -> Problem:
    name = request.problem
    if (problem := PROBLEMS.get(name)) is None:
        raise UnusableError(f"there is no problem {name!r}; choose from {', '.join(PROBLEMS)}")
    if len(request.paths) not in problem.file_counts:
        raise UnusableError(f"{name} takes {problem.files_in_words}, not {len(request.paths)}")
    for flag in sorted(
        {flag for one in PROBLEMS.values() for flag in one.flags} - {*problem.flags}
    ):
        if getattr(request, flag) is not None:
            takers = ", ".join(other for other, one in PROBLEMS.items() if flag in one.flags)
            raise UnusableError(f"--{flag} is for {takers}, not {name}")
    needs_out = "out" in problem.flags and name not in ("histogram", "unique")
    if request.as_json and not request.out and needs_out:
        raise UnusableError(f"{name} gives an array, so --json also needs --out")
    return problem


def _show(request: Request, answer: reductions.Answer) -> None:
    if request.as_json:
        finite = {key: one if math.isfinite(one or 0) else str(one) for key, one in answer.items()}
        print(json.dumps(finite, allow_nan=False))
    else:
        print("\n".join(f"{key}: {'none' if one is None else one}" for key, one in answer.items()))


def _in_json(values: Array) -> list[object]:
    return [one if math.isfinite(one) else str(one) for one in values.tolist()]


def _deliver(request: Request, values: Array, /, **listed: Array) -> None:
    """The flat arrays in `listed` are for --json."""
    facts: dict[str, object] = {
        key: _in_json(one) for key, one in listed.items() if request.as_json
    }
    dtype = (values["value"] if values.dtype.names else values).dtype.name
    shape = "x".join(map(str, values.shape))
    if values.ndim > 2 and not (request.out and request.out.suffix.lower() == ".npy"):
        raise UnusableError(
            f"CSV holds only a matrix, and the result is {shape}; give --out FILE.npy"
        )
    if request.out:
        files.write(request.out, values)
        facts |= {"out": str(request.out), "shape": values.shape, "type": dtype}
    if request.as_json:
        print(json.dumps(facts))
    elif request.out:
        print(f"Wrote {shape} {dtype} to {request.out}.")
    else:
        files.write_csv(sys.stdout, values)


def apply(request: Request) -> int:
    problem = _problem_of(request)
    request.check()
    why = host.why_simulated()
    engine = f"the CPU simulator, because {why}" if why else machine.gpu(request.device).name
    most_values = host.MOST_IN_SIMULATOR if why else _MOST_ON_GPU
    chosen = host.chosen_gpu.set(request.device)
    try:
        inputs = problem.read(request, most_values)
        result = problem.solve(request, *inputs)
    except MemoryError as error:
        raise UnusableError(f"{request.paths[0]} is too large for this machine's memory") from error
    except (ValueError, RuntimeError) as error:
        raise UnusableError(str(error)) from error
    finally:
        host.chosen_gpu.reset(chosen)
    if isinstance(result, dict):
        _show(request, result)
    elif isinstance(result, tuple):
        _deliver(request, result[0], **result[1])
    else:
        _deliver(request, result)
    for source in inputs:
        files.note(f"{source.path}: {source.reading}")
    files.note(f"It ran on {engine}.")
    return 0
