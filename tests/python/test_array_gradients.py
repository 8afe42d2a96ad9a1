"""The functions inside PyTorch: gradients, and torch.compile. With no GPU, on the CPU's tensors."""

import pytest

import warpladder as wl
from array_kinds import ON_GPU, require_an_engine

pytestmark = pytest.mark.slow

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

DEVICE = "cuda" if ON_GPU else "cpu"
# Each has its function, the shapes of its tensors, and its operator's other arguments.
CALLS = {
    "sum": (lambda x: wl.sum(x, (0, 2)), [(2, 3, 2)], ([0, 2], False)),
    "min": (wl.min, [(3, 2)], (None, False)),
    "max": (lambda x: wl.max(x, dim=0, keepdim=True), [(3, 2)], ([0], True)),
    "mean": (lambda x: wl.mean(x, -1), [(2, 3)], ([-1], False, None)),
    "var": (lambda x: wl.var(x, 0, ddof=1), [(3, 2)], ([0], False, 1.0, None)),
    "std": (lambda x: wl.std(x, 1, keepdims=True), [(2, 3)], ([1], True, 0.0, None)),
    "cumsum": (lambda x: wl.cumsum(x, 0), [(3, 2)], (0, False, False)),
    "cumsum flat": (
        lambda x: wl.cumsum(x, exclusive=True, reverse=True),
        [(3, 2)],
        (None, True, True),
    ),
    "summed_area": (wl.summed_area, [(2, 3, 2)], ()),
    "recurrence": (wl.recurrence, [(2, 4), (2, 4)], (None, -1, False, 0.0, 0.0)),
    "recurrence broadcast": (
        lambda a, b, start: wl.recurrence(a, b, 0, start=start),
        [(2,), (4, 2), ()],
        (0, False, 0.0, 0.0),
    ),
    "recurrence reversed": (
        lambda a, b: wl.recurrence(a, b, dim=1, start=1.5, reverse=True),
        [(3, 1), (2, 3, 2)],
        (None, 1, True, 0.0, 1.5),
    ),
    "log_softmax": (wl.log_softmax, [(2, 3)], (-1,)),
    "softmax": (lambda x: wl.softmax(x, 0), [(3, 2)], (0,)),
    "layer_norm": (wl.layer_norm, [(2, 4), (4,), (4,)], (-1, 1e-5)),
    "layer_norm bare": (wl.layer_norm, [(4,)], (None, None, -1, 1e-5)),
    "rms_norm": (
        lambda x, weight: wl.rms_norm(x, weight, axis=0, eps=0.5),
        [(3, 2), (3,)],
        (None, 0, 0.5),
    ),
}


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()
    torch.manual_seed(1)


def tensors(*shapes, dtype=torch.float64):
    return [torch.randn(one, dtype=dtype, device=DEVICE, requires_grad=True) for one in shapes]


@pytest.mark.parametrize("name", CALLS)
def test_the_first_and_second_gradients_are_right(name):
    function, shapes, _ = CALLS[name]
    assert torch.autograd.gradcheck(function, tensors(*shapes), fast_mode=not ON_GPU)
    assert torch.autograd.gradgradcheck(function, tensors(*shapes), fast_mode=not ON_GPU)


@pytest.mark.parametrize("name", CALLS)
def test_an_operator_is_registered_rightly(name):
    function, shapes, options = CALLS[name]
    function(*tensors(*shapes))
    operator = getattr(torch.ops.warpladder, name.split()[0]).default
    assert set(torch.library.opcheck(operator, (*tensors(*shapes), *options)).values()) == {
        "SUCCESS"
    }


@pytest.mark.parametrize("name", ["layer_norm", "rms_norm"])
@pytest.mark.parametrize("size", [1e-30, 1, 1e19, 8e37])
def test_a_norms_gradient_is_right_at_any_size(name, size):
    x = torch.tensor([[1.0, -2, 3, 4], [4, 4, 4, 4]], device=DEVICE).mul(size).requires_grad_()
    wide, pull = x.detach().double().requires_grad_(), torch.rand(2, 4, device=DEVICE)
    getattr(wl, name)(x, eps=1e-5).backward(pull)
    values = wide - wide.mean(1, keepdim=True) * (name == "layer_norm")
    (values / (values.square().mean(1, keepdim=True) + 1e-5).sqrt()).backward(pull.double())
    largest = wide.grad.abs().amax(1, keepdim=True)
    torch.testing.assert_close(x.grad / largest, wide.grad / largest, rtol=0, atol=1e-5)


def model(x, weight):
    h = wl.recurrence(wl.softmax(x.t()), wl.layer_norm(x.t(), weight))
    return wl.summed_area(wl.rms_norm(wl.cumsum(h, 0), weight)).sin()


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"] if ON_GPU else ["default"])
def test_all_compile_into_one_graph(mode):
    torch.compiler.reset()
    compiled = torch.compile(model, fullgraph=True, mode=mode)
    for _ in range(4 if ON_GPU else 1):  # a graph is recorded on the second call, and then replayed
        inputs = tensors((5, 3), (5,))
        results = [one(*inputs) for one in (compiled, model)]
        torch.testing.assert_close(*results)
        torch.testing.assert_close(*(torch.autograd.grad(one.sum(), inputs) for one in results))
        del results


def test_the_others_run_between_compiled_graphs():
    def function(x):
        return wl.select(x, x > 0).sum() + wl.sum(x * 2)

    x = torch.tensor([1.0, -2, 4], device=DEVICE)
    assert torch.compile(function, backend="eager")(x) == 11


@pytest.mark.parametrize(
    "call",
    [
        lambda x: wl.sum(x, out=x.detach()[0]),
        wl.argmin,
        wl.cummax,
        wl.exact_sum,
        wl.histogram,
        lambda x: wl.cumsum(x, out=x.detach()),
    ],
)
def test_no_gradient_is_dropped(call):
    (x,) = tensors((3,), dtype=torch.float32)
    with torch.no_grad():
        wl.sum(x), wl.sum(x)
    with pytest.raises(RuntimeError, match="x requires a gradient"):
        call(x)


def test_no_forward_gradient_is_dropped():
    forward = torch.autograd.forward_ad
    x = torch.ones(3, device=DEVICE)
    wl.cumsum(x), wl.cumsum(x)
    with forward.dual_level(), pytest.raises(RuntimeError, match="forward-mode"):
        wl.cumsum(forward.make_dual(x, x))


def test_a_backward_pass_notices_that_out_overwrote_what_it_saved():
    (weight,) = tensors((3,), dtype=torch.float32)
    x = torch.ones(3, device=DEVICE)
    loss = (weight * x).sum()
    wl.cumsum(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_tensor_that_cannot_be_read_is_named():
    x = torch.ones(2, 2, device=DEVICE)
    with pytest.raises(TypeError, match="x must be a dense tensor"):
        wl.sum(x.to_sparse())
    with pytest.raises(ValueError, match="x is on meta"):
        wl.sum(x.to("meta"))
    with pytest.raises(ValueError, match="b is on meta"):
        wl.recurrence(x, x.to("meta"))
    with pytest.raises(TypeError, match=r"b must be a torch\.Tensor"):
        wl.recurrence(x, x.tolist())
    with pytest.raises(ValueError, match="out is broadcast"):
        wl.cumsum(x, 0, out=x[:1].expand(2, 2))
    assert wl.sum(torch.complex(x, x).conj().imag) == -4
