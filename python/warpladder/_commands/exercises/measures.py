"""What a target can be set on: measures of a counted run."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from warpladder._commands.exercises.counted_run import Measure, Runs
from warpladder._sim.report import both
from warpladder._system.paths import LIBRARY

_SECTOR_BYTES = 32
_DETAIL = LIBRARY / "warpladder" / "detail"
_BEHIND_HELPERS = [
    _DETAIL / part for part in ("elements", "blocks/shuffle.cuh", "blocks/storage.cuh")
]


def _ratio(above: float, below: float) -> float:
    return above / below if below else 0


def _per_element(
    label: str, meaning: str, count: Callable[[Counter[str]], float], times: int = 1
) -> Measure:
    return Measure(label, meaning, lambda run: times * count(run.counts) / run.input.count, count)


def _share_of_loads(label: str, meaning: str, name: str) -> Measure:
    return Measure(
        label,
        meaning,
        lambda run: _ratio(100 * run.flow[name], run.counts["global_load_lanes"]),
        lambda counts: counts["global_load_lanes"],
    )


def _share_of_input(label: str, meaning: str, name: str) -> Measure:
    return Measure(
        label,
        meaning,
        lambda run: _ratio(100 * run.flow[name], run.input.count * run.input.element_bytes),
        lambda counts: counts["global_load_lanes"],
    )


def _lanes_per_request(space: str) -> Measure:
    lanes, requests = f"{space}_lanes", f"{space}_requests"
    return Measure(
        f"active lanes per {space} request",
        f"How many of a warp's 32 threads take part in an average load or store of {space} memory.",
        lambda run: _ratio(both(run.counts, lanes), both(run.counts, requests)),
        lambda counts: 32 * both(counts, requests) - both(counts, lanes),
    )


def _useful_bytes_read(counts: Counter[str]) -> int:
    return _SECTOR_BYTES * (counts["global_load_sectors"] - counts["global_load_wasted_sectors"])


MEASURES = {
    "launches": Measure(
        "launches", "How many kernels one call launches.", lambda run: len(run.launches)
    ),
    "threads": Measure(
        "threads in the largest launch",
        "How many threads share the work, on a simulated GPU that holds 8,192 at once.",
        lambda run: max(run.threads, default=0),
        floor_shows="no thread is left with too much to do",
    ),
    "blocks_per_cluster": Measure(
        "blocks in a cluster",
        "How many blocks run together, and can reach each other's shared memory.",
        lambda run: max((math.prod(launch.cluster) for launch in run.launches), default=0),
    ),
    "elements_per_thread": Measure(
        "elements per thread",
        "The size of the input, divided by the threads of the largest launch.",
        lambda run: _ratio(run.input.count, max(run.threads, default=0)),
    ),
    "barriers_per_warp": Measure(
        "block barriers per warp",
        "How often an average warp stops at a __syncthreads().",
        lambda run: _ratio(32 * run.counts["barriers"], sum(run.threads)),
        lambda counts: counts["barriers"],
    ),
    "bank_conflicts": Measure(
        "bank conflicts",
        "The extra passes through shared memory, because lanes want different words of one bank.",
        lambda run: both(run.counts, "shared_bank_conflicts"),
        lambda counts: both(counts, "shared_bank_conflicts"),
    ),
    "wavefronts_per_shared_request": Measure(
        "wavefronts per shared request",
        "How many passes an average load or store of shared memory takes. With no bank conflict "
        "it is 1.",
        lambda run: _ratio(
            both(run.counts, "shared_wavefronts"), both(run.counts, "shared_requests")
        ),
        lambda counts: both(counts, "shared_bank_conflicts"),
    ),
    "shared_lanes_per_request": _lanes_per_request("shared"),
    "global_lanes_per_request": _lanes_per_request("global"),
    "wasted_sectors_percent": Measure(
        "% of global sectors wasted",
        "The share of the 32-byte sectors that coalesced loads and stores would not need.",
        lambda run: _ratio(
            100 * both(run.counts, "global_wasted_sectors"), both(run.counts, "global_sectors")
        ),
        lambda counts: both(counts, "global_wasted_sectors"),
    ),
    "bytes_per_load": Measure(
        "bytes per lane in a global load",
        "How much one thread fetches with an average load.",
        lambda run: _ratio(_useful_bytes_read(run.counts), run.counts["global_load_lanes"]),
        lambda counts: counts["global_load_lanes"],
    ),
    "loads_per_element": _per_element(
        "global loads per element",
        "All the threads' loads from global memory, divided by the size of the input.",
        lambda counts: counts["global_load_lanes"],
    ),
    "bytes_read_per_element": _per_element(
        "bytes read per element",
        "What is loaded from global memory, in whole sectors. Reading each float once makes 4.",
        lambda counts: _SECTOR_BYTES * counts["global_load_sectors"],
    ),
    "bytes_written_per_element": _per_element(
        "bytes written per element",
        "What is stored to global memory, in whole sectors. Writing a float for each makes 4.",
        lambda counts: _SECTOR_BYTES * counts["global_store_sectors"],
    ),
    "shared_accesses_per_element": _per_element(
        "shared accesses per element",
        "All the threads' loads and stores of shared memory, divided by the size of the input.",
        lambda counts: both(counts, "shared_lanes"),
    ),
    "shared_stores_per_element": _per_element(
        "shared stores per element",
        "All the threads' stores to shared memory, divided by the size of the input.",
        lambda counts: counts["shared_store_lanes"],
    ),
    "atomics_per_1000": _per_element(
        "atomics per 1000 elements",
        "How many atomic operations the threads make. Those on one address take turns.",
        lambda counts: counts["atomics"],
        times=1000,
    ),
    "global_atomics_per_1000": _per_element(
        "global atomics per 1000 elements",
        "How many atomic operations go to global memory, where all the blocks compete.",
        lambda counts: counts["atomics"] - counts["shared_atomics"],
        times=1000,
    ),
    "wavefronts_per_shared_atomic": Measure(
        "wavefronts per shared atomic request",
        "How many passes through shared memory a warp's atomic takes. With no conflict it is 1.",
        lambda run: _ratio(
            run.counts["shared_atomic_wavefronts"], run.counts["shared_atomic_requests"]
        ),
        lambda counts: counts["shared_atomic_wavefronts"],
    ),
    "votes_per_1000": _per_element(
        "votes per 1000 elements",
        "How often a warp calls __ballot_sync or another vote.",
        lambda counts: counts["votes"],
        times=1000,
    ),
    "shuffles_per_1000": _per_element(
        "shuffles per 1000 elements",
        "How often a warp calls __shfl_sync or another shuffle.",
        lambda counts: counts["shuffles"],
        times=1000,
    ),
    "work_per_element": _per_element(
        "combining steps per element",
        "The work: how often a thread makes one value of two, as in an addition.",
        lambda counts: counts["work"],
    ),
    "depth_in_a_block": Measure(
        "steps in a block's longest chain",
        "The depth: the most combining steps, such as additions, that each need the one before.",
        lambda run: run.flow["depth_in_a_block"],
        lambda counts: counts["work"],
    ),
    "block_depth": Measure(
        "hand-overs in the longest chain",
        "How many blocks in a row each read what the one before has stored in the same launch.",
        lambda run: run.flow["block_depth"],
    ),
    "waits": Measure(
        "turns spent waiting for other blocks",
        "How often a thread reads a word again to see whether another block has changed it yet.",
        lambda run: run.flow["waits"],
        figure="waits",
        runs=Runs.IN_EACH_ORDER,
        advice="A block that waits keeps its place, and those that it waits for may have none. Let "
        "the count that the atomic returns tell a block whether it came last.",
    ),
    "loads_in_chain_percent": replace(
        _share_of_loads(
            "% of the loads that hold up the next tile",
            "The share of the input that a tile loads after its wait, and before it publishes.",
            "loads_in_chain",
        ),
        advice="Load and scan the tile first, and only then wait. Otherwise the tiles take turns "
        "with all of their work.",
    ),
    "hand_overs_side_by_side": Measure(
        "hand-overs side by side",
        "The tiles that hear from another, divided by the longest chain in which each waits for "
        "the one before. If all the tiles form one chain, it is 1.",
        lambda run: _ratio(run.flow["hand_overs"], run.flow["block_depth"]),
        figure="block_depth",
        runs=Runs.ALONG_LINES,
        advice="The tiles still wait for each other in turn. Publish a tile's own total before it "
        "waits for anything, even if that total is zero, and let the wait end on an own total too.",
    ),
    "readers_percent": Measure(
        "% of the tiles that read the same total",
        "How far the tiles look back. If each reads all the tiles before it, they all read the "
        "first, and it is 100.",
        lambda run: _ratio(100 * run.flow["most_readers"], run.flow["hand_overs"]),
        figure="most_readers",
        runs=Runs.ALONG_LINES,
        advice="That work grows with the square of the input's length. Publish each tile's running "
        "total too, and stop looking back at the first one that you meet. If you do that already, "
        "look at fewer tiles in one go.",
    ),
    "indices_per_element": Measure(
        "indices kept per element",
        "How often a thread compares two elements and remembers where the winner was.",
        lambda run: run.flow["indices_chosen"] / run.input.count,
        lambda counts: counts["work"],
    ),
    "busiest_block_percent": replace(
        _share_of_loads(
            "% of the loads in the busiest block",
            "How much of the work one block does alone, on just one multiprocessor.",
            "most_loads_in_a_block",
        ),
        blame=lambda _: 0,
    ),
    "texture_percent": _share_of_loads(
        "% of the loads through a texture",
        "The share of the loads that are made with tex1Dfetch.",
        "texture_fetches",
    ),
    "vector_percent": Measure(
        "% of the bytes read 16 at a time",
        "The share of what is read that comes in vector loads, of 16 bytes for each thread.",
        lambda run: _ratio(100 * 16 * run.flow["vector_loads"], _useful_bytes_read(run.counts)),
        lambda counts: counts["global_load_lanes"],
    ),
    "copied_percent": _share_of_input(
        "% of the input fetched by asynchronous copies",
        "The share of the input that reaches shared memory without passing through a register.",
        "bytes_copied_in",
    ),
    "copied_ahead_percent": replace(
        _share_of_input(
            "% of the input copied ahead",
            "The share of the input whose block stores results between starting its copy and "
            "reading it.",
            "bytes_copied_ahead",
        ),
        floor_shows="a block works while later tiles are on their way",
        advice="Launch about two blocks for each multiprocessor, and let each take tile after "
        "tile. Start the copy of a later tile before you store the results of this one.",
    ),
    "library_lines": Measure(
        "lines run in the library",
        "How much of the library's code your kernel runs.",
        lambda run: run.lines_under(LIBRARY),
        else_look_for=r"warpladder::[a-z]",
    ),
    "library_kernel_lines": Measure(
        "lines run in the library's kernels",
        "How much of the library's code you run, apart from its warp_ and block_ functions.",
        lambda run: run.lines_under(_DETAIL) - sum(map(run.lines_under, _BEHIND_HELPERS)),
        else_look_for=r"warpladder::(?!block_|warp_|\w+_bytes)[a-z]",
    ),
    # Of the source, where no count will do; goals.py reads it.
    "mentions": Measure(
        "lines of code with {word}",
        "How many lines of your file, comments apart, have the word {word}.",
        lambda _: 0,
    ),
}
