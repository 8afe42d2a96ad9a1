"""What every place does alike: the copies around a kernel, and the rules for `out`."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from warpladder._arrays.checks import require_dtype, require_shape
from warpladder._arrays.elements import ELEMENTS
from warpladder._arrays.forms import Form, View
from warpladder._arrays.operation import Operation, plan_for
from warpladder._arrays.plans import Plan
from warpladder._arrays.steps import COPY, RANGE

Views = Sequence[View | None]

_CUDA = 2  # DLPack's number for it


def is_on_gpu(array: Any) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _CUDA


class Place(ABC):
    """Its methods are for use inside `with`."""

    signs_sums = False

    def __enter__(self) -> "Place":
        return self

    def __exit__(self, *_: object) -> None:
        return

    @abstractmethod
    def _view(self, name: str, array: Any) -> View:
        """Raises if the array is of another kind, or on another device."""

    @abstractmethod
    def _empty(self, form: Form) -> Any:
        """From the framework's allocator. It may differ in all but its shape."""

    @abstractmethod
    def _memory(self, size: int) -> tuple[int, object]:
        """The address of that many bytes, and their owner."""

    @abstractmethod
    def _launch(self, plan: Plan, views: Views) -> None:
        """The last views are the results."""

    @abstractmethod
    def _read(self, address: int, size: int) -> bytes:
        """Waits for the last launch."""

    def _new(self, form: Form) -> tuple[Any, View]:
        result = self._empty(form)
        return result, self._view("the result", result)

    def _finish(self, result: Any, *, is_out: bool) -> Any:
        return result

    def _view_of_out(self, out: Any) -> View:
        return self._view("out", out)

    def _require_room(self, elements: int) -> None:
        """Before anything is allocated: a broadcast view can stand for more than any memory."""
        if elements > 2**36:
            raise ValueError(f"an array has {elements:,} elements, and the most is 2**36")

    def _copy(self, source: View, target: View) -> None:
        self._launch(plan_for(COPY, (source.form,), (target.form,), False), [source, target])

    def views(self, names: Sequence[str], arrays: Sequence[Any]) -> list[View | None]:
        pairs = zip(names, arrays, strict=True)
        return [None if one is None else self._view(name.rstrip("?"), one) for name, one in pairs]

    def plan(self, operation: Operation, views: Views, *options: object) -> Plan:
        forms = tuple(view and view.form for view in views)
        plan = plan_for(operation, forms, options, self.signs_sums)
        self._require_room(plan.largest)
        return plan

    def call(
        self, operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: Any
    ) -> Any:
        views = self.views(operation.arrays, arrays)
        return self.run(self.plan(operation, views, *options), views, out)

    def run(self, plan: Plan, views: Views, out: Any = None) -> Any:
        """`out` takes the first result. Several are given as a tuple."""
        made = [
            self._target(form, None if number else out) if form else (None, None)
            for number, form in enumerate(plan.results)
        ]
        if any(form and form.size > 0 for form in plan.results):
            inputs = self._gathered(plan, views)

            def overwrites(target: View, view: View | None) -> bool:
                if view is None or not view.overlaps(target):
                    return False
                same = view.address == target.address and view.form.has_layout_of(target.form)
                return not (plan.in_place and same)

            written = [
                target
                if not (target and form)
                or (
                    target.form.has_layout_of(form)
                    and not (result is out and any(overwrites(target, one) for one in inputs))
                )
                else self._temporary(form)
                for (result, target), form in zip(made, plan.written, strict=True)
            ]
            self._launch(plan, [*inputs, *written])
            for source, (_, target) in zip(written, made, strict=True):
                if source and target and source is not target:
                    self._copy(source, target)
        results = [target and self._finish(result, is_out=result is out) for result, target in made]
        return tuple(results) if len(results) > 1 else results[0]

    def evaluate(self, operation: Operation, views: Views, *options: object) -> View:
        """Leaves the one result in memory that is no array."""
        (result,) = self.evaluate_each(operation, views, *options)
        return result

    def evaluate_each(self, operation: Operation, views: Views, *options: object) -> list[View]:
        """The same for each result that is wanted."""
        plan = self.plan(operation, views, *options)
        results = [form and self._temporary(form) for form in plan.written]
        self._launch(plan, [*self._gathered(plan, views), *results])
        return [one for one in results if one]

    def read(self, view: View) -> tuple[Any, ...]:
        """Waits for the elements of a dense view."""
        codes = f"{view.form.size}{ELEMENTS[view.form.dtype].code}"
        return struct.unpack(codes, self._read(view.address, struct.calcsize(codes)))

    def range_of(self, x: View) -> tuple[Any, ...]:
        """Waits for the least and the greatest element of an array that has some."""
        return self.read(self.evaluate(RANGE, [x]))

    def deliver(self, source: View, out: Any = None) -> Any:
        result, target = self._target(source.form, out)
        if source.form.size > 0:
            self._copy(source, target)
        return self._finish(result, is_out=out is not None)

    def _temporary(self, form: Form) -> View:
        address, owner = self._memory(form.reach[1])
        return View(address, form, owner)

    def _gathered(self, plan: Plan, views: Views) -> Views:
        inputs = list(views)
        for number, (view, wanted) in enumerate(zip(views, plan.gathers, strict=True)):
            if view and wanted:
                inputs[number] = gathered = self._temporary(wanted)
                self._copy(view._replace(form=view.form.broadcast_to(wanted.shape)), gathered)
        return inputs

    def _target(self, form: Form, out: Any) -> tuple[Any, View]:
        if out is None:
            return self._new(form)
        target = self._view_of_out(out)
        require_shape("out", target.form, form.shape)
        require_dtype("out", target.form, [form.dtype])
        if not target.writable:
            raise ValueError("out is read-only")
        steps = zip(target.form.shape, target.form.strides, strict=True)
        if form.size > 0 and any(size > 1 and stride == 0 for size, stride in steps):
            raise ValueError("out is broadcast, so several of its elements share an address")
        return out, target
