"""The one path from a public function to its kernel."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from warpladder._arrays import tracing
from warpladder._arrays.operation import Operation
from warpladder._arrays.places.finding import place_of
from warpladder._arrays.places.repeats import repeated

Array = TypeVar("Array")
"""Of any kind that docs/reference/python.md lists. A result is of its arguments' kind."""


def directly(
    operation: Operation, arrays: Sequence[Any], options: tuple[Any, ...], out: object = None
) -> Any:
    with place_of(operation.arrays[0], arrays[0]) as place:
        return place.call(operation, arrays, options, out)


def call(
    operation: Operation, arrays: tuple[Array | None, ...], options: tuple[Any, ...], out: object
) -> Array:
    """For a function that does not wait for the device."""
    route: Callable[..., Array] = directly
    if (torch := sys.modules.get("torch")) is not None:
        if torch.compiler.is_dynamo_compiling():
            is_tensor = isinstance(arrays[0], torch.Tensor)
            route = tracing.through_operator if is_tensor else torch.compiler.disable(directly)
        elif out is None and (result := repeated(torch, operation, arrays, options)) is not None:
            return result
        elif isinstance(arrays[0], torch.Tensor) and tracing.needs_operator(torch, arrays, out):
            route = tracing.through_operator
    return route(operation, arrays, options, out)


def waiting(steps: Callable[..., Any], arrays: dict[str, Any], *options: object) -> Any:
    """For a function that has to read a number on its way, which no trace can record.

    `steps` gets the place, a view of each array, and the options.
    """
    if (torch := sys.modules.get("torch")) is not None:
        if torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(waiting)(steps, arrays, *options)
        tracing.require_no_trace(torch)
    with place_of(*next(iter(arrays.items()))) as place:
        return steps(place, *place.views(list(arrays), list(arrays.values())), *options)
