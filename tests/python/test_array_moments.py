"""The mean and the variance where plain formulas fail, and the gradients of the reductions."""

import numpy as np
import pytest

import warpladder as wl
from array_kinds import KINDS, ON_GPU, Torch, require_gpu

pytestmark = pytest.mark.slow

# Each reaches another kernel, or another way of handing over between blocks.
LINES = [
    ((6,), None),
    ((70_002,), None),
    ((3, 6), 1),
    ((3, 770), 1),
    ((2, 20_002), 1),
    ((6, 3), 0),
    ((2102, 8), 0),
]


@pytest.fixture(params=list(KINDS) if ON_GPU else ["numpy"])
def kind(request):
    return KINDS[request.param]()


@pytest.fixture
def tensors():
    return Torch("cuda" if ON_GPU else "cpu")


def lines_of(pattern, shape, axis):
    """Each line repeats the pattern."""
    line = np.resize(np.float32(pattern), shape[axis or 0])
    return np.broadcast_to(line[:, None] if axis == 0 else line, shape).copy()


@pytest.mark.parametrize(("shape", "axis"), LINES)
def test_a_large_mean_costs_no_digits(kind, shape, axis):
    x = lines_of([9999, 10_001], shape, axis)
    np.testing.assert_allclose(kind.get(wl.var(kind.put(x), axis)), 1, 3e-7)
    x += np.random.default_rng(1).random(shape, np.float32)
    for first in (10_000, 0, 1e9):
        x[(0,) if axis != 1 else (..., 0)] = first
        results = [kind.get(wl.var(kind.put(x), axis)) for _ in range(2)]
        np.testing.assert_allclose(results[0], x.var(axis, np.float64), 2e-6)
        np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(("shape", "axis"), LINES)
def test_the_ends_of_the_range_are_right(kind, shape, axis):
    for pattern, mean, variance in [
        ([3e38], 3e38, 0),
        ([1e-36], 1e-36, 0),
        ([3e38, -1e38], 1e38, np.inf),
        ([np.inf, 1], np.inf, np.nan),
        ([np.inf, -np.inf], np.nan, np.nan),
    ]:
        x = kind.put(lines_of(pattern, shape, axis))
        np.testing.assert_allclose(kind.get(wl.mean(x, axis)), mean, 2e-6)
        np.testing.assert_array_equal(kind.get(wl.var(x, axis)), variance)


@pytest.mark.parametrize("axis", [None, 0])
def test_more_elements_than_a_float_can_count_are_right(kind, axis):
    require_gpu()
    x = lines_of([9999, 10_001], (2**25 + 6, 2), 0)
    x[: len(x) // 2] += 2
    np.testing.assert_allclose(kind.get(wl.mean(kind.put(x), axis)), 10_001, 2e-6)
    np.testing.assert_allclose(kind.get(wl.var(kind.put(x), axis)), 2, 2e-6)


def test_a_root_is_taken_before_half_precision_overflows(kind):
    assert kind.get(wl.std(kind.put(np.float16([-60_000, 60_000])))) == 60_000


def test_too_few_elements_give_what_numpy_gives(kind):
    results = [
        wl.var(kind.put(np.float32(values)), ddof=ddof)
        for values, ddof in [([], 0), ([1], 1), ([1, 2], 2), ([1, 2], 3), ([np.inf], 0)]
    ]
    expected = [np.nan, np.nan, np.inf, np.inf, np.nan]
    np.testing.assert_array_equal([kind.get(one) for one in results], expected)
    with pytest.raises(ValueError, match="must be finite"):
        wl.var(kind.put(np.float32([1])), ddof=np.nan)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("name", ["sum", "mean", "var", "std", "min", "max"])
def test_a_gradient_agrees_with_pytorchs_in_float64(tensors, name, dtype):
    """With ties, lines of equal values and a large mean."""
    for seed, axes in enumerate([(0,), (-1,), (0, 2), (1, 2)] * (5 if ON_GPU else 1)):
        random = np.random.default_rng(seed)
        values = random.integers(0, 4, random.choice([2, 3, 9], 3)).astype(np.float32)
        values[0] = 1
        x = tensors.put(values + (1e4 if dtype == "float32" else 100), dtype).requires_grad_()
        wide = x.detach().double().requires_grad_()
        options = {"dim": axes, "keepdim": seed % 2 == 0}
        options |= {"correction": 1} if name in ("var", "std") else {}
        result = getattr(wl, name)(x, **options)
        pull = tensors.put(random.normal(size=result.shape).astype(np.float32), dtype)
        result.backward(pull)
        peer = {"min": "amin", "max": "amax"}.get(name, name)
        getattr(wide, peer)(**options).backward(pull.double())
        error = 2e-6 if dtype == "float32" else 2**-7
        np.testing.assert_allclose(tensors.get(x.grad), tensors.get(wide.grad), error, 1e-6)


def test_a_nan_takes_the_gradient_of_its_line_alone(tensors):
    x = tensors.put(np.float32([[1, np.nan, 2], [3, 3, 0]])).requires_grad_()
    wl.sum(wl.max(x, 1)).backward()
    np.testing.assert_array_equal(tensors.get(x.grad), [[np.nan] * 3, [0.5, 0.5, 0]])


@pytest.mark.parametrize("function", [wl.sum, wl.mean])
def test_an_even_gradient_takes_no_memory(tensors, function):
    x = tensors.put(np.ones((4, 5), np.float32)).requires_grad_()
    (gradient,) = tensors.torch.autograd.grad(function(x), x)
    assert (gradient.shape, gradient.stride()) == (x.shape, (0, 0))
