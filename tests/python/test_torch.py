"""The PyTorch peers. What needs PyTorch is skipped without it."""

import importlib
import itertools
import json
import math
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from sample_results import failed, timed
from warpladder._bench import pytorch
from warpladder._bench.pytorch.case import Case
from warpladder._catalog.problems import all_problems, find_problem
from warpladder._catalog.torch_peer import Bound, TorchPeer, odd_numbers
from warpladder._results import parse_row
from warpladder._system.paths import ROOT

pytestmark = pytest.mark.slow


def test_cases_follow_the_runs_timed_limits():
    limits = ["row_scan/limit/f32/5000x5000", "row_scan/limit/f32/64x64", "far/limit/f32/268435456"]
    rows = [timed("limit", 1) | {"name": name} for name in [*limits, "scan/limit/f64/268435456"]]
    rows.append(failed("limit", 1, "skipped: too large") | {"name": "scan/limit/f32/268435456"})
    assert pytorch.case_names(map(parse_row, rows)) == [
        "row_scan/torch/f32/5000x5000",
        "row_scan/torch_compiled/f32/5000x5000",
    ]


@pytest.mark.parametrize("sides", [(300, 7), (7, 300), (3, 5, 200)])
def test_the_reference_is_the_running_sum(sides):
    def reference(problem):
        return find_problem(problem).torch_peer().reference(values)

    values = odd_numbers(sides)
    assert set(values.flat) == {-3, -1, 1, 3}
    assert np.array_equal(reference("row_scan"), values.cumsum(-1))
    assert np.array_equal(reference("column_scan"), values.cumsum(-2))
    assert np.array_equal(reference("summed_area"), values.cumsum(-2).cumsum(-1))


def test_running_sums_in_sixteen_bits_stay_exact():
    declared = find_problem("column_scan").torch_peer()
    assert abs(declared.reference(*declared.inputs((20_000, 3), "bf16"))).max() == 3


def scripted_stopwatch(*seconds):
    """The real loop on the CPU, with these times for its samples."""
    from warpladder._bench.pytorch.stopwatch import Stopwatch

    stopwatch, times = Stopwatch.__new__(Stopwatch), itertools.cycle(seconds)
    stopwatch.device, stopwatch._cold = "cpu", False
    stopwatch.wait = stopwatch.warm_up = lambda: None
    stopwatch.time = lambda call: (next(times), call())
    return stopwatch


@pytest.fixture
def peer():
    pytest.importorskip("torch")
    return importlib.import_module("warpladder._bench.pytorch.measure")


@pytest.fixture
def declare(peer, monkeypatch):
    """Measures a peer of the test's own."""

    def measure(declared, name):
        peer._arrays.cache_clear()
        monkeypatch.setattr(Case, "peer", declared)
        return parse_row(peer.measure(name, scripted_stopwatch(1)))

    return measure


@pytest.mark.parametrize(
    "problem",
    [one for one in all_problems().values() if one.torch_peer()],
    ids=lambda one: one.name,
)
def test_each_declared_operation_agrees_with_its_reference(peer, problem):
    for element_type, shapes in problem.torch_peer().shapes.items():
        for sides in {shape.count("x") + 1 for shape in shapes}:
            shape = "x".join(["3", "20", "130"][-sides:])
            raw = peer.measure(
                f"{problem.name}/torch/{element_type}/{shape}", scripted_stopwatch(1)
            )
            assert parse_row(raw).status == "timed", raw


def test_a_peer_may_take_two_inputs_of_any_type_and_give_integers(declare):
    declared = TorchPeer(
        {},
        operation=lambda left, right: (left > right).sum(-1),
        reference=lambda left, right: (left > right).sum(-1),
        elements_moved=lambda sides: 2 * math.prod(sides),
        inputs=lambda sides, _: [odd_numbers(sides), -odd_numbers(sides)],
    )
    assert declare(declared, "mine/torch/bf16/2x3x5").timing.bytes == 120


def test_a_result_is_exact_unless_its_type_has_a_bound(declare):
    near = TorchPeer({}, lambda values: values * 1.001, lambda values: values, math.prod)
    assert declare(near, "mine/torch/f32/9").failed
    assert declare(replace(near, bounds={"f32": Bound(relative=1e-4)}), "mine/torch/f32/9").failed
    assert declare(replace(near, bounds={"f32": Bound(relative=1e-2)}), "mine/torch/f32/9").timing


@pytest.mark.parametrize(("unit", "samples"), [(1e-5, 101), (1, 3)])
def test_a_case_takes_as_many_samples_as_fit(peer, unit, samples):
    raw = peer.measure("summed_area/torch/f32/20x30", scripted_stopwatch(2 * unit, unit, 4 * unit))
    timing = parse_row(raw).timing
    assert (raw["iterations"], timing.bytes, timing.noisy) == (samples, 4800, True)
    assert (timing.p10_s, timing.median_s, timing.p90_s) == (unit, 2 * unit, 4 * unit)


@pytest.mark.parametrize(("right_calls", "when"), [(0, "before"), (2, "after")])
def test_a_wrong_result_gets_no_figure(declare, right_calls, when):
    calls = itertools.count()
    right = find_problem("scan").torch_peer()
    wrong = replace(right, operation=lambda x: x.cumsum(0) + (next(calls) >= right_calls))
    row = declare(wrong, "scan/torch/f32/100")
    assert row.failed
    assert f"wrong {when} timing" in row.message


def test_a_result_that_is_written_only_once_gets_no_figure(declare):
    results = {}
    stale = replace(
        find_problem("scan").torch_peer(), operation=lambda x: results.setdefault(0, x.cumsum(0))
    )
    assert "wrong after timing" in declare(stale, "scan/torch/f32/100").message


def test_if_one_call_waits_the_hosts_clock_times_them_all(peer):
    from warpladder._bench.pytorch.stopwatch import WaitsError

    def refuse(_):
        raise WaitsError

    stopwatch, calls = scripted_stopwatch(7), {"one": list, "other": dict}
    assert stopwatch.medians(calls, 1) == ({"one": 7, "other": 7}, False)
    stopwatch.time = refuse
    medians, waits = stopwatch.medians(calls, 1)
    assert waits
    assert all(0 < medians[name] < 1 for name in calls)


def test_what_does_not_compile_is_skipped_with_the_reason(peer, monkeypatch):
    def refuse(*_):
        raise NotImplementedError("no such kernel")

    monkeypatch.setattr(peer.torch, "compile", lambda *_, **__: refuse)
    row = parse_row(peer.measure("scan/torch_compiled/f32/100", scripted_stopwatch(1)))
    assert row.skipped
    assert "no such kernel" in row.message


def test_eager_and_compiled_are_timed_on_a_gpu(peer, monkeypatch):
    if not peer.torch.cuda.is_available():
        pytest.skip("PyTorch sees no GPU")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"), prepend=":")
    names = ["summed_area/torch/f32/300x500", "summed_area/torch_compiled/f32/300x500"]
    output = subprocess.run(pytorch.command(names, 0), capture_output=True, check=True).stdout
    rows = [parse_row(json.loads(line)["benchmarks"][0]) for line in output.splitlines()]
    assert [(row.name, row.status) for row in rows] == [(name, "timed") for name in names]
