"""How an array lies in memory."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from warpladder._arrays.elements import ELEMENTS

Shape = tuple[int, ...]


class Form(NamedTuple):
    dtype: str
    shape: Shape
    strides: Shape
    """In elements."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def order(self) -> Shape:
        """Its axes, from the outermost in memory to the innermost."""
        axes = range(len(self.shape))
        if self.has_layout_of(dense(self.dtype, self.shape)):
            return tuple(axes)
        # An axis that repeats one element has no place of its own.
        return tuple(sorted(axes, key=lambda axis: -abs(self.strides[axis] or math.inf)))

    @property
    def reach(self) -> tuple[int, int]:
        """The bytes that it spans, counted from its first element."""
        return _reach_of(self)

    def has_layout_of(self, other: "Form") -> bool:
        if self.dtype != other.dtype or self.shape != other.shape:
            return False
        if self is other:
            return True
        steps = zip(self.shape, self.strides, other.strides, strict=True)
        return all(own == theirs or size == 1 for size, own, theirs in steps) or 0 in self.shape

    def packed(self, order: Sequence[int] | None = None) -> "Form":
        """With no gaps; by default in its own order."""
        return dense(self.dtype, self.shape, self.order if order is None else order)

    def as_rows(self, axis: int) -> tuple["Form", tuple[int, int]]:
        """Packed with this axis innermost; and how many rows and columns that makes."""
        axis %= len(self.shape)
        order = sorted(self.order, key=lambda one: one == axis)
        return self.packed(order), around(self.shape, order, [axis])[:2]

    def in_c_order(self) -> "Form":
        return dense(self.dtype, self.shape)

    def broadcast_to(self, shape: Shape) -> "Form":
        steps = [step * (size != 1) for size, step in zip(self.shape, self.strides, strict=True)]
        return Form(self.dtype, shape, (0,) * (len(shape) - len(steps)) + tuple(steps))


@lru_cache(maxsize=512)
def _reach_of(form: Form) -> tuple[int, int]:
    if form.size == 0:
        return 0, 0
    ends = [(size - 1) * stride for size, stride in zip(form.shape, form.strides, strict=True)]
    each = ELEMENTS[form.dtype].size
    return each * sum(min(end, 0) for end in ends), each * (sum(max(end, 0) for end in ends) + 1)


def dense(dtype: str, shape: Sequence[int], order: Sequence[int] | None = None) -> Form:
    strides, step = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis] = step
        step *= shape[axis]
    return Form(dtype, tuple(shape), tuple(strides))


def around(shape: Shape, order: Sequence[int], axes: Sequence[int]) -> tuple[int, int, int]:
    """The library's Axis, for axes that are neighbours in `order`."""
    sizes = [shape[axis] for axis in order]
    first = min((order.index(axis) for axis in axes), default=len(order))
    end = first + len(axes)
    return math.prod(sizes[:first]), math.prod(sizes[first:end]), math.prod(sizes[end:])


class View(NamedTuple):
    address: int
    form: Form
    owner: object
    """Whatever keeps the memory alive."""
    writable: bool = True

    def part(self, offset: int, dtype: str, *shape: int) -> "View":
        """A member of a struct, so many bytes in."""
        return View(self.address + offset, dense(dtype, shape), self.owner)

    def overlaps(self, other: "View") -> bool:
        (low, high), (other_low, other_high) = self.form.reach, other.form.reach
        distance = other.address - self.address
        return low < distance + other_high and distance + other_low < high
