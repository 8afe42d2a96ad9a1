"""Every function under PyTorch's tracers and transforms: the right values, or an error."""

import contextlib
import subprocess
import sys

import pytest

import warpladder as wl
from array_kinds import ON_GPU, require_an_engine
from warpladder._arrays.operation import OPERATIONS
from warpladder._system.paths import PACKAGE

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

from torch._subclasses import FakeTensorMode  # noqa: E402
from torch.fx.experimental.proxy_tensor import make_fx  # noqa: E402
from torch.testing._internal.two_tensor import TwoTensor  # noqa: E402

pytestmark = pytest.mark.slow

DEVICE = "cuda" if ON_GPU else "cpu"
# Each is a function of a matrix, given ours or its peer.
NEVER_WAIT = {
    "sum": lambda f, x: f(x, 0),
    "mean": lambda f, x: f(x, 1),
    "var": lambda f, x: f(x),
    "std": lambda f, x: f(x, 0),
    "min": lambda f, x: f(x),
    "max": lambda f, x: f(x, (0, 1)),
    "argmin": lambda f, x: f(x),
    "argmax": lambda f, x: f(x, -2),
    "cumsum": lambda f, x: f(x.t(), 0),
    "cumprod": lambda f, x: f(x),
    "cummin": lambda f, x: f(x, 1),
    "cummax": lambda f, x: f(x, -1),
    "summed_area": lambda f, x: f(x),
    "recurrence": lambda f, x: f(x[0], x, 0, start=x[1, 1]),
    "softmax": lambda f, x: f(x, 0),
    "log_softmax": lambda f, x: f(x),
    "layer_norm": lambda f, x: f(x, x[0], x[1]),
    "rms_norm": lambda f, x: f(x),
    "logsumexp": lambda f, x: f(x, 0),
    "cross_entropy": lambda f, x: f(x, (x[:, 0] * 4).long(), ignore_index=1, reduction="sum"),
    "exact_sum": lambda f, x: f(x),
    "psnr": lambda f, x: f(x, x * x),
    "histogram": lambda f, x: f(x, 4, (0, 1)),
    "bincount": lambda f, x: f((x * 9).byte().flatten(), minlength=256),
    "segment_sum": lambda f, x: f(x, offsets_for(x)),
    "segment_mean": lambda f, x: f(x.t(), offsets_for(x)),
    "segment_min": lambda f, x: f(x[0], offsets_for(x)),
    "segment_max": lambda f, x: f(x, offsets_for(x)),
    "segment_cumsum": lambda f, x: f(x, offsets_for(x)),
    "sort": lambda f, x: f(x, 0),
    "argsort": lambda f, x: f(x, None, descending=True),
    "sort_pairs": lambda f, x: f(x, (x * 99).int()),
}
WAIT = {
    "select": lambda f, x: f(x, x > 0.5),
    "threshold_bounds": lambda f, x: f(x, 0.5),
    "matching": lambda f, x: f((x[:, :2] * 5).int()),
    "histogram": lambda f, x: f(x),
    "bincount": lambda f, x: f((x * 9).int().flatten()),
    "unique": lambda f, x: f((x * 5).floor(), return_counts=True),
}


def offsets_for(x):
    return torch.arange(3, device=x.device) * 3 // 2


def ours(calls, name):
    call, function = calls[name], getattr(wl, name)
    return lambda x: call(function, x)


def matrix(*shape):
    return torch.rand(shape or (3, 4), device=DEVICE)


class Module(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def mapped(function, _):
    def one_of_a_batch(x):
        results = torch.vmap(function, 1)(torch.stack([x * 0.9, x], 1))
        return torch.utils._pytree.tree_map(lambda one: one[1], results)

    return one_of_a_batch


def compiled(function, _, **options):
    torch.compiler.reset()
    return torch.compile(function, backend="aot_eager", fullgraph=True, **options)


def traced(function, example):
    if not hasattr(torch.jit, "trace"):
        pytest.skip("this PyTorch no longer has torch.jit.trace")
    return torch.jit.trace(function, example, check_trace=False)


TRANSFORMS = {
    "jit": traced,
    "make_fx": lambda function, x: make_fx(function)(x),
    "make_fx early": lambda function, x: make_fx(function, pre_dispatch=True)(x),
    "export": lambda function, x: torch.export.export(Module(function), (x,)).module(),
    "compile": compiled,
    "functionalize": lambda function, _: torch.func.functionalize(function),
    "vmap": mapped,
}


@pytest.fixture(autouse=True)
def engine():
    require_an_engine()
    torch.manual_seed(1)


def test_every_function_is_listed():
    assert {*NEVER_WAIT, *WAIT, "release_scratch"} == set(wl.__all__)
    operators = {name for name, one in OPERATIONS.items() if one.schema}
    assert set(NEVER_WAIT) == {name.removesuffix("_backward") for name in operators}


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("name", NEVER_WAIT)
def test_a_transformed_function_gives_the_same_on_new_values(name, transform):
    function, example, fresh = ours(NEVER_WAIT, name), matrix(), matrix()
    function(example), function(example)  # so that a repeated call's short way is open
    torch.testing.assert_close(TRANSFORMS[transform](function, example)(fresh), function(fresh))


@pytest.mark.parametrize("name", ["sum", "softmax"])
def test_compiling_never_reads_the_list_of_modules(name):
    """PyTorch would walk through it, and fail if anything was imported meanwhile."""
    guards = torch._dynamo.explain(ours(NEVER_WAIT, name))(matrix())
    sources = [guard.name for guard in guards.out_guards]
    assert any("warpladder" in source for source in sources)
    assert not [source for source in sources if ".modules" in source]


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("name", WAIT)
def test_a_function_that_waits_refuses_to_be_transformed(name, transform):
    with pytest.raises((RuntimeError, TypeError), match=r"waits|only stands|disable"):
        TRANSFORMS[transform](ours(WAIT, name), matrix())(matrix())


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_out_is_written_under_a_transform(transform):
    def function(x):
        wl.cumsum(x, 1, out=(out := torch.zeros_like(x)))
        return out

    fresh = matrix()
    torch.testing.assert_close(TRANSFORMS[transform](function, matrix())(fresh), fresh.cumsum(1))


@pytest.mark.parametrize("name", NEVER_WAIT)
def test_a_fake_result_has_the_real_ones_form(name):
    def forms(results):
        return [
            (one.dtype, one.shape, one.stride()) for one in torch.utils._pytree.tree_leaves(results)
        ]

    for x in (matrix(), matrix(4, 3).t(), matrix(3, 8)[:, ::2]):
        real = forms(ours(NEVER_WAIT, name)(x))
        with FakeTensorMode() as mode:
            fake = forms(ours(NEVER_WAIT, name)(mode.from_tensor(x)))
        assert fake == real


def test_one_exported_program_takes_any_size():
    def function(x):
        rows = wl.rms_norm(wl.softmax(wl.recurrence(x, x, 0)), x[0])
        return wl.sum(wl.summed_area(rows), 0), wl.cumsum(x), wl.argmax(x, 1)

    sizes = [{0: torch.export.Dim("rows", min=2), 1: torch.export.Dim("columns", min=2)}]
    program, x = (
        torch.export.export(Module(function), (matrix(),), dynamic_shapes=sizes),
        matrix(7, 5),
    )
    torch.testing.assert_close(program.module()(x), function(x))


def test_a_size_that_depends_on_the_values_compiles():
    def function(x):
        return wl.cumsum(wl.softmax(x[x > 0.5]), 0)

    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
        torch.testing.assert_close(compiled(function, None)(x := matrix()), function(x))


@pytest.mark.parametrize("imports", ["torch, warpladder", "warpladder, torch"])
def test_an_exported_program_loads_in_another_process(imports, tmp_path):
    ones = torch.ones(3, device=DEVICE)
    torch.export.save(torch.export.export(Module(wl.cumsum), (ones,)), path := tmp_path / "a.pt2")
    call = f"torch.export.load({str(path)!r}).module()(torch.ones(3, device={DEVICE!r}))"
    command = [sys.executable, "-c", f"import {imports}; print({call}.tolist())"]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, text=True) == "[1.0, 2.0, 3.0]\n"


@pytest.mark.parametrize(
    ("calls", "name"),
    [(c, name) for c in (NEVER_WAIT, WAIT) for name in c if OPERATIONS[name].peer],
)
def test_a_records_peer_agrees(calls, name):
    x = matrix()
    own, peer = ours(calls, name)(x), calls[name](OPERATIONS[name].peer, x)
    torch.testing.assert_close(
        own[0] if name == "histogram" else own, peer, check_dtype=False, rtol=1e-5, atol=1e-6
    )


@contextlib.contextmanager
def autocast(device):
    """torch.autocast would turn itself off where there is no GPU."""
    torch.set_autocast_enabled(device, True)
    try:
        yield
    finally:
        torch.set_autocast_enabled(device, False)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize(
    "name",
    [
        "sum",
        "max",
        "cumsum",
        "cumprod",
        "cummin",
        "summed_area",
        "softmax",
        "log_softmax",
        "layer_norm",
        "rms_norm",
    ],
)
def test_autocast_gives_the_type_that_pytorch_does(name, device):
    with contextlib.nullcontext() if device in ("cpu", DEVICE) else FakeTensorMode():
        x, function = torch.ones(3, 4, device=device, dtype=torch.bfloat16), getattr(wl, name)
        assert function(x).dtype == function(x).dtype == torch.bfloat16
        with autocast(device):
            assert function(x).dtype == OPERATIONS[name].peer(x).dtype


def test_a_subclass_that_wraps_tensors_gets_the_right_values_or_a_type_error():
    x = TwoTensor(matrix(), matrix())
    torch.testing.assert_close(wl.sum(x).b, x.b.sum())
    with pytest.raises(TypeError, match="x only stands for a tensor"):
        wl.threshold_bounds(x, 0.5)


def test_a_distributed_tensor_is_refused():
    from torch import distributed
    from torch.distributed.tensor import DTensor, init_device_mesh
    from torch.testing._internal.distributed.fake_pg import FakeStore

    distributed.init_process_group("fake", rank=0, world_size=1, store=FakeStore())
    try:
        x = DTensor.from_local(matrix(), init_device_mesh(DEVICE, (1,)))
        for function in (wl.sum, wl.cumsum, wl.histogram):
            with pytest.raises(TypeError):
                function(x)
    finally:
        distributed.destroy_process_group()


def test_a_tangent_is_never_dropped_by_a_transform():
    for function in (wl.cumsum, wl.sum, torch.vmap(wl.softmax)):
        with pytest.raises(RuntimeError, match="forward-mode"):
            torch.func.jvp(function, (matrix(),), (matrix(),))


@pytest.mark.parametrize("name", ["sum", "cumsum", "cumprod", "summed_area"])
def test_sums_of_bytes_can_be_subtracted(name):
    result = getattr(wl, name)(torch.full((2, 2), 255, dtype=torch.uint8, device=DEVICE))
    assert (result.dtype, (result - result).any()) == (torch.int64, False)


def test_a_gradient_changes_no_layout():
    for x in (matrix(2, 30, 24), matrix(24, 30, 2).permute(2, 1, 0)):
        for one in (x, x.clone().requires_grad_()):
            results = wl.recurrence(one, one, 1), wl.softmax(one, 1), wl.cumsum(one, 1)
            assert {result.stride() for result in results} == {x.stride()}
