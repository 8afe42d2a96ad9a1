"""Any other array on a GPU. DLPack names no stream for what follows, so each call waits."""

from typing import Any

from warpladder._arrays.checks import kind_of
from warpladder._arrays.elements import INTEGERS, limits_of
from warpladder._arrays.forms import Form, View, dense
from warpladder._arrays.places import scratch
from warpladder._arrays.places.gpu import GpuPlace
from warpladder._arrays.places.place import Views, is_on_gpu
from warpladder._arrays.plans import Plan
from warpladder._system import cuda

try:
    from cuda.core import __version__
    from cuda.core.utils import StridedMemoryView
    from packaging.version import Version

    if Version(__version__) < Version("1.2"):
        raise ImportError(f"cuda-core {__version__} ignores DLPack's byte_offset")
except ImportError as error:
    raise ImportError(
        "GPU arrays that are neither PyTorch's nor CuPy's need cuda-core 1.2 or newer: "
        'pip install "warpladder[cuda]"'
    ) from error

_LEGACY_STREAM = 1
# Their arrays never change, though DLPack is not told so.
_IMMUTABLE = ("jax.", "jaxlib.", "tensorflow.")


class DlpackPlace(GpuPlace):
    def __init__(self, name: str, first: Any) -> None:
        super().__init__(int(first.__dlpack_device__()[1]), _LEGACY_STREAM)
        self._name = name
        self._first = first

    def _view(self, name: str, array: Any) -> View:
        if not is_on_gpu(array) or array.__dlpack_device__()[1] != self.device:
            raise ValueError(f"{name} must be on GPU {self.device}, as {self._name} is")
        view = StridedMemoryView.from_dlpack(array, self.stream)
        form = dense(view.dtype.name, view.shape)
        if view.strides is not None:
            form = form._replace(strides=tuple(view.strides))
        return View(
            view.ptr, form, view, not (view.readonly or kind_of(array).startswith(_IMMUTABLE))
        )

    def _empty(self, form: Form) -> Any:
        if not hasattr(self._first, "__array_namespace__"):
            raise TypeError(
                f"pass out=: {self._name} is a {kind_of(self._first)}, "
                "which has no __array_namespace__ to make a result with"
            )
        namespace = self._first.__array_namespace__()
        # JAX answers with 32 bits, unless it is set to have 64.
        dtype = namespace.result_type(getattr(namespace, form.dtype))
        return namespace.empty(form.shape, dtype=dtype, device=self._first.device)

    def _copy(self, source: View, target: View) -> None:
        narrow = target.form.dtype
        if narrow != source.form.dtype and narrow in INTEGERS:
            for value in self.range_of(source):
                if value not in limits_of(narrow):
                    raise OverflowError(
                        f"the result holds {value:,}, and this framework would cut it to {narrow}. "
                        "In JAX, set jax_enable_x64"
                    )
        super()._copy(source, target)

    def _memory(self, size: int) -> tuple[int, object]:
        return scratch.allocate(self.device, max(size, 1))

    def _launch(self, plan: Plan, views: Views) -> None:
        super()._launch(plan, views)
        cuda.call("cuStreamSynchronize", cuda.Word(self.stream))
