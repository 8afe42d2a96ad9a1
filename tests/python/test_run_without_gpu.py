"""`warpladder run` where nothing can be timed. These use the real simulator."""

import shutil

import pytest

import sample_results
from command_line import assert_refused, warpladder
from warpladder._sim import stages as simulator
from warpladder._system import cmake, machine, paths


@pytest.fixture(autouse=True)
def no_gpu(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "driver", lambda: machine.Driver(trouble="no GPU is visible"))
    monkeypatch.setattr(paths, "RECORDED", tmp_path)


def test_it_verifies_counts_and_redraws_the_recorded_charts(tmp_path):
    try:
        cmake.configure("simulator")
    except cmake.MissingPackageError as error:
        pytest.skip(str(error))
    sample_results.write(tmp_path, [sample_results.timed("03_sequential_addressing", 1024)])
    outcome = warpladder("run", "--stage", 3, "--tables", "--out", tmp_path / "out")
    assert outcome.status == 0
    for text in ("no GPU is visible", "Ran 1 case", "0 wrong", "counts, not times"):
        assert text in outcome.out
    assert (tmp_path / "out" / "charts" / "sum_counts.png").exists()
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["charts", "report.html", "summary.csv"]
    chart = tmp_path / "out" / "charts" / "example-gpu-16gb_sum_f32_ladder.svg"
    assert "not measured on this machine" in chart.read_text("utf-8")
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert sample_results.GPU in report
    assert "global load sectors" in report


def test_a_wrong_stage_fails_the_run(tmp_path, monkeypatch):
    wrong = simulator.Outcome("sum/03_sequential_addressing/f32/33", "wrong", "1 in place of 2")
    monkeypatch.setattr(simulator, "run_once", lambda _: simulator.Verification([wrong]))
    outcome = warpladder("run", "--out", tmp_path / "out")
    assert outcome.status == 1
    assert f"FAILED {wrong.name}: 1 in place of 2" in outcome.out


@pytest.mark.parametrize("arguments", [["run", "--record"], ["sanitize"]])
def test_what_needs_a_gpu_says_so(arguments):
    assert_refused(warpladder(*arguments), "no GPU is visible")


def test_a_gpu_needs_nvcc_and_a_supported_architecture(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    for capability, cause in ((90, "nvcc was not found"), (61, "older than sm_75")):
        found = machine.Driver((machine.Gpu("Card", capability),))
        monkeypatch.setattr(machine, "driver", lambda found=found: found)
        assert cause in machine.why_no_gpu()
