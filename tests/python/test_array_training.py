"""Softmax, the norms and the recurrence as a model uses them, against PyTorch in float64."""

import zlib

import numpy as np
import pytest

import warpladder as wl
from array_kinds import ON_GPU, require_an_engine
from warpladder._arrays.places.place import Place

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402

pytestmark = pytest.mark.slow

DEVICE = "cuda" if ON_GPU else "cpu"
TRIES = 40 if ON_GPU else 12
ERRORS = {torch.float64: 1e-11, torch.float32: 3e-5, torch.float16: 4e-3, torch.bfloat16: 3e-2}
BF16, F32 = torch.bfloat16, torch.float32


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()
    torch.manual_seed(1)


def normal(*shape, dtype=torch.float64):
    return torch.randn(shape, device=DEVICE).to(dtype).requires_grad_()


def loop(a, b, axis=-1, *, start=None, reverse=False):
    a, b = torch.broadcast_tensors(a + b.new_zeros(()), b)
    steps = list(zip(a.unbind(axis), b.unbind(axis), strict=True))
    states = [0 if start is None else start]
    for factor, term in steps[:: -1 if reverse else 1]:
        states.append(factor * states[-1] + term)
    return torch.stack(states[:0:-1] if reverse else states[1:], axis)


def norm(name):
    def in_pytorch(x, weight=None, bias=None, *, axis=-1, eps=1e-5):
        rows = x.movedim(axis, -1)
        rows = getattr(torch.nn.functional, name)(rows, rows.shape[-1:], eps=eps)
        rows = rows if weight is None else rows * weight
        return (rows if bias is None else rows + bias).movedim(-1, axis)

    return in_pytorch


PEERS = {
    "softmax": lambda x, axis=-1: x.softmax(axis),
    "log_softmax": lambda x, axis=-1: x.log_softmax(axis),
    "layer_norm": norm("layer_norm"),
    "rms_norm": norm("rms_norm"),
    "recurrence": loop,
}


def scattered(random, shape, dtype):
    """Dense, or else with its axes in any order and perhaps with gaps."""
    if random.random() < 0.5 or not shape:
        return torch.randn(shape, device=DEVICE).to(dtype)
    order, step = random.permutation(len(shape)).tolist(), int(random.integers(1, 3))
    stored = torch.randn([*(shape[axis] for axis in order), step], device=DEVICE).to(dtype)
    return stored[..., 0].permute(np.argsort(order).tolist())


def narrowed(random, shape):
    kept = shape[random.integers(len(shape) + 1) :]
    return shape if random.random() < 0.4 else [one if random.random() < 0.6 else 1 for one in kept]


def arguments_for(random, name, dtype, others):
    """`others` is the type of the weights and factors."""
    shape = random.choice([1, 2, 3, 9], random.integers(1, 4)).tolist()
    axis = int(random.integers(-len(shape), len(shape)))
    lengths = [1, 7, 70, 500] if name == "recurrence" else [5, 64, 1031, 4096, 17000]
    shape[axis] = 1
    shape[axis] = min(int(random.choice(lengths)), 50_000 // int(np.prod(shape)))
    x = scattered(random, shape, dtype)
    if "softmax" in name:
        return {"x": x, "axis": axis}
    if "norm" in name:
        scales = [scattered(random, [shape[axis]], others) for _ in range(2)]
        weight, bias = (one if random.random() < 0.8 else None for one in scales)
        bias = None if weight is None and others != dtype else bias
        return {"x": x, "weight": weight, "bias": bias, "axis": axis, "eps": 0.01}
    a = scattered(random, narrowed(random, shape), others).clamp_(-0.9, 0.9)
    start = scattered(random, narrowed(random, list(x.select(axis, 0).shape)), dtype)
    return {
        "a": 0.9 if random.random() < 0.2 and others == dtype else a,
        "b": x,
        "start": [None, -2.5, start, start][random.integers(4)],
        "axis": axis,
        "reverse": bool(random.integers(2)),
    }


def assert_agrees(name, arguments, gradient, needed, error):
    def results(function, convert):
        own = {key: convert(one) if torch.is_tensor(one) else one for key, one in arguments.items()}
        leaves = [own[key].requires_grad_() for key in needed]
        result = function(**own)
        return result, *torch.autograd.grad(result, leaves, convert(gradient))

    expected = results(PEERS[name], torch.Tensor.double)
    for _ in range(2 if ON_GPU else 1):  # the second may take a shorter way
        found = results(getattr(wl, name), torch.Tensor.detach)
        likes = [gradient, *(arguments[key] for key in needed)]
        for ours, right, like in zip(found, expected, likes, strict=True):
            assert (ours.shape, ours.dtype) == (right.shape, like.dtype)
            # A sum's terms may cancel, and its error grows with the root of their number.
            terms = gradient.numel() / right.numel()
            size = max(right.abs().max().item(), terms**0.5 if terms > 1 else 0.05)
            torch.testing.assert_close(ours.double(), right, rtol=0, atol=error * size)


# Each function and pair of types is a build, forward and backward.
@pytest.mark.parametrize(
    ("name", "dtype", "others"),
    [
        ("softmax", BF16, None),
        ("log_softmax", torch.float64, None),
        ("layer_norm", F32, F32),
        ("rms_norm", BF16, F32),
        ("recurrence", torch.float64, torch.float64),
        ("recurrence", BF16, F32),
        *[
            ("softmax", F32, None),
            ("log_softmax", torch.float16, None),
            ("layer_norm", BF16, BF16),
            ("layer_norm", torch.float16, F32),
            ("recurrence", F32, F32),
            ("recurrence", F32, BF16),
        ]
        * ON_GPU,
    ],
    ids=str,
)
def test_values_and_gradients_agree_with_pytorch(name, dtype, others):
    for number in range(TRIES):
        random = np.random.default_rng([zlib.crc32(f"{name} {dtype} {others}".encode()), number])
        arguments = arguments_for(random, name, dtype, others)
        tensors = [key for key, one in arguments.items() if torch.is_tensor(one)]
        needed = [key for key in tensors if random.random() < 0.7] or tensors
        shape = list(arguments["b" if name == "recurrence" else "x"].shape)
        gradient = scattered(random, narrowed(random, shape), dtype).expand(shape)
        assert_agrees(name, arguments, gradient, needed, max(ERRORS[dtype], ERRORS.get(others, 0)))


def test_a_recurrence_takes_more_axes_than_its_kernel_and_a_broadcast_b():
    arrays = {
        "a": normal(2, 1, 2, 1, 3, 1, 2),
        "b": normal(2, 1, 2, 3, 2, 1),
        "start": normal(2, 1),
    }
    arguments = {key: one.detach() for key, one in arrays.items()} | {"axis": 4}
    assert_agrees("recurrence", arguments, normal(2, 2, 2, 2, 3, 2, 2).detach(), arrays, 1e-11)


def test_a_recurrence_copies_and_expands_nothing(monkeypatch):
    monkeypatch.setattr(Place, "_temporary", lambda *_: pytest.fail("an array was copied"))
    gates, decay, start = normal(2, 5, 24), normal(12), normal()
    for a in (gates[..., 12:], decay, 0.5):
        for reverse in (False, True):
            h = wl.recurrence(a, gates[..., :12], 1, start=start, reverse=reverse)
            h.sum().backward()
    arguments = h.detach(), decay.detach(), h.detach(), None, 1, False, 0.0, 0.0, True, False
    assert torch.ops.warpladder.recurrence_backward(*arguments)[0].shape == (2, 1, 12)


def test_a_number_is_not_rounded_to_half_precision():
    b = torch.zeros(200, dtype=BF16, device=DEVICE)
    assert wl.recurrence(0.999, b, start=1)[-1].item() == pytest.approx(0.999**200, rel=4e-3)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_an_empty_array_gives_gradients_of_zero(shape):
    x, row, start = normal(*shape), normal(shape[1]), normal()
    for result, leaves in [
        (wl.softmax(x), [x]),
        (wl.layer_norm(x, row, row), [x, row]),
        (wl.recurrence(row, x, 0, start=start), [x, row, start]),
    ]:
        gradients = torch.autograd.grad(result.sum(), leaves)
        torch.testing.assert_close(gradients, [torch.zeros_like(one) for one in leaves])


def test_masked_scores_have_a_finite_gradient():
    x = torch.tensor([0, -torch.inf], dtype=torch.float64, device=DEVICE, requires_grad=True)
    assert wl.log_softmax(x).tolist() == [0, -torch.inf]
    for higher in (False, True):
        for function in (wl.log_softmax, wl.softmax):
            assert torch.autograd.grad(function(x)[0], x, create_graph=higher)[0].tolist() == [0, 0]


def test_a_share_that_underflows_keeps_its_logarithm():
    assert wl.log_softmax(torch.tensor([0.0, 120], device=DEVICE)).tolist() == [-120, 0]


def test_a_weights_gradient_does_not_stall_and_has_the_same_bits_every_time():
    x, weight = torch.ones(100_000, 8, dtype=BF16, device=DEVICE), normal(8, dtype=F32)
    (of_weight,) = torch.autograd.grad(wl.rms_norm(x, weight, eps=0), weight, x)
    assert of_weight.tolist() == pytest.approx([100_000] * 8, rel=1e-5)
    result = wl.rms_norm(x := torch.randn(3000, 8, device=DEVICE).to(BF16), weight)
    first, second = (torch.autograd.grad(result, weight, x, retain_graph=True)[0] for _ in "12")
    assert torch.equal(first, second)


class Calls(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        results = function(*arguments, **keywords or {})
        if function.name() != "aten::detach":
            each = results if isinstance(results, tuple) else [results]
            self.seen.append((function.name(), [one is not None for one in each]))
        return results


def test_a_backward_pass_is_one_operator_that_makes_only_what_is_needed():
    x, row, fixed = normal(2, 4), normal(4), normal(2, 4).detach()
    for name, result, leaf, made in [
        ("softmax", wl.softmax(x), x, [True]),
        ("log_softmax", wl.log_softmax(x), x, [True]),
        ("layer_norm", wl.layer_norm(x, fixed[0], fixed[1]), x, [True, False, False]),
        ("rms_norm", wl.rms_norm(fixed, row, fixed[1]), row, [True, True, False]),
        ("recurrence", wl.recurrence(fixed, x, 0, start=fixed[0]), x, [False, True, False]),
    ]:
        with Calls() as calls:
            torch.autograd.grad(result, leaf, fixed)
        assert calls.seen == [(f"warpladder::{name}_backward", made)]


@pytest.mark.parametrize(
    ("name", "shapes", "options"),
    [
        ("softmax_backward", [(3, 2), (3, 2)], (0,)),
        ("layer_norm_backward", [(2, 4), (2, 4), (4,)], (-1, 1e-5, True, False)),
        ("recurrence_backward", [(3, 2), (2,), (3, 2), ()], (0, True, 0.0, 0.0, True, True)),
        ("recurrence", [None, (3, 2), None], (0, True, 0.5, 2.0)),
    ],
)
def test_an_operator_is_registered_rightly(name, shapes, options):
    tensors = [None if one is None else normal(*one).detach() for one in shapes]
    torch.library.opcheck(getattr(torch.ops.warpladder, name).default, (*tensors, *options))


def block(x, row, functions=wl):
    h = functions.recurrence(functions.softmax(x), functions.layer_norm(x, row), 0, start=row)
    h = functions.recurrence(0.5, functions.rms_norm(h, row, eps=0.1), start=2, reverse=True)
    return (functions.log_softmax(h, 0) * x).sum()


def block_in_pytorch(x, row):
    return block(x, row, type("Peers", (), PEERS))


def through_a_pullback(function):
    return lambda x, row: torch.func.vjp(function, x, row)[1](x.new_ones(()))


def by_autograd(function, **options):
    return lambda *inputs: torch.autograd.grad(function(*inputs), inputs, **options)


TRANSFORMS = {
    "formulas": lambda f: by_autograd(f, create_graph=True),
    "grad": lambda f: torch.func.grad(f, (0, 1)),
    "vjp": through_a_pullback,
    "for each sample": lambda f: (
        lambda x, row: torch.vmap(torch.func.grad(f, 1), (0, None))(torch.stack([x, -x]), row)
    ),
    "of a batch": lambda f: by_autograd(
        lambda x, row: torch.vmap(f, (0, None))(torch.stack([x, -x]), row).sum()
    ),
    "second order": lambda f: torch.func.jacrev(torch.func.grad(f), 1),
    "jacobian": lambda f: (
        lambda *inputs: torch.autograd.functional.jacobian(f, inputs, vectorize=True)
    ),
    "checkpoint": lambda f: by_autograd(
        lambda *inputs: torch.utils.checkpoint.checkpoint(f, *inputs, use_reentrant=False)
    ),
    "compile": lambda f: by_autograd(
        torch.compile(f, backend="aot_eager", fullgraph=True, dynamic=True)
    ),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_transform_gives_pytorchs_gradients(name):
    inputs = normal(3, 4), normal(4)
    peer = by_autograd if name == "compile" else TRANSFORMS[name]
    torch.testing.assert_close(TRANSFORMS[name](block)(*inputs), peer(block_in_pytorch)(*inputs))


def test_a_batch_of_gradients_goes_through_the_fused_kernels():
    inputs = normal(3, 4), normal(4)
    loss, weights = block(*inputs), normal(2).detach()
    each = torch.vmap(lambda one: torch.autograd.grad(loss, inputs, one))(weights)
    expected = by_autograd(block_in_pytorch)(*inputs)
    torch.testing.assert_close([one[1] for one in each], [one * weights[1] for one in expected])
