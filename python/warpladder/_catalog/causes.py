"""The usual reasons for a wrong result. Their names appear in `check --json`."""

from enum import Enum


class Cause(Enum):
    """A member's value is the advice. A problem adds its own causes in a subclass."""


class Usual(Cause):
    UNWRITTEN_RESULT = (
        "The result is never written, or is made from memory that was never cleared. The output "
        "and the scratch memory start as garbage."
    )
    WRONG_IDENTITY = (
        "The value that a thread starts from, or uses past the end of the input, changes the "
        "result. It must be one that cannot: 0 for a sum, one of the elements for a minimum."
    )
    DROPPED_TAIL = (
        "A round size is right and one element fewer is wrong, so the last, partial block, tile "
        "or vector is left out. Round the block count up, and check each load's bounds by itself."
    )
    DROPPED_ELEMENTS = (
        "Some elements never reach the result. Check where each loop starts and stops, and that "
        "the results of all warps and blocks are combined."
    )
    COUNTED_TWICE = (
        "Some elements are added more than once. Check that no two threads, blocks or trips round "
        "a loop cover the same index."
    )
    MIXED_UP_VALUES = (
        "Equal values come out right and varied ones do not. Check that each index is the one "
        "meant, and that no value passes through a narrower type."
    )
    MISALIGNED_START = (
        "It is right only when the input starts on a 16-byte boundary. The elements before the "
        "first boundary need handling too."
    )
    ELEMENT_TYPE = (
        "It is right for one element type and wrong for another. Look for a fixed type or size "
        "where T or sizeof(T) belongs."
    )
    EMPTY_INPUT = (
        "An empty input goes wrong. A reduction must still write its result, and a launch needs "
        "at least one block."
    )
    STALE_STATE = (
        "The first call is right and the second is not. Clear counters, flags and totals on every "
        "call, on job.stream, or have the kernel leave them as it found them."
    )
    LARGE_INPUT = (
        "Small inputs are right and a large one is not. Check the step of the grid's loop, the "
        "later passes, and any index or total that could overflow."
    )
    LARGE_GRID = (
        "It is right on a small GPU and a short input, and wrong with many blocks. An H100 holds "
        "over a thousand at once, and the timed sizes launch far more. Check that whatever "
        "combines the blocks' results loops over all of them, and that no array has a fixed size."
    )
    RANGE_ENDS = (
        "Ordinary values are right and those at the ends of the type's range are not. Look for a "
        "number that is only taken to be large, such as 1e9 where FLT_MAX belongs; for a value "
        "that passes through a narrower type; and for one that shares its bits with a flag."
    )
    OVERTAKEN = (
        "It is right only while blocks finish their tiles in the order of their tickets. A block "
        "can be held up for any time, so a tile that it has taken must still be searched."
    )
    BLOCK_ORDER = (
        "It is right only when blocks run in the order of their numbers, which a GPU does not "
        "promise."
    )
    LONG_WAIT = (
        "It is right while the tiles before have finished, and wrong when many are under way at "
        "once. A look-back must go on, adding each own total once, until it meets a running total."
    )
    WRONG_VALUES = (
        "Even the smallest case goes wrong. Work it by hand, and follow your kernel on it."
    )
    LARGER_CASE = (
        "Every smaller case is right, so look at what is new in this one: a last block that is not "
        "full, rows and columns that differ, or more than one warp or block. warp_reduce and "
        "block_reduce do not keep values in their order."
    )
    SECOND_CALL = (
        "The first call is right and the second is not. It finds other garbage in the outputs and "
        "in scratch memory, and whatever the first left in a __device__ variable. Clear each "
        "total, maximum and counter on every call."
    )
    CHANGED_INPUT = (
        "The kernel writes to an array that it should only read. Keep what it works out in "
        "registers, in shared memory or in scratch memory."
    )
    FAILED_CALL = "A CUDA call failed, or the launch function threw an exception."
