"""The model against the recorded times. Nothing is timed here."""

from dataclasses import replace

import pytest

from warpladder._catalog.stages import all_stages, find_stage
from warpladder._estimate import accuracy, forecast, model, stored
from warpladder._estimate.cards import named_card
from warpladder._estimate.causes import Cause
from warpladder._system.paths import PACKAGE, ROOT

PROGRAMS = {
    f"{path.parent.name}/{path.stem}": path for path in (ROOT / "tools/everyday").glob("*/*.cu")
}


@pytest.fixture(scope="module", params=["h100", "h200"])
def card(request):
    return named_card(request.param)


def near(points):
    return sum(not one.is_miss for one in points) / len(points)


def test_every_stored_profile_is_of_todays_source():
    cure = "run tools/take_profiles.py"
    assert [name for name, one in all_stages().items() if not stored.of_stage(one)] == [], cure
    kept = {name: one["source"] for name, one in stored.records_in(stored.EVERYDAY).items()}
    assert kept == {name: stored.digest_of(path) for name, path in PROGRAMS.items()}, cure


def test_the_stages_are_within_the_error_that_is_admitted(card):
    points = accuracy.of_stages(card)
    assert len(points) >= 50
    assert accuracy.median_error(points) <= model.USUAL_ERROR
    assert near(points) >= 0.9
    steps = dict(accuracy.large_steps(points))
    assert sum(steps.values()) >= 0.9 * len(steps) > 20


@pytest.mark.parametrize("folder", ["seen/", "held_out/"])
def test_so_are_the_everyday_programs(card, folder):
    points = [one for one in accuracy.of_everyday(card) if one.name.startswith(folder)]
    assert len(points) == 20
    assert accuracy.median_error(points) <= model.USUAL_ERROR
    assert near(points) >= 0.85


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("saxpy", Cause.BYTES),
        ("transpose_naive", Cause.SCATTERED_STORES),
        ("sparse_matrix_vector", Cause.SCATTERED_LOADS),
        ("vertex_degrees", Cause.MANY_ADDRESSES),
        ("median_filter", Cause.LOCAL),
        ("pairwise_distances", Cause.BANK_CONFLICTS),
        ("tea_cipher", Cause.INTEGER),
        ("mandelbrot", Cause.ISSUE),
        ("linked_list_sums", Cause.LOAD_LATENCY),
        ("block_per_pixel_grey", Cause.STARTS),
    ],
)
def test_the_cause_is_the_one_that_the_manual_checks_against_the_profiler(card, name, cause):
    call = stored.call_in(stored.records_in(stored.EVERYDAY)[f"seen/{name}"])
    assert model.of_call(call, card.portrait).terms[0].blame[0] is cause


@pytest.mark.parametrize(
    ("number", "cause", "code"),
    [
        ("00", Cause.ONE_ADDRESS, "atomicAdd"),
        ("03", Cause.BARRIERS, "__syncthreads"),
        ("09", Cause.BYTES, "vectors["),
        ("18", Cause.HAND_OVERS, ""),
    ],
)
def test_a_stage_is_held_back_by_what_its_lesson_says(card, number, cause, code):
    stage = find_stage(number)
    found, place = forecast.of_stage(stage, card).estimate.terms[0].blame
    assert (found, place.file) == (cause, stage.kernel)
    assert code in stage.kernel.read_text().split("\n")[place.line - 1]


def test_every_time_comes_from_the_portrait(card):
    portrait = card.portrait
    curves = {
        probe: {setting: 3 * cost for setting, cost in curve.items()}
        for probe, curve in portrait.curves.items()
    }
    for stage in all_stages().values():
        call = stored.of_stage(stage)
        slower = model.of_call(call, replace(portrait, curves=curves)).seconds
        assert slower == pytest.approx(3 * model.of_call(call, portrait).seconds, rel=1e-6)


def test_the_model_knows_no_stage():
    for name in ("model", "rates", "caches", "waiting", "profiling", "trips", "chain", "enlarging"):
        assert "_catalog" not in (PACKAGE / "_estimate" / f"{name}.py").read_text()
