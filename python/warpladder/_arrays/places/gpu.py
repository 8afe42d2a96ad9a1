"""Arrays on a GPU, and the stream that their kernels go to."""

import ctypes
import struct

from warpladder._arrays.building import gpu_library
from warpladder._arrays.places import scratch
from warpladder._arrays.places.place import Place, Views
from warpladder._arrays.plans import Plan
from warpladder._system import cuda
from warpladder._system.cuda import Word


class GpuPlace(Place):
    def __init__(self, device: int, stream: int) -> None:
        self.device = device
        self.stream = stream
        self._on_device = cuda.OnDevice(device)
        self._switches = True

    def __enter__(self) -> Place:
        if self._switches:
            self._on_device.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self._switches:
            self._on_device.__exit__()

    def _scratch_for_one_call(self, size: int) -> tuple[int, object]:
        return self._memory(size)

    def _call_with_loan(self, library: gpu_library.Library, words: bytes) -> int:
        """The first call says how much memory it wants, unless it needs none."""
        status = library.call(scratch.context_of(self.stream), words)
        if status < 0:
            address, _owner = self._memory(-status)
            status = library.call(scratch.context_of(self.stream, address, -status), words)
        return status

    def _launch(self, plan: Plan, views: Views) -> None:
        library = gpu_library.load(plan.kernel, self.device)
        addresses = [view.address if view else 0 for view in views]
        words = struct.pack(f"{len(views)}Q", *addresses) + plan.words
        if plan.kernel.binding.borrows:
            library.check(self._call_with_loan(library, words), plan)
            return
        status = library.call(scratch.kept_for(self.device, self.stream).context, words)
        if status < 0:
            with self._on_device:
                # A graph may run beside this stream's calls, so it shares nothing with them.
                kept = not cuda.is_capturing(self.stream) and scratch.keep(
                    self.device, self.stream, -status
                )
                if kept:
                    status = library.call(kept.context, words)
                else:
                    address, _owner = self._scratch_for_one_call(-status)
                    status = library.call(scratch.context_of(self.stream, address, -status), words)
        library.check(status, plan)

    def _read(self, address: int, size: int) -> bytes:
        host = ctypes.create_string_buffer(size)
        cuda.call("cuMemcpyDtoHAsync_v2", host, Word(address), Word(size), Word(self.stream))
        cuda.call("cuStreamSynchronize", Word(self.stream))
        return host.raw
