"""The kinds of array that the functions take, behind one face. Those not to be had are skipped."""

from contextlib import contextmanager, nullcontext

import numpy as np
import pytest

from warpladder._system import cmake
from warpladder._system.machine import why_no_gpu

ON_GPU = why_no_gpu(0) is None


def require_an_engine():
    if not ON_GPU:
        try:
            cmake.configure("simulator")
        except cmake.MissingPackageError as error:
            pytest.skip(str(error))


def require_gpu():
    if not ON_GPU:
        pytest.skip(why_no_gpu(0))


class Numpy:
    """Each kind takes and gives NumPy's arrays, in which bfloat16 stands as float32."""

    reverses = True

    def __init__(self):
        require_an_engine()

    def put(self, values, dtype=None):
        if dtype == "bfloat16":
            return values.astype(pytest.importorskip("ml_dtypes").bfloat16)
        return values.copy()

    def get(self, array):
        return np.asarray(array, np.float32 if self.dtype_of(array) == "bfloat16" else None)

    def dtype_of(self, array):
        return str(array.dtype).removeprefix("torch.")

    def owns(self, array):
        return isinstance(array, np.ndarray | np.generic)

    def permuted(self, array, order):
        return array.transpose(order)

    def side_stream(self):
        return nullcontext()


class Torch(Numpy):
    reverses = False

    def __init__(self, device):
        self.torch = pytest.importorskip("torch", reason="PyTorch is not installed")
        require_gpu() if device == "cuda" else require_an_engine()
        self.device = device

    def put(self, values, dtype=None):
        tensor = self.torch.from_numpy(np.array(values)).to(self.device)
        return tensor.bfloat16() if dtype == "bfloat16" else tensor

    def get(self, array):
        array = array.detach().cpu()
        return (array.float() if array.dtype == self.torch.bfloat16 else array).numpy()

    def owns(self, array):
        return isinstance(array, self.torch.Tensor) and array.device.type == self.device

    def permuted(self, array, order):
        return array.permute(order)

    @contextmanager
    def side_stream(self):
        cuda = self.torch.cuda
        with cuda.stream(cuda.Stream()) if self.device == "cuda" else nullcontext():
            yield


class Cupy(Numpy):
    def __init__(self):
        require_gpu()
        self.cupy = pytest.importorskip("cupy", reason="CuPy is not installed")

    def put(self, values, dtype=None):
        if dtype == "bfloat16":
            pytest.skip("CuPy's bfloat16 is experimental")
        return self.cupy.asarray(np.array(values, order="C"))

    def get(self, array):
        """By its memory, so that CuPy compiles nothing."""
        host = np.empty(array.data.mem.size, np.uint8)
        stream = self.cupy.cuda.get_current_stream()
        if host.size:
            self.cupy.cuda.MemoryPointer(array.data.mem, 0).copy_to_host_async(
                host.ctypes.data, host.size, stream
            )
        stream.synchronize()
        if array.size == 0:
            return np.empty(array.shape, array.dtype)
        offset = array.data.ptr - array.data.mem.ptr
        return np.ndarray(array.shape, array.dtype, host, offset, array.strides)

    def owns(self, array):
        return isinstance(array, self.cupy.ndarray)

    def side_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)


KINDS = {
    "numpy": Numpy,
    "torch_cpu": lambda: Torch("cpu"),
    "torch": lambda: Torch("cuda"),
    "cupy": Cupy,
}


def as_view(kind, random, values, dtype=None):
    """The same values, in an array that may be transposed, sliced and reversed."""
    if values.ndim == 0 or random.random() < 0.3:
        return kind.put(values, dtype)
    order = random.permutation(values.ndim).tolist()
    steps = [1] if random.random() < 0.4 else [1, 2, -1, -2] if kind.reverses else [1, 2]
    stored, window, sizes = values.transpose(order), [], []
    for size in stored.shape:
        step, margin = int(random.choice(steps)), int(random.integers(0, len(steps)))
        sizes.append(margin + size * abs(step))
        window.append(
            slice(margin, None, step) if step > 0 else slice(size * -step - 1, None, step)
        )
        if size == 0:
            window[-1] = slice(0, 0)
    whole = np.full(sizes, 99, values.dtype)
    whole[tuple(window)] = stored
    return kind.permuted(kind.put(whole, dtype)[tuple(window)], np.argsort(order).tolist())
