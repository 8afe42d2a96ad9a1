"""The sorts and unique from Python: their order, their memory and their gradients."""

import numpy as np
import pytest

import warpladder as wl
from array_kinds import KINDS, ON_GPU, Torch
from warpladder._arrays.forms import dense
from warpladder._arrays.operation import OPERATIONS, plan_for
from warpladder._arrays.places import scratch


@pytest.fixture(params=KINDS if ON_GPU else ["numpy"])
def kind(request):
    return KINDS[request.param]()


@pytest.fixture
def tensors():
    return Torch("cuda" if ON_GPU else "cpu")


def test_unusable_arguments_are_named():
    with pytest.raises(ValueError, match=r"values must have shape \(3,\), not \(2,\)"):
        wl.sort_pairs(np.ones(3), np.ones(2))
    with pytest.raises(IndexError, match="axis 1 is out of bounds"):
        wl.argsort(np.ones(3), 1)
    for function in (wl.sort, wl.unique):
        with pytest.raises(TypeError, match="not complex128"):
            function(np.ones(3, complex))


@pytest.mark.parametrize("name", ["sort", "argsort"])
@pytest.mark.parametrize(("order", "axis"), [((0, 1), -1), ((1, 0), 0), ((0, 1), None)])
def test_lines_that_lie_together_are_not_copied(name, order, axis):
    plan = plan_for(OPERATIONS[name], (dense("float32", [64, 9999], order),), (axis, False), True)
    assert (plan.gathers, plan.written) == ((None,), plan.results)


@pytest.mark.slow
def test_ties_keep_their_order_and_keys_their_bits(kind):
    def order(*keys, **options):
        return kind.get(wl.argsort(kind.put(np.float32(keys)), **options)).tolist()

    assert order(0.0, -0.0, 0.0) == [0, 1, 2]
    assert order(1, 2, 1, 2, descending=True) == [1, 3, 0, 2]
    keys = np.float32([-np.nan, 1, -np.inf, 0.0, -0.0])
    assert kind.get(wl.sort(kind.put(keys))).tobytes() == keys[[2, 3, 4, 1, 0]].tobytes()


@pytest.mark.slow
def test_any_byte_but_zero_is_one_true_value():
    KINDS["numpy"]()
    for times in (1, 50, 3001):
        x = np.tile(np.uint8([255, 0, 1, 2]), times).view(bool)
        values, counts = wl.unique(x, return_counts=True)
        assert (values.tolist(), counts.tolist()) == ([False, True], [times, 3 * times])
        assert wl.sort(x, descending=True).tobytes() == bytes([255, 1, 2] * times + [0] * times)


@pytest.mark.slow
@pytest.mark.parametrize("length", [100, 1000, 9000])
def test_a_sort_in_place(kind, length):
    values = np.random.default_rng(1).random((2, length), np.float32)
    x = kind.put(values)
    assert wl.sort(x, out=x) is x
    np.testing.assert_array_equal(kind.get(x), np.sort(values))


@pytest.mark.slow
def test_scratch_memory_is_pytorchs_and_is_not_kept():
    torch = Torch("cuda").torch
    x = torch.rand(1 << 20, device="cuda")
    wl.release_scratch()
    for _ in range(2):  # the second takes a shorter way
        before = torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        result = wl.sort(x)
        assert torch.cuda.max_memory_allocated() - before > 2 * x.nbytes
        assert (torch.cuda.memory_allocated() - before, scratch.kept_bytes()) == (x.nbytes, 0)
        assert torch.equal(result, x.sort().values)
        del result


@pytest.mark.slow
def test_a_sort_in_a_graph():
    torch = Torch("cuda").torch
    x, graph = torch.rand(4, 50_000, device="cuda"), torch.cuda.CUDAGraph()
    wl.argsort(x)
    with torch.cuda.graph(graph):
        indices = wl.argsort(x)
    for _ in range(2):
        x.uniform_()
        graph.replay()
        assert torch.equal(indices, x.argsort(stable=True))


@pytest.mark.slow
@pytest.mark.parametrize(("axis", "descending"), [(0, False), (-1, True), (None, True)])
def test_gradients_of_two_orders_are_pytorchs(tensors, axis, descending):
    torch, random = tensors.torch, np.random.default_rng(3)
    values, others = np.float32(random.integers(0, 4, (2, 3, 5)))

    def gradients(sort, sort_pairs):
        x, y = (tensors.put(one).requires_grad_() for one in (values, others))
        keys, taken = sort_pairs(x, y, axis, descending=descending)
        terms = (sort(x, axis, descending=descending) ** 3 + keys * taken).flatten()
        loss = terms @ torch.arange(15.0, device=x.device)
        first = torch.autograd.grad(loss, (x, y), create_graph=True)
        return *first, *torch.autograd.grad(first[0].square().sum(), (x, y))

    peers = OPERATIONS["sort"].peer, OPERATIONS["sort_pairs"].peer
    torch.testing.assert_close(gradients(wl.sort, wl.sort_pairs), gradients(*peers))


@pytest.mark.slow
def test_the_operators_under_pytorchs_checks_and_transforms(tensors):
    torch, x = tensors.torch, tensors.put(np.float32([[3, 1, 4], [9, 5, 2]]))
    operators = torch.ops.warpladder
    torch.library.opcheck(operators.argsort.default, (x, None, True))
    torch.library.opcheck(operators.sort_pairs.default, (x, x.int(), 0, False))
    torch.library.opcheck(operators.sort.default, (x.requires_grad_(), 0, False))
    torch.testing.assert_close(
        torch.func.jacrev(wl.sort)(x), torch.func.jacrev(OPERATIONS["sort"].peer)(x)
    )
    assert wl.argsort(x, dim=0).tolist() == [[0, 0, 1], [1, 1, 0]]
