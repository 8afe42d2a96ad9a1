"""logsumexp and cross_entropy against PyTorch in float64: values, gradients and transforms."""

import contextlib
from functools import partial
from math import inf, nan

import numpy as np
import pytest

import warpladder as wl
from array_kinds import ON_GPU, Torch, as_view, require_an_engine
from warpladder._arrays.places.place import Place

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

from torch._subclasses import FakeTensorMode  # noqa: E402
from torch.nn import functional  # noqa: E402

pytestmark = pytest.mark.slow

DEVICE = "cuda" if ON_GPU else "cpu"
REDUCTIONS = ("mean", "sum", "none")
ERRORS = {"float32": 1e-5, "bfloat16": 2**-8 + 1e-5}


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()
    torch.manual_seed(1)


def tensor(values):
    return torch.tensor(values, device=DEVICE)


def scores_of(*shape, dtype=torch.float64):
    return torch.randn(shape, dtype=dtype, device=DEVICE, requires_grad=True)


def assert_both_ways(ours, theirs, x, error=1e-5):
    x, wide = x.detach().requires_grad_(), x.detach().cpu().double().requires_grad_()
    expected = theirs(wide)
    weights = torch.randint(1, 4, expected.shape) / 2
    (slopes,) = torch.autograd.grad(expected, wide, weights.double())
    # The second may take a shorter way.
    for _ in range(2 if ON_GPU else 1):
        result = ours(x)
        (gradient,) = torch.autograd.grad(result, x, weights.to(result))
        assert result.dtype == gradient.dtype == x.dtype
        for got, right in ((result, expected), (gradient, slopes)):
            close = {"rtol": error, "atol": 2e-6, "equal_nan": True}
            torch.testing.assert_close(got.cpu().double(), right, **close)


def seeded(dtype):
    """Scores in any layout, some with a large mean, and one of their axes."""
    for number in range(40 if ON_GPU else 12):
        random = np.random.default_rng([30, number])
        shape = random.choice([1, 2, 3, 8], random.integers(1, 5))
        shape[random.integers(len(shape))] = random.choice([5, 33, 264])
        values = random.normal(1e4 * (number % 3 == 0), 3, shape).astype(np.float32)
        yield random, as_view(Torch(DEVICE), random, values, dtype), random.integers(len(shape))


def along(axis, target, scores, **options):
    lines = scores.movedim(axis, -1).reshape(-1, scores.shape[axis])
    losses = functional.cross_entropy(lines, target.cpu().flatten(), **options)
    return losses.view(target.shape) if options["reduction"] == "none" else losses


@pytest.mark.parametrize("dtype", ERRORS)
def test_the_loss_and_its_gradient_agree_with_float64(dtype):
    for random, scores, axis in seeded(dtype):
        classes = np.asarray(random.integers(0, scores.shape[axis], np.delete(scores.shape, axis)))
        options = {"ignore_index": int(random.choice([-100, 1]))}
        options["reduction"] = REDUCTIONS[random.integers(3)]
        classes[random.random(classes.shape) < 0.2] = options["ignore_index"]
        target = as_view(Torch(DEVICE), random, classes)
        ours = partial(wl.cross_entropy, target=target, dim=axis, **options)
        assert_both_ways(ours, partial(along, int(axis), target, **options), scores, ERRORS[dtype])


def test_logsumexp_and_its_gradient_agree_with_float64():
    for random, x, axis in seeded("float32"):
        axes = sorted({int(axis), int(random.integers(x.ndim))})
        options = {"dim": axes, "keepdim": bool(random.integers(2))}
        assert_both_ways(partial(wl.logsumexp, **options), partial(torch.logsumexp, **options), x)


@pytest.mark.parametrize(
    "line", [[0, 120], [0, -inf], [-inf, 0], [-inf, -inf], [0, inf], [inf, inf], [0, nan]]
)
def test_underflow_infinities_and_nan_are_as_in_pytorch(line):
    scores = tensor([line, [1.0, 2.0]])
    assert_both_ways(partial(wl.logsumexp, dim=1), partial(torch.logsumexp, dim=1), scores)
    for classes in ([0, 1], [-100, 1], [-100, -100]):
        ours = partial(wl.cross_entropy, target=tensor(classes))
        theirs = partial(functional.cross_entropy, target=torch.tensor(classes))
        assert_both_ways(ours, theirs, scores)


@pytest.mark.parametrize("create_graph", [False, True])
def test_a_class_out_of_range_spoils_its_own_line(create_graph):
    scores = scores_of(3, 4, dtype=torch.float32)
    losses = wl.cross_entropy(scores, tensor([4, 3, -1]), reduction="none")
    (gradient,) = torch.autograd.grad(losses.sum(), scores, create_graph=create_graph)
    assert losses.isnan().tolist() == [True, False, True]
    assert gradient.isnan().sum(1).tolist() == [4, 0, 4]


CALLS = {
    "logsumexp": lambda x: wl.logsumexp(x, (0, 2)),
    "logsumexp of each": lambda x: wl.logsumexp(x, ()),
    **{
        reduction: lambda x, way=reduction: wl.cross_entropy(
            x, tensor([[0, -100], [2, 1]]), reduction=way
        )
        for reduction in REDUCTIONS
    },
}


@pytest.mark.parametrize("name", CALLS)
def test_the_first_and_second_gradients_are_right(name):
    x = scores_of(2, 3, 2)
    assert torch.autograd.gradcheck(CALLS[name], x, fast_mode=not ON_GPU, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(CALLS[name], x, fast_mode=not ON_GPU)
    fused, formula = (
        torch.autograd.grad(CALLS[name](x).sum(), x, create_graph=flag) for flag in (False, True)
    )
    torch.testing.assert_close(fused, formula)


def test_the_operators_are_registered_rightly():
    operators, target = torch.ops.warpladder, tensor([[0, -100], [2, 1]])
    x = scores_of(2, 2, 3).detach().transpose(1, 2)
    torch.library.opcheck(operators.logsumexp, (x.clone().requires_grad_(), [1], True, None))
    result, sums = operators.logsumexp(x, [1], True, None)
    torch.library.opcheck(operators.logsumexp_backward, (x, result, sums, [1], True))
    for options in ((None, -100, "mean"), (1, -100, "none")):
        arrays = x.clone().requires_grad_(), target
        torch.library.opcheck(operators.cross_entropy, (*arrays, *options, None))
        saved = operators.cross_entropy(x, target, *options, None)
        torch.library.opcheck(operators.cross_entropy_backward, (x, target, *saved, *options))


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_each_member_of_a_batch_has_a_loss_and_a_gradient_of_its_own(reduction):
    scores, target = scores_of(3, 2, 4), tensor([[0, -100], [3, 1], [-100, -100]])

    def results(function):
        loss = partial(function, reduction=reduction)
        losses = torch.vmap(loss)(scores, target)
        each = torch.vmap(torch.func.grad(lambda *pair: loss(*pair).sum()))(scores, target)
        shared = torch.vmap(loss, (None, 0))(scores[0], target)
        return losses, torch.autograd.grad(losses[:2].sum(), scores)[0][:2], each[:2], shared

    expected = results(functional.cross_entropy)
    torch.testing.assert_close(results(wl.cross_entropy), expected, equal_nan=True)


def test_a_compiled_step_gives_the_same_gradient():
    def step(scores, target):
        return wl.cross_entropy(scores, target) + wl.logsumexp(scores, -1).square().mean()

    compiled = torch.compile(step, backend="aot_eager", fullgraph=True, dynamic=True)
    for rows in (3, 5):
        scores, target = scores_of(rows, 4), tensor([1, -100, 3, 0, 2][:rows])
        got, expected = (torch.autograd.grad(f(scores, target), scores) for f in (compiled, step))
        torch.testing.assert_close(got, expected)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_autocast_gives_the_type_that_pytorch_does(device):
    with contextlib.nullcontext() if device in ("cpu", DEVICE) else FakeTensorMode():
        scores = torch.ones(2, 4, device=device, dtype=torch.bfloat16)
        target = torch.ones(2, device=device, dtype=torch.int64)
        # torch.autocast would turn itself off where there is no GPU.
        torch.set_autocast_enabled(device, True)
        try:
            assert wl.cross_entropy(scores, target).dtype == torch.float32
            assert functional.cross_entropy(scores, target).dtype == torch.float32
            assert wl.logsumexp(scores, 1).dtype == torch.logsumexp(scores, 1).dtype
        finally:
            torch.set_autocast_enabled(device, False)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_scores_are_neither_gathered_nor_widened(axis, monkeypatch):
    monkeypatch.setattr(Place, "_temporary", None)
    scores = scores_of(3, 3, 3, dtype=torch.bfloat16)
    target = torch.ones(3, 3, dtype=torch.int64, device=DEVICE)
    saved = []
    with (
        torch.autocast(DEVICE, torch.bfloat16),
        torch.autograd.graph.saved_tensors_hooks(lambda one: saved.append(one) or one, lambda x: x),
    ):
        loss = wl.cross_entropy(scores, target, axis=axis)
    loss.backward()
    assert [one.data_ptr() for one in saved if one.numel() >= 27] == [scores.data_ptr()]
    expected = along(axis, target, scores.cpu().double(), reduction="mean")
    torch.testing.assert_close(loss.cpu(), expected.float())
