"""Calls of NVIDIA's driver."""

import ctypes
from contextlib import ContextDecorator
from functools import cache

_OUT_OF_MEMORY = 2
NOT_INITIALISED = 3
AFTER_FORK = (
    "CUDA cannot be used in a process that was forked from one that had used it. Start the "
    "workers with multiprocessing's 'spawn' method (in a DataLoader, multiprocessing_context)"
)

Word = ctypes.c_uint64
"""An address, a size or a handle."""


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def error_for(status: int, message: str) -> Exception:
    """The runtime gives these errors the same numbers."""
    if status == NOT_INITIALISED:
        return RuntimeError(AFTER_FORK)
    return MemoryError(message) if status == _OUT_OF_MEMORY else RuntimeError(message)


def call(function: str, *arguments: object) -> None:
    if status := getattr(library(), function)(*arguments):
        text = ctypes.c_char_p()
        library().cuGetErrorString(status, ctypes.byref(text))
        raise error_for(status, f"{function}: {(text.value or b'').decode()} (error {status})")


def ask(function: str, *arguments: object, answer_last: bool = False) -> int:
    """For a function that answers through its first or its last argument."""
    answer = Word()
    where = ctypes.byref(answer)
    call(function, *((*arguments, where) if answer_last else (where, *arguments)))
    return answer.value


def is_capturing(stream: int) -> bool:
    return ask("cuStreamIsCapturing", Word(stream), answer_last=True) != 0


@cache
def _context_of(device: int) -> Word:
    return Word(ask("cuDevicePrimaryCtxRetain", ask("cuDeviceGet", device)))


class OnDevice(ContextDecorator):
    """Makes a GPU current for a while.

    Going back by cudaSetDevice would open a context on GPU 0, in a thread that had none.
    """

    def __init__(self, device: int) -> None:
        self.device = device

    def __enter__(self) -> None:
        call("cuCtxPushCurrent_v2", _context_of(self.device))

    def __exit__(self, *_: object) -> None:
        call("cuCtxPopCurrent_v2", None)
