"""Segments from Python: their edges, bad offsets, and gradients."""

from itertools import pairwise

import numpy as np
import pytest

import warpladder as wl
from array_kinds import KINDS, ON_GPU, Torch

WAYS = ["sum", "mean", "min", "max", "cumsum"]


@pytest.fixture(params=KINDS if ON_GPU else ["numpy"])
def kind(request):
    return KINDS[request.param]()


@pytest.fixture
def tensors():
    return Torch("cuda" if ON_GPU else "cpu")


def sums(kind, values, offsets):
    return kind.get(wl.segment_sum(kind.put(np.float32(values)), kind.put(np.int64(offsets))))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("offsets", "error", "words"),
    [
        ([0, 2, 1, 3], ValueError, "never fall, but 2 at index 1 is followed by 1"),
        ([-1, 3], ValueError, "from 0 to 3, .* from -1 to 3"),
        ([0, 4], ValueError, "from 0 to 3, .* from 0 to 4"),
        ([[0, 3]], ValueError, "must be flat"),
        (np.int64([]), ValueError, "one element more"),
        (3, ValueError, "must be flat"),
        ([0.0, 3.0], TypeError, "int32 or int64, not float64"),
        (None, TypeError, "offsets must be an array"),
    ],
)
def test_bad_offsets_on_the_host_are_refused(way, offsets, error, words):
    with pytest.raises(error, match=words):
        getattr(wl, f"segment_{way}")(np.ones(3, np.float32), offsets)


@pytest.mark.slow
def test_an_empty_segment_is_zero_and_a_nan_stays_in_its_own(kind):
    assert sums(kind, [1, 2, 3], [0, 0, 2, 2, 3, 3]).tolist() == [0, 3, 0, 3, 0]
    assert sums(kind, [], [0, 0]).tolist() == [0]
    np.testing.assert_array_equal(sums(kind, [np.nan, 1, 2], [0, 1, 3]), [np.nan, 3])


@pytest.mark.slow
def test_a_crowd_of_empty_segments(kind):
    crowd = 10_000_000 if ON_GPU else 50_000
    got = sums(kind, [5, 7], np.r_[0, np.ones(crowd + 1), 2])
    assert (got[0], got[-1], len(got), np.count_nonzero(got)) == (5, 7, crowd + 2, 2)


@pytest.mark.slow
def test_lengths_around_the_edge_of_any_tile(kind):
    lengths = [tile + more for tile in (1024, 2048, 4096, 8192) for more in range(-3, 3)]
    offsets = np.cumsum([0, *lengths])
    x = np.random.default_rng(1).integers(-9, 9, offsets[-1])
    assert sums(kind, x, offsets).tolist() == np.add.reduceat(x, offsets[:-1]).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["sum", "mean", "cumsum"])
@pytest.mark.parametrize(
    ("shape", "cuts"), [((5000,), [3, 3, 40, 2048, 2049, 4500]), ((9, 2, 3), [0, 4, 4, 9, 9])]
)
def test_gradients_of_two_orders_are_those_of_a_loop(tensors, way, shape, cuts):
    torch, random = tensors.torch, np.random.default_rng(2)

    def loop(x, _):
        parts = [getattr(x[start:end], way)(0) for start, end in pairwise(cuts)]
        if way != "cumsum":
            return torch.stack(parts)
        return torch.cat([x[: cuts[0]] * 0, *parts, x[cuts[-1] :] * 0])

    values = np.float32(random.integers(-8, 9, shape) / 8)
    found = []
    for function in (getattr(wl, f"segment_{way}"), loop):
        x = tensors.put(values).requires_grad_()
        loss = function(x, tensors.put(np.int64(cuts))).nan_to_num().square().sum()
        (first,) = torch.autograd.grad(loss, x, create_graph=True)
        found.append((first, *torch.autograd.grad((first * x.detach()).sum(), x)))
    torch.testing.assert_close(*found, rtol=1e-4, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["sum", "mean", "cumsum"])
def test_gradients_under_pytorchs_transforms(tensors, way):
    torch, offsets = tensors.torch, tensors.put(np.int64([1, 2, 4]))
    x = tensors.put(np.float32(np.arange(10).reshape(5, 2))).requires_grad_()
    torch.library.opcheck(getattr(torch.ops.warpladder, f"segment_{way}").default, (x, offsets))

    def function(x):
        return getattr(wl, f"segment_{way}")(x, offsets)

    by_rows = torch.autograd.functional.jacobian(function, x)
    torch.testing.assert_close(torch.func.jacrev(function)(x), by_rows)
    torch.compiler.reset()
    torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=True)(x).sum().backward()
    torch.testing.assert_close(x.grad, by_rows.sum((0, 1)))


@pytest.mark.slow
def test_each_of_a_batch_may_have_offsets_of_its_own(tensors):
    x, offsets = tensors.put(np.float32([1, 2, 4])), tensors.put(np.int64([[0, 1, 3], [0, 2, 3]]))
    assert tensors.torch.vmap(wl.segment_sum, (None, 0))(x, offsets).tolist() == [[1, 6], [3, 4]]
