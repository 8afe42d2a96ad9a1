"""What the functions refuse, and the edges that seeded arrays do not reach."""

import subprocess
import sys

import numpy as np
import pytest

import warpladder as wl
from array_kinds import ON_GPU, require_an_engine
from warpladder._arrays.places.host import MOST_IN_SIMULATOR
from warpladder._system.paths import PACKAGE

X = np.arange(6, dtype=np.float32).reshape(2, 3)
IDS = np.array([[0, 1], [1, 7]], np.int32)
AxisError = getattr(np, "exceptions", np).AxisError
FROZEN = np.broadcast_to(X, X.shape)


class OnGpu:
    def __dlpack_device__(self):
        return 2, 0


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()


REFUSED = [
    ("wl.sum(X, 2)", AxisError, "axis 2 is out of bounds for array of dimension 2"),
    ("wl.cumsum(X, -3)", AxisError, "axis -3"),
    ("wl.cumsum(X[0, 0], 1)", AxisError, "axis 1"),
    ("wl.sum(X, 1.0)", TypeError, "axis must be an integer, not float"),
    ("wl.sum(X, True)", TypeError, "axis must be an integer, not bool"),
    ("wl.sum(X, [0])", TypeError, "axis must be an integer, not list"),
    ("wl.sum(X, (0, -2))", ValueError, "axis names an axis twice"),
    ("wl.argmin(X, (0, 1))", TypeError, "axis must be an integer, not tuple"),
    ("wl.softmax(X, None)", TypeError, "axis must be an integer"),
    ("wl.min(X[:0], 0)", ValueError, "x has no elements"),
    ("wl.argmax(X[:0])", ValueError, "x has no elements"),
    ("wl.sum(None)", TypeError, "x must be an array"),
    ("wl.sum(X.astype(complex))", TypeError, "x must have dtype .* not complex128"),
    ("wl.sum(['a'])", TypeError, "x must have dtype"),
    ("wl.sum(np.ma.array(X))", TypeError, "x is a masked array"),
    ("wl.softmax(IDS)", TypeError, "x must have dtype .* or float64, not int32"),
    ("wl.exact_sum(X.astype(float))", TypeError, "x must have dtype float32, not float64"),
    ("wl.summed_area(X[0])", ValueError, "x must have at least two dimensions"),
    ("wl.cumsum(X, 0, out=X.T.copy())", ValueError, r"out must have shape \(2, 3\)"),
    ("wl.cumsum(X, 0, out=X.astype(float))", TypeError, "out must have dtype float32"),
    ("wl.cumsum(X, 0, out=X.tolist())", TypeError, "out must be a numpy.ndarray"),
    ("wl.cumsum(X, 0, out=FROZEN)", ValueError, "out is read-only"),
    ("wl.cumsum(X, 0, out=X.astype('>f4'))", ValueError, "out must be aligned"),
    ("wl.cumsum(X, 0, out=OnGpu())", ValueError, "out is on a GPU"),
    ("wl.recurrence(X, OnGpu())", ValueError, "b is on a GPU"),
    ("wl.recurrence(X, X.T)", ValueError, "a has shape .* cannot be broadcast"),
    ("wl.recurrence(X, X, start=X[0])", ValueError, "start has shape"),
    ("wl.recurrence(X, X.astype(float))", TypeError, "a must have dtype float64"),
    ("wl.recurrence(None, X)", TypeError, "a must be an array or a number"),
    ("wl.recurrence(0.5, None)", TypeError, "b must be an array"),
    ("wl.recurrence(0.5, IDS)", TypeError, "b must have dtype"),
    ("wl.rms_norm(X.astype('f2'), X[0], X[0].astype('f2'))", TypeError, "bias must .* float32,"),
    ("wl.layer_norm(X, X[:, 0])", ValueError, r"weight must have shape \(3,\)"),
    ("wl.rms_norm(X, None, X[0].astype(float))", TypeError, "bias must have dtype"),
    ("wl.rms_norm(X, eps=-1)", ValueError, "eps must be finite"),
    ("wl.rms_norm(X, eps='1')", TypeError, "eps must be a real number"),
    ("wl.logsumexp(IDS)", TypeError, "x must have dtype .* not int32"),
    ("wl.cross_entropy(X, X)", TypeError, "target must have dtype .* not float32"),
    ("wl.cross_entropy(X, [0, 1, 2])", ValueError, r"target must have shape \(2,\)"),
    ("wl.cross_entropy(X, [0, 1], axis=2)", AxisError, "axis 2"),
    ("wl.cross_entropy(X, [0, 1], reduction=['sum'])", ValueError, "reduction must be 'mean', "),
    ("wl.cross_entropy(X, [0, 1], ignore_index=2**63)", ValueError, "ignore_index must fit"),
    ("wl.select(X, X)", TypeError, "mask must have dtype bool"),
    ("wl.select(X, X[0] > 0)", ValueError, "mask must have shape"),
    ("wl.select(X, X > 0, out=X[0].copy())", ValueError, r"out must have shape \(5,\)"),
    ("wl.histogram(X, 0)", ValueError, "bins must be from 1"),
    ("wl.histogram(X, [0, 1])", TypeError, "bins must be an integer"),
    ("wl.histogram(X, 2, (1, 0))", ValueError, "range is .* backwards"),
    ("wl.histogram(X, 2, (0, 1e39))", ValueError, "range is not finite in the type of x"),
    ("wl.histogram(X, 2, (0, 1, 2))", ValueError, "range must be two numbers"),
    ("wl.histogram(X * np.float32('nan'))", ValueError, "the range of x is .* not finite"),
    ("wl.bincount(X[0])", TypeError, "x must have dtype"),
    ("wl.bincount(IDS)", ValueError, "x must have one dimension"),
    ("wl.bincount(-IDS[1])", ValueError, "x must have no negative elements"),
    ("wl.bincount(IDS[1] << 28)", ValueError, "the most is 2..30" if ON_GPU else "at most 8,3"),
    ("wl.bincount(IDS[1], minlength=2**70)", ValueError, "the most is 2..30"),
    ("wl.psnr(X, X.T)", ValueError, "b must have shape"),
    ("wl.psnr(X[:0], X[:0])", ValueError, "a and b are empty"),
    ("wl.psnr(X, X, peak=0)", ValueError, "peak must be positive"),
    ("wl.threshold_bounds(X, 'a')", TypeError, "threshold must be a real number"),
    ("wl.matching(IDS[0])", ValueError, "pairs must have shape"),
    ("wl.matching(IDS, 7)", ValueError, r"pairs has an id outside \[0, id_count\)"),
    ("wl.matching(-IDS)", ValueError, "pairs has an id outside"),
    ("wl.sum(np.broadcast_to(X, (2**35, 2, 3)))", ValueError, "the most is 2..36"),
]


@pytest.mark.parametrize(("call", "error", "words"), REFUSED, ids=[row[0] for row in REFUSED])
def test_a_wrong_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        eval(call)


@pytest.mark.skipif(ON_GPU, reason="there is a GPU, so the simulator is not used")
def test_the_simulator_refuses_a_large_array_and_says_why_it_is_used():
    with pytest.raises(ValueError, match=r"at most 8,388,608\. It is used because"):
        wl.sum(np.broadcast_to(np.float32(1), MOST_IN_SIMULATOR + 1))


def test_what_numpy_can_read_is_taken():
    record = np.zeros(3, [("flag", "u1"), ("value", "f4")])
    record["value"] = X[1]
    for values in (X[1].astype(">f4"), record["value"], list(X[1]), FROZEN[1]):
        assert wl.cumsum(values, np.int64(0)).tolist() == [3, 7, 12]


@pytest.mark.parametrize("shift", [0, 1, 3000])
def test_out_may_overlap_the_input(shift):
    memory = np.ones(23_000, np.float32)
    wl.cumsum(memory[:20_000], out=memory[shift : shift + 20_000])
    assert np.array_equal(memory[shift : shift + 20_000], np.arange(1, 20_001))


def test_select_writes_nothing_past_its_count():
    out = np.full(5, -1, np.float32)
    assert wl.select(X, X > 3, out=out).tolist() == [4, 5]
    assert out.tolist() == [4, 5, -1, -1, -1]


@pytest.mark.slow
def test_a_histogram_has_numpys_very_edges():
    tenths = np.arange(40, dtype=np.float32) / 10
    for x, ends in [
        *((tenths[:count], None) for count in range(12)),
        (tenths, (0.1, 3.7)),
        (tenths, (tenths[1], tenths[37])),
        (tenths, np.float64([0.1, 3.7])),
        (tenths[3:4], None),
        (X.astype(np.int16), None),
    ]:
        for bins in (6, 36):
            for got, right in zip(
                wl.histogram(x, bins, ends), np.histogram(x, bins, ends), strict=True
            ):
                assert (got.tolist(), got.dtype) == (right.tolist(), right.dtype), (x, ends)


@pytest.mark.slow
def test_any_byte_but_zero_is_true():
    bytes_ = np.random.default_rng(1).choice(np.uint8([0, 1, 2, 128, 255]), (67, 131))
    for mask in (bytes_.view(bool), np.full((64, 64), 255, np.uint8).view(bool)):
        clean = mask.view(np.uint8) != 0
        for name in ("sum", "min", "argmax", "argmin", "cumsum", "cumprod", "cummax"):
            for axis in (None, 0):
                got, right = (np.asarray(getattr(wl, name)(one, axis)) for one in (mask, clean))
                assert got.tobytes() == right.tobytes(), name
        assert wl.sum(mask) == wl.summed_area(mask)[-1, -1] == clean.sum()
        assert wl.bincount(mask.ravel()).tolist() == np.bincount(clean.ravel()).tolist()


def test_rms_norm_has_pytorchs_epsilon():
    assert wl.rms_norm(np.full(4, 1e-3, np.float32))[0] == pytest.approx(0.9452, abs=1e-4)
    assert wl.rms_norm(np.full(4, 1e-8))[0] == pytest.approx(0.5572, abs=1e-4)


@pytest.mark.parametrize("order", "CF")
def test_a_result_has_the_order_of_its_input_along_any_axis(order):
    x = np.ones((2, 5, 3), np.float32, order)
    for result in (
        wl.recurrence(x, x, 1),
        wl.softmax(x, 1),
        wl.rms_norm(x, axis=1),
        wl.summed_area(x),
    ):
        assert result.strides == x.strides


def test_a_transposed_array_is_scanned_where_it_lies():
    assert wl.cumsum(X.T, 0).flags.f_contiguous
    assert wl.summed_area(X.T).flags.f_contiguous


def test_importing_loads_no_framework():
    code = "import sys, warpladder; print(*{'numpy', 'torch', 'cupy', 'ctypes'} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=PACKAGE.parent)
    assert output.strip() == b""
