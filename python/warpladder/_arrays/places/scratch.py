"""Scratch memory that is kept from call to call, for one thread and one stream.

It is the driver's and no framework's, which might lend it from the pool of a graph. None is freed
unasked: its stream may have been destroyed while busy, so freeing has to wait for the whole device.
"""

import ctypes
import struct
import threading
import weakref
from contextlib import suppress
from typing import NamedTuple

from warpladder._arrays.places import repeats
from warpladder._system import cuda
from warpladder._system.cuda import Word

_MOST_FOR_A_STREAM = 32 << 20
_MOST_IN_ALL = 128 << 20
_RELAXED_CAPTURE = 2


def context_of(stream: int, address: int = 0, size: int = 0, kept_for: int | None = None) -> bytes:
    """The struct of common/bindings/gpu_entry.cuh."""
    return struct.pack("5Q", stream, address, size, kept_for is not None, kept_for or 0)


class Kept(NamedTuple):
    context: bytes
    size: int = 0
    owner: object = None


_current: dict[tuple[int, int, int], Kept] = {}
_all: list[Kept] = []


def _free(device: int, address: int) -> None:
    with suppress(RuntimeError), cuda.OnDevice(device):
        cuda.call("cuCtxSynchronize")
        cuda.call("cuMemFree_v2", Word(address))


def allocate(device: int, size: int) -> tuple[int, object]:
    """An address and its owner. Allocating must not spoil another thread's capture of a graph."""
    mode = ctypes.byref(ctypes.c_int(_RELAXED_CAPTURE))
    cuda.call("cuThreadExchangeStreamCaptureMode", mode)
    try:
        owner = Word(cuda.ask("cuMemAlloc_v2", Word(size)))
    finally:
        cuda.call("cuThreadExchangeStreamCaptureMode", mode)
    weakref.finalize(owner, _free, device, owner.value).atexit = False
    return owner.value, owner


def kept_for(device: int, stream: int) -> Kept:
    return _current.get((threading.get_ident(), device, stream)) or Kept(context_of(stream))


def kept_bytes() -> int:
    return sum(one.size for one in _all)


def keep(device: int, stream: int, size: int) -> Kept | None:
    """Gives this thread and stream at least that much, if there is room."""
    size = 1 << (size - 1).bit_length()
    if size > min(_MOST_FOR_A_STREAM, _MOST_IN_ALL - kept_bytes()):
        return None
    try:
        address, owner = allocate(device, size)
    except MemoryError:  # the framework may hold all that there is
        return None
    cuda.call("cuMemsetD8Async", Word(address), 0, Word(size), Word(stream))
    identity = cuda.ask("cuStreamGetId", Word(stream), answer_last=True)
    _all.append(kept := Kept(context_of(stream, address, size, identity), size, owner))
    _current[threading.get_ident(), device, stream] = kept
    return kept


def release() -> None:
    for holder in (repeats.REPEATS, _current, _all):
        holder.clear()
