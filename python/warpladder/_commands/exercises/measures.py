"""What a target can be set on: measures of a counted run."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from warpladder._catalog.inputs import Input
from warpladder._sim.report import Launch, both, by_line, flow
from warpladder._system.paths import LIBRARY

_SECTOR_BYTES = 32
_DETAIL = LIBRARY / "warpladder" / "detail"
_BEHIND_HELPERS = [
    _DETAIL / part for part in ("elements", "blocks/shuffle.cuh", "blocks/storage.cuh")
]


@dataclass(frozen=True)
class CountedRun:
    launches: Sequence[Launch]
    counts: Counter[str]
    input: Input

    @property
    def threads(self) -> list[int]:
        return [math.prod((*launch.grid, *launch.block)) for launch in self.launches]

    @property
    def blocks(self) -> int:
        return sum(math.prod(launch.grid) for launch in self.launches)

    @property
    def flow(self) -> Counter[str]:
        return flow(self.launches)

    def lines_under(self, folder: Path) -> int:
        return sum(place.file.is_relative_to(folder) for place in by_line(self.launches))


@dataclass(frozen=True)
class Measure:
    label: str
    value: Callable[[CountedRun], float]
    blame: Callable[[Counter[str]], float] = lambda _: 0
    """A line's share in missing the target."""
    else_look_for: str = "<<<"
    order: str = "forward"
    """Of the blocks, in the run that it is measured on."""
    advice: str = ""
    """For one who misses it, where the label does not say what to do."""


def _ratio(above: float, below: float) -> float:
    return above / below if below else 0


def _per_element(label: str, count: Callable[[Counter[str]], float], times: int = 1) -> Measure:
    return Measure(label, lambda run: times * count(run.counts) / run.input.count, count)


def _share_of_loads(label: str, name: str) -> Measure:
    return Measure(
        label,
        lambda run: _ratio(100 * run.flow[name], run.counts["global_load_lanes"]),
        lambda counts: counts["global_load_lanes"],
    )


def _lanes_per_request(space: str) -> Measure:
    lanes, requests = f"{space}_lanes", f"{space}_requests"
    return Measure(
        f"active lanes per {space} request",
        lambda run: _ratio(both(run.counts, lanes), both(run.counts, requests)),
        lambda counts: 32 * both(counts, requests) - both(counts, lanes),
    )


def _useful_bytes_read(counts: Counter[str]) -> int:
    return _SECTOR_BYTES * (counts["global_load_sectors"] - counts["global_load_wasted_sectors"])


MEASURES = {
    "launches": Measure("launches", lambda run: len(run.launches)),
    "threads": Measure("threads in the largest launch", lambda run: max(run.threads, default=0)),
    "blocks_per_cluster": Measure(
        "blocks in a cluster",
        lambda run: max((math.prod(launch.cluster) for launch in run.launches), default=0),
    ),
    "elements_per_thread": Measure(
        "elements per thread", lambda run: _ratio(run.input.count, max(run.threads, default=0))
    ),
    "stores_per_block": Measure(
        "values stored per block",
        lambda run: _ratio(run.counts["global_store_lanes"], run.blocks),
        lambda counts: counts["atomics"],
    ),
    "barriers_per_warp": Measure(
        "block barriers per warp",
        lambda run: _ratio(32 * run.counts["barriers"], sum(run.threads)),
        lambda counts: counts["barriers"],
    ),
    "bank_conflicts": Measure(
        "bank conflicts",
        lambda run: both(run.counts, "shared_bank_conflicts"),
        lambda counts: both(counts, "shared_bank_conflicts"),
    ),
    "wavefronts_per_shared_request": Measure(
        "wavefronts per shared request",
        lambda run: _ratio(
            both(run.counts, "shared_wavefronts"), both(run.counts, "shared_requests")
        ),
        lambda counts: both(counts, "shared_bank_conflicts"),
    ),
    "shared_lanes_per_request": _lanes_per_request("shared"),
    "global_lanes_per_request": _lanes_per_request("global"),
    "wasted_sectors_percent": Measure(
        "% of global sectors wasted",
        lambda run: _ratio(
            100 * both(run.counts, "global_wasted_sectors"), both(run.counts, "global_sectors")
        ),
        lambda counts: both(counts, "global_wasted_sectors"),
    ),
    "bytes_per_load": Measure(
        "bytes per lane in a global load",
        lambda run: _ratio(_useful_bytes_read(run.counts), run.counts["global_load_lanes"]),
        lambda counts: counts["global_load_lanes"],
    ),
    "loads_per_element": _per_element(
        "global loads per element", lambda counts: counts["global_load_lanes"]
    ),
    "bytes_read_per_element": _per_element(
        "bytes read per element", lambda counts: _SECTOR_BYTES * counts["global_load_sectors"]
    ),
    "bytes_written_per_element": _per_element(
        "bytes written per element", lambda counts: _SECTOR_BYTES * counts["global_store_sectors"]
    ),
    "shared_accesses_per_element": _per_element(
        "shared accesses per element", lambda counts: both(counts, "shared_lanes")
    ),
    "shared_stores_per_element": _per_element(
        "shared stores per element", lambda counts: counts["shared_store_lanes"]
    ),
    "atomics_per_1000": _per_element(
        "atomics per 1000 elements", lambda counts: counts["atomics"], times=1000
    ),
    "global_atomics_per_1000": _per_element(
        "global atomics per 1000 elements",
        lambda counts: counts["atomics"] - counts["shared_atomics"],
        times=1000,
    ),
    "wavefronts_per_shared_atomic": Measure(
        "wavefronts per shared atomic request",
        lambda run: _ratio(
            run.counts["shared_atomic_wavefronts"], run.counts["shared_atomic_requests"]
        ),
        lambda counts: counts["shared_atomic_wavefronts"],
    ),
    "votes_per_1000": _per_element(
        "votes per 1000 elements", lambda counts: counts["votes"], times=1000
    ),
    "shuffles_per_1000": _per_element(
        "shuffles per 1000 elements", lambda counts: counts["shuffles"], times=1000
    ),
    "work_per_element": _per_element("combining steps per element", lambda counts: counts["work"]),
    "depth_in_a_block": Measure(
        "steps in a block's longest chain",
        lambda run: run.flow["depth_in_a_block"],
        lambda counts: counts["work"],
    ),
    "block_depth": Measure("hand-overs in the longest chain", lambda run: run.flow["block_depth"]),
    "hand_overs_side_by_side": Measure(
        "hand-overs side by side",
        lambda run: _ratio(run.flow["hand_overs"], run.flow["block_depth"]),
        else_look_for=r"\b(?:while|do)\b",
        order="together",
        advice="Each tile still waits for the carry of the one before. Publish a tile's own total "
        "before it waits, and let the wait end on an own total too.",
    ),
    "indices_per_element": Measure(
        "indices kept per element",
        lambda run: run.flow["indices_chosen"] / run.input.count,
        lambda counts: counts["work"],
    ),
    "busiest_block_percent": replace(
        _share_of_loads("% of the loads in the busiest block", "most_loads_in_a_block"),
        blame=lambda _: 0,
    ),
    "texture_percent": _share_of_loads("% of the loads through a texture", "texture_fetches"),
    "vector_percent": Measure(
        "% of the bytes read 16 at a time",
        lambda run: _ratio(100 * 16 * run.flow["vector_loads"], _useful_bytes_read(run.counts)),
        lambda counts: counts["global_load_lanes"],
    ),
    "library_lines": Measure(
        "lines run in the library",
        lambda run: run.lines_under(LIBRARY),
        else_look_for=r"warpladder::[a-z]",
    ),
    "library_kernel_lines": Measure(
        "lines run in the library's kernels",
        lambda run: run.lines_under(_DETAIL) - sum(map(run.lines_under, _BEHIND_HELPERS)),
        else_look_for=r"warpladder::(?!block_|warp_|\w+_bytes)[a-z]",
    ),
    # Of the source, where no count will do; goals.py reads it.
    "mentions": Measure("lines of code with {word}", lambda _: 0),
}

OF_VALUES = {
    *("work_per_element", "indices_per_element"),
    *("depth_in_a_block", "block_depth", "hand_overs_side_by_side"),
}
"""These need hooks that follow every value, which take long to compile into a large kernel."""
