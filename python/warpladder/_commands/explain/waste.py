"""Finds the largest waste in a run's counts, and says it in one sentence.

Wastes are ranked by how many sectors, wavefronts or warp instructions they add. The simulator has
no model of time, so the largest count need not be the one that costs most on a GPU.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from warpladder._sim.report import Launch, both, by_line, totals

_LANES = 32
_SECTORS_IN_THE_WIDEST_REQUEST = 16
_NEGLIGIBLE = 0.1  # for each global sector moved


class Waste(NamedTuple):
    size: float
    kind: str
    detail: str


def _in_global_memory(counts: Counter[str], line: str) -> Iterator[Waste]:
    if wasted := both(counts, "global_wasted_sectors"):
        sectors = both(counts, "global_sectors")
        yield Waste(
            wasted,
            "uncoalesced access",
            f"{line} moves {sectors:,} sectors where {sectors - wasted:,} "
            "would hold the same data, because a warp's addresses are not one aligned run",
        )
    if requests := counts["global_load_requests"]:
        sectors = counts["global_load_sectors"]
        yield Waste(
            counts["global_load_lanes"] / _LANES - sectors / _SECTORS_IN_THE_WIDEST_REQUEST,
            "narrow loads",
            f"the {requests:,} requests on {line} bring on average "
            f"{32 * sectors / requests:.0f} bytes, where a warp can ask for 512 at once",
        )
    if collisions := counts["atomic_collisions"]:
        yield Waste(
            collisions,
            "colliding atomics",
            f"{collisions:,} of the {counts['atomics']:,} on {line} go to an "
            "address that another lane of the warp is also updating",
        )


def _in_loading_again(counts: Counter[str], line: str, how_often: str) -> Iterator[Waste]:
    if again := counts["global_load_repeated_lanes"]:
        lanes = counts["global_load_lanes"]
        useful = counts["global_load_sectors"] - counts["global_load_wasted_sectors"]
        yield Waste(
            useful * again / lanes,
            "re-reading",
            f"{again:,} of the {lanes:,} loads on {line} fetch what the launch has loaded before. "
            f"{how_often}",
        )


def _how_often_loaded(launches: Sequence[Launch]) -> str:
    """Of the launch that loads most again."""
    worst = max(launches, key=lambda one: totals([one])["global_load_repeated_lanes"])
    counts = totals([worst])
    first_loads = counts["global_load_lanes"] - counts["global_load_repeated_lanes"]
    times = f"{counts['global_load_lanes'] / (first_loads or 1):,.1f}".removesuffix(".0")
    # A sample does not see the other blocks that load an element.
    return f"Each element is loaded {'at least ' * worst.coverage.sampled}{times} times on average"


def _in_shared_memory(counts: Counter[str], line: str) -> Iterator[Waste]:
    of_atomics = counts["shared_atomic_wavefronts"] - counts["shared_atomic_requests"]
    if conflicts := both(counts, "shared_bank_conflicts") + of_atomics:
        wavefronts = both(counts, "shared_wavefronts") + counts["shared_atomic_wavefronts"]
        yield Waste(
            conflicts,
            "bank conflicts",
            f"{line} takes {wavefronts:,} wavefronts where "
            f"{wavefronts - conflicts:,} would do, because lanes want different words of one bank",
        )


def _in_idle_lanes(counts: Counter[str], line: str) -> Iterator[Waste]:
    for space in ("global", "shared"):
        if requests := both(counts, f"{space}_requests"):
            lanes = both(counts, f"{space}_lanes")
            yield Waste(
                requests - lanes / _LANES,
                "idle lanes",
                f"the {requests:,} {space}-memory requests on {line} have on average "
                f"{lanes / requests:.1f} of 32 lanes active",
            )


def _in_control(counts: Counter[str], line: str, loads: int) -> Iterator[Waste]:
    def times(name: str) -> str:
        each = f", {counts[name] / loads:.1f} for each global load request" if loads else ""
        return f"{counts[name]:,} times{each}"

    yield Waste(
        counts["barriers"], "waiting", f"warps stop at the barrier on {line} {times('barriers')}"
    )
    yield Waste(
        counts["shuffles"], "exchange between lanes", f"{line} shuffles {times('shuffles')}"
    )
    yield Waste(
        counts["divergent_branches"],
        "divergence",
        f"{line} splits a warp {counts['divergent_branches']:,} times, "
        "and each side then runs with the other's lanes idle",
    )


def largest_waste(launches: Sequence[Launch], source: Path) -> str:
    overall = totals(launches)
    how_often = _how_often_loaded(launches) if launches else ""
    wastes: list[Waste] = []
    for place, counts in by_line(launches).items():
        line = f"line {place.line}" + ("" if place.file == source else f" of {place.file.name}")
        wastes += _in_global_memory(counts, line)
        wastes += _in_loading_again(counts, line, how_often)
        wastes += _in_shared_memory(counts, line)
        wastes += _in_idle_lanes(counts, line)
        wastes += _in_control(counts, line, overall["global_load_requests"])

    def in_all(kind: str) -> float:
        return sum(waste.size for waste in wastes if waste.kind == kind)

    kind = max(dict.fromkeys(waste.kind for waste in wastes), key=in_all, default="")
    if in_all(kind) <= _NEGLIGIBLE * both(overall, "global_sectors"):
        return "No waste stands out beside the work of moving the data."
    worst = max(waste for waste in wastes if waste.kind == kind)
    return f"The largest waste is {kind}: {worst.detail}."
