"""The struct of common/bindings/host_arrays.hpp."""

import ctypes


class HostArray(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_uint64) for name in ("lowest", "bytes", "first", "uploads", "downloads")
    ]
