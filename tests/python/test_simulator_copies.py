import json

import pytest

from simulated import PROGRAMS, case_names, explain, marked, run_case
from warpladder._sim.report import flow, totals
from warpladder._sim.tokens import tokenize
from warpladder._sim.translate import translate
from warpladder._system import machine
from warpladder._system.errors import UnusableError

FILE = "copies.cu"
INPUT_BYTES = 6 * 64 * 4
# Its finding is in the library's header.
LEAVES = "receiver_leaves"


def expected(case):
    try:
        return [marked(FILE, case)]
    except LookupError:
        return []


@pytest.mark.parametrize("case", [one for one in case_names(FILE) if one != LEAVES])
def test_each_form_runs_and_each_bug_is_found_at_its_line(case):
    result = run_case(FILE, case)
    assert [(one.kind, one.place) for one in result.findings] == expected(case)
    assert result.status == 0


@pytest.mark.parametrize(
    ("case", "words", "cure"),
    [
        ("barrier_for_wait", "has not waited for the asynchronous copy", "does not wait for"),
        ("refill_while_read", "starts at line", "finished with the old contents"),
        ("source_reused_before_wait", "reads it", "before anything writes there again"),
        ("too_many_bytes_announced", "16 bytes fewer than were announced", "exactly the bytes"),
        ("too_few_arrivals", "1 of its 2 arrivals", "as many arrivals"),
        ("odd_address", "whose address is not a multiple of 16", "ragged"),
        ("odd_size", "whose size is not a multiple of 16", "ragged"),
        ("copy_past_slot", "writes 256 bytes at byte 16 of the shared variable `slot`", "Guard"),
        (LEAVES, "may already have ended", "cluster.sync()"),
    ],
)
def test_a_finding_says_what_happened_and_what_to_do(case, words, cure):
    (finding,) = run_case(FILE, case).findings
    assert words in finding.message
    assert cure in finding.cure


@pytest.mark.parametrize(
    "case", ["ring_of_the_library", "bulk_stores", "pipeline_of_a_block", "cooperative_copies"]
)
def test_a_copy_counts_as_loads_and_stores(case):
    launches = run_case(FILE, case).launches
    counts = totals(launches)
    assert counts["global_load_sectors"] == counts["global_store_sectors"] == INPUT_BYTES / 32
    assert flow(launches)["bytes_copied_in"] == INPUT_BYTES


def test_copied_values_are_data_and_filled_in_zeros_are_not():
    assert totals(run_case(FILE, "pipeline_primitives").launches)["work"] == 0
    assert totals(run_case(FILE, "sum_of_copied_pairs").launches)["work"] == 32


def test_a_trace_has_the_values_of_a_bulk_copy():
    (launch,) = run_case(FILE, "bulk_loads", trace_block=0).launches
    load, store = [one for one in launch.trace["steps"] if one.get("bulk_copy")][:2]
    assert (load["operation"], store["operation"]) == ("global_load", "shared_store")
    assert load["offsets"] == store["offsets"] == list(range(0, 256, 16))
    assert (
        load["data"] == store["data"] == b"".join(n.to_bytes(4, "little") for n in range(64)).hex()
    )


@pytest.mark.parametrize(
    ("ptx", "name"),
    [
        ("cp.async.commit_group; bar.sync 0;", "bar.sync"),
        ("cp.async.bulk.tensor.1d.global.shared::cta [%0, {0}], [%0];", "cp.async.bulk.tensor"),
        ("cp.async.wait_group %1;", "cp.async.wait_group"),
        ("AGAIN: bra AGAIN;", "AGAIN"),
    ],
)
def test_other_ptx_is_refused_by_name(ptx, name):
    with pytest.raises(UnusableError, match=f"mine.cu:7: inline PTX .`{name}.* is outside"):
        translate(tokenize(f'# 7 "mine.cu"\nasm volatile("{ptx}" :: "r"(0));\n'))


@pytest.mark.slow
@pytest.mark.skipif(not machine.nvcc(), reason="needs nvcc")
def test_nvcc_compiles_the_same_forms():
    document = json.loads(explain(PROGRAMS / FILE, "--json", "--", "bulk_loads").stdout)
    assert (document["nvcc_compiles"], document["findings"]) == (True, [])
