"""The mistakes that a lesson or a hint describes do not pass, and a textbook's version does.

These are the ones that took a probe or a target of their own. test_exercises.py has the others.
"""

import json

import pytest

from command_line import warpladder
from kernels_to_check import answer_to, prepare, report, written
from simulated import toolchain
from warpladder._catalog.stages import all_exercises
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Answer

pytestmark = pytest.mark.quick_for("in_words|start_says")

COUNT_IN = "is_last = atomicInc(&arrivals, gridDim.x - 1) == gridDim.x - 1;"
OWN = "  publish(words + tile * kSpacing, kOwnTotal, own);\n"
RUNNING = "  publish(words + tile * kSpacing, kRunningTotal, carry + own);\n"
WAIT_FOR_THE_LAST = "if (tile > 0) while (words[(tile - 1) * kSpacing] == kNothing) {}\n"
LOADS = "  Loaded vectors[kPerThread / Width] = {};\n"
IS_BETTER = "if (is_better(least, best.value))"


def chosen_block_waits(chosen):
    return answer_to(
        "10",
        *("arrivals = 0;", "arrivals = 0, tickets = 0;"),
        "  __shared__ bool is_last;\n",
        "__shared__ bool is_last; unsigned ticket = 0;\n"
        + "if (threadIdx.x == 0) ticket = atomicInc(&tickets, gridDim.x - 1); __syncthreads();\n"
        * ("ticket" in chosen),
        COUNT_IN,
        f"atomicAdd(&arrivals, 1U); is_last = {chosen};\n"
        "while (is_last && atomicCAS(&arrivals, gridDim.x, 0U) != gridDim.x) {}",
    )


# The exercise, the kernel, the one target that it misses, and text on the line to look at.
SHORT = {
    **{
        f"waits_if_{name}": ("10", chosen_block_waits(chosen), "waits", "atomicCAS")
        for name, chosen in (
            ("first", "blockIdx.x == 0"),
            ("last", "blockIdx.x == gridDim.x - 1"),
            ("last_to_start", "ticket == gridDim.x - 1"),
        )
    },
    "waits_before_it_loads": (
        "18",
        answer_to(
            "18",
            LOADS,
            "while (threadIdx.x == 0 && tile > 0 && atomicAdd(words + tile * kSpacing, 0) == 0);\n"
            "__syncthreads();\n" + LOADS,
        ),
        "loads_in_chain_percent",
        "",
    ),
    "waits_before_it_publishes": (
        "25",
        answer_to("25", OWN, WAIT_FOR_THE_LAST + OWN),
        "hand_overs_side_by_side",
        "while (",
    ),
    "warp_reads_every_tile": (
        "25",
        answer_to("25", RUNNING, ""),
        "readers_percent",
        "seen = words",
    ),
    "waits_for_its_copy_at_once": (
        "68",
        written("68_two_slots", "kSlots = 2", "kSlots = 1"),
        "copied_ahead_percent",
        "memcpy_async",
    ),
    "block_reads_every_tile": ("25", written("25_own_totals_only"), "readers_percent", "[earlier]"),
    "column_waits_for_flags": (
        "27",
        written("27_last_row_above"),
        "hand_overs_side_by_side",
        "atomicOr",
    ),
    "column_reads_every_tile": (
        "27",
        answer_to("27", "  publish(word, kRunningTotal, carry + own);\n", ""),
        "readers_percent",
        "back * step",
    ),
    "table_as_a_wavefront": ("29", written("29_wavefront"), "hand_overs_side_by_side", "done["),
    "table_chains_to_the_left_only": (
        "29",
        answer_to(
            "29",
            *("step, T own)", "step, T own, bool early = true)"),
            *("  publish(word, kOwnTotal", "  if (early) publish(word, kOwnTotal"),
            *("kWords, own);", "kWords, own, false);"),
        ),
        "hand_overs_side_by_side",
        "back * step",
    ),
    "a_block_for_each_tile": (
        "37",
        answer_to("37", "std::min(tiles, ladder::blocks_that_fit(kBlockSize))", "tiles"),
        "threads",
        "<<<",
    ),
    "zero_looks_like_silence": (
        "62",
        answer_to("62", "= kOwnTotal | own", "= own"),
        "hand_overs_side_by_side",
        "seen = words",
    ),
    "digit_waits_for_a_running_total": (
        "83",
        answer_to("83", "  column[tile * kDigits] = kOwnTotal | total;\n", ""),
        "hand_overs_side_by_side",
        "seen = column",
    ),
    "digit_reads_every_tile": (
        "83",
        answer_to("83", "  column[tile * kDigits] = kRunningTotal | (carry + total);\n", ""),
        "readers_percent",
        "seen = column",
    ),
    "select_reads_every_tile": (
        "62",
        answer_to(
            "62", "if (lane == 0) words[tile * kSpacing] = kRunningTotal | (carry + own);", ""
        ),
        "readers_percent",
        "seen = words",
    ),
}

# The exercise, the change to its stage, and the finding's kind or the cause of the wrong result.
NOT_RIGHT = {
    "volatile_for_syncwarp": (
        "05",
        ("    __syncwarp();\n", "", "(T* partial", "(volatile T* partial"),
        "shared_race",
    ),
    "sum_with_a_ceiling": (
        "03",
        (
            "block_sums[blockIdx.x] = partial[0]",
            "block_sums[blockIdx.x] = fmin(double(partial[0]), 1e30)",
        ),
        "range_ends",
    ),
    "state_in_the_top_bits": (
        "18",
        (
            "  publish(words",
            "  if (std::is_integral_v<T>) own = int(own) << 2 >> 2;\n  publish(words",
        ),
        "range_ends",
    ),
    "only_the_left_is_aligned": (
        "32",
        (" | reinterpret_cast<std::uintptr_t>(right)", ""),
        "misaligned_access",
    ),
    "later_vector_wins_a_tie": (
        "34",
        (IS_BETTER, "if (!(least > best.value) && !isnan(best.value))"),
        "tie_order",
    ),
    "later_vector_loses_a_nan": ("34", (IS_BETTER, "if (!(least >= best.value))"), "nan_order"),
    "gives_up_its_tile": (
        "37",
        ("  return end == 0", "  if (closed[end] != 0) return tiles;\n  return end == 0"),
        "overtaken",
    ),
    "barrier_for_the_wait": (
        "68",
        ("landed[newest].arrive_and_wait();", "__syncthreads();"),
        "read_before_wait",
    ),
    "refills_before_it_stores": (
        "68",
        (
            "    fill(slot, ticket);\n",
            "",
            "    __syncthreads();\n#pragma",
            "fill(slot, ticket);\n#pragma",
        ),
        "read_before_wait",
    ),
    "tile_stored_before_it_is_sorted": (
        "82",
        ("= key;\n  __syncthreads();", "= key;"),
        "shared_race",
    ),
    "words_cleared_only_once": (
        "83",
        ("    cudaMemsetAsync(words,", "    if (shift == 0) cudaMemsetAsync(words,"),
        "out_of_bounds",
    ),
    "trusts_an_id": ("41", (" || second >= pairs.id_count", ""), "out_of_bounds"),
    "maximum_from_a_large_number": ("51", ("nothing{-FLT_MAX", "nothing{-1e30F"), "range_ends"),
}

ADDS_ITS_OWN = written(
    "13_blelloch", "tree[place(slot + 1)];", "tree[place(slot)] + input[first + slot];"
)
TEXTBOOK = {
    "exclusive_tree_plus_the_element": ("13", ADDS_ITS_OWN),
    "the_same_padded": (
        "14",
        written("13_blelloch", *ADDS_ITS_OWN.changes, "return slot;", "return slot + slot / 32;"),
    ),
    "one_thread_looks_by_atomics": (
        "25",
        written(
            "25_flags_apart",
            *("flag.load(cuda::memory_order_acquire);", "flag.fetch_add(0);"),
            *("<<<16,", "<<<count,"),
        ),
    ),
    "a_block_for_each_multiprocessor": ("25", written("25_flags_apart", "<<<16,", "<<<4,")),
    "tiles_as_large_as_can_be": ("25", answer_to("25", "= 256", "= 1024")),
}


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


@pytest.mark.parametrize(("number", "kernel", "measure", "text"), SHORT.values(), ids=SHORT)
def test_a_mistake_that_gets_the_right_result_misses_its_target(number, kernel, measure, text):
    result = report(number, kernel)
    assert result.answer is Answer.SHORT_OF_GOAL, result.fault
    (missed,) = [one for one in result.readings if one.missed]
    assert missed.target.measure == measure
    assert text in kernel.text.split("\n")[missed.line - 1]


@pytest.mark.parametrize(
    ("number", "kernel", "name"),
    [(number, answer_to(number, *changes), name) for number, changes, name in NOT_RIGHT.values()],
    ids=NOT_RIGHT,
)
def test_any_other_mistake_is_named(number, kernel, name):
    fault = report(number, kernel).fault
    assert name == (
        fault.findings[0].kind if fault.findings else fault.diagnosis.cause.name.lower()
    )


@pytest.mark.parametrize(("number", "kernel"), TEXTBOOK.values(), ids=TEXTBOOK)
def test_the_textbooks_version_passes(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.PASSED, (result.fault, result.readings)


def test_every_target_says_in_words_which_way_is_better():
    endings = {
        "lower": ("Lower is better.",),
        "higher": ("Higher is better.",),
        "neither": ("More is not better", "between the two bounds"),
    }
    for stage in all_exercises().values():
        for target in exercise_of(stage).targets:
            assert any(words in target.asks for words in endings[target.better])
            assert (target.better == "lower") == (target.at_least is None)


def test_start_says_what_each_target_asks_for(tmp_path):
    printed = " ".join(warpladder("start", "62", "--folder", tmp_path).out.split())
    assert "form one chain, it is 1. Higher is better." in printed
    assert "they all read the first, and it is 100. Lower is better." in printed


def test_check_and_its_json_say_so_too():
    toolchain()
    check = ("check", "00", "--file", answer_to("00").path)
    printed = " ".join(warpladder(*check).out.split())
    targets = json.loads(warpladder(*check, "--json").out)["targets"][1:]  # after the library's
    assert [one["better"] for one in targets] == ["neither", "higher", "lower"]
    assert all(f"{one['label']}: {one['asks']}" in printed for one in targets)


def test_explain_shows_the_chain_broken_with_no_flag():
    toolchain()
    depths = [
        json.loads(warpladder("explain", "25", "--json", *flags).out)["kernels"][0]["block_depth"]
        for flags in ((), ("--order", "forward"))
    ]
    assert depths[0] == 1 < depths[1]
