"""The eight challenges, our answers to them, and their medals."""

import re
from dataclasses import replace

import pytest

from simulated import toolchain
from warpladder._catalog.assignments import PROBLEM, all_challenges, find_task
from warpladder._commands.exercises import building, checking, view
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.document import document
from warpladder._commands.exercises.exercise import Exercise, exercise_of
from warpladder._commands.exercises.harness import Harness, Timing
from warpladder._commands.exercises.medals import medal_for
from warpladder._commands.exercises.report import Answer, Bandwidth, Fault, Report
from warpladder._estimate import accuracy, challenges, forecast, stored
from warpladder._estimate.cards import named_card
from warpladder._system.console import plain_console

CHALLENGES = all_challenges()
H100 = named_card("h100")


def test_a_challenge_is_found_by_number_name_or_folder():
    wanted = CHALLENGES["c1_transpose"]
    assert {find_task(text) for text in ("c1", "C1", "transpose", str(wanted.folder))} == {wanted}


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_names_its_lessons_and_has_current_profiles(name):
    page = (CHALLENGES[name].folder / "README.md").read_text("utf-8")
    assert re.search(r"\*\*You need\*\*.*\(\.\./\.\./stages/", page)
    assert re.search(r"void solve\(.*?\)", page)[0] in " ".join(
        (CHALLENGES[name].folder / "start.cu").read_text("utf-8").split()
    )
    assert {"plain", "fast"} <= {one.stem for one in CHALLENGES[name].answers}
    for answer in CHALLENGES[name].answers:
        record = stored.records_in(stored.CHALLENGES)[f"{name}/{answer.stem}"]
        assert record["source"] == stored.digest_of(answer), "run tools/take_profiles.py"


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["plain", "fast"])
@pytest.mark.parametrize("name", CHALLENGES)
def test_our_answer_is_right(name, answer, tmp_path):
    toolchain()
    exercise, builder = exercise_of(CHALLENGES[name]), building.for_simulator(PROBLEM)
    source = Source.read(CHALLENGES[name].kernel.with_stem(answer))
    harness = checking.harness_of(exercise, source, builder, tmp_path / "built")
    assert checking.find_fault(harness, exercise.probes) is None


def test_the_estimate_gives_the_recorded_medal_to_four_answers_in_five():
    medals = accuracy.of_medals(H100).values()
    assert len(medals) >= 24
    assert sum(estimated == measured for estimated, measured in medals) >= 0.8 * len(medals)


def test_a_medal_is_measured_if_it_can_be_and_otherwise_marked():
    challenge = CHALLENGES["c2_dot_product"]
    exercise = Exercise(challenge, "", (), (), None, "helpers", challenge.folder)
    report = Report(exercise, Source(challenge.folder, "// cudaFree"), ("simulator",))
    assert medal_for(report).marked == "bronze"
    assert medal_for(replace(report, fault=Fault("error"))) is None

    own = forecast.of_answer(stored.of_stage(challenge), challenge, H100)
    report = replace(report, forecast=own)
    assert (report.answer, medal_for(report).marked) == (Answer.PASSED, "gold (estimated)")
    freeing = replace(report, source=Source(challenge.folder, "cudaFree(sums);"))
    assert medal_for(freeing).marked == "bronze"

    def measured(gpu, seconds, ours=None):
        timed = Bandwidth(gpu, Timing("", 1, seconds), ours and Timing("", 1, ours))
        return medal_for(replace(report, bandwidth=timed)).marked

    assert [measured("T4", one, 1) for one in (1.2, 1.21, 2, 2.01)] == [
        "gold",
        "silver",
        "silver",
        "bronze",
    ]
    recorded = challenges.recorded(H100.results.gpu)[f"{challenge.name}/fast"]
    assert measured(H100.results.gpu, 1.5 * recorded) == "silver"
    assert measured("T4", 1) == "gold (estimated)"


@pytest.mark.slow
def test_a_measured_time_stands_beside_ours_and_the_limit(tmp_path, monkeypatch, capsys):
    """The simulator stands in for the GPU, but for the times."""
    toolchain()
    challenge = CHALLENGES["c2_dot_product"]
    exercise, source = exercise_of(challenge), Source.read(challenge.kernel.with_stem("plain"))
    exercise = replace(exercise, probes=replace(exercise.probes, timed=exercise.counted))

    def time(harness, plan):
        assert plan.read_text().startswith("case 1 ")
        return Timing("case", 10**9, 3e-3 if harness.program.source == source else 2e-3, 1e-3)

    monkeypatch.setattr(Harness, "time", time)
    builder = building.for_simulator(PROBLEM)
    report = checking.on_gpu(Report(exercise, source, ()), builder, tmp_path, 0, "Some GPU")
    assert document(report)["medal"] == {"name": "silver", "over_best": 1.5, "by": "measurement"}
    view.show_report(report, plain_console())
    assert re.search(
        r"yours +333.3 GB/s.*\n +our best +500 GB/s.*\n +limit +1,000", capsys.readouterr().out
    )
