"""Unset locals, indices past locals, overflows, short dynamic shared memory, division by zero."""

import pytest

from simulated import case_names, marked, run_case

LOCALS, INDICES, RIGHT = "local_faults.cu", "index_faults.cu", "right_locals.cu"

WORDS = {
    "accumulator": "`sum` is read before it is set, and thread 0 of block 0 gives an atomic",
    "one_path": "`result` is read before it is set, and thread 31 of block 0 stores",
    "declared_again": "`carried`",
    "maximum": "`best`",
    "standard_maximum": "`best`",
    "member_decides": "`best.value`",
    "branch_not_taken": "takes a branch",
    "loop_counter": "`index`",
    "as_an_index": "uses an address",
    "as_a_pointer": "`pointer`",
    "element": "`counts[1][3]`",
    "through_a_reference": "`total`",
    "large_struct_by_value": "`moments.squares`",
    "small_struct_by_value": "`point.z`",
    "computed_member_in_a_copy": "`sum.w`",
    "half_accumulator": "`sum`",
    "from_another_lane": "`own`",
    "through_shared_memory": "`own`",
    "vote": "`keeps`",
    "in_a_lambda": "`bits` is read before it is set, and thread 0 of block 0 prints",
    "one_past_the_end": "writes `kept[4]`, which is out of bounds: the local array `kept` has 4",
    "one_before_the_start": "`kept[-1]`",
    "through_a_pointer": "reads `values[3]`",
    "far_past_the_end": "`values[41]`",
    "vector_over_a_locals_end": "16 bytes at byte 16 of the local variable `values` (24 bytes)",
    "past_a_member": "`stack.items[4]`",
    "past_a_row": "`tile[1][4]`, which is out of bounds: the local array `tile[1]` has 4",
    "past_the_last_row": "`tile[3]`",
    "outside_the_sample": "of block 12345 writes `kept[4]`",
    "signed_product": "`row * pitch` does not fit in a signed 32-bit integer",
    "unsigned_product": "`row * pitch` does not fit in 32 bits, so it leads to byte 0 of",
    "wraps_into_a_small_array": "`row * pitch` does not fit in 32 bits",
    "signed_sum": "`start + step` at line",
    "unsigned_sum": "and not to byte 4294967302",
    "in_a_function": "`row * pitch` at line",
    "before_a_division": "`part * count` does not fit",
    "cut_to_an_int": "`start + threadIdx.x` at line",
    "overflow_outside_the_sample": "if it overflows",
    "no_third_argument": "third argument gives 0 bytes of dynamic shared memory, "
    "and the kernel needs 512",
    "third_argument_in_elements": "gives 128 bytes of dynamic shared memory, "
    "and the kernel needs 512",
    "room_for_one_half": "byte 256 of the extern __shared__ array `halves`",
    "short_in_a_cluster": "`everyones`, which is out of bounds: the launch's third argument gives "
    "16 bytes of dynamic shared memory, and the kernel needs at least 20",
    # The processor's own trap could not name the divisor.
    "quotient_by_zero": "divides an integer by zero: the divisor is `count`",
    "remainder_by_zero": "the divisor is `count - 1`",
    "by_zero_outside_the_sample": "the divisor is `distance`",
}


@pytest.mark.parametrize(
    ("file", "case"), [(file, case) for file in (LOCALS, INDICES) for case in case_names(file)]
)
@pytest.mark.quick_for(r"-(accumulator|through_a_pointer)\]")
def test_each_bug_is_named_once_at_its_line(file, case):
    result = run_case(file, case, sampling=case.endswith("outside_the_sample"))
    assert [(one.kind, one.place) for one in result.findings] == [marked(file, case)]
    assert WORDS[case] in result.findings[0].message
    assert result.status != 3, "an EXPECT failed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "case", "cure", "lines_on"),
    [
        (LOCALS, "accumulator", "= 0;", 1),
        (INDICES, "signed_sum", "size_t", -2),
        (INDICES, "no_third_argument", "third argument", 7),
    ],
)
def test_a_finding_has_its_cure_and_its_second_line(file, case, cure, lines_on):
    (finding,) = run_case(file, case).findings
    assert cure in finding.cure
    assert finding.other.line == finding.place.line + lines_on


@pytest.mark.slow
@pytest.mark.parametrize("counting", [True, False])
@pytest.mark.parametrize("case", case_names(RIGHT))
def test_right_code_gives_no_finding(case, counting):
    result = run_case(RIGHT, case, counting=counting)
    assert (result.status, result.findings) == (0, [])
