"""`warpladder run` on a GPU, with a mock in place of the benchmark program."""

import io
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

from command_line import assert_refused, warpladder, write_program
from sample_results import GPU, write
from warpladder._bench import cases, pytorch
from warpladder._catalog.stages import kernel_hash
from warpladder._commands.run import measured
from warpladder._commands.run.journal import Journal
from warpladder._results import load
from warpladder._system import cmake, machine, paths
from warpladder._system.paths import ROOT
from warpladder._views import charts
from warpladder._views.results_table import print_overview

NAMES = [
    f"sum/{variant}/f32/{count}" for count in (1024, 4096) for variant in ("10_single_pass", "cub")
]
PROBE = "portrait/latency/u32/16384"
REAL_DRAW = charts.draw


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.built = []

    def plan(self, *fates, names=NAMES):
        (self.folder / "plan.json").write_text(json.dumps(dict(zip(names, fates, strict=True))))

    def run(self, *flags):
        return warpladder("run", "--out", self.out, *flags)

    def results(self):
        return load(self.out / "results.json")

    def statuses(self):
        return [row.status for row in self.results().rows]

    def calls(self):
        return [line.split() for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    mock = Path(__file__).with_name("mock_bench.py")
    for name in ("warpladder_bench", "bench_sum", "bench_scan"):
        write_program(tmp_path / "bin" / name, f'exec "{sys.executable}" "{mock}" "$@"')
    probes = tmp_path / "probes" / "plan.json"
    run_probes = f'MOCK_BENCH="{probes}" exec "{sys.executable}" "{mock}" "$@"'
    write_program(tmp_path / "bin" / "bench_portrait", run_probes)
    probes.parent.mkdir()
    probes.write_text(json.dumps({PROBE: "ok"}))
    monkeypatch.setenv("MOCK_BENCH", str(tmp_path / "plan.json"))
    monkeypatch.setenv("PYTHONPATH", str(paths.ROOT / "python"))
    bench = Bench(tmp_path)
    monkeypatch.setattr(cmake, "build", lambda _, targets: bench.built.append(targets) or tmp_path)
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver((machine.Gpu(GPU, 90),) * 2))
    monkeypatch.setattr(machine, "nvcc", lambda: Path("nvcc"))
    monkeypatch.setattr(charts, "draw", lambda *_: [])
    for name, place in {"PLOTS": "", "RECORDED": "recorded", "RUNS": "runs"}.items():
        monkeypatch.setattr(paths, name, tmp_path / "plots" / place)
    monkeypatch.setattr(charts, "draw_ladders", lambda *_, **__: None)
    bench.plan("ok", "ok", "ok", "ok")
    return bench


def test_a_run_saves_every_case_and_what_it_ran_on(bench):
    bench.plan("ok", "chatter", "ok", "skip")
    outcome = bench.run()
    assert outcome.status == 0
    assert outcome.out.index("10_single_pass") < outcome.out.index("Now the other problems")
    assert bench.built == [["bench_sum"], ["warpladder_bench"], ["bench_portrait"]]
    assert "report.html" in outcome.out
    results = bench.results()
    assert [row.name for row in results.rows] == NAMES
    assert bench.statuses() == ["timed", "timed", "timed", "skipped"]
    assert results.complete
    assert (results.context["suite"], results.context["driver"]) == ("full", "580.1")
    assert results.context["kernel_hash"] == kernel_hash()
    text = (bench.out / "results.json").read_text()
    assert "private-host" not in text
    assert "mock_bench" not in text
    assert len(bench.calls()) == 1


def test_the_tables_are_behind_a_flag(bench):
    assert "10_single_pass" not in bench.run("--problem", "sum").out
    assert "10_single_pass" in bench.run("--problem", "sum", "--tables").out


def test_only_the_problems_that_are_asked_for_are_built(bench):
    bench.run("--stage", 3, "--problem", "scan")
    assert bench.built == [["bench_sum"], ["bench_scan"], ["bench_portrait"]]


def test_a_whole_run_ends_in_one_screen():
    results = load(ROOT / "plots" / "recorded" / "nvidia-h100-80gb-hbm3.json")
    spoilt = [
        replace(row, status=status, timing=None, message=f"cause {number} " * 50)
        for status in ("failed", "skipped")
        for number, row in enumerate(results.rows[:99])
    ]
    console = Console(file=io.StringIO(), width=80)
    print_overview(replace(results, rows=(*results.rows, *spoilt)), console)
    text = console.file.getvalue()
    assert text.count("\n") <= 53  # the last words take seven more
    assert "…" not in text
    assert all(f"\n{row.problem} " in text for row in results.rows)
    assert "And 95 more lines" in text


def test_a_run_leaves_a_report_with_its_card_beside_the_recorded_ones(bench):
    paths.RECORDED.mkdir(parents=True)
    write(paths.RECORDED, gpu="Other card")
    (paths.RECORDED / "damaged.json").write_text("{")
    assert bench.run().status == 0
    assert f"{GPU} and Other card (recorded)" in (bench.out / "report.html").read_text("utf-8")
    assert (bench.out / "summary.csv").exists()


def test_every_gpu_is_measured_in_turn_and_one_too_old_stops_no_other(bench, monkeypatch):
    gpus = machine.Gpu("First", 90), machine.Gpu("Old", 61), machine.Gpu("Third", 86)
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver(gpus))
    assert_refused(bench.run("--device", "all"), "GPU 1: Old is older than sm_75")
    assert [call[2] for call in bench.calls()] == ["--device=0", "--device=2"]
    assert [load(path).gpu for path in sorted(bench.out.glob("gpu*/*.json"))] == ["First", "Third"]
    assert "First and Third" in (bench.out / "report.html").read_text("utf-8")


def test_flags_reach_the_benchmark(bench):
    bench.run("--quick", "--warm", "--device", 1, "--stage", 3, "--stage", "03", "--stage", "10")
    assert bench.calls()[0][1:] == [
        *("--suite=quick", "--device=1", "--stream", "--stage=03_sequential_addressing"),
        *("--stage=10_single_pass", "--stage=sum.library", "--warm", "--first=0"),
    ]


@pytest.mark.parametrize(
    ("fate", "message"), [("wrong", "illegal"), ("crash", "Killed"), ("nan", "median_s")]
)
def test_a_bad_case_spoils_no_other(bench, fate, message):
    bench.plan("ok", fate, "ok", "ok")
    outcome = bench.run()
    assert outcome.status == 1
    assert f"FAILED {NAMES[1]}" in outcome.out
    assert bench.statuses() == ["timed", "failed", "timed", "timed"]
    assert message in bench.results().rows[1].message
    assert [call[-1] for call in bench.calls()] == ["--first=0", "--first=2"]


@pytest.mark.slow
def test_a_hung_variant_is_stopped_and_not_waited_for_again(bench, monkeypatch):
    monkeypatch.setattr(cases, "CASE_LIMIT_S", 3)
    bench.plan("hang", "ok", "hang", "ok")
    assert bench.run().status == 1
    assert bench.statuses() == ["failed", "timed", "failed", "timed"]
    assert bench.results().rows[2].message == f"not run, because {NAMES[0]} hung"
    for process, *_ in bench.calls():
        with pytest.raises(ProcessLookupError):
            os.kill(int(process), 0)


def test_a_program_that_always_crashes_is_given_up_on(bench):
    bench.plan(*["crash"] * 30, names=[f"sum/cub/f32/{count}" for count in range(1, 31)])
    assert_refused(bench.run(), "gave up after 10 cases")
    assert not bench.results().complete


def test_cases_are_on_disk_before_the_run_ends_and_ctrl_c_keeps_them(bench, monkeypatch):
    bench.plan("ok", "ok", "hang", "ok")
    tick = Journal.tick

    def interrupt_once_saved(journal):
        tick(journal)
        if journal.path.exists() and len(bench.results().rows) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Journal, "tick", interrupt_once_saved)
    outcome = bench.run("--record")
    assert outcome.status == 130
    assert "2 finished cases" in outcome.out
    assert bench.statuses() == ["timed", "timed"]
    assert not bench.results().complete
    assert not paths.RECORDED.exists()


def test_an_earlier_run_in_the_same_folder_is_kept(bench):
    texts = []
    for fate in ("ok", "skip", "wrong"):
        bench.plan(fate, "ok", "ok", "ok")
        bench.run()
        texts.append((bench.out / "results.json").read_text())
    assert [(bench.out / f"results.{n}.json").read_text() for n in (1, 2)] == texts[:2]


def test_a_benchmark_that_cannot_start_gives_its_message_and_moves_nothing(bench):
    bench.run()
    bench.plan("unusable", "ok", "ok", "ok")
    assert_refused(bench.run(), "driver is too old")
    assert [path.name for path in bench.out.glob("*.json")] == ["results.json"]
    assert bench.results().complete


def test_each_run_gets_a_folder_of_its_own_and_a_refused_one_leaves_none(bench):
    assert [warpladder("run").status for _ in range(2)] == [0, 0]
    assert_refused(warpladder("run", "--device", 2), "no GPU 2", GPU)
    assert [(run / "results.json").exists() for run in paths.RUNS.iterdir()] == [True, True]


def test_recording_replaces_this_gpus_file_and_charts_and_no_others(bench, monkeypatch):
    monkeypatch.setattr(charts, "draw", REAL_DRAW)
    paths.PLOTS.mkdir()
    stale = paths.PLOTS / "example-gpu-16gb_gone_f32_ladder.svg"
    other = paths.PLOTS / "example-gpu-16gb-2_sum_f32_ladder.svg"
    stale.touch()
    other.touch()
    assert bench.run("--record").status == 0
    assert load(paths.RECORDED / "example-gpu-16gb.json") == bench.results()
    assert (paths.PLOTS / "example-gpu-16gb_sum_f32_ladder.png").stat().st_size > 0
    assert (stale.exists(), other.exists()) == (False, True)


def test_one_problem_is_renewed_and_the_file_says_what_gave_each(bench, monkeypatch):
    assert_refused(bench.run("--record", "--problem", "scan"), "record a whole one first")
    names = [*NAMES[:2], "scan/library/f32/1024", "scan/cub/f32/1024"]
    bench.plan("ok", "ok", "ok", "ok", names=names)
    bench.run("--record")
    before = load(path := paths.RECORDED / "example-gpu-16gb.json")

    bench.plan("skip", "skip", "skip", names=names[:3])
    monkeypatch.setattr(measured, "kernel_hash", lambda: "newer")
    monkeypatch.setattr(machine, "gpu", lambda _: machine.Gpu(GPU, 90, card="twin"))
    assert bench.run("--record", "--problem", "scan").status == 0
    after = load(path)
    assert after.rows[:2] == before.rows[:2]
    assert [(row.name, row.status) for row in after.rows[2:]] == [(names[2], "skipped")]
    assert after.facts("kernel_hash") == [kernel_hash(), "newer"]
    assert (after.fact("card", "sum"), after.fact("card", "scan")) == ("", "twin")
    warpladder("compare", path, "--out", bench.out)
    lines = (bench.out / "summary.csv").read_text("utf-8-sig").splitlines()
    assert [",newer," in line for line in lines[1:]] == [False, False, True]


def test_every_run_takes_a_portrait_with_a_warm_cache(bench):
    assert bench.run("--quick", "--stage", 3).status == 0
    assert [row.name for row in bench.results().probes] == [PROBE]
    assert "--warm" in (bench.folder / "probes" / "calls").read_text().split()

    (bench.folder / "probes" / "plan.json").write_text(json.dumps({PROBE: "wrong"}))
    outcome = bench.run("--record")
    assert (outcome.status, paths.RECORDED.exists()) == (1, False)
    assert f"FAILED {PROBE}" in outcome.out


def test_renewing_a_problem_keeps_the_portrait_or_adds_the_first(bench, monkeypatch):
    paths.RECORDED.mkdir(parents=True)
    path = write(paths.RECORDED).rename(paths.RECORDED / "example-gpu-16gb.json")
    assert not load(path).probes
    for card in ("first", "second"):
        monkeypatch.setattr(machine, "gpu", lambda _, card=card: machine.Gpu(GPU, 90, card=card))
        assert bench.run("--record", "--problem", "sum").status == 0
    after = load(path)
    assert [row.name for row in after.probes] == [PROBE]
    assert (after.fact("card", "portrait"), after.fact("card", "sum")) == ("first", "second")


def test_a_run_with_a_failure_is_not_recorded(bench):
    bench.plan("ok", "wrong", "ok", "ok")
    outcome = bench.run("--record")
    assert (outcome.status, paths.RECORDED.exists()) == (1, False)
    assert "Not recorded" in outcome.out


@pytest.mark.parametrize("flags", [["--quick"], ["--warm"], ["--stage", "3"]])
def test_a_partial_run_is_refused_for_recording_before_it_starts(bench, flags):
    assert_refused(bench.run("--record", *flags), flags[0])
    assert not bench.out.exists()


def test_torch_rows_join_the_run_and_its_crash_loses_nothing(bench, monkeypatch):
    names = ["sum/torch/f32/1024", "sum/torch_compiled/f32/1024"]
    (bench.folder / "torch.json").write_text(json.dumps({names[0]: "crash", names[1]: "ok"}))
    plan = f"MOCK_BENCH={bench.folder}/torch.json"
    program = ["env", plan, str(bench.folder / "bin" / "warpladder_bench")]
    monkeypatch.setattr(pytorch, "require_torch", lambda: None)
    monkeypatch.setattr(pytorch, "case_names", lambda _: names)
    monkeypatch.setattr(pytorch, "command", lambda *_, **__: program)
    assert bench.run("--torch").status == 1
    assert bench.statuses() == ["timed"] * 4 + ["failed", "timed"]


def test_torch_without_pytorch_is_refused_before_the_run(bench, monkeypatch):
    (bench.folder / "torch.py").write_text("raise ImportError('No module named torch')")
    monkeypatch.setenv("PYTHONPATH", str(bench.folder), prepend=":")
    assert_refused(bench.run("--torch"), "--torch needs PyTorch", "No module named torch")
    assert not (bench.folder / "calls").exists()


def test_bad_requests_are_refused_before_anything_runs(bench):
    assert_refused(bench.run("--stage", "99"), "no stage '99'")
    assert_refused(bench.run("--device", "first"), "number or all")
    bench.out.touch()
    assert_refused(bench.run(), "not a folder")
    assert not (bench.folder / "calls").exists()
