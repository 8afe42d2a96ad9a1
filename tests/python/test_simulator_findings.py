import os
import subprocess

import pytest

from simulated import PROGRAMS, built, case_names, marked, run_case, toolchain
from warpladder._catalog.stages import all_stages
from warpladder._sim import stages
from warpladder._sim.running import Settings

FILES = ["memory_faults.cu", "control_faults.cu", "order_faults.cu", "cluster_faults.cu"]
ORDERS = ["forward", "reverse", "shuffled"]


@pytest.mark.parametrize(("file", "case"), [(f, case) for f in FILES for case in case_names(f)])
def test_each_bug_is_found_once_at_its_line(file, case):
    time_limit = 0.5 if case.startswith("slow_") else 120
    result = run_case(file, case, step_limit=200_000, time_limit=time_limit)
    assert [(one.kind, one.place) for one in result.findings] == [marked(file, case)]
    assert result.findings[0].cure
    assert result.status != 3, "an EXPECT failed"


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("read_past_end", "thread 32 of block 0 reads 4 bytes at byte 132 of an allocation of 132"),
        ("read_before_start", "at byte -4 of"),
        ("host_pointer", "a host pointer"),
        ("null_pointer", "null pointer"),
        ("use_after_free", "freed allocation"),
        ("past_shared_array", "`first` (128 bytes)"),
        ("misaligned_vector", "not a multiple of 16"),
        ("missing_barrier", "no __syncthreads"),
        ("missing_warp_barrier", "no __syncwarp"),
        ("left_by_an_earlier_block", "of block 8"),
    ],
)
def test_a_message_says_what_happened(case, words):
    assert words in run_case("memory_faults.cu", case).findings[0].message


@pytest.mark.parametrize("order", ORDERS[1:])
@pytest.mark.parametrize(("file", "case"), [(f, case) for f in FILES[2:] for case in case_names(f)])
def test_a_race_is_found_in_any_order_of_blocks(file, case, order):
    result = run_case(file, case, order=order)
    assert [(one.kind, one.place) for one in result.findings] == [marked(file, case)]


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("block_barrier_only", "no cluster.sync() between"),
        ("relaxed_arrival", "no cluster.sync() between"),
        ("owner_leaves", "may already have ended"),
        ("owner_not_started", "in the block of rank 0, which may not have started"),
        ("past_neighbours_array", "byte 128 of the shared variable `own`"),
        ("some_threads_never_arrive", "thread 32 of block 0 never arrives"),
    ],
)
def test_a_fault_in_a_cluster_says_what_happened(case, words):
    assert words in run_case("cluster_faults.cu", case).findings[0].message


@pytest.mark.parametrize("order", [*ORDERS, "together"])
@pytest.mark.parametrize("case", case_names("right_orders.cu"))
def test_right_code_gives_no_finding(case, order):
    result = run_case("right_orders.cu", case, order=order)
    assert (result.status, result.findings) == (0, [])


@pytest.mark.parametrize(
    ("case", "words", "cure"),
    [
        ("lost_update_in_a_warp", "one update overwrites the other", "atomicAdd"),
        ("lost_update_between_blocks", "one update overwrites the other", "atomicAdd"),
        ("lost_volatile_update", "one update overwrites the other", "atomicAdd"),
        ("neighbour_in_another_block", "nothing orders the two", "two launches"),
        ("atomic_of_block_scope", "one block only", "no _block"),
        ("no_fence", "no fence orders the two", "call __threadfence()"),
        ("flag_first", "no fence orders the two", "only then set the flag"),
        ("others_fence", "another thread's", "__syncthreads() between"),
        ("block_fence", "one block only", "__threadfence()"),
        ("no_acquire", "no fence follows the read", "memory_order_acquire"),
        ("plain_wait", "endless loop", "volatile"),
        ("plain_wait_in_shared", "endless loop", "volatile"),
    ],
)
def test_a_race_gets_its_own_cause_and_cure(case, words, cure):
    (race,) = run_case("order_faults.cu", case).findings
    assert words in race.message
    assert cure in race.cure
    assert race.other
    assert race.threads[0] != race.threads[1]


def test_a_race_names_both_threads_and_both_lines():
    (race,) = run_case("memory_faults.cu", "missing_barrier").findings
    assert sum(one["thread"][0] for one in race.threads) == 63
    assert race.other.line == race.place.line - 2


def test_a_kernel_that_never_ends_is_told_the_limit():
    (finding,) = run_case("control_faults.cu", "endless_loop", step_limit=5000).findings
    assert "5000 steps" in finding.message


def test_with_no_report_a_finding_goes_to_standard_error():
    command = [built(PROGRAMS / "memory_faults.cu"), "missing_barrier"]
    result = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath})
    kind, place = marked("memory_faults.cu", "missing_barrier")
    assert result.stderr.startswith(f"{place.file}:{place.line}: {kind}: ")


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.quick_for(r"forward")
def test_every_stage_is_right_and_raises_no_finding(order):
    toolchain()
    result = stages.run_suite("verify", all_stages().values(), Settings(order, counting=False))
    assert result.findings == []
    assert [one.name for one in result.outcomes if one.status == "wrong"] == []
    assert {one.stage for one in result.outcomes if one.status == "right"} == set(all_stages())
