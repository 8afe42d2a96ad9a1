"""Where PyTorch's autocast gives an operation float32 in place of half precision."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from warpladder._arrays.operation import Operation


@cache
def devices_that_widen(torch: Any, operation: Operation) -> list[str]:
    has_rule, name = torch._C._dispatch_has_kernel_for_dispatch_key, operation.autocasts_as
    devices = ("cpu", "cuda") if name else ()
    return [one for one in devices if has_rule(f"aten::{name}", f"Autocast{one.upper()}")]


def is_half(torch: Any, argument: Any) -> bool:
    return isinstance(argument, torch.Tensor) and argument.dtype in (torch.float16, torch.bfloat16)


def widens(torch: Any, operation: Operation, arrays: Sequence[Any]) -> bool:
    if not (operation.autocasts_as and torch._C._is_any_autocast_enabled()):
        return False
    devices = [one.device.type for one in arrays if is_half(torch, one)]
    if not devices or devices[0] not in devices_that_widen(torch, operation):
        return False
    return bool(torch.is_autocast_enabled(devices[0]))


def in_float32(torch: Any, arguments: Sequence[Any]) -> list[Any]:
    return [one.float() if is_half(torch, one) else one for one in arguments]


@cache
def takes_dtype(operation: Operation) -> bool:
    """As its last option. Then its kernel converts as it loads, and no copy is needed."""
    return re.search(r" dtype(=None)? ->", str(operation.schema)) is not None


def asking_for_float32(options: Sequence[Any]) -> tuple[Any, ...]:
    return *options[:-1], options[-1] or "float32"
