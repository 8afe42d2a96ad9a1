"""The one path from a public function to its kernel."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from warpladder._arrays import autocast, tracing
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.finding import place_of
from warpladder._arrays.places.repeats import repeated

Array = TypeVar("Array")
"""Of any kind that docs/reference/python.md lists. A result is of its arguments' kind."""


def directly(
    operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: object = None
) -> Any:
    first = operation.first_in(arrays)
    with place_of(operation.arrays[first], arrays[first]) as place:
        return place.call(operation, arrays, options, out)


def untraced(
    torch: Any, operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...]
) -> Any:
    """For tensors, from within an operator or an autograd function."""
    result = repeated(torch, operation, arrays, options)
    return directly(operation, arrays, options) if result is None else result


def untraced_in_float32(
    torch: Any, operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...]
) -> Any:
    """As autocast asks. A repeated call may write its result over the first array's copy."""
    wide = autocast.in_float32(torch, arrays)
    result = repeated(torch, operation, wide, options, may_overwrite=wide[0] is not arrays[0])
    return directly(operation, wide, options) if result is None else result


@cache
def _eager_function(operation: Operation, widens: bool) -> Callable[..., Any]:
    from warpladder._arrays.gradients import eager_function

    return eager_function(operation, widens=widens)


def _on_tensors(
    operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: object
) -> Any:
    torch = tracing.loaded_torch()
    if tracing.needs_operator(torch, arrays):
        return tracing.through_operator(operation, arrays, options, out)
    if out is None:
        widens = autocast.widens(torch, operation, arrays)
        if widens and autocast.takes_dtype(operation):
            widens, options = False, autocast.asking_for_float32(options)
        if operation.backward and tracing.needs_gradient(torch, arrays):
            return _eager_function(operation, widens)(*arrays, *options)
        if widens:
            return untraced_in_float32(torch, operation, arrays, options)
    return directly(operation, arrays, options, out)


def call(
    operation: Operation, arrays: tuple[Array | None, ...], options: tuple[Any, ...], out: object
) -> Array:
    """For a function that does not wait for the device. Several results come as a tuple."""
    route: Callable[..., Array] = directly
    if (torch := tracing.loaded_torch()) is not None:
        if torch.compiler.is_dynamo_compiling():
            is_tensor = isinstance(arrays[operation.first_in(arrays)], torch.Tensor)
            route = tracing.through_operator if is_tensor else torch.compiler.disable(directly)
        elif out is None and (result := repeated(torch, operation, arrays, options)) is not None:
            return result
        elif isinstance(arrays[operation.first_in(arrays)], torch.Tensor):
            route = _on_tensors
    return route(operation, arrays, options, out)


def waiting(steps: Callable[..., Any], arrays: dict[str, Any], *options: object) -> Any:
    """For a function that has to read a number on its way, which no trace can record.

    `steps` gets the place, a view of each array, and the options.
    """
    if (torch := tracing.loaded_torch()) is not None:
        if torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(waiting)(steps, arrays, *options)
        tracing.require_no_trace(torch)
    with place_of(*next(iter(arrays.items()))) as place:
        return steps(place, *place.views(list(arrays), list(arrays.values())), *options)
