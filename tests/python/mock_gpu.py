"""Sends the CPU's tensors down the GPU's path, whose launches the simulator then runs."""

import struct
from types import SimpleNamespace

import torch

from warpladder._arrays import autocast
from warpladder._arrays.building import gpu_library
from warpladder._arrays.places import repeats
from warpladder._arrays.places.gpu import GpuPlace
from warpladder._arrays.places.tensors import TensorsOnGpu, TensorsOnHost


def install(monkeypatch):
    launched, devices_that_widen = {}, autocast.devices_that_widen

    def make_place(place, device):
        GpuPlace.__init__(place, device, 0)
        place.home, place._current_device, place._switches = torch.device("cpu"), device, False

    def launch(_, plan, views):
        forms = [view and view._replace(owner=None) for view in views]
        launched[(plan.kernel, plan.words, *map(bool, views))] = plan, forms
        TensorsOnHost()._launch(plan, views)

    def load(kernel, _):
        def call(_, words):
            count = sum(kind in ("in", "out") for kind in kernel.binding.signature.split())
            addresses = struct.unpack_from(f"{count}Q", words)
            plan, views = launched[(kernel, words[8 * count :], *map(bool, addresses))]
            pairs = zip(views, addresses, strict=True)
            TensorsOnHost()._launch(
                plan, [view._replace(address=at) if at else None for view, at in pairs]
            )
            return 0

        return SimpleNamespace(call=call)

    def widen_as_on_gpu(*arguments):
        return ["cpu"] * ("cuda" in devices_that_widen(*arguments))

    guards = torch._C._dynamo.guards
    for owner, name, stand_in in [
        (torch.Tensor, "is_cuda", True),
        (torch._C, "_cuda_getDevice", lambda: -1),
        (torch._C, "_cuda_getCurrentRawStream", lambda _: 0),
        (guards, "_empty_strided_cuda", guards._empty_strided_cpu),
        (TensorsOnGpu, "__init__", make_place),
        (TensorsOnGpu, "_launch", launch),
        (TensorsOnGpu, "_copy", TensorsOnHost._copy),
        (gpu_library, "load", load),
        (autocast, "devices_that_widen", widen_as_on_gpu),
        (repeats, "REPEATS", {}),
    ]:
        monkeypatch.setattr(owner, name, stand_in, raising=False)
