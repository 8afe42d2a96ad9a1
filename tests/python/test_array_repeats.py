"""A training step on the short way of repeated calls. With no GPU, a mock stands in for one."""

import pytest

import warpladder as wl
from array_kinds import ON_GPU, require_an_engine
from warpladder._arrays.places.place import Place

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

import mock_gpu  # noqa: E402

pytestmark = pytest.mark.slow

DEVICE = "cuda" if ON_GPU else "cpu"
# Each has its function, and the shapes of its tensors.
STEPS = {
    "softmax": (wl.softmax, [(3, 8)]),
    "layer_norm": (wl.layer_norm, [(3, 8), (8,), (8,)]),
    "rms_norm": (wl.rms_norm, [(3, 8), (8,)]),
    "recurrence": (lambda a, b, start: wl.recurrence(a, b, 0, start=start), [(8,), (3, 8), (8,)]),
    "recurrence by a number": (lambda b: wl.recurrence(0.5, b, reverse=True), [(3, 8)]),
}


@pytest.fixture(autouse=True)
def gpu(monkeypatch):
    require_an_engine()
    torch.manual_seed(1)
    if not ON_GPU:
        mock_gpu.install(monkeypatch)


def leaves(shapes, dtype=torch.float64):
    return [torch.rand(one, dtype=dtype, device=DEVICE, requires_grad=True) for one in shapes]


def step(function, inputs):
    result = function(*inputs)
    needed = [one for one in inputs if one.requires_grad]
    return result, *torch.autograd.grad(result, needed, result.detach().cos())


def close_the_general_way(monkeypatch):
    monkeypatch.setattr(Place, "plan", lambda *_: pytest.fail("a call went the general way"))


@pytest.mark.parametrize("name", STEPS)
def test_a_repeated_step_takes_the_short_way_to_the_same_bits(name, monkeypatch):
    function, shapes = STEPS[name]
    every, only_first = leaves(shapes), leaves(shapes)
    for one in only_first[1:]:
        one.requires_grad_(False)
    expected = [step(function, inputs) for inputs in (every, only_first)]
    close_the_general_way(monkeypatch)
    found = [step(function, inputs) for inputs in (every, only_first)]
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


@pytest.mark.parametrize("name", ["softmax", "layer_norm"])
def test_autocast_keeps_no_float32_copy_of_the_input(name, monkeypatch):
    function, shapes = STEPS[name]
    x, *scales = inputs = [*leaves(shapes[:1], torch.bfloat16), *leaves(shapes[1:], torch.float32)]
    result, of_x, *of_scales = step(function, [x.detach().float().requires_grad_(), *scales])
    expected, copies, widen = (result, of_x.bfloat16(), *of_scales), [], torch.Tensor.float
    monkeypatch.setattr(torch.Tensor, "float", lambda one: copies.append(widen(one)) or copies[-1])
    with torch.autocast(DEVICE, torch.bfloat16):
        torch.testing.assert_close(step(function, inputs), expected, rtol=0, atol=0)
        close_the_general_way(monkeypatch)
        torch.testing.assert_close(step(function, inputs), expected, rtol=0, atol=0)
        result = function(*inputs)
    assert result.data_ptr() == copies[-1].data_ptr()
    saved = [one for one in result.grad_fn.saved_tensors if one is not None]
    assert saved[0].data_ptr() == (result if name == "softmax" else x).data_ptr()


def test_a_repeated_call_notices_autocast():
    x = torch.ones(3, 8, dtype=torch.bfloat16, device=DEVICE)
    for _ in range(2):
        assert wl.softmax(x).dtype == wl.sum(x).dtype == torch.bfloat16
        with torch.autocast(DEVICE, torch.bfloat16):
            assert wl.softmax(x).dtype == wl.sum(x).dtype == torch.float32
    assert x.sum() == 24
