"""Every function against NumPy, over types, shapes, axes and views."""

import zlib
from contextlib import nullcontext

import numpy as np
import pytest

import warpladder as wl
from array_cases import CASES
from array_kinds import KINDS, ON_GPU, Numpy, Torch, as_view
from warpladder._arrays.places.host import HostPlace
from warpladder._arrays.places.place import Place

TRIES = 30 if ON_GPU else 10


def test_every_function_has_cases():
    assert sorted([*CASES, "release_scratch"]) == wl.__all__


def check_one(kind, random, name, dtype):
    case = CASES[name][0](random, dtype)
    if isinstance(kind, Torch) and case.dtype == "uint64" != dtype:
        case.dtype = "int64"

    def put(values):
        is_input = values.dtype.name == dtype.replace("bfloat16", "float32")
        return as_view(kind, random, values, dtype if is_input else None)

    arrays = {key: None if one is None else put(one) for key, one in case.arrays.items()}
    out = None
    if case.expected is not None and random.random() < 0.3:
        blank = np.ones(np.shape(case.expected), case.dtype.replace("bfloat16", "float32"))
        out = as_view(kind, random, blank, case.dtype)
        out = np.asarray(out) if isinstance(out, np.generic) else out
    # The second may take a shorter way.
    for _ in range(2 if ON_GPU else 1):
        result = getattr(wl, name)(**arrays, **case.options, out=out)
        if case.second is not None:
            np.testing.assert_array_equal(kind.get(result[1]), case.second, strict=True)
        result = result[0] if name == "histogram" or case.second is not None else result
        if case.expected is None:
            assert result is None
            continue
        assert kind.owns(result)
        assert out is None or result is out
        assert kind.dtype_of(result) == case.dtype
        case.assert_right(kind.get(result))
    for key, array in arrays.items():
        assert array is None or np.array_equal(kind.get(array), case.arrays[key], equal_nan=True)


@pytest.mark.parametrize("kind_name", KINDS)
@pytest.mark.parametrize(
    ("name", "dtype"),
    [(name, one) for name, (_, dtypes) in CASES.items() for one in dtypes.split()],
)
@pytest.mark.quick_for(
    r"\[(?!mean|std|argmax|cummin|log_|rms|segment_[mc]|\w*sort|unique).*(float32|int32|uint16)-numpy"
)
def test_a_function_agrees_with_numpy(name, dtype, kind_name):
    kind = KINDS[kind_name]()
    for number in range(TRIES):
        random = np.random.default_rng([zlib.crc32(f"{name} {dtype} {kind_name}".encode()), number])
        with kind.side_stream() if number % 2 else nullcontext():
            check_one(kind, random, name, dtype)


def test_the_strided_copy_of_a_gpu_agrees_with_numpy(monkeypatch):
    """On the host, NumPy would do the copying."""
    monkeypatch.setattr(HostPlace, "_copy", Place._copy)
    for number in range(20):
        check_one(
            Numpy(), np.random.default_rng(number), ["cumsum", "recurrence"][number % 2], "float32"
        )
