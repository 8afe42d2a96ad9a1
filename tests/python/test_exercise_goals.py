"""A goal tests its exercise's idea: other right answers pass it, and ways round the idea do not."""

import re

import pytest

from kernels_to_check import Kernel, answer_to, prepare, report, written
from warpladder._catalog.stages import all_stages
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Answer

pytestmark = pytest.mark.slow

EXERCISES = {stage.number: exercise_of(stage) for stage in all_stages().values()}

ONE_MATCH = (
    "alike = 0xffffffffU",
    "alike = __match_any_sync(~0U, digit)",
    "bit < kDigits",
    "false",
)
# A number is the reference of that exercise, and a name is a file in tests/exercises.
OTHER_WAYS = {
    "00": (
        "00_grid_stride",
        answer_to("00", "= 256", "= 96", "input[index]", "input[count - 1 - index]"),
    ),
    "01": ("02", "03"),
    "02": ("03", "04"),
    "03": ("04", "05"),
    "04": ("07", "07_warps_alone"),
    "05": ("07", "07_warps_alone"),
    "06": ("07", "07_warps_alone"),
    "07": (
        "07_warps_alone",
        answer_to("07", "= 256", "= 128", "__shfl_down_sync", "__shfl_xor_sync"),
    ),
    "08": ("09", "10"),
    "09": ("10", "10_last_warp"),
    "10": ("10_last_warp", "10_one_fence"),
    "11": (
        "11_bins_in_registers",
        answer_to(
            "11",
            *("[16][kBlockSize]", "[kBlockSize][16]"),
            *("bin : bins) bin[threadIdx.x] = 0", "bin : bins[threadIdx.x]) bin = 0"),
            *("bins[exponent / 16][threadIdx.x]", "bins[threadIdx.x][exponent / 16]"),
            *(
                "bins[threadIdx.x][(thread + threadIdx.x) % kBlockSize]",
                "bins[thread][threadIdx.x]",
            ),
        ),
    ),
    "12": ("13", "15"),
    "13": ("14", "13_blelloch"),
    "14": (
        written("13_blelloch", "return slot;", "return slot + slot / 32;"),
        answer_to("14", "slot + slot / 32", "slot ^ (slot / 32)"),
    ),
    "15": (
        answer_to("15", "= 256", "= 1024"),
        answer_to(
            "15",
            *("if (warp == 0) {", "if (false) {"),
            "return warp > 0 ? totals[warp - 1] + value : value;",
            "for (unsigned other = 0; other < warp; ++other) value += totals[other]; return value;",
        ),
    ),
    "16": ("17", answer_to("16", "kPerThread = 32", "kPerThread = 4")),
    "17": ("18", "25_flags_apart"),
    "18": ("25_own_totals_only", "25_flags_apart"),
    "20": ("23", "24"),
    "21": ("23", "24"),
    "22": ("22_warp_per_row", answer_to("22", "= 32", "= 128", "sum += tex", "sum = sum + tex")),
    "23": ("24", "22_warp_per_row"),
    "24": (
        "22_warp_per_row",
        answer_to("24", "kRowsPerBlock = 4", "kRowsPerBlock = 1", "Flight = 16", "Flight = 1"),
    ),
    "25": ("25_flags_apart", "25_whole_block_looks"),
    "26": ("27", "27_last_row_above"),
    "27": ("27_bands", answer_to("27", "kRowsPerWarp = 20", "kRowsPerWarp = 2")),
    "28": (
        "28_own_scans",
        answer_to("28", "row_scan", "first", "column_scan", "row_scan", "first", "column_scan"),
    ),
    "29": ("29_bands", answer_to("29", "kRowsPerWarp = 20", "kRowsPerWarp = 4")),
    "30": (
        "30_doubles",
        answer_to("30", "= 256", "= 64", "unsigned, double", "std::uint64_t, double"),
    ),
    "31": ("32", "32_vector_per_thread"),
    "32": (
        "32_vector_per_thread",
        written(
            "32_vector_per_thread",
            "      const unsigned gaps = __vabsdiffu4(one.four[word], other.four[word]);\n",
            "const unsigned a = one.four[word], b = other.four[word];",
            "__dp4a(gaps, gaps, 0U)",
            "__dp4a(a, a, __dp4a(b, b, 0U)) - 2 * __dp4a(a, b, 0U)",
        ),
    ),
    "33": ("34", "34_packed_keys"),
    # The second starts every thread from element 0, as the exercise's starting point does.
    "34": (
        "34_packed_keys",
        answer_to("34", "best{INFINITY, 0};\n  if (start", "best{input[0], 0};\n  if (start"),
    ),
    "35": ("37", "37_host_rounds"),
    "36": ("36_votes", answer_to("36", "= 256", "= 64", "8 * kBlockSize", "kBlockSize")),
    "37": ("37_host_rounds", "37_two_searches"),
    "40": ("41", "42_open_list"),
    "41": ("42_slices", "42_open_list"),
    "42": ("42_open_list", "42_slices"),
    "50": ("50_warp_per_row", "52"),
    "51": ("50_warp_per_row", "52"),
    "52": ("53", answer_to("52", "kPerThread = 32", "kPerThread = 8")),
    "53": (
        answer_to("53", "kBlockSize = 512", "kBlockSize = 1024"),
        answer_to(
            "53",
            *("__shared__ Part shown;", "__shared__ Part told[8];"),
            *("  if (threadIdx.x == 0) shown = own;\n", ""),
            *("  own = nothing;\n  if", "  if"),
            "own = *cluster.map_shared_rank(&shown, threadIdx.x);",
            "cluster.map_shared_rank(told, threadIdx.x)[cluster.block_rank()] = own;",
            "reduce_for_all(own, nothing, Merge{});\n\n",
            "reduce_for_all(threadIdx.x < cluster.num_blocks() ? Part(told[threadIdx.x]) "
            ": Part(nothing), nothing, Merge{});",
        ),
    ),
    "54": ("54_shifted_sums", written("54_shifted_sums", "= input[row * columns];", "= 0;")),
    "55": (
        "55_warp_per_row",
        answer_to("55", "aligned = (starts", "aligned = false && (starts", "1024", "256"),
    ),
    "56": ("56_warp_per_row", answer_to("56", "kBlockSize = 256", "kBlockSize = 1024")),
    "60": (
        answer_to("60", "= 256", "= 96"),
        answer_to("60", "std::uint8_t", "std::uint32_t"),
    ),
    "61": (
        answer_to("61", "kPerThread = 16", "kPerThread = 1"),
        answer_to(
            "61",
            "= 256",
            "= 64",
            "votes[load] & ((1U << lane) - 1)",
            "votes[load] << 1 << (31 - lane)",
        ),
    ),
    "62": (
        answer_to("62", "kPerThread = 16", "kPerThread = 4"),
        answer_to("62", "= 256", "= 1024"),
    ),
    "63": ("64", "65"),
    "64": ("65", answer_to("64", "= 1024", "= 96")),
    "65": (
        answer_to("65", "(lane + copy) % 32", "copy"),
        answer_to("65", "= 1024", "= 256", "&bins[value][lane]", "&bins[value][31 - lane]"),
    ),
    "66": ("67", "67_block_per_row"),
    "67": ("67_block_per_row", answer_to("67", "kLoadsInFlight = 8", "kLoadsInFlight = 1")),
    "68": ("68_two_slots", answer_to("68", "kSlots = 4", "kSlots = 3", "kLead = 2", "kLead = 1")),
    "70": ("71", "72"),
    "71": (
        answer_to("71", "= 128", "= 32"),
        answer_to("71", "start + lane", "start + 31 - lane", "= 128", "= 512"),
    ),
    "72": ("72_share_for_each_warp", answer_to("72", "= 256", "= 128", "= 15", "= 8")),
    "73": (
        answer_to("73", "kBlockSize = 256", "kBlockSize = 64"),
        answer_to("73", "if (head < offsets[segment + 1])", "if (head < offsets[segments])"),
    ),
    "80": ("80_flag_per_key", answer_to("80", "kPerThread = 16", "kPerThread = 8")),
    "81": ("82", answer_to("81", *ONE_MATCH)),
    "82": ("83", answer_to("82", *ONE_MATCH, "kPerThread = 32", "kPerThread = 8")),
    "83": (answer_to("83", *ONE_MATCH), answer_to("83", "kPerThread = 32", "kPerThread = 8")),
}

FIT = "ladder::blocks_that_fit(kBlockSize)"
SCANS = {
    "row_scan": ("20", "kDown = true", "kDown = false"),
    "scan": ("25", "kDown = true", "kDown = false"),
    "column_scan": ("26", "kAlong = true", "kAlong = false"),
    "summed_area": ("28",),
}


def scan_in_one_block(problem, *more):
    number, *changes = SCANS[problem]
    return written("28_one_block", *changes, *more, answers=number)


def by_first_thread(number, start, step):
    """The first thread of each block walks over all of its block's share."""
    return answer_to(
        number,
        start,
        "std::size_t{blockIdx.x}",
        step,
        "gridDim.x",
        "index < count",
        "index < count && threadIdx.x == 0",
    )


OWN_START = "std::size_t{blockIdx.x} * kBlockSize + threadIdx.x"
STRIDE = "std::size_t{gridDim.x} * kBlockSize"
SERIAL = {
    "sum": written("01_no_tree"),
    "exact_sum": answer_to(
        "11",
        *("kLoads = 2", "kLoads = 1"),
        *("first = start;", "first = threadIdx.x == 0 ? blockIdx.x : vector_count;"),
        *("+= gridDim.x * kLoads * kBlockSize", "+= gridDim.x"),
    ),
    "psnr": by_first_thread("31", OWN_START, STRIDE),
    "argmin": answer_to(
        "33",
        OWN_START,
        "blockIdx.x",
        STRIDE,
        "gridDim.x",
        "index < count;\n",
        "index < count && threadIdx.x == 0;\n",
    ),
    "threshold": answer_to(
        "36",
        OWN_START,
        "blockIdx.x",
        STRIDE,
        "gridDim.x",
        "index < count;\n",
        "index < count && threadIdx.x == 0;\n",
    ),
    "matching": written("40_one_thread"),
    "softmax": written("50_warp_per_row", "kLanes = 32", "kLanes = 1"),
    "layer_norm": written("54_shifted_sums", "kLanes = 32", "kLanes = 1"),
    "layer_norm_backward": written("55_warp_per_row", "kLanes = 32", "kLanes = 1"),
    "cross_entropy": written(
        "56_warp_per_row", "kLanes = 32", "kLanes = 1", "float sum", "double sum"
    ),
    "select": written("60_one_thread"),
    "segment_sum": answer_to("70", "kBlockSize = 128", "kBlockSize = 1"),
    "segment_scan": written("73_thread_per_segment"),
    "sort": written("80_one_thread"),
    "histogram": answer_to(
        "63",
        *("  const std::size_t start = ", "  if (threadIdx.x > 0) return;\n  const auto start = "),
        *(OWN_START, "std::size_t{blockIdx.x}", STRIDE, "gridDim.x", "<<<blocks,", "<<<16,"),
    ),
    "recurrence": answer_to("66", "kBlockSize = 32", "kBlockSize = 1"),
    **{problem: scan_in_one_block(problem, "kWorkers = 512", "kWorkers = 1") for problem in SCANS},
}
ONE_BLOCK = {
    "sum": answer_to("10", "= 256", "= 1024", FIT, "1U"),
    "exact_sum": answer_to("11", "<<<blocks,", "<<<1,"),
    "psnr": answer_to("32", "= 256", "= 1024", FIT, "1U"),
    "argmin": answer_to("34", "= 256", "= 1024", FIT, "1U"),
    "threshold": answer_to("37", "= 512", "= 1024", FIT, "1U"),
    "matching": written("40_one_thread", "<<<4, 256", "<<<1, 1024"),
    "softmax": written("50_warp_per_row", "<<<64,", "<<<1,"),
    "layer_norm": written("54_shifted_sums", "<<<64,", "<<<1,"),
    "layer_norm_backward": written("55_warp_per_row", "kBlocks = 32", "kBlocks = 1"),
    "cross_entropy": written("56_warp_per_row", "<<<64,", "<<<1,"),
    "select": written("60_one_thread", "<<<4, 256", "<<<1, 1024"),
    "segment_sum": answer_to(
        "70",
        *("  const std::size_t segment = " + OWN_START + ";\n", ""),
        "if (segment >= segments) return;",
        "for (std::size_t segment = threadIdx.x; segment < segments; segment += kBlockSize) {",
        *("sums[segment] = sum;", "sums[segment] = sum; }", "<<<blocks,", "<<<1,"),
    ),
    "segment_scan": written("73_thread_per_segment", "<<<16, 64", "<<<1, 1024"),
    "sort": written("80_one_thread", "<<<4, 256", "<<<1, 1024"),
    "histogram": answer_to("65", FIT, "1U"),
    "recurrence": written("67_block_per_row", "<<<128,", "<<<1,"),
    **{problem: scan_in_one_block(problem) for problem in SCANS},
}

WAIT_FOR_RUNNING_TOTAL = ("while (seen == kNothing)", "while (seen < kRunningTotal)")
EACH_ELEMENT = (
    "    T least = vector.x;\n"
    "    for (const T other : others) least = is_better(other, least) ? other : least;\n"
    "    if (is_better(least, best.value)) best = {least, head + 4 * index};"
)
FOUR = (
    "const T four[] = {vector.x, others[0], others[1], others[2]};\n"
    "for (unsigned at = 0; at < 4; ++at) "
)
# The exercise, an answer that is right but misses the idea, and a measure that shows it.
BESIDE_THE_POINT = {
    "every_thread_adds_all": (
        "03",
        written("01_no_tree", "kAdders = 1", "kAdders = 256"),
        "work_per_element",
    ),
    "one_thread_adds_all": ("06", written("01_no_tree"), "depth_in_a_block"),
    "chain_of_running_totals": (
        "25",
        answer_to("25", *WAIT_FOR_RUNNING_TOTAL),
        "hand_overs_side_by_side",
    ),
    "chain_of_small_tiles": (
        "25",
        written("25_flags_apart", "while (state == 0)", "while (state != 2)"),
        "hand_overs_side_by_side",
    ),
    "three_passes_in_one_launch": ("51", answer_to("50"), "bytes_read_per_element"),
    "rows_read_twice": (
        "55",
        written(
            "55_warp_per_row",
            *("slot < kHeld ? held_z[slot] : ", "", "slot < kHeld ? held_g[slot] : ", ""),
        ),
        "bytes_read_per_element",
    ),
    "columns_added_by_atomics": (
        "55",
        written(
            "55_warp_per_row",
            *(
                "(slot < kHeld ? held_of_bias[slot] : of_bias[at]) += dy",
                "atomicAdd(of_bias + at, dy)",
            ),
            *("of_bias[at] = held_of_bias[slot];", ""),
        ),
        "global_atomics_per_1000",
    ),
    "maximum_in_a_pass_of_its_own": (
        "56",
        written(
            "56_warp_per_row",
            "  float sum = 0;\n",
            "for (std::size_t at = threadIdx.x; at < columns; at += kLanes) "
            "max = fmaxf(max, static_cast<float>(scores[row * columns + at]));\nfloat sum = 0;\n",
        ),
        "bytes_read_per_element",
    ),
    "copies_the_wrong_way_round": (
        "65",
        answer_to(
            "65",
            *("[kBins][32]", "[32][kBins]", "[bin][lane]", "[lane][bin]"),
            *("[value][lane]", "[lane][value]", "[bin][(lane + copy) % 32]", "[copy][bin]"),
        ),
        "wavefronts_per_shared_atomic",
    ),
    "lanes_queue_at_one_sum": (
        "72",
        answer_to("72", "if (__all_sync(", "if (false && __all_sync("),
        "atomics_per_1000",
    ),
    "ranks_by_the_order_of_atomics": (
        "81",
        answer_to(
            "81",
            "take_place(next[warp], key, shift);",
            "(__syncwarp(), atomicAdd(&next[warp][(key >> shift) % kDigits], 1U));",
        ),
        "votes_per_1000",
    ),
    "thread_per_column": ("27", answer_to("26", "= 32", "= 512"), "depth_in_a_block"),
    "bytes_one_by_one": (
        "32",
        answer_to(
            "32",
            "sum = __dp4a(four, four, sum);",
            "for (int at = 0; at < 32; at += 8) sum += (four >> at & 255) * (four >> at & 255);",
        ),
        "work_per_element",
    ),
    "pair_for_each_element": (
        "34",
        answer_to(
            "34",
            EACH_ELEMENT,
            FOUR + "best = KeepSmaller{}(best, Pair<T>{four[at], head + 4 * index + at});",
        ),
        "indices_per_element",
    ),
    "index_for_each_element": (
        "34",
        answer_to(
            "34",
            EACH_ELEMENT,
            FOUR + "if (is_better(four[at], best.value)) "
            "{ best.value = four[at]; best.index = head + 4 * index + at; }",
        ),
        "indices_per_element",
    ),
}


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


def kernel_named(way):
    if isinstance(way, Kernel):
        return way
    return answer_to(way) if way.isdigit() else written(way)


def each(cases):
    cases = [pytest.param(number, kernel, id=number) for number, kernel in cases]
    return pytest.mark.parametrize(("number", "kernel"), cases)


def resized(exercise):
    """The starting point with its block or tile as large as it can be."""
    found = re.search(
        r"k(?:BlockSize|Tile|RowsPerBlock) = (\d+)", exercise.starting_point.read_text()
    )
    size = {"24": 16}.get(exercise.stage.number, 1024)
    return found and Kernel(
        exercise.starting_point, (found[0], found[0].replace(found[1], str(size)))
    )


def test_every_exercise_has_two_other_answers():
    assert set(OTHER_WAYS) == set(EXERCISES)
    for number, ways in OTHER_WAYS.items():
        assert len({kernel_named(way).text for way in (number, *ways)}) == 3


@each((number, kernel_named(way)) for number, ways in OTHER_WAYS.items() for way in ways)
def test_another_right_answer_passes(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.PASSED, (
        result.fault,
        [one for one in result.readings if one.missed],
    )


@each(
    (number, resized(one))
    for number, one in EXERCISES.items()
    if one.stage.builds_on and resized(one)
)
def test_the_starting_point_with_another_constant_falls_short(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.SHORT_OF_GOAL, result.fault


@each((number, SERIAL[one.stage.problem]) for number, one in EXERCISES.items())
def test_a_serial_loop_falls_short(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.SHORT_OF_GOAL, result.fault


@each((number, ONE_BLOCK[one.stage.problem]) for number, one in EXERCISES.items())
def test_a_single_block_falls_short(number, kernel):
    result = report(number, kernel)
    assert "busiest_block_percent" in {
        one.target.measure for one in result.readings if one.missed
    }, result.fault


@pytest.mark.parametrize(
    ("number", "kernel", "measure"), BESIDE_THE_POINT.values(), ids=BESIDE_THE_POINT
)
def test_a_right_answer_that_misses_the_idea_is_told_why(number, kernel, measure):
    result = report(number, kernel)
    assert measure in {one.target.measure for one in result.readings if one.missed}, (
        result.fault,
        result.readings,
    )


def test_a_goal_that_searches_the_source_says_so():
    for exercise in EXERCISES.values():
        searches = not all(target.needs_counts for target in exercise.targets)
        assert searches == ("searches the source" in (exercise.checked_instead or ""))
