"""tools/time_training.py on small arrays. With no GPU, mocks stand in for its clock and memory."""

import json
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from array_kinds import ON_GPU, require_an_engine
from warpladder._commands.lessons import training
from warpladder._system.paths import ROOT


def figures(seconds, *, waits=False):
    return {"device_s": seconds, "host_s": 2e-4, "waits": waits, "peak_bytes": 2**29}


def test_the_tables_show_losses_failures_and_waits():
    runners = {
        "ours": figures(4e-4) | {"kept_bytes": 2**23},
        "torch": figures(8e-4),
        "compiled": {"failure": "no compiler"},
        "liger": figures(3e-4, waits=True),
    }
    row = {"name": "softmax", "shape": [8, 4], "dtype": "bfloat16", "axis": -1, "runners": runners}
    text = training.tables({"gpu": "Mock", "versions": {"PyTorch": "2"}, "rows": [row]})
    assert "| 400.0 µs | 800.0 µs (2.00x) | failed | **300.0 µs (0.75x)** |" in text
    assert "| 200.0 µs | 200.0 µs (1.000x) | failed | waits |" in text
    assert "| 512 MiB | 512 MiB (1.000x) |" in text


class Event:
    def __init__(self, enable_timing):
        self.query = self.synchronize = lambda: False

    def record(self):
        self.seconds = time.perf_counter()

    def elapsed_time(self, later):
        return (later.seconds - self.seconds) * 1e3


@pytest.mark.slow
def test_a_peer_that_is_wrong_or_fails_loses_only_its_own_figures(monkeypatch, tmp_path, capsys):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    require_an_engine()
    monkeypatch.syspath_prepend(ROOT / "tools")
    import time_training as tool

    small = {
        (work.name, work.axis): replace(work, shape=(5, 9, 16)[-len(work.shape) :], dtype="float32")
        for work in tool.WORKS
    }
    liger = SimpleNamespace(liger_softmax=lambda x: x.softmax(0))
    monkeypatch.setitem(sys.modules, "liger_kernel.transformers.functional", liger)
    monkeypatch.setattr(tool, "versions", lambda: {"Liger": "mock"})
    monkeypatch.setattr(tool, "WORKS", list(small.values()))
    monkeypatch.setattr(tool, "build_all", lambda _: None)
    monkeypatch.setattr(tool, "_WARM_UP_STEPS", 0)
    monkeypatch.setattr(tool, "_STEPS", 1)
    monkeypatch.setattr(tool, "_ROUNDS", 1)
    monkeypatch.setattr(torch, "compile", lambda function, **_: function)
    if not ON_GPU:
        monkeypatch.setattr(tool, "DEVICE", "cpu")
        monkeypatch.setattr(torch.cuda, "Event", Event)
        for name in ["_sleep", "get_device_name", "reset_peak_memory_stats", "memory_allocated"]:
            monkeypatch.setattr(torch.cuda, name, lambda *_: 0)
        monkeypatch.setattr(torch.cuda, "max_memory_allocated", lambda: 1)

    assert tool.main(["--out", str(tmp_path / "training.json")]) == 0
    rows = json.loads((tmp_path / "training.json").read_bytes())["rows"]
    assert len(rows) == len(small)
    assert rows[0]["runners"]["liger"]["failure"].startswith("ArithmeticError")
    for row in rows:
        for name, runner in row["runners"].items():
            assert "failure" in runner if name == "liger" else runner["device_s"] > 0
    assert "`recurrence` along axis 1" in capsys.readouterr().out
