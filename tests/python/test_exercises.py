"""Every exercise starts unsolved and can be solved, and wrong answers get the right diagnosis."""

import pytest

from kernels_to_check import Kernel, answer_to, library_call, prepare, report, written
from warpladder._catalog.problems import all_problems
from warpladder._catalog.stages import all_stages, find_stage
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.report import Answer

pytestmark = pytest.mark.quick_for(r"\[03|read_whole")

EXERCISES = {stage.number: exercise_of(stage) for stage in all_stages().values()}
# 24 forbids shared memory, which the library's row scan uses.
TOP_STAGES = [one.stages[-1].number for one in all_problems().values() if one.stages]
TOP_STAGES.remove("24")
# 68 asks for asynchronous copies, which the library does not use on so short an input.
TOP_STAGES[TOP_STAGES.index("68")] = "25"

ROUND_UP = "ladder::blocks_for(job.count, kBlockSize)"
TICKET = "static_cast<unsigned>(atomicAdd(words, Word{1}))"
SCORE = "static_cast<float>(scores[target])"
LOSS = f"(row.max - {SCORE}) + logf(row.sum)"
TIE = "left.index < right.index ? left : right"
# stage, the text changed and what replaces it; then the cause, and the smallest failing size.
WRONG = [
    ("00", (ROUND_UP, "std::max<std::size_t>(1, job.count / kBlockSize)"), "dropped_tail", "257"),
    ("00", ("cudaMemsetAsync(job.total, 0, sizeof(T), job.stream);", ""), "unwritten_result", "1"),
    ("03", ("input[index] : T{}", "input[index] : T{1}"), "wrong_identity", "1"),
    ("03", ("stride > 0", "stride > 1"), "dropped_elements", "2"),
    ("03", ("__shared__ T", "__shared__ float"), "element_type", "1"),
    ("04", ("blockDim.x * 2", "blockDim.x"), "counted_twice", "513"),
    ("09", ("if (tail + start < count) sum += input[tail + start];", ""), "dropped_tail", "1"),
    ("09", ("if (start < head) sum += input[start];", ""), "misaligned_start", "1"),
    ("10", ("atomicInc(&arrivals, gridDim.x - 1)", "atomicAdd(&arrivals, 1U)"),
     "stale_state", None),
    ("11", ("more ? 0.5 : 0", "0"), "final_rounding", "3"),
    ("12", ("  launch(job.in_place(totals, tiles));\n", ""), "lost_carry", "513"),
    ("13", ("stride > 0", "stride > 1"), "wrong_steps", "3"),
    ("15", ("if (threadIdx.x % 32 >= distance) value", "value"), "counted_twice", "1"),
    ("25", ("running == 0;", "back <= 32;"), "long_wait", None),
    ("25", ("back += 32", "back += 31"), "long_wait", None),
    ("27", ("back <= before &&", "back <= min(before, 1U) &&"), "long_wait", None),
    ("29", ("own + left[kRows - 1]", "own"), "lost_diagonal", "161x33"),
    ("20", ("] = sum;", "] = sum - input[row * columns + column];"), "exclusive_scan", "1x1"),
    ("20", ("row * columns + column", "column * rows + row"), "wrong_direction", "2x2"),
    ("24", ("carry += __shfl", "carry = __shfl"), "lost_carry", "1x65"),
    ("31", ("const Square<T> high = left > right ? left : right;", "const T gap = left - right;",
            "(high - low) * (high - low)", "Square<T>(gap) * gap"), "wrap_around", "1"),
    ("31", (">(*total)", ">(static_cast<unsigned>(*total))"), "overflow", None),
    ("31", ("10 * log10", "20 * log10"), "decibels", "1"),
    ("33", (TIE, "right"), "tie_order", "256"),
    ("33", ("best{input[0], 0}", "best{0, 0}"), "wrong_identity", "1"),
    ("33", ("isnan(left.value) != isnan(right.value)", "false"), "nan_order", "4"),
    ("35", (">= threshold", "> threshold"), "comparison", "5"),
    ("35", ("{range->end > 0,", "{true,"), "no_match", "1"),
    ("41", ("first != second && ", ""), "same_id_twice", "2"),
    ("41", ("!= index || lowest", "!= index && lowest"), "list_order", "5"),
    ("50", ("max, -FLT_MAX,", "fmaxf(max, 0), 0.0F,"), "overflow", "2x1"),
    ("51", ("left.sum * __expf(left.max - max)", "left.sum"), "not_rescaled", "1x2"),
    ("52", (": -INFINITY", ": 0"), "wrong_sum", "1x1"),
    ("51", ("nothing{-FLT_MAX, 0}", "nothing{-INFINITY, 0}"), "wrong_sum", "1x1"),
    ("54", (" + apart * moved * left.count", ""), "wrong_moments", "1x2"),
    ("54", ("fmaxf(count, 1)", "count"), "wrong_moments", "1x1"),
    ("54", ("row.count + epsilon", "row.count"), "no_epsilon", "1x1"),
    ("54", ("weight[column]", "weight[threadIdx.x]"), "weight_and_bias", "1x33"),
    ("55", ("along.plain + held", "held"), "one_row", "1x1"),
    ("55", ("part < count; part += 32", "part < 1; part += 32"), "several_rows", "2x1"),
    ("55", ("add({held.gradient(i), ", "add({held.g(i, weight), "), "weight", "1x1"),
    ("55", ("Sums along{};", "", "Sums down[", "Sums along{}, down["), "next_row", None),
    ("55", ("if (other != own)", "if (false)"), "long_row", None),
    ("55", ("job.columns == 0", "job.rows * job.columns == 0"), "no_rows", "0x1"),
    ("56", (LOSS, f"row.max + logf(row.sum) - {SCORE}"), "large_scores", None),
    ("56", (LOSS, f"-logf(expf({SCORE} - row.max) / row.sum)"), "underflow", "1x2"),
    ("56", ("own{-FLT_MAX, 0}", "own{-INFINITY, 0}"), "wrong_sum", "1x1"),
    ("56", ("kIgnoredClass ? 0", "kIgnoredClass ? NAN"), "ignored_class", "1x1"),
    ("56", ("std::int64_t target", "int target"), "class_out_of_range", "3x1"),
    ("60", ("value >= level", "value > level", "] >= level", "] > level"), "comparison", "4"),
    ("61", ("(1U << lane) - 1", "(2U << lane) - 1"), "wrong_ranks", "5"),
    ("61", ("first + load * 32 < count && values", "values"), "padding_kept", None),
    ("64", ("bin < kBins; bin += kBlockSize) {", "bin < 255; bin += kBlockSize) {"),
     "high_bins", "1"),
    ("66", ("starts != nullptr ? starts[row] : T{}", "T{}"), "ignored_start", "1x1"),
    ("67", ("later.a * earlier.b + later.b", "earlier.a * later.b + earlier.b"),
     "wrong_steps", "1x2"),
    ("67", ("so_far.a * state + so_far.b", "state + so_far.b"), "lost_carry", "1x35"),
    ("70", ("sum += input[index];\n  sums[segment] = sum;", "sums[segment] = sum += input[index];"),
     "empty_segment", None),
    ("71", ("for (unsigned index = start + lane; index < end; index += 32)",
            "if (const unsigned index = start + lane; index < end)"), "long_segment", None),
    ("72", ("while (first + item == end)", ""), "empty_segment", None),
    ("73", ("earlier.sum + later.sum, earlier.has_head", "earlier.sum + later.sum, false"),
     "dropped_elements", None),
    ("73", ("if (!own.has_head) publish", "publish"), "long_segment", None),
    ("73", ("later.has_head ? later : Stretch<T>{earlier.sum + later.sum, earlier.has_head}",
            "{earlier.sum * !later.has_head + later.sum, earlier.has_head || later.has_head}"),
     "leak", None),
    ("80", ("all_zeros + (index", "count - 1 - (index", "(place < count)", "(index < count)"),
     "unstable_pass", "2"),
    ("81", ("take_place(next[warp], key, shift)",
            "atomicAdd(&next[warp][(key >> shift) % kDigits], 1U)"), "unstable_pass", None),
    ("81", ("(job.bits - shift) % 16 == 8", "shift % 16 == 8"), "fewer_bits", "1"),
    ("81", ("if (place < count)", "if (place < count && (shift < 24 || key != ~0U))"),
     "largest_key", "3"),
]  # fmt: skip

# stage, the change; then the finding's kind, and text on the line that it names.
FAULTY = [
    ("03", ("    __syncthreads();\n  }", "  }"), "shared_race", "partial[thread + stride]"),
    ("03", ("index < count ?", "index <= count ?"), "out_of_bounds", "input[index]"),
    ("08", ("T sum{};", "T sum;"), "uninitialised_local_read", "sum += first"),
    ("16", ("item < Width; ++item", "item <= Width; ++item"), "out_of_bounds", "item <= Width"),
    ("00", ("atomicAdd(total, input[index])", "*total += input[index]"), "global_race", "+="),
    ("31", ("atomicAdd(total, sum)", "*total += sum"), "global_race", "*total +="),
    ("10", ("atomicInc(&arrivals, gridDim.x - 1) ==", "blockIdx.x =="),
     "global_race", "sum += block_sums"),
    ("12", ("row = 1 - row", "row = 0"), "shared_race", "sums[row]"),
    ("18", ("cudaMemsetAsync(words,", "(void)(words,"), "uninitialised_global_read", "atomicAdd"),
    *((number, (TICKET, "blockIdx.x"), "never_ends", "seen") for number in ("18", "25", "29")),
    ("53", ("cluster.sync();  // every", "__syncthreads();  //"), "shared_race", "map_shared_rank"),
    ("53", ("cluster.sync();  // no block", "//"), "shared_race", "map_shared_rank"),
    ("55", ("__syncthreads();  // the sums", "//"), "shared_race", "of_warps["),
    ("56", (" && static_cast<std::size_t>(target) < columns", ""), "out_of_bounds", "[target]"),
    ("61", ("if (tile > 0) start += running[tile - 1];", ""), "global_race", "output["),
    ("62", ("running == 0;", "back <= 32;"), "global_race", "output["),
    ("63", ("atomicAdd(&counts[value], Count{1})", "++counts[value]"), "global_race", "++counts"),
    ("64", ("= 0;\n  __syncthreads();", "= 0;"), "shared_race", "bins["),
    ("72", ("  atomicAdd(&sums[segment], sum);\n}", "  sums[segment] += sum;\n}"),
     "global_race", "sums[segment]"),
    ("73", ("atomicOr(&flags[head / 32], 1U << head % 32)", "flags[head / 32] |= 1U << head % 32"),
     "global_race", "flags[head"),
    ("73", ("if (head < offsets[segment + 1]) ", ""), "out_of_bounds", "flags[head"),
    ("81", ("  __syncwarp();\n  if (alike", "  if (alike"), "shared_race", "next[digit]"),
    ("83", ("tile = atomicAdd(words, 1U)", "tile = blockIdx.x"), "never_ends", "seen"),
    ("01", ("stride *= 2", "stride *= 1"), "never_ends", None),
    ("00", ("cudaMemsetAsync(", "for (volatile int on = 1; on;) {} (void)("), "never_ends", "for"),
]  # fmt: skip


def given_for(number):
    exercise = EXERCISES[number]
    of_another_problem = exercise.starts_from != exercise.stage.builds_on
    return Kernel(exercise.starting_point, answers=number if of_another_problem else "")


@pytest.fixture(scope="module", autouse=True)
def built_side_by_side(request):
    prepare(request)


def each(kernel_for, numbers=EXERCISES):
    cases = [pytest.param(number, kernel_for(number), id=number) for number in numbers]
    return pytest.mark.parametrize(("number", "kernel"), cases)


def changed(cases, last):
    cases = [
        pytest.param(number, answer_to(number, *changes), name, more, id=f"{number}-{name}")
        for number, changes, name, more in cases
    ]
    return pytest.mark.parametrize(("number", "kernel", "name", last), cases)


@each(given_for)
def test_the_starting_point_compiles_and_fails(number, kernel):
    result = report(number, kernel)
    if kernel.answers:
        assert result.answer is Answer.WRONG, result.fault
        assert result.fault.diagnosis.cause.name == "WRONG_DIRECTION"
    elif find_stage(number).builds_on:
        assert result.answer is Answer.SHORT_OF_GOAL, result.fault
        assert all(reading.line for reading in result.readings if reading.missed)
    else:
        assert result.answer is Answer.WRONG, result.fault
        assert result.fault.diagnosis.cause.name == "UNWRITTEN_RESULT"


@each(answer_to)
def test_the_reference_passes(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.PASSED, (result.fault, result.readings)


@pytest.mark.parametrize("number", EXERCISES)
def test_a_stage_can_be_read_whole_and_is_the_only_answer_in_its_folder(number):
    kernel = find_stage(number).kernel
    assert len(kernel.read_text().splitlines()) <= 120
    assert {path.name for path in kernel.parent.glob("*.cuh")} <= {"kernel.cuh", "skeleton.cuh"}


@each(library_call, TOP_STAGES)
def test_the_library_meets_the_counts_but_calling_it_is_no_answer(number, kernel):
    result = report(number, kernel)
    assert result.answer is Answer.SHORT_OF_GOAL, result.fault
    (missed,) = [one for one in result.readings if one.missed and one.target.needs_counts]
    assert missed.target.measure.startswith("library")
    assert "warpladder::" in kernel.text.split("\n")[missed.line - 1]


@changed(WRONG, "size")
def test_a_wrong_answer_gets_its_cause_and_smallest_size(number, kernel, name, size):
    result = report(number, kernel)
    assert result.answer is Answer.WRONG, result.fault
    diagnosis = result.fault.diagnosis
    assert diagnosis.cause.name.lower() == name
    assert size in (None, diagnosis.smallest.input.size)


@pytest.mark.parametrize(
    ("number", "kernel"),
    [("54", written("54_shifted_sums", "= input[row * columns];", "= 0;", "= double", "= float"))],
)
def test_the_school_formula_for_the_variance_fails_only_far_from_zero(number, kernel):
    assert report(number, kernel).fault.diagnosis.cause.name == "CANCELLATION"


@changed(FAULTY, "text")
def test_a_fault_is_a_finding_in_the_learners_file(number, kernel, name, text):
    result = report(number, kernel)
    assert result.answer is Answer.FINDING
    finding = result.fault.findings[0]
    assert (finding.kind, finding.place.file) == (name, kernel.path)
    assert text is None or text in kernel.text.split("\n")[finding.place.line - 1]


@pytest.mark.parametrize(
    ("number", "kernel", "measure", "text"),
    [
        ("03", answer_to("02"), "bank_conflicts", "partial[slot] +="),
        ("03", answer_to("01"), "shared_lanes_per_request", "partial[thread] +="),
        ("05", answer_to("04"), "barriers_per_warp", "    __syncthreads"),
        ("06", answer_to("05"), "mentions", "blockDim"),
        ("07", answer_to("08"), "library_lines", "block_reduce"),
        ("14", answer_to("13"), "wavefronts_per_shared_request", "sums[slot] +="),
        ("23", answer_to("21"), "launches", "transpose<<<"),
    ],
)
def test_a_missed_target_names_the_line_to_look_at(number, kernel, measure, text):
    (missed,) = [one for one in report(number, kernel).readings if one.missed]
    assert missed.target.measure == measure
    assert text in kernel.text.split("\n")[missed.line - 1]


@pytest.mark.parametrize(("number", "kernel"), [("13", answer_to("13", "thread > 0 && ", ""))])
def test_an_unsigned_index_below_zero_is_one_finding_that_names_its_array(number, kernel):
    (finding,) = report(number, kernel).fault.findings
    assert "byte -4 of the shared variable `sums`" in finding.message
    assert "below zero" in finding.cure


@pytest.mark.parametrize(
    ("number", "kernel"), [("25", answer_to("25", "#include <warpladder/warp_reduce.cuh>", ""))]
)
def test_a_helper_without_its_header_is_told_which(number, kernel):
    fault = report(number, kernel).fault
    assert fault.compiler_output.endswith("needs #include <warpladder/warp_reduce.cuh>")
    assert not fault.may_be_valid_cuda
