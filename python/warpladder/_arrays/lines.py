"""Arrays that a kernel reads where they lie, with any strides: see common/bindings/stepping.cuh."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from warpladder._arrays.forms import Form, dense

_OTHER_AXES = 4


@dataclass(frozen=True)
class Lines:
    """Those of a dense result along one axis."""

    result: Form
    axis: int
    WORDS: ClassVar = 1 + _OTHER_AXES
    """For the sizes, and for each array's strides."""

    def one_for_each(self, dtype: str) -> Form:
        """Dense, with the result's shape and order but not the axis."""
        axis, shape = self.axis, self.result.shape
        order = [one - (one > axis) for one in self.result.order if one != axis]
        return dense(dtype, shape[:axis] + shape[axis + 1 :], order)

    def with_steps(self, form: Form | None) -> Form | None:
        """An array that has no such axis, repeated along it."""
        if form is None:
            return None
        strides = form.broadcast_to(self.one_for_each(form.dtype).shape).strides
        return Form(
            form.dtype, self.result.shape, (*strides[: self.axis], 0, *strides[self.axis :])
        )

    def spread(self, form: Form | None) -> Form | None:
        """A copy that lies as the result does."""
        return form and self.result._replace(dtype=form.dtype)

    def words(self, arrays: Sequence[Form | None]) -> list[int]:
        """The sizes, and then each array's strides. Empty if that takes too many axes."""
        shape = self.result.shape
        strides = [one.broadcast_to(shape).strides if one else [0] * len(shape) for one in arrays]
        along, *others = (
            [shape[axis], *(one[axis] for one in strides)]
            for axis in (
                self.axis,
                *(one for one in reversed(self.result.order) if one != self.axis),
            )
        )
        merged: list[list[int]] = []
        for size, *steps in others:
            if merged and steps == [merged[-1][0] * step for step in merged[-1][1:]]:
                merged[-1][0] *= size
            elif size != 1:
                merged.append([size, *steps])
        if len(merged) > _OTHER_AXES:
            return []
        spare = [[1, *[0] * len(arrays)]] * (_OTHER_AXES - len(merged))
        return [word for words in zip(along, *merged, *spare, strict=True) for word in words]
