"""What the problems' folders declare, and how commands choose among them."""

import pytest

from command_line import assert_refused, warpladder
from warpladder._catalog import problems
from warpladder._catalog.causes import Usual
from warpladder._catalog.problems import Problem, all_problems, described, find_problem
from warpladder._catalog.selection import select
from warpladder._catalog.stages import all_stages
from warpladder._catalog.variants import variant_order
from warpladder._system.errors import UnusableError
from warpladder._system.paths import PROBLEMS
from warpladder._views.charts.page import name_of

TAUGHT = dict.fromkeys(stage.problem for stage in all_stages().values())


def test_every_folder_with_suites_is_a_problem_and_the_course_sets_their_order():
    assert {path.parent.name for path in PROBLEMS.glob("*/suites.cpp")} == all_problems().keys()
    assert list(all_problems())[: len(TAUGHT)] == list(TAUGHT)


@pytest.mark.parametrize("name", TAUGHT)
def test_a_problem_with_stages_has_the_probes_that_a_check_looks_for(name):
    causes = {probe.cause for probe in find_problem(name).probes().in_order}
    assert {Usual.MIXED_UP_VALUES, Usual.LARGE_INPUT} <= causes


def test_a_problem_with_no_python_files_has_no_peer_and_no_exercises():
    bare = Problem("bare", "Bare")
    assert bare.torch_peer() is None
    with pytest.raises(UnusableError, match=r"bare/probes\.py"):
        bare.probes()


@pytest.mark.parametrize(
    ("text", "cause"), [("{}", "title"), ('{"title": "A", "titel": 1}', "titel"), ("{", "line 1")]
)
def test_a_slip_in_the_facts_is_named(tmp_path, monkeypatch, text, cause):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "problem.json").write_text(text)
    monkeypatch.setattr(problems, "PROBLEMS", tmp_path)
    with pytest.raises(UnusableError, match=rf"mine/problem\.json.*{cause}"):
        all_problems.__wrapped__()


def test_a_label_belongs_to_its_problem():
    assert (name_of("tree", "exact_sum"), name_of("tree", "sum")) == ("Float tree", "tree")
    assert name_of("cub_segmented", "elsewhere") == "CUB segmented"
    assert (described("psnr").title, described("far_away").title) == ("PSNR", "Far away")


def test_variants_run_from_stages_to_the_limit():
    order = ["09_a", "10_b", "library", "cub", "cub_segmented", "torch", "cpu", "atomics", "limit"]
    assert sorted(set(order), key=variant_order) == order


def test_a_stage_brings_its_library_and_a_problem_its_stages():
    chosen = select(["3", "34"], ["argmin"])
    assert [chosen.flags(problem) for problem in chosen.problems] == [
        ["--stage=03_sequential_addressing", "--stage=sum.library"],
        ["--stage=34_late_index", "--stage=33_value_index_pairs", "--stage=argmin.library"],
    ]
    assert (set(select().stages), select().narrowed_by) == (set(all_stages().values()), ())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--problem", "none"], "no problem 'none'"), (["--stage", "3", "--record"], "--stage")],
)
def test_a_choice_that_cannot_be_used_is_refused(flags, cause):
    assert_refused(warpladder("run", *flags), cause)
