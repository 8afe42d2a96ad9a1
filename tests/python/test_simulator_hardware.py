"""The simulator against Nsight Compute's counts, which tools/take_hardware_counts.py saved."""

import json

import pytest

from simulated import built, toolchain
from warpladder._catalog.stages import find_stage
from warpladder._sim.report import totals
from warpladder._sim.running import Settings, run
from warpladder._sim.stages import run_suite
from warpladder._system.paths import ROOT

HARDWARE = ROOT / "tests" / "hardware"
TAKEN = json.loads((HARDWARE / "stages.json").read_bytes())
CASES = {case.split("/")[1]: case for case in TAKEN["rows"]}
KNOWN = json.loads((HARDWARE / "known_differences.json").read_bytes())


@pytest.mark.parametrize("source", sorted(HARDWARE.glob("*.cu")), ids=lambda path: path.stem)
def test_requests_sectors_and_wavefronts_equal_the_hardwares(source, tmp_path):
    measured = json.loads(source.with_suffix(".json").read_bytes())
    with (tmp_path / "labels").open("w+") as output:
        result = run([built(source)], Settings(), output)
        output.seek(0)
        labels = [json.loads(line) for line in output]
    simulated = {
        label: [totals([launch])[name] for name in measured["columns"]]
        for label, launch in zip(labels, result.launches, strict=True)
    }
    assert (result.findings, result.status) == ([], 0)
    assert simulated == measured["rows"]


@pytest.fixture(scope="module")
def outcomes():
    toolchain()
    settings = Settings(order="forward", multiprocessors=TAKEN["multiprocessors"])
    return {
        one.name: one for one in run_suite("explain", map(find_stage, CASES), settings).outcomes
    }


@pytest.mark.parametrize("stage", sorted(CASES))
@pytest.mark.slow
def test_a_stage_differs_from_the_hardware_only_as_is_known(outcomes, stage):
    """A stage that has changed is still compared, so that no edit can switch this off."""
    row, launches = TAKEN["rows"][CASES[stage]], outcomes[CASES[stage]].launches
    on_gpu = dict(zip(TAKEN["columns"], row["counts"], strict=True), launches=row["launches"])
    simulated = totals(launches)
    simulated["launches"] = len(launches)
    found = {name: (simulated[name], n) for name, n in on_gpu.items() if simulated[name] != n}
    known = KNOWN["stages"].get(stage, {})
    changed = row["source_hash"] != find_stage(stage).source_hash()
    assert found == {name: (one["simulator"], one["hardware"]) for name, one in known.items()}, (
        "its source has changed since the counts were taken; run tools/take_hardware_counts.py"
        if changed
        else "mend the simulator, or give the reason in known_differences.json"
    )


def test_each_known_difference_is_of_a_counted_stage_and_has_a_reason():
    assert KNOWN["stages"].keys() <= CASES.keys()
    given = {one["reason"] for counts in KNOWN["stages"].values() for one in counts.values()}
    assert given == KNOWN["reasons"].keys()
