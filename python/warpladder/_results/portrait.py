"""A card's portrait: what each thing costs on it. docs/reference/results.md has the probes."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from warpladder._results.model import Results

PROBES = (
    *("launch/u32", "block_start/u32", "block_turnover/u32", "barrier_latency/u32"),
    *("barrier_rate/u32", "fence_latency/u32", "hand_over/u32", "round_trip/u32"),
    *("issue_rate/f32", "logic_rate/u32", "special_rate/f32", "shuffle_rate/u32"),
    *("multiply_add_rate/f32", "multiply_add_rate/f64", "multiply_add_rate/u32"),
    *("multiply_add_latency/f32", "multiply_add_latency/f64", "special_latency/f32"),
    *("shuffle_latency/u32", "loop_latency/f32"),
    *("shared_load/u32", "shared_latency/u32", "shared_atomic/u32", "shared_atomic/f32"),
    *("constant_load/u32", "scattered_load/u32", "scattered_store/u32"),
    *("atomic/u32", "atomic/f32", "atomic_line/f32"),
    *("latency/u32", "read/u32", "write/u32", "copy/u32", "in_flight/u32"),
)
LIMITS = (
    *("threads_per_sm", "blocks_per_sm", "registers_per_sm", "shared_bytes_per_sm"),
    "reserved_shared_bytes",
)
"""Keys of the context, in the order of Multiprocessor's fields."""
CLOCK = "rated_clock_hz"


@dataclass(frozen=True)
class Multiprocessor:
    """The most that one holds."""

    threads: int
    blocks: int
    registers: int
    shared_bytes: int
    reserved_shared_bytes: int
    """CUDA's own, in each block."""


@dataclass(frozen=True)
class Portrait:
    gpu: str
    multiprocessors: int
    room: Multiprocessor
    l2_bytes: float
    curves: Mapping[str, Mapping[int, float]]
    """By probe and by setting, in order: the seconds for one operation."""
    clock_hz: float = 0
    """The rated one. Zero if the file does not say."""

    @property
    def within_l2(self) -> float:
        """A working set that L2 is sure to hold. Half of it may be copies of the other half."""
        return self.l2_bytes / 4

    def cost(self, probe: str, setting: float = 1) -> float:
        """On the straight line between the two nearest settings, with both axes logarithmic."""
        points = list(self.curves[probe if "/" in probe else f"{probe}/u32"].items())
        for (low, at_low), (high, at_high) in pairwise(points):
            if setting < high:
                along = math.log(max(setting, low) / low) / math.log(high / low)
                return float(at_low * (at_high / at_low) ** along)
        return points[-1][1]


def portrait_of(results: Results) -> Portrait | None:
    """None unless the file has all of one."""
    timings = {
        (f"{row.variant}/{row.element_type}", int(row.shape)): row.timing
        for row in results.probes
        if row.timing and row.timing.operations and row.shape.isdigit() and int(row.shape) > 0
    }
    room = Multiprocessor(*(int(float(results.context.get(key, 0))) for key in LIMITS))
    sms, launch = results.context.get("sms", ""), timings.get(("launch/u32", 1))
    sizes = (room.threads, room.blocks, room.registers, room.shared_bytes, results.l2_bytes)
    if not (launch and all(sizes) and re.fullmatch("[1-9][0-9]{0,5}", sms)):
        return None
    curves: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for (probe, setting), timing in sorted(timings.items()):
        own_launch = 0 if probe == "launch/u32" else min(launch.median_s, timing.median_s / 2)
        curves[probe][setting] = (timing.median_s - own_launch) / timing.operations
    if not all(probe in curves for probe in PROBES):
        return None
    clock_hz = float(results.context.get(CLOCK, 0))
    return Portrait(results.gpu, int(sms), room, results.l2_bytes, dict(curves), clock_hz)
