"""A learner's kernel as a function of arrays. common/bindings/exercise.cuh is its other side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from warpladder._arrays.checks import real_number, require_dtype, require_shape
from warpladder._arrays.dispatch import waiting
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.operation import Operation
from warpladder._arrays.operations.matching import id_count_of
from warpladder._arrays.operations.psnr import PEAKS
from warpladder._arrays.operations.threshold_bounds import bounds_in
from warpladder._arrays.places.place import Place
from warpladder._arrays.plans import Binding, Launch
from warpladder._system.paths import HARNESS, PROBLEMS

_FLOAT = ("float32",)
_SUMMED = ("float32", "int32")
_ROW_TYPES = ("float32", "float16", "bfloat16")
_SAMPLES = ("uint8", "uint16", "float32")
_MOST_KEYS = 10**9
EPSILON = 1e-5
BACKWARD = "layer_norm_backward"
"""The one problem with five arrays and three results, which has a binding of its own."""
_STATISTICS = ("means", "inverse_deviations")
_OTHER_DTYPES = {"classes": "int64", "offsets": "int32", **dict.fromkeys(_STATISTICS, "float32")}


def _kept(place: Place, result: View) -> Any:
    (kept,), room = place.read(result.part(0, "uint64")), result.form.size - 4
    if kept > room:
        raise RuntimeError(f"your kernel says that it kept {kept:,} of {room:,} elements")
    return place.deliver(result.part(16, result.form.dtype, kept))


def _second_word(place: Place, result: View) -> Any:
    return place.deliver(result.part(8, result.form.dtype))


@dataclass(frozen=True)
class Job:
    """What the stages of a problem take and give."""

    problem: str
    """As exercise.cuh names it, if it shares the function `exercise`."""
    dtypes: tuple[str, ...]
    result: Callable[[Form], Form] = Form.in_c_order
    others: tuple[str, ...] = ()
    """The arguments after the first array. Those that end in `?` may be left out."""
    dimensions: int | None = None
    """Any other number is flattened."""
    unpack: Callable[[Place, View], Any] | None = None
    """Makes the answer from a result that is a struct."""


_MATRIX = Job("kScan", _SUMMED, dimensions=2)
JOBS: Mapping[str, Job] = {
    "sum": Job("kSum", _SUMMED, lambda x: dense(x.dtype, ())),
    "exact_sum": Job("kSum", _FLOAT, lambda x: dense(x.dtype, ())),
    "scan": Job("kScan", _SUMMED, lambda x: dense(x.dtype, [x.size])),
    "row_scan": _MATRIX,
    "column_scan": _MATRIX,
    "summed_area": Job("kScan", _FLOAT, dimensions=2),
    "psnr": Job("kPsnr", _SAMPLES, lambda _: dense("float64", [2]), ("b",), unpack=_second_word),
    "argmin": Job("kArgmin", _FLOAT, lambda _: dense("int64", [2]), unpack=_second_word),
    "threshold": Job(
        "kThreshold", _FLOAT, lambda _: dense("int64", [3]), ("threshold",), unpack=bounds_in
    ),
    "matching": Job("kMatching", ("int32",), lambda x: dense("bool", x.shape[:1]), dimensions=2),
    "softmax": Job("kSoftmax", _ROW_TYPES, dimensions=2),
    "layer_norm": Job("kLayerNorm", _ROW_TYPES, others=("weight?", "bias?"), dimensions=2),
    BACKWARD: Job(
        "", ("float32", "bfloat16"), others=("gradient", *_STATISTICS, "weight?"), dimensions=2
    ),
    "cross_entropy": Job(
        "kCrossEntropy", _ROW_TYPES, lambda x: dense("float32", x.shape[:1]), ("classes",), 2
    ),
    "select": Job(
        "kSelect", _FLOAT, lambda x: dense(x.dtype, [4 + x.size]), ("threshold",), unpack=_kept
    ),
    "segment_sum": Job("kSegmentSum", _FLOAT, others=("offsets",)),
    "segment_scan": Job("kSegmentScan", _FLOAT, lambda x: dense(x.dtype, [x.size]), ("offsets",)),
    "histogram": Job("kHistogram", ("uint8",), lambda _: dense("int64", [256])),
    "recurrence": Job("kRecurrence", _FLOAT, others=("b", "start?"), dimensions=2),
    "sort": Job("kSort", ("uint32",), lambda x: dense(x.dtype, [x.size])),
}


@dataclass(frozen=True)
class OwnKernel:
    title: str
    problem: str
    source: str
    includes: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.title}({', '.join(['x', *JOBS[self.problem].others])})>"

    def __call__(self, x: Any, *others: Any) -> Any:
        names = JOBS[self.problem].others
        needed = sum(not name.endswith("?") for name in names)
        if not needed <= len(others) <= len(names) or any(one is None for one in others[:needed]):
            raise TypeError(f"{self!r} takes other arguments than these {1 + len(others)}")
        given = {name.rstrip("?"): one for name, one in zip(names, others, strict=False)}
        number = real_number("threshold", given.pop("threshold", EPSILON))
        return waiting(self._run, {"x": x, **given}, list(given), number)

    def _run(self, place: Place, x: View, *rest: Any) -> Any:
        *others, names, number = rest
        job, form = JOBS[self.problem], x.form
        require_dtype("x", form, job.dtypes)
        if job.dimensions not in (None, len(form.shape)):
            raise ValueError(f"x must have {job.dimensions} dimensions, not {len(form.shape)}")
        if form.size == 0:
            raise ValueError("x is empty")
        shapes = dict.fromkeys(["b", "gradient"], form.shape)
        shapes |= dict.fromkeys(["start", "classes", *_STATISTICS], form.shape[:1])
        if "offsets" in names:
            if (number := others[0].form.size - 1) < 1:
                raise ValueError("offsets must hold at least a start and an end")
            shapes["offsets"] = (number + 1,)
        for name, other in zip(names, others, strict=True):
            if other:
                require_dtype(name, other.form, [_OTHER_DTYPES.get(name, form.dtype)])
                require_shape(name, other.form, shapes.get(name, form.shape[1:]))
        if self.problem == "sort" and form.size > _MOST_KEYS:
            raise ValueError(f"a stage sorts at most {_MOST_KEYS:,} keys")
        if self.problem == "psnr":
            number = PEAKS[form.dtype]
        if self.problem == "matching":
            require_shape("x", form, (form.shape[0], 2))
            number = id_count_of(place, x)
        views = [x, *others, None, None][: len(self._operation.arrays)]
        if job.unpack:
            return job.unpack(place, place.evaluate(self._operation, views, number))
        return place.run(place.plan(self._operation, views, number), views)

    @cached_property
    def _operation(self) -> Operation:
        job = JOBS[self.problem]

        if self.problem == BACKWARD:
            arrays, function, choice = ("x", *job.others), "exercise_backward", []
        else:
            arrays, function = ("x", "second?", "third?"), "exercise"
            choice = [f"Problem::{job.problem}"]
        by_column = 2 if self.problem == BACKWARD else 0

        def results_of(x: Form, second: Any, *_: object) -> list[Form]:
            if self.problem == "segment_sum":
                return [dense(x.dtype, [second.size - 1])]
            return [job.result(x), *[dense(x.dtype, x.shape[1:])] * by_column]

        def plan(results: Sequence[Form], x: Form, *rest: Any) -> Launch:
            *others, number = rest
            layouts = [one and one.in_c_order() for one in (x, *others, *results)]
            sizes = x.shape if job.dimensions else (1, x.size)
            return Launch((x.dtype, *choice), layouts, [*sizes, number])

        signature = "in " * len(arrays) + "out " * (1 + by_column) + "int int float"
        folders = (HARNESS, PROBLEMS, *self.includes)
        binding = Binding("exercise.cuh", function, signature, self.source, folders)
        refusal = f"{self.title} makes a CUDA call with an invalid argument"
        return Operation(self.title, arrays, binding, results_of, plan, None, refusal)
