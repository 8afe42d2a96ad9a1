"""`dtype`, and PyTorch's names for NumPy's arguments."""

import inspect

import numpy as np
import pytest

import warpladder as wl
from array_kinds import KINDS, ON_GPU, Numpy, Torch, as_view
from warpladder._arrays.forms import dense
from warpladder._arrays.operation import OPERATIONS, plan_for

SPELLINGS = {"axis": "dim", "keepdims": "keepdim", "ddof": "correction"}
IN_NUMPY = {
    "cummax": np.maximum.accumulate,
    "summed_area": lambda x, dtype: x.cumsum(-1, dtype).cumsum(-2, dtype),
}


def parameters_of(name):
    return inspect.signature(getattr(wl, name)).parameters


@pytest.fixture
def tensors():
    return Torch("cuda" if ON_GPU else "cpu")


@pytest.mark.parametrize(
    ("name", "own"),
    [(name, own) for name in wl.__all__ for own in SPELLINGS if own in parameters_of(name)],
)
def test_both_names_of_an_argument_are_refused_together(name, own):
    arrays = [np.ones(2) for one in parameters_of(name).values() if one.default is one.empty]
    for value in (0, -1):
        with pytest.raises(TypeError, match=f"{own} or {SPELLINGS[own]}, not both"):
            getattr(wl, name)(*arrays, **{own: value, SPELLINGS[own]: value})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sum", "var", "argmin", "cumsum", "softmax", "layer_norm"])
def test_pytorchs_names_mean_the_same(name):
    x, function = Numpy().put(np.float32([[3, 1, 4], [1, 5, 9]])), getattr(wl, name)
    given = {"axis": 0, "keepdims": True, "ddof": 1}
    given = {own: value for own, value in given.items() if own in parameters_of(name)}
    renamed = function(x, **{SPELLINGS[own]: value for own, value in given.items()})
    assert renamed.tolist() == function(x, **given).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("kind_name", list(KINDS) if ON_GPU else ["numpy", "torch_cpu"])
@pytest.mark.parametrize(
    ("name", "given", "dtype"),
    [
        ("sum", "float64", "float32"),
        ("sum", "int32", "uint8"),
        ("sum", "uint8", "uint64"),
        ("mean", "float32", "float64"),
        ("var", "int32", "float32"),
        ("cumsum", "bool", "int32"),
        ("cumsum", "float16", "float32"),
        ("cumprod", "int32", "int16"),
        ("cummax", "int32", "int8"),
        ("summed_area", "float32", "float64"),
        ("summed_area", "uint8", "uint32"),
    ],
)
def test_dtype_gives_what_numpys_does(name, given, dtype, kind_name):
    kind, random = KINDS[kind_name](), np.random.default_rng(5)
    for shape in [(3, 5), (68, 132), *[(4100, 4100), (3, 2**22)] * ON_GPU]:
        values = random.integers(0, 2 if given == "bool" else 250, shape).astype(given)
        values += values.dtype.type(1 if name == "cumprod" else 0.3 * ("float" in given))
        options = {} if name == "summed_area" else {"axis": 1}
        spelt = getattr(kind.torch, dtype) if isinstance(kind, Torch) else np.dtype(dtype)
        result = getattr(wl, name)(as_view(kind, random, values), dtype=spelt, **options)
        assert kind.dtype_of(result) == dtype
        wide = "float64" if "float" in dtype else dtype
        expected = (IN_NUMPY.get(name) or getattr(np, name))(values, dtype=wide, **options)
        error = {"float32": 2e-5, "float64": 1e-11}.get(dtype, 0)
        np.testing.assert_allclose(kind.get(result), expected, error)


def test_a_wide_table_is_made_from_the_narrow_input_where_it_lies():
    plan = plan_for(OPERATIONS["summed_area"], (dense("float32", [9, 9]),), ("float64",), False)
    assert (plan.kernel.parameters[:2], plan.gathers) == (("float32", "float64"), (None,))


@pytest.mark.parametrize(
    ("function", "given", "dtype"),
    [
        (wl.sum, "float32", int),
        (wl.sum, "float32", "float16"),
        (wl.cumsum, "bool", bool),
        (wl.mean, "int32", np.int32),
        (wl.summed_area, "float32", complex),
        (wl.var, "float32", "wide"),
    ],
)
def test_a_dtype_that_is_not_taken_is_named(function, given, dtype):
    with pytest.raises(TypeError, match="dtype must be one of"):
        function(np.ones((2, 2), given), dtype=dtype)


@pytest.mark.slow
def test_the_keywords_are_compiled_mapped_and_differentiated(tensors):
    torch = tensors.torch

    def ours(x):
        table = wl.summed_area(x, dtype=torch.float64)
        return wl.var(table, dim=[0], keepdim=True, correction=1) * wl.mean(x, dtype=torch.float64)

    def theirs(x):
        return x.double().cumsum(0).cumsum(1).var(0, keepdim=True) * x.double().mean()

    x = tensors.put(np.random.default_rng(2).random((3, 4), np.float32)).requires_grad_()
    torch.compiler.reset()
    for function in (
        ours,
        torch.compile(ours, backend="aot_eager", fullgraph=True, dynamic=True),
        lambda x: torch.vmap(ours)(x[None])[0],
    ):
        results = function(x), theirs(x)
        torch.testing.assert_close(*results)
        torch.testing.assert_close(*(torch.autograd.grad(one.sum(), x) for one in results))


@pytest.mark.slow
def test_an_operator_may_be_called_with_no_dtype(tensors):
    """As in a program that was exported before it had one."""
    x, operators = tensors.put(np.ones((2, 2))).requires_grad_(), tensors.torch.ops.warpladder
    table = operators.summed_area(operators.cumsum(x, 0, False, False))
    operators.sum(table, None, False).backward()
    assert x.grad.tolist() == [[6, 3], [2, 1]]


@pytest.mark.slow
def test_autocast_converts_in_the_kernel(tensors):
    torch = tensors.torch
    from torch.fx.experimental.proxy_tensor import make_fx

    def function(x):
        torch.set_autocast_enabled("cuda", True)
        try:
            return wl.cumsum(x), wl.sum(x, dtype=torch.bfloat16)
        finally:
            torch.set_autocast_enabled("cuda", False)

    with torch._subclasses.FakeTensorMode():
        x = torch.ones(3, dtype=torch.bfloat16, device="cuda")
        assert [one.dtype for one in function(x)] == [torch.float32, torch.bfloat16]
        nodes = make_fx(function)(x).graph.nodes
    calls = [str(node.target) for node in nodes if node.op == "call_function"]
    assert calls == ["warpladder.cumsum.default", "warpladder.sum.default"]
