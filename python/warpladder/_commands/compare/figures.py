"""What one case's time says, against the others of the same run and size."""

from typing import NamedTuple

from warpladder._catalog.stages import all_stages
from warpladder._catalog.variants import CUB, LIMIT
from warpladder._commands.compare.runs import RowsByVariant
from warpladder._results import Row, Timing
from warpladder._results.ladder import Verdict, verdict


class Ratio(NamedTuple):
    gain: float
    """The other's time over this one's: above 1 is faster."""
    verdict: Verdict


class Figures(NamedTuple):
    row: Row
    limit: Timing | None
    share_of_limit: float | None
    versus_cub: Ratio | None
    step: Ratio | None
    """Against the stage that this one builds on."""


def base_of(variant: str) -> str | None:
    stage = all_stages().get(variant)
    return stage.builds_on if stage else None


def ratio(timing: Timing | None, other: Timing | None) -> Ratio | None:
    if timing is None or other is None:
        return None
    return Ratio(other.median_s / timing.median_s, verdict(timing, other))


def timing_of(by_variant: RowsByVariant, variant: str | None) -> Timing | None:
    return by_variant[variant].timing if variant in by_variant else None


def figures_of(row: Row, by_variant: RowsByVariant) -> Figures:
    limit = timing_of(by_variant, LIMIT)
    return Figures(
        row,
        limit,
        limit.median_s / row.timing.median_s if limit and row.timing else None,
        ratio(row.timing, timing_of(by_variant, CUB)) if row.variant != CUB else None,
        ratio(row.timing, timing_of(by_variant, base_of(row.variant))),
    )
