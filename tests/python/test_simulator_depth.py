import pytest

from simulated import case_names, run_case
from warpladder._sim.report import flow, totals

# work, depth, depth within a block, depth from block to block
FIGURES = {
    "serial_sum": (255, 255, 255, 0),
    "serial_minimum": (255, 255, 255, 0),
    "tree": (255, 8, 8, 0),
    "two_trees": (510, 16, 16, 0),
    "kogge_stone": (8 * 256 - 255, 8, 8, 0),
    "pairs_in_a_butterfly": (5 * 32, 5, 5, 0),
    "warp_reduction": (31, 5, 5, 0),
    "atomics": (256, 256, 1, 0),
    "chain_of_blocks": (19, 19, 1, 19),
    "chain_of_flags": (0, 0, 0, 19),
    "chain_of_byte_flags": (0, 0, 0, 19),
    "chain_through_other_threads": (0, 0, 0, 19),
    "all_wait_for_the_first": (0, 0, 0, 1),
    "tickets": (0, 0, 0, 0),
}


@pytest.mark.parametrize("order", ["forward", "together"])
@pytest.mark.parametrize("case", case_names("work_and_depth.cu"))
def test_work_and_depth_are_the_textbooks(case, order):
    result = run_case("work_and_depth.cu", case, order=order)
    assert (result.status, result.findings) == (0, [])
    depths = (flow(result.launches)[name] for name in ("depth", "depth_in_a_block", "block_depth"))
    assert (totals(result.launches)["work"], *depths) == FIGURES[case]


@pytest.mark.parametrize(
    ("case", "readers"), [("chain_of_flags", 1), ("all_wait_for_the_first", 19), ("tickets", 0)]
)
def test_waits_and_readers_are_seen_in_a_run_that_counts_nothing_else(case, readers):
    result = run_case("work_and_depth.cu", case, order="together", counting=False, hand_overs=True)
    figures = flow(result.launches)
    assert figures["most_readers"] == readers
    assert figures["waits"] > 0 if case == "chain_of_flags" else figures["block_depth"] <= 1
