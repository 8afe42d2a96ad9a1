"""The linear recurrence."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from warpladder._arrays.checks import axis_within, behind_batch, require_dtype, whole_number
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import FLOATS
from warpladder._arrays.forms import Form, Shape, dense
from warpladder._arrays.operation import Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either


def _require_broadcast(name: str, form: Form, dtype: str, shape: Shape) -> None:
    require_dtype(name, form, [dtype])
    sizes = zip(reversed(form.shape), reversed(shape), strict=False)
    if len(form.shape) > len(shape) or not all(own == size or own == 1 for own, size in sizes):
        raise ValueError(f"{name} has shape {form.shape}, which cannot be broadcast to {shape}")


def _results(a: Form, b: Form, start: Form | None, axis: int) -> list[Form]:
    require_dtype("a", a, FLOATS)
    sizes = zip_longest(reversed(a.shape), reversed(b.shape), fillvalue=1)
    shape = tuple(of_a if of_b == of_a or of_b == 1 else of_b for of_a, of_b in sizes)[::-1]
    axis = axis_within(axis, len(shape))
    _require_broadcast("a", a, a.dtype, shape)
    _require_broadcast("b", b, a.dtype, shape)
    if start:
        _require_broadcast("start", start, a.dtype, shape[:axis] + shape[axis + 1 :])
    return [dense(a.dtype, shape, b.order if b.shape == shape else None)]


def _plan(results: Sequence[Form], a: Form, _: Form, start: Form | None, axis: int) -> Launch:
    (h,) = results
    axis %= len(h.shape)
    others = [one for one in h.order if one != axis]
    starts = dense(a.dtype, h.shape[:axis] + h.shape[axis + 1 :], [n - (n > axis) for n in others])
    rows, sizes = h.as_rows(axis)
    return Launch((a.dtype,), [rows, rows, start and starts, rows], sizes, in_place=True)


def _backward(gradient: Any, h: Any, a: Any, _: object, start: Any, axis: int) -> Gradients:
    """What reaches a step is its own gradient, and the next step's times that step's `a`."""
    import torch

    if h.shape[axis] == 0:
        return gradient, gradient, None if start is None else torch.zeros_like(start)
    a, h = a.expand_as(h).movedim(axis, -1), h.movedim(axis, -1)
    first = h.new_zeros(()) if start is None else start
    before = torch.cat([first.expand(h.shape[:-1]).unsqueeze(-1), h[..., :-1]], -1)
    following = torch.nn.functional.pad(a[..., 1:].flip(-1), (1, 0))
    reached = recurrence(following, gradient.movedim(axis, -1).flip(-1)).flip(-1)
    of_start = None if start is None else reached[..., 0] * a[..., 0]
    # Autograd adds each up over the axes along which its array was broadcast.
    return (reached * before).movedim(-1, axis), reached.movedim(-1, axis), of_start


def _batched(a: Any, b: Any, start: Any, axis: int) -> Any:
    def lifted(array: Any, dimensions: int) -> Any:
        return array[(slice(None), *[None] * (dimensions - array.ndim))]

    most = max(a.ndim, b.ndim)
    a, b, start = (
        lifted(a, most),
        lifted(b, most),
        None if start is None else lifted(start, most - 1),
    )
    return recurrence(a, b, behind_batch(axis, a), start=start)


RECURRENCE = Operation(
    "recurrence",
    ("a", "b", "start?"),
    Binding("scans.cuh", "recurrence", "in in in out int int"),
    _results,
    _plan,
    "int axis -> Tensor",
    backward=_backward,
    saves=("result", "a", "start"),
    batched=_batched,
    batched_arrays=3,
)


def recurrence(
    a: Array,
    b: Array,
    axis: int = LAST,
    *,
    dim: int | None = None,
    start: Array | None = None,
    out: Array | None = None,
) -> Array:
    """`h[i] = a[i] * h[i - 1] + b[i]` along an axis, from 0 or `start`. The arrays broadcast."""
    return call(RECURRENCE, (a, b, start), (whole_number("axis", either(axis, dim)),), out)
