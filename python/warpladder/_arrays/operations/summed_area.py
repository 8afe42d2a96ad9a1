"""The summed-area table."""

import math
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.dtypes import name_of, result_type
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, dense
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.operations.scans import BINDING, cumsum
from warpladder._arrays.plans import Launch


def _require_matrices(dimensions: int) -> None:
    if dimensions < 2:
        raise ValueError(f"x must have at least two dimensions, not {dimensions}")


def _results(x: Form, dtype: str | None = None) -> list[Form]:
    _require_matrices(len(x.shape))
    return [dense(result_type(x.dtype, dtype, ELEMENTS[x.dtype].sum), x.shape, x.order)]


def _plan(results: Sequence[Form], x: Form, *_: object) -> Launch:
    # The table of a transposed matrix is the transposed table.
    order = sorted(x.order, key=lambda axis: axis >= len(x.shape) - 2)
    matrices = math.prod(x.shape[:-2]), x.shape[order[-2]], x.shape[order[-1]]
    parameters = x.dtype, results[0].dtype, "warpladder::Plus", "BothWays"
    layouts = [x.packed(order), results[0].packed(order)]
    return Launch(parameters, layouts, [*matrices, False, False], in_place=True)


def _backward(gradient: Any, *_: object) -> Gradients:
    across = cumsum(
        gradient, -1, dtype="float32" if gradient.element_size() < 4 else None, reverse=True
    )
    return (cumsum(across, -2, reverse=True).to(gradient.dtype),)


def _batched(x: Any, dtype: str | None = None) -> Any:
    _require_matrices(x.ndim - 1)
    return summed_area(x, dtype=dtype)


SUMMED_AREA = Operation(
    "summed_area",
    ("x",),
    BINDING,
    _results,
    _plan,
    "str? dtype=None -> Tensor",
    backward=_backward,
    batched=_batched,
    peer=lambda x: x.cumsum(-1).cumsum(-2),
    autocasts_as="cumsum",
)


def summed_area(x: Array, *, dtype: object = None, out: Array | None = None) -> Array:
    """The running sum along both of the last two axes, in one pass."""
    return call(SUMMED_AREA, (x,), (name_of(dtype),), out)
