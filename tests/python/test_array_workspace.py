"""How scratch memory is kept, with stand-ins for the driver and the library."""

import struct
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import warpladder as wl
from warpladder._arrays.building import gpu_library
from warpladder._arrays.places import gpu
from warpladder._system import cuda, machine

MEGABYTE = 1 << 20
FROM_FRAMEWORK = 99


class Gpu:
    """Its allocations are numbered from 1."""

    def __init__(self):
        self.capturing, self.stream_id, self.allocations = False, 5, 0
        self.given, self.freed, self.contexts = [], [], []

    def ask(self, function, *arguments, **_):
        self.allocations += function == "cuMemAlloc_v2"
        answers = {"cuMemAlloc_v2": self.allocations, "cuStreamGetId": self.stream_id}
        return (answers | {"cuStreamIsCapturing": self.capturing}).get(function, arguments[0])

    def driver_call(self, function, *arguments):
        if function == "cuMemFree_v2":
            self.freed.append(arguments[0].value)
        if function.startswith("cuCtxP"):
            self.contexts.append(arguments[0] and arguments[0].value)

    def call(self, context, words):
        _, address, size, is_kept, kept_for = struct.unpack("5Q", context)
        (wanted,) = struct.unpack("Q", words)
        if wanted > size or (is_kept and (self.capturing or kept_for != self.stream_id)):
            return -wanted
        self.given.append(address)
        return 0

    def check(self, status, _):
        assert status == 0


class Place(gpu.GpuPlace):
    _view = _empty = None

    def _memory(self, size):
        return FROM_FRAMEWORK, None

    def needs(self, *megabytes):
        for size in megabytes:
            kernel = SimpleNamespace(binding=SimpleNamespace(borrows=False))
            self._launch(
                SimpleNamespace(kernel=kernel, words=struct.pack("Q", size * MEGABYTE)), []
            )


@pytest.fixture
def card(monkeypatch):
    wl.release_scratch()
    card = Gpu()
    monkeypatch.setattr(gpu_library, "load", lambda *_: card)
    monkeypatch.setattr(cuda, "ask", card.ask)
    monkeypatch.setattr(cuda, "call", card.driver_call)
    monkeypatch.setattr(cuda, "_context_of", cuda._context_of.__wrapped__)
    yield card
    wl.release_scratch()


def test_it_grows_up_to_a_limit_and_can_be_released(card):
    Place(0, 0).needs(0, 1, 1, 2, 1, 33, 2)
    assert (card.given, card.freed) == ([0, 1, 1, 2, 2, FROM_FRAMEWORK, 2], [])
    wl.release_scratch()
    assert sorted(card.freed) == [1, 2]


def test_a_graph_shares_none_with_other_calls(card):
    for card.capturing in (False, True, False):
        Place(0, 0).needs(1)
    assert card.given == [1, FROM_FRAMEWORK, 1]


def test_each_thread_and_stream_has_its_own_even_with_an_old_streams_handle(card):
    Place(0, 7).needs(1)
    Place(0, 8).needs(1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(Place(0, 7).needs, 1).result()
    card.stream_id += 1
    Place(0, 7).needs(1)
    assert (card.given, card.freed) == ([1, 2, 3, 4], [])


def test_streams_without_end_keep_only_so_much(card):
    for stream in range(6):
        Place(0, stream).needs(32)
    assert card.given == [1, 2, 3, 4, FROM_FRAMEWORK, FROM_FRAMEWORK]


def test_only_the_arrays_own_gpu_is_made_current(card):
    with Place(1, 0):
        assert card.contexts == [1]
    assert card.contexts == [1, None]


def test_a_driver_that_a_fork_has_spoilt_is_not_blamed(monkeypatch):
    monkeypatch.setattr(cuda, "library", lambda: SimpleNamespace(cuInit=lambda _: 3))
    assert "'spawn'" in machine.driver.__wrapped__().trouble
