"""A kernel is also judged at the timed sizes, on a GPU with an H100's multiprocessors."""

import json
import resource
import subprocess
import sys

import pytest

from command_line import warpladder
from kernels_to_check import answer_to, harness_for, library_call, written
from warpladder._catalog.inputs import Input
from warpladder._catalog.stages import all_stages, find_stage
from warpladder._commands.exercises import checking, real_size
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Report

pytestmark = pytest.mark.quick_for(r"launches_at|\[03")

WORDS = "(1 + tiles) * kSpacing;"
# The exercise, the change to its stage, the finding's kind, and text on its line.
IN_REHEARSAL = {
    "rows_in_y": (
        "24",
        ("std::size_t{blockIdx.x}", "std::size_t{blockIdx.y}", "<<<blocks,", "<<<dim3(1, blocks),"),
        ("invalid_launch", "<<<"),
    ),
    "a_thread_for_each_sum": (
        "08",
        (
            "<<<pass.blocks, kBlockSize,",
            "<<<pass.blocks, pass.input == job.input ? kBlockSize : max(256UL, pass.count),",
        ),
        ("invalid_launch", "<<<"),
    ),
    "bytes_in_an_int": (
        "03",
        (
            "? input[index]",
            "? *(const T*)((const char*)input + int(index * sizeof(T)))",
        ),
        ("index_overflow", "int(index"),
    ),
    "too_few_totals": (
        "17",
        ("take<T>(tiles)", "take<T>(std::min(tiles, 16384U))"),
        ("out_of_bounds", "totals[blockIdx.x]"),
    ),
    "too_few_words_for_the_last_ticket": (
        "62",
        (WORDS, "16384 * kSpacing;"),
        ("out_of_bounds", "kOwnTotal | own"),
    ),
    "overflow_in_a_later_launch": (
        "12",
        ("output[index] += running", "output[int(index * 16) / 16] += running"),
        ("out_of_bounds", "+= running"),
    ),
}
IN_A_LARGE_GRID = {
    "last_block_does_not_loop": ("10", ("block += kBlockSize", "block += gridDim.x")),
    "same_grid_for_any_input": (
        "10",
        (
            *("block += kBlockSize", "block += gridDim.x"),
            *("std::min(ladder::blocks_for(job.count, per_block), most_blocks)", "most_blocks"),
        ),
    ),
    "least_is_in_a_late_block": ("34", ("index += kBlockSize) {", "index += count) {")),
    "two_levels_only": (
        "15",
        (
            *("= 256", "= 1024", "launch(job.in_place(totals, tiles));"),
            "scan_tiles<<<1, 1024, 0, job.stream>>>(totals, std::size_t{tiles}, totals, "
            "job.scratch.template take<T>(1));",
        ),
    ),
}


def rehearsed(number, kernel):
    exercise = exercise_of(find_stage(number))
    harness = harness_for(kernel)
    return checking.in_rehearsal(Report(exercise, harness.program.source, ()), harness)


def test_launches_at_a_timed_size_are_those_of_an_h100():
    launches = real_size.rehearse(harness_for(answer_to("03")), Input("f64", (1 << 30,))).launches
    assert [one.blocks for one in launches] == [1 << 22, 1 << 14, 1 << 6, 1]
    assert {(one.block, one.static_shared_bytes) for one in launches} == {((256, 1, 1), 256 * 8)}
    given = Input("f32", (1 << 28,), multiprocessors=real_size.MULTIPROCESSORS)
    launches = real_size.bare_launches(harness_for(answer_to("08")), given).launches
    assert [one.blocks for one in launches] == [132 * 8, 1]


def test_the_shapes_are_the_largest_that_are_timed_within_the_cap():
    def shapes(number):
        timed = harness_for(answer_to(number)).timed_shapes()
        return {one.shape for one in real_size.largest(timed)}

    assert shapes("00") == {(1_000_003,), (1 << 24,)}
    assert shapes("01") == {(100_000_007,), (1 << 30,)}
    assert shapes("67") - shapes("66") == {(16, 16_777_216)}


@pytest.mark.parametrize("number", [stage.number for stage in all_stages().values()])
def test_no_stage_has_a_fault_in_rehearsal(number):
    result = rehearsed(number, answer_to(number))
    assert (result.fault, result.notes) == (None, ())


def test_an_index_that_the_missing_blocks_would_have_set_is_no_finding():
    """The last kernel reads the input where the blocks' pairs say, and those start as garbage."""
    garbage = "cudaMemsetAsync(block_pairs, 0x80, blocks * sizeof(*block_pairs), job.stream);\n"
    kernel = answer_to("34", "  reduce_vectors<<<", garbage + "  reduce_vectors<<<")
    assert rehearsed("34", kernel).fault is None


@pytest.mark.parametrize(
    ("number", "kernel"), [("37", written("37_host_rounds")), ("25", library_call("25"))]
)
def test_other_right_answers_have_no_fault_in_rehearsal(number, kernel):
    assert rehearsed(number, kernel).fault is None


def test_a_launch_for_each_row_is_rehearsed_only_for_the_first_rows():
    launch = "  scan_columns<<<"
    kernel = answer_to("26", launch, "for (std::size_t row = 0; row < job.rows; ++row)" + launch)
    attempt = real_size.rehearse(harness_for(kernel), Input("f32", (12_500_000, 2)))
    assert (attempt.cut_short, attempt.findings, len(attempt.launches) < 1000) == (True, [], True)


@pytest.mark.parametrize(("number", "changes", "wanted"), IN_REHEARSAL.values(), ids=IN_REHEARSAL)
def test_a_rehearsal_finds_what_only_a_timed_size_shows(number, changes, wanted):
    kernel, (kind, text) = answer_to(number, *changes), wanted
    fault = rehearsed(number, kernel).fault
    assert (fault.findings[0].kind, fault.input.count > 1 << 24) == (kind, True)
    assert text in kernel.text.split("\n")[fault.findings[0].place.line - 1]


@pytest.mark.parametrize(("number", "changes"), IN_A_LARGE_GRID.values(), ids=IN_A_LARGE_GRID)
def test_a_large_grid_shows_results_that_are_left_out(number, changes):
    kernel = answer_to(number, *changes)
    fault = checking.fault_in_a_large_grid(harness_for(kernel), exercise_of(find_stage(number)))
    assert fault.diagnosis.cause.name == "LARGE_GRID"
    assert fault.diagnosis.smallest.input.multiprocessors == 132


@pytest.mark.parametrize("number", ["10", "21", "37", "41", "53"])
def test_a_stage_is_right_in_a_large_grid(number):
    exercise = exercise_of(find_stage(number))
    assert checking.fault_in_a_large_grid(harness_for(answer_to(number)), exercise) is None


def test_check_gives_the_answer_of_the_real_card(tmp_path):
    number, changes = IN_A_LARGE_GRID["last_block_does_not_loop"]
    harness_for(answer_to(number))
    path = tmp_path / "mine.cuh"
    path.write_text(answer_to(number, *changes).text)
    result = warpladder("check", number, "--file", path, "--json")
    assert (result.status, json.loads(result.out)["wrong"]["cause"]) == (1, "large_grid")


def test_a_machine_that_lends_too_few_addresses_is_no_fault_of_the_kernel():
    harness_for(answer_to("03"))

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    check = ["check", "03", "--file", find_stage("03").kernel, "--json"]
    run = subprocess.run(
        [sys.executable, "-m", "warpladder", *check], capture_output=True, preexec_fn=limit
    )
    document = json.loads(run.stdout)
    assert document["answer"] == "passed"
    assert any("limits a program's memory" in note for note in document["notes"])
