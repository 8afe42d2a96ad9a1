"""The linear recurrence and its backward pass.

Their options are the axis, `reverse`, and the numbers that stand for an `a` or a `start` of None.
"""

from collections.abc import Sequence
from itertools import zip_longest
from numbers import Real
from typing import Any

from warpladder._arrays.checks import (
    axis_within,
    behind_batch,
    require_dtype,
    require_shape,
    whole_number,
)
from warpladder._arrays.dispatch import Array, call
from warpladder._arrays.elements import FLOATS, accumulator_of, widened
from warpladder._arrays.forms import Form, Shape, dense
from warpladder._arrays.lines import Lines
from warpladder._arrays.operation import Forms, Gradients, Operation
from warpladder._arrays.plans import Binding, Launch
from warpladder._arrays.spellings import LAST, either
from warpladder._arrays.tracing import needs_formula

_ALONG_ROWS = Binding("scans.cuh", "recurrence", "in in in out int int")
_OPTIONS = "int axis, bool reverse, float a_number, float start_number"


def _require_broadcast(name: str, form: Form, shape: Shape) -> None:
    sizes = zip(reversed(form.shape), reversed(shape), strict=False)
    if len(form.shape) > len(shape) or not all(own == size or own == 1 for own, size in sizes):
        raise ValueError(f"{name} has shape {form.shape}, which cannot be broadcast to {shape}")


def _results(a: Form | None, b: Form, start: Form | None, axis: int, *_: object) -> list[Form]:
    require_dtype("b", b, FLOATS)
    sizes = zip_longest(reversed(a.shape if a else ()), reversed(b.shape), fillvalue=1)
    shape = tuple(of_a if of_b == of_a or of_b == 1 else of_b for of_a, of_b in sizes)[::-1]
    axis = axis_within(axis, len(shape))
    alike = [one for one in FLOATS if accumulator_of(one) == accumulator_of(b.dtype)]
    for name, form, whole in (("a", a, shape), ("start", start, shape[:axis] + shape[axis + 1 :])):
        if form:
            require_dtype(name, form, alike)
            _require_broadcast(name, form, whole)
    return [dense(b.dtype, shape, b.order if b.shape == shape else None)]


def _types_of(h: Form, a: Form | None, start: Form | None) -> tuple[str, ...]:
    return h.dtype, (a or h).dtype, (start or h).dtype


def _plan(
    results: Sequence[Form],
    a: Form | None,
    b: Form,
    start: Form | None,
    axis: int,
    reverse: bool,
    *numbers: float,
) -> Launch:
    (h,) = results
    lines, (rows, sizes) = Lines(h, axis % len(h.shape)), h.as_rows(axis)
    starts_fit = start.has_layout_of(lines.one_for_each(h.dtype)) if start else numbers[1] == 0
    if starts_fit and not reverse and all(one and one.has_layout_of(rows) for one in (a, b, h)):
        # The scans' kernel reads a row only once, however few the rows are.
        return Launch((h.dtype,), [a, b, start, h], sizes, True, "along rows", _ALONG_ROWS)
    if not (words := lines.words([a, b, lines.with_steps(start), h])):
        a, b = lines.spread(a), h
        start = start and lines.one_for_each(start.dtype)
        words = lines.words([a, b, lines.with_steps(start), h])
    return Launch(_types_of(h, a, start), [a, b, start, h], [*words, reverse, *numbers], True)


def _backward_results(
    gradient: Form, a: Form | None, h: Form, start: Form | None, axis: int, *options: Any
) -> Forms:
    """Lines share no gradients. Autograd adds up those of an array that was broadcast."""
    *_, needs_a, needs_start = options
    (of_b,) = _results(a, h, start, axis)
    for name, form in (("gradient", gradient), ("h", h)):
        require_dtype(name, form, [of_b.dtype])
        require_shape(name, form, of_b.shape)
    lines = Lines(of_b, axis % len(h.shape))
    if h.shape[axis] == 0:
        raise ValueError("h has no steps")
    of_start = lines.one_for_each(start.dtype) if start and needs_start else None
    if not (a and needs_a):
        return None, of_b, of_start
    shape = list(h.shape)
    shape[axis] = ((1,) * (len(shape) - len(a.shape)) + a.shape)[axis]
    return dense(a.dtype, shape, of_b.order), of_b, of_start


def _plan_backward(
    results: Sequence[Any], gradient: Any, a: Any, _: Form, start: Any, axis: int, *options: Any
) -> Launch:
    of_a, h, of_start = results
    lines = Lines(h, axis % len(h.shape))

    def words() -> list[int]:
        starts, of_starts = lines.with_steps(start), lines.with_steps(of_start)
        return lines.words([gradient, a, h, starts, of_a, of_starts])

    if not words():
        gradient, a, start = h, lines.spread(a), start and lines.one_for_each(start.dtype)
    layouts = [gradient, a, h, start, *results]
    return Launch(_types_of(h, a, start), layouts, [*words(), *options[:3]])


RECURRENCE_BACKWARD = Operation(
    "recurrence_backward",
    ("gradient", "a?", "h", "start?"),
    Binding(
        "stepping.cuh",
        "recurrence_backward",
        "in in in in out out out" + " int" * (7 * Lines.WORDS + 1) + " float float",
    ),
    _backward_results,
    _plan_backward,
    f"{_OPTIONS}, bool needs_a, bool needs_start -> (Tensor?, Tensor, Tensor?)",
)


def _formula(
    gradient: Any, h: Any, a: Any, start: Any, axis: int, reverse: bool, *numbers: float
) -> Gradients:
    """What reaches a step is its own gradient, and the next step's times that step's `a`."""
    import torch

    def delayed(values: Any, first: Any, backwards: bool) -> Any:
        kept = values.narrow(axis, int(backwards), h.shape[axis] - 1)
        ends = first.expand(h.select(axis, 0).shape).unsqueeze(axis)
        return torch.cat([kept, ends] if backwards else [ends, kept], axis)

    if a is None:
        following = entering = numbers[0]
    else:
        following = delayed(a.expand_as(h), a.new_zeros(()), not reverse)
        entering = a.expand_as(h).select(axis, -int(reverse))
    reached = recurrence(following, gradient, axis, reverse=not reverse)
    first = widened(h.new_zeros(())) + numbers[1] if start is None else start
    of_a = None if a is None else widened(reached) * delayed(h, first, reverse)
    of_start = None if start is None else widened(reached.select(axis, -int(reverse))) * entering
    return of_a, reached, of_start


def _backward(
    gradient: Any, h: Any, a: Any, _: object, start: Any, *options: Any, needed: Sequence[bool]
) -> Gradients:
    if h.shape[options[0]] == 0:
        of_a, of_start = (None if one is None else one.new_zeros(one.shape) for one in (a, start))
        return of_a, gradient, of_start
    if needs_formula(gradient):
        return _formula(gradient, h, a, start, *options)
    arrays = gradient, a, h, start
    gradients: Gradients = call(RECURRENCE_BACKWARD, arrays, (*options, needed[0], needed[2]), None)
    return gradients


def _batched(a: Any, b: Any, start: Any, axis: int, *options: object) -> Any:
    def lifted(array: Any, dimensions: int) -> Any:
        return None if array is None else array[(slice(None), *[None] * (dimensions - array.ndim))]

    most = max(one.ndim for one in (a, b) if one is not None)
    arrays = lifted(a, most), lifted(b, most), lifted(start, most - 1)
    return call(RECURRENCE, arrays, (behind_batch(axis, arrays[1]), *options), None)


RECURRENCE = Operation(
    "recurrence",
    ("a?", "b", "start?"),
    Binding(
        "stepping.cuh",
        "recurrence_along",
        "in in in out" + " int" * (5 * Lines.WORDS + 1) + " float float",
    ),
    _results,
    _plan,
    f"{_OPTIONS} -> Tensor",
    backward=_backward,
    skips_gradients=True,
    saves=("result", "a", "start"),
    batched=_batched,
    batched_arrays=3,
)


def _array_and_number(given: Any) -> tuple[Any, float]:
    return (None, float(given)) if isinstance(given, Real) else (given, 0.0)


def recurrence(
    a: Array | float,
    b: Array,
    axis: int = LAST,
    *,
    dim: int | None = None,
    start: Array | float | None = None,
    reverse: bool = False,
    out: Array | None = None,
) -> Array:
    """`h[i] = a[i] * h[i - 1] + b[i]` along an axis, from 0 or `start`. The arrays broadcast.

    With `reverse`, `h[i + 1]` comes before `h[i]`. The result has the type of `b`.
    """
    if a is None:
        raise TypeError("a must be an array or a number, not None")
    (factors, a_number), (starts, start_number) = _array_and_number(a), _array_and_number(start)
    options = whole_number("axis", either(axis, dim)), bool(reverse), a_number, start_number
    return call(RECURRENCE, (factors, b, starts), options, out)
