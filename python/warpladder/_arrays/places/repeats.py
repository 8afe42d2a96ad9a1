"""A call on PyTorch's GPU tensors that has been made before, with all its checks behind it.

The general way takes several times as long as PyTorch's own calls. Here even a call of a Python
function shows in the time, so there are few. They are those of PyTorch's own compiled code.
"""

from collections.abc import Callable, Sequence
from threading import get_ident
from typing import Any, NamedTuple, TypeVar

from warpladder._arrays.operation import Operation

Array = TypeVar("Array", bound=Any)

_MOST_KEYS = 256
_MOST_FOR_A_KEY = 16


class Repeat(NamedTuple):
    fits: Sequence[Callable[[Any], bool]]
    """For each array. It compares type, form and flags, and which of PyTorch's tracers are on."""
    allocate: Callable[[], Any]
    """Gives the result, or a tuple of several."""
    pack: Callable[..., bytes]
    launch: Callable[[bytes], int]
    words: bytes
    scratch: object
    """Keeps it alive."""
    in_place: bool
    """The one result may take the place of the first array."""


REPEATS: dict[object, list[Repeat]] = {}


def key_of(torch: Any, operation: object, first: Any, options: object, current_gpu: int) -> object:
    return (
        operation,
        options,
        first.numel(),
        torch.is_grad_enabled(),
        torch._C._cuda_getCurrentRawStream(first.get_device()),
        current_gpu,
        get_ident(),
    )


def remember(key: object, repeat: Repeat) -> None:
    if len(REPEATS) >= _MOST_KEYS:
        REPEATS.clear()
    REPEATS[key] = [repeat, *REPEATS.get(key, ())][:_MOST_FOR_A_KEY]


def repeated(
    torch: Any,
    operation: Operation,
    arrays: Sequence[Array | None],
    options: object,
    *,
    may_overwrite: bool = False,
) -> Array | None:
    """The result, or None if the call has to go the general way."""
    first: Any = arrays[operation.first_in(arrays)] if arrays[0] is None else arrays[0]
    if (
        type(first) is not torch.Tensor and type(first) is not torch.nn.Parameter
    ) or not first.is_cuda:
        return None
    if torch._C._len_torch_dispatch_stack() or torch.autograd.forward_ad._current_level >= 0:
        return None
    key = key_of(torch, operation, first, options, torch._C._cuda_getDevice())
    for fits, allocate, pack, launch, words, _, in_place in REPEATS.get(key, ()):
        if len(arrays) == 1 and fits[0](first):
            addresses = [first.data_ptr()]
        elif all([guard(one) for guard, one in zip(fits, arrays, strict=True)]):  # noqa: C419
            addresses = [0 if one is None else one.data_ptr() for one in arrays]
        else:
            continue
        result: Array = first if may_overwrite and in_place else allocate()
        if type(result) is tuple:
            addresses += [0 if one is None else one.data_ptr() for one in result]
        else:
            addresses.append(result.data_ptr())
        # Whatever stops it, such as a graph's capture, the general way meets and deals with.
        return result if launch(pack(*addresses) + words) == 0 else None
    return None
