"""The record of an operation: all that the dispatcher and PyTorch's operators know of it."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from warpladder._arrays.checks import require_dtype
from warpladder._arrays.elements import EVERY
from warpladder._arrays.forms import Form
from warpladder._arrays.plans import Binding, Kernel, Launch, Plan

Forms = Sequence[Form | None]
Gradients = tuple[Any, ...]

OPERATIONS: dict[str, "Operation"] = {}
"""The first record of each name."""


@dataclass(frozen=True, eq=False)
class Operation:
    """Each of its functions takes the arrays and then the options, in the order of its schema."""

    name: str
    arrays: tuple[str, ...]
    """One that ends in `?` may be None."""
    binding: Binding
    results: Callable[..., Forms]
    """Checks the arguments. PyTorch also calls it with sizes that are symbols.

    A result that is not wanted is None: the kernel gets a null pointer, and the schema `Tensor?`.
    """
    planner: Callable[..., Launch]
    """Gets the results first."""
    schema: str | None = None
    """Its operator's options and results. None if it is only a step of a function that waits."""
    refusal: str = "the library does not take an array this large"
    """What it means if the library refuses the call."""
    outputs: tuple[str, ...] = ("result",)
    """Its results' names, if it has a `backward`. Only the first result has a gradient."""
    backward: Callable[..., Gradients] | None = None
    """Gets that gradient and the outputs first. Returns a gradient or None for each array."""
    skips_gradients: bool = False
    """`backward` also gets `needed=`, which says for each array whether its gradient is used."""
    saves: tuple[str, ...] = ()
    """The outputs and arrays that `backward` needs. It gets only the shapes of the others."""
    batched: Callable[..., Any] | None = None
    """For vmap: the call on arrays with one more axis in front. With none, vmap takes a loop."""
    batched_arrays: int = 1
    """How many of the arrays get that axis."""
    peer: Callable[..., Any] | None = None
    """The same in PyTorch, with the arguments of the public function."""
    autocasts_as: str = ""
    """Where autocast gives this function of PyTorch's float32, it gives this operation that too."""
    check_on_host: Callable[..., None] | None = None
    """Gets a view of each array, to refuse bad values where reading them takes no wait."""

    def __post_init__(self) -> None:
        OPERATIONS.setdefault(self.name, self)

    @property
    def names(self) -> list[str]:
        return [name.rstrip("?") for name in self.arrays]

    def first_in(self, arrays: Sequence[Any]) -> int:
        """Which array says where the call runs."""
        return 1 if arrays[0] is None and self.arrays[0].endswith("?") else 0

    @cached_property
    def saved(self) -> tuple[bool, ...]:
        """For each output, and then each array."""
        return tuple(name in self.saves for name in (*self.outputs, *self.names))

    def results_for(self, forms: Forms, options: Sequence[Any], *, signed: bool) -> Forms:
        """`signed`: as in PyTorch, a narrow unsigned integer widens to int64 by default."""
        for name, form in zip(self.arrays, forms, strict=True):
            if form:
                require_dtype(name.rstrip("?"), form, EVERY)
            elif not name.endswith("?"):
                raise TypeError(f"{name} must be an array, not None")
        signs = signed and "uint64" not in (*options, *(form and form.dtype for form in forms))
        return [
            form._replace(dtype="int64") if signs and form and form.dtype == "uint64" else form
            for form in self.results(*forms, *options)
        ]


@lru_cache(maxsize=512)
def plan_for(operation: Operation, forms: Forms, options: tuple[Any, ...], signed: bool) -> Plan:
    results = operation.results_for(forms, options, signed=signed)
    launch = operation.planner(results, *forms, *options)
    gathers = tuple(
        wanted
        if given and wanted and not given.broadcast_to(wanted.shape).has_layout_of(wanted)
        else None
        for given, wanted in zip(forms, launch.layouts, strict=False)
    )
    binding = launch.binding or operation.binding
    try:
        words = binding.words_of(launch.numbers)
    except struct.error:
        raise ValueError(operation.refusal) from None
    title = " ".join(filter(None, [operation.name, launch.way, "of", launch.parameters[0]]))
    return Plan(
        Kernel(title, binding, launch.parameters),
        gathers,
        tuple(launch.layouts[len(forms) :]),
        tuple(results),
        words,
        launch.in_place,
        operation.refusal,
        max(form.size for form in launch.layouts if form),
    )
