"""What only a GPU shows: streams, graphs, memory, threads, and arrays of other frameworks."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import warpladder as wl
from array_kinds import require_gpu
from warpladder._arrays.places import scratch
from warpladder._system import cuda
from warpladder._system.paths import PACKAGE

pytestmark = pytest.mark.slow

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

COUNT = 1 << 20
HOLD_CYCLES = 400_000_000


@pytest.fixture(autouse=True)
def gpu():
    require_gpu()


def calls_that_never_wait(x):
    matrix = x.reshape(1024, -1)
    return [
        wl.cumsum(x),
        wl.sum(matrix[:, ::2], 0),
        wl.softmax(x),
        wl.recurrence(matrix, matrix),
        *wl.histogram(x, 4, (0, 2)),
    ]


def assert_right_for_ones(results):
    sums, totals, shares, steps, counts, edges = (one.reshape(-1)[-2].item() for one in results)
    assert (sums, totals, shares * COUNT, steps) == (COUNT - 1, 1024, 1, 1023)
    assert (counts, edges) == (COUNT, 1.5)


@pytest.mark.parametrize("framework", ["torch", "cupy"])
def test_work_goes_on_the_current_stream_and_nothing_waits(framework):
    stream = torch.cuda.Stream()
    tensor = x = torch.zeros(COUNT, device="cuda")
    current = torch.cuda.stream(stream)
    if framework == "cupy":
        cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
        x, current = cupy.asarray(tensor), cupy.cuda.ExternalStream(stream.cuda_stream)
    torch.ones(1, device="cuda").fill_(1)  # loading a kernel may wait
    torch.cuda._sleep(1)
    torch.cuda.synchronize()
    with current:
        calls_that_never_wait(x), calls_that_never_wait(x)
        with torch.cuda.stream(stream):
            torch.cuda._sleep(HOLD_CYCLES)
            tensor.fill_(1)
        results = calls_that_never_wait(x)
        assert not stream.query()
    stream.synchronize()
    assert_right_for_ones(results)


def test_a_graph_keeps_working_beside_other_calls():
    x = torch.zeros(COUNT, device="cuda")
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        calls_that_never_wait(x), calls_that_never_wait(x)
    with torch.cuda.graph(graph, stream=stream):
        results = calls_that_never_wait(x)
    x.fill_(1)
    torch.cuda.synchronize()
    for _ in range(20):
        graph.replay()
        with torch.cuda.stream(stream):
            beside = calls_that_never_wait(x)
    torch.cuda.synchronize()
    assert_right_for_ones(results)
    assert_right_for_ones(beside)


def test_threads_share_a_stream():
    x = torch.ones(COUNT, device="cuda")
    with ThreadPoolExecutor(4) as pool:
        for results in pool.map(calls_that_never_wait, [x] * 16):
            assert_right_for_ones(results)


@pytest.mark.parametrize("function", [wl.cumsum, wl.softmax])
def test_a_repeated_call_notices_what_has_changed(function):
    x = torch.rand(8, 8, device="cuda")
    for one in [x, x.t(), x[:4], torch._neg_view(x), x.clone().requires_grad_()]:
        expected = getattr(torch, function.__name__)(one, 0)
        first, again = function(one, 0), function(one, 0)
        torch.testing.assert_close(again, expected)
        assert (again.stride(), again.requires_grad) == (first.stride(), one.requires_grad)
        assert again.data_ptr() != first.data_ptr()


def test_a_transposed_tensor_is_not_copied():
    x = torch.ones(4096, 2048, device="cuda").t()
    wl.cumsum(x, 0)
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    assert wl.cumsum(x, 0)[-1, -1] == 2048
    assert torch.cuda.max_memory_allocated() - before < 1.1 * x.nbytes


def test_an_array_on_the_host_is_not_mixed_in():
    x = torch.ones(3, device="cuda")
    with pytest.raises(ValueError, match="b is on cpu"):
        wl.recurrence(x, x.cpu())
    with pytest.raises(ValueError, match="b is on a GPU"):
        wl.recurrence(np.ones(3, np.float32), x)


class Bare:
    def __init__(self, tensor):
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


def test_an_array_that_only_speaks_dlpack_needs_out():
    pytest.importorskip("cuda.core", "1.2", reason="cuda-core is not installed")
    x, out = torch.ones(4, 6, device="cuda")[:, ::2], torch.empty(4, 3, device="cuda")
    with pytest.raises(TypeError, match="pass out="):
        wl.cumsum(Bare(x), 0)
    wl.cumsum(Bare(x), 0, out=Bare(out))
    assert torch.equal(out, x.cumsum(0))


def jax_on_gpu(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    pytest.importorskip("cuda.core", "1.2", reason="cuda-core is not installed")
    jnp = pytest.importorskip("jax.numpy", reason="JAX is not installed")
    if jnp.zeros(1).device.platform != "gpu":
        pytest.skip("JAX sees no GPU")
    return jnp


def test_jax_gets_its_own_arrays_and_types(monkeypatch):
    jnp = jax_on_gpu(monkeypatch)
    x = jnp.asarray([[3.0, 1, 2], [0, 5, 4]])
    results = [wl.cumsum(x, 0), wl.argmin(x, 1), wl.select(x, x > 3), wl.sum(x), wl.softmax(x, 0)]
    rights = [x.cumsum(0), x.argmin(1), x[x > 3], x.sum(), jnp.exp(x) / jnp.exp(x).sum(0)]
    for result, right in zip(results, rights, strict=True):
        assert (type(result), result.dtype, result.device) == (type(x), right.dtype, x.device)
        np.testing.assert_allclose(result, right, 1e-5)


def test_jax_is_never_overwritten_and_never_gets_a_cut_number(monkeypatch):
    jnp = jax_on_gpu(monkeypatch)
    x = jnp.full(3, 2**30)
    with pytest.raises(ValueError, match="out is read-only"):
        wl.cummax(x, out=x)
    for function in (wl.sum, wl.cumsum):
        with pytest.raises(OverflowError, match="3,221,225,472"):
            function(x)
    assert wl.sum(-x[:2]) == -(2**31)


def test_a_cupy_graph_touches_no_array_that_is_made_later():
    cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, total = cupy.ones(2 * COUNT, "f"), cupy.zeros((), "f")
        wl.sum(x[::2], out=total)
        stream.begin_capture()
        wl.sum(x[::2], out=total)
        graph = stream.end_capture()
        later = [cupy.full(size, 7, "f") for size in (COUNT, COUNT // 4, 1 << 17, 999) * 4]
        for value in (2, 3):
            x.fill(value)
            graph.launch()
            assert total.item() == value * COUNT
        assert all((one == 7).all() for one in later)


def test_a_users_operator_may_call_a_function_inside_a_compiled_graph():
    @torch.library.custom_op("mine::total", mutates_args=())
    def total(x: torch.Tensor) -> torch.Tensor:
        return wl.sum(x)

    total.register_fake(lambda x: x.new_empty(()))
    compiled = torch.compile(lambda x: total(x * 2) + 1, mode="reduce-overhead")
    wl.release_scratch()
    for value in range(4):
        assert compiled(torch.full((COUNT,), float(value), device="cuda")) == 2 * value * COUNT + 1


def test_a_new_stream_shares_no_scratch_with_a_destroyed_one():
    cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
    x, kept = cupy.ones(COUNT, "f"), []
    wl.release_scratch()
    for _ in range(4):
        with cupy.cuda.Stream() as stream:
            assert wl.sum(x).item() == COUNT
            kept.append((stream.ptr, scratch.kept_for(0, stream.ptr).owner.value))
        del stream
    handles, addresses = map(set, zip(*kept, strict=True))
    if len(handles) == 4:
        pytest.skip("the driver gave no handle twice")
    assert len(addresses) == 4


def test_kept_scratch_can_be_released():
    x = torch.ones(1 << 28, device="cuda", dtype=torch.float64)
    wl.release_scratch()
    for _ in range(2):
        assert wl.cumsum(x)[-1] == len(x)
    before = torch.cuda.mem_get_info()[0]
    wl.release_scratch()
    assert torch.cuda.mem_get_info()[0] > before
    assert wl.cumsum(x)[-1] == len(x)


def test_a_fresh_thread_is_left_with_no_context():
    def context_after_a_call():
        assert wl.sum(np.ones(3, np.float32)) == 3
        return cuda.ask("cuCtxGetCurrent")

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(context_after_a_call).result() == 0


@pytest.mark.parametrize("first", ["wl.sum(x)", "import torch; torch.ones(1, device='cuda')"])
def test_a_forked_worker_is_told_the_cure(first):
    code = (
        f"import multiprocessing, numpy, warpladder as wl; x = numpy.ones(3, 'f'); {first}\n"
        "multiprocessing.get_context('fork').Pool(1).apply(wl.sum, [x])"
    )
    command = [sys.executable, "-c", code]
    ended = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True, timeout=100)
    assert "forked from one that had used it" in ended.stderr
