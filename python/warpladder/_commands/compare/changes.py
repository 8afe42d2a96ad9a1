"""Two runs of one card, as before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

from warpladder._catalog.variants import LIMIT, is_ours
from warpladder._commands.compare.runs import Run
from warpladder._results import Row, Timing
from warpladder._results.ladder import verdict
from warpladder._results.peers import release_of
from warpladder._views.wording import plural


@dataclass(frozen=True)
class Change:
    name: str
    before: Timing
    after: Timing

    @property
    def growth(self) -> float:
        """Of the time: 0.1 takes a tenth longer."""
        return self.after.median_s / self.before.median_s - 1


@dataclass(frozen=True)
class Changes:
    """Of the stages and the library. A peer is not this project's code, so it is listed apart."""

    before: Run
    after: Run
    tolerance: float
    slower: Sequence[Change]
    faster: Sequence[Change]
    broken: Sequence[str]
    """Timed before, and failed after."""
    within_noise: int
    within_tolerance: int
    missing: Sequence[str]
    """Timed before, and skipped or absent after."""
    peers: Sequence[Change]

    @property
    def compared(self) -> int:
        changed = len(self.slower) + len(self.faster) + len(self.broken)
        return changed + self.within_noise + self.within_tolerance

    @property
    def summary(self) -> str:
        missing = f" Not timed again: {plural(len(self.missing), 'case')}." if self.missing else ""
        return (
            f"Of {plural(self.compared, 'case')}: {len(self.slower)} slower, "
            f"{len(self.faster)} faster, {len(self.broken)} newly failed, "
            f"{self.within_noise} within noise, {self.within_tolerance} within the tolerance of "
            f"{100 * self.tolerance:g}%.{missing}"
        )


def _is_the_same_job(row: Row, change: Change, runs: Sequence[Run]) -> bool:
    """Only then does a change in a peer or the limit point at the machine."""
    if row.variant == LIMIT:
        return change.before.bytes == change.after.bytes
    return len({release_of(row.variant, run.results, row.problem) for run in runs}) == 1


def changes_between(runs: Sequence[Run], tolerance: float) -> Changes | None:
    """None unless these are two runs of one model of card."""
    if len(runs) != 2 or runs[0].results.gpu != runs[1].results.gpu:
        return None
    later = {row.name: row for row in runs[1].results.rows}
    ours: list[Change] = []
    peers: list[Change] = []
    broken, missing = [], []
    for row in runs[0].results.rows:
        after = later.get(row.name)
        if row.timing and after and after.timing:
            change = Change(row.name, row.timing, after.timing)
            if is_ours(row.variant):
                ours.append(change)
            elif _is_the_same_job(row, change, runs):
                peers.append(change)
        elif row.timing and is_ours(row.variant):
            if after and after.failed:
                broken.append(f"{row.name}: {after.message}")
            else:
                why = f"skipped, {after.message}" if after else "it is not in the second run"
                missing.append(f"{row.name}: {why}")

    def is_noise(change: Change) -> bool:
        return verdict(change.after, change.before) == "within noise"

    def real(changes: list[Change]) -> list[Change]:
        found = (one for one in changes if abs(one.growth) > tolerance and not is_noise(one))
        return sorted(found, key=lambda one: -abs(one.growth))

    moved, noise = real(ours), sum(map(is_noise, ours))
    return Changes(
        before=runs[0],
        after=runs[1],
        tolerance=tolerance,
        slower=[change for change in moved if change.growth > 0],
        faster=[change for change in moved if change.growth < 0],
        broken=broken,
        within_noise=noise,
        within_tolerance=len(ours) - len(moved) - noise,
        missing=missing,
        peers=real(peers),
    )
