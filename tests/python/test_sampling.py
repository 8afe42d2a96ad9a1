"""Large launches and repeats, as `explain` runs a program. The cases are in large.cu."""

import json

import pytest

from simulated import PROGRAMS, explain, run_case
from warpladder._sim.report import COUNTS, totals


def sampled(case, **settings):
    return run_case("large.cu", case, sampling=True, **settings)


def explained(case, *flags):
    return explain(PROGRAMS / "large.cu", *flags, "--", case)


@pytest.fixture(scope="module")
def in_full():
    return explained("ragged_transpose", "--full", "--json")


def kinds(result):
    return [finding.kind for finding in result.findings]


@pytest.mark.slow
def test_sampled_counts_are_within_one_percent_and_the_values_are_still_right(in_full):
    exact = json.loads(in_full.stdout)["totals"]
    for order in ("forward", "shuffled"):
        result = sampled("ragged_transpose", order=order)
        assert (result.status, result.findings) == (0, [])
        (launch,) = result.launches
        assert launch.coverage.sampled and not launch.coverage.incomplete
        assert launch.coverage.counted_blocks < 93 * 83 / 4
        counts = totals([launch])
        assert [counts[name] for name in COUNTS] == pytest.approx(
            [exact[name] for name in COUNTS], rel=0.01
        )


def test_blocks_with_nothing_to_do_are_weighed_rightly():
    counts = totals(sampled("grid_twice_too_large").launches)
    assert counts["global_store_lanes"] == pytest.approx(2**28, rel=0.01)


def test_cheap_first_blocks_do_not_mislead_the_sample():
    exact = 2 * 64 * sum(block // 64 for block in range(2**15))
    counts = totals(sampled("uneven_blocks").launches)
    assert counts["global_store_lanes"] == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize(
    ("case", "kind", "words"),
    [
        ("stray_in_last_block", "out_of_bounds", "thread 255 of block 1048575 writes"),
        ("right_edge_wraps", "global_race", "of block 999"),
        ("stray_outside_the_sample", "out_of_bounds", "thread 135 of block 4822 writes"),
        ("true_race_on_incomplete_values", "shared_race", "no __syncthreads"),
    ],
)
def test_a_bug_is_found_though_the_launch_is_sampled(case, kind, words):
    result = sampled(case)
    assert result.launches[0].coverage.sampled
    assert kinds(result) == [kind]
    assert words in result.findings[0].message
    assert result.findings[0].place.file == PROGRAMS / "large.cu"


def test_nothing_is_found_that_only_sampling_caused():
    result = sampled("index_from_incomplete_values")
    assert (result.status, result.findings) == (0, [])
    assert [one.coverage.withheld for one in result.launches] == [0, 1, 1]


@pytest.mark.slow
def test_a_block_that_waits_for_one_left_out_is_not_endless():
    result = sampled("blocks_wait_in_a_chain")
    assert (result.status, result.findings) == (0, [])
    assert result.launches[0].coverage.abandoned
    assert totals(result.launches)["global_store_lanes"] == 2**20


def test_a_cooperative_launch_runs_every_block_and_counts_a_sample():
    result = sampled("cooperative")
    assert (result.status, result.findings) == (0, [])
    assert result.launches[0].coverage.sampled
    assert totals(result.launches)["barriers"] == 32 * 8


def test_what_a_stopped_launch_did_not_write_raises_no_further_finding():
    assert kinds(sampled("after_a_fault")) == ["out_of_bounds"]


def test_the_output_says_what_was_sampled_and_why_the_programs_check_fails():
    result = explained("own_check_fails")
    text = " ".join(result.stdout.split())
    assert result.returncode == 2
    assert "fill<<<1048576, 256>>>, sampled" in text
    assert " of 1,048,576" in text.partition("blocks counted sampled: ")[2][:20]
    assert "values after that are incomplete, and the program's own check" in text
    assert "Not checked to its end. The program was ended by a signal (Aborted). Sampling" in text
    assert "No findings." not in text


GIVES_UP = """__global__ void fill(int* data) { data[blockIdx.x * 256 + threadIdx.x] = 1; }
int main(int, char** argv) {
  int *data, seen;
  cudaMalloc(&data, 1 << 30);
  fill<<<1 << 20, 256>>>(data);
  cudaMemcpy(&seen, data + 123456789, 4, cudaMemcpyDeviceToHost);
  if (seen != 1 && argv[1][0] == 'e') return atoi(argv[2]);
  fill<<<1, 256>>>(data);
  return seen == 1 ? 0 : atoi(argv[2]);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("leaves", "its_status", "status", "words"),
    [
        ("early", 0, 2, "never reached the launch at gives_up.cu:8"),
        ("early", 1, 2, "never reached the launch at gives_up.cu:8"),
        ("last", 1, 2, "reached each launch in its source"),
        ("last", 0, 0, None),
    ],
)
def test_a_program_that_incomplete_values_may_have_ended_is_not_checked(
    tmp_path, leaves, its_status, status, words
):
    (tmp_path / "gives_up.cu").write_text(GIVES_UP)
    result = explain("gives_up.cu", "--json", "--", leaves, its_status, cwd=tmp_path)
    document = json.loads(result.stdout)
    assert (result.returncode, document["failure"], document["findings"]) == (status, None, [])
    assert words in document["cut_short"] if words else document["cut_short"] is None


@pytest.mark.slow
def test_repeats_are_counted_once_and_their_values_are_right():
    result = explained("timing_loop", "--json")
    document = json.loads(result.stdout)
    assert (result.returncode, document["failure"]) == (0, None)
    kernels = [(one["name"], one["repeats"], one["sampled"]) for one in document["kernels"]]
    assert kernels == [("fill", 3000, False), ("add_one", 20, False), ("spread", 30, False)]
    assert document["kernels"][0]["global_store_requests"] == 8192
    assert document["totals"]["global_store_requests"] == 8192 * 3050
    assert "uncoalesced" in document["largest_waste"]


@pytest.mark.slow
def test_a_repeat_that_finds_the_same_values_gets_the_same_result():
    result = sampled("reset_between_repeats")
    assert (result.status, result.findings) == (0, [])
    assert (result.launches[0].repeats, result.launches[0].coverage.incomplete) == (500, False)


def test_millions_of_repeats_are_one_entry():
    result = sampled("two_million_repeats")
    assert (result.status, [one.repeats for one in result.launches]) == (0, [2**21])


def test_small_repeats_stay_exact_when_their_counts_change():
    result = sampled("small_repeats")
    assert result.status == 0
    assert [one.repeats for one in result.launches] == [1, 1, 1, 50, *[1] * 12]
    stores = [totals([one])["global_store_lanes"] for one in result.launches[4:]]
    assert stores == list(range(2, 14))


def test_full_runs_everything_and_shows_its_progress(in_full):
    result = in_full
    (kernel,) = json.loads(result.stdout)["kernels"]
    assert (kernel["sampled"], kernel["counted_blocks"]) == (False, 93 * 83)
    assert kernel["global_load_lanes"] == 1473 * 1313
    assert "Launch 1, transpose: " in result.stderr
    assert " of 7,719 blocks" in result.stderr


def test_a_long_loop_is_let_run_to_its_end():
    result = sampled("long_loops")
    assert (result.status, result.findings) == (0, [])


def test_a_run_that_meets_the_time_limit_is_too_long_and_keeps_its_counts():
    result = sampled("one_endless_job", time_limit=2)
    assert kinds(result) == ["too_long"]
    assert not result.launches[0].finished
    assert totals(result.launches)["branches"] > 0
