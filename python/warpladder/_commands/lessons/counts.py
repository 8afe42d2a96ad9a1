"""The region that sets stages' simulated counts side by side."""

from collections import Counter
from collections.abc import Sequence
from math import prod

from warpladder._commands.lessons.page import Page, table
from warpladder._commands.lessons.simulation import Gpu
from warpladder._sim.report import COUNTS, DEPTHS, Launch, both, flow, totals
from warpladder._system.errors import UnusableError
from warpladder._views.wording import size_text

_RATIOS = {
    "sectors_per_load": ("global_load_sectors", "global_load_requests"),
    "sectors_per_store": ("global_store_sectors", "global_store_requests"),
    "lanes_per_shared_request": ("shared_lanes", "shared_requests"),
}


def tally(launches: Sequence[Launch]) -> Counter[str]:
    """The simulator's counts, and the sums and sizes that a lesson may name beside them."""
    counted = totals(launches)
    for name in ("requests", "lanes", "wavefronts", "bank_conflicts"):
        counted[f"shared_{name}"] = both(counted, f"shared_{name}")
    counted.update({name: flow(launches)[name] for name in DEPTHS})
    for launch in launches:
        blocks, threads = prod(launch.grid), prod(launch.block)
        counted.update(launches=1, blocks=blocks, warps=blocks * -(-threads // 32))
    return counted


def check_name(name: str, extra: Sequence[str] = ()) -> None:
    known = [*COUNTS, *tally([]), "launches", "blocks", "warps", *extra]
    if name not in known:
        raise UnusableError(f"there is no count {name!r}; the counts are {', '.join(known)}")


def _cell(counted: Counter[str], name: str) -> str:
    if name not in _RATIOS:
        return f"{counted[name]:,}"
    amount, requests = (counted[part] for part in _RATIOS[name])
    return f"{amount / requests:.1f}" if requests else "-"


def counts(page: Page, *names: str, stages: str = "", order: str = "") -> str:
    for name in names:
        check_name(name, list(_RATIOS))
    chosen = page.stages(stages.split(",") if stages else [])
    order = order or chosen[-1].order or "forward"
    outcomes = [page.simulation.outcome(stage, gpu=Gpu(order=order)) for stage in chosen]
    if len({(outcome.element_type, outcome.shape) for outcome in outcomes}) > 1:
        raise UnusableError("these stages are counted on different inputs, so they do not compare")
    tallies = [tally(outcome.launches) for outcome in outcomes]
    rows = [[name.replace("_", " "), *(_cell(one, name) for one in tallies)] for name in names]
    subject = f"{outcomes[0].element_type}, size {size_text(outcomes[0].shape)}"
    subject += "" if order == "forward" else f", with `--order {order}`"
    return (
        table(["count", *(f"stage {stage.number}" for stage in chosen)], rows)
        + f"\n\n*Counted in the simulator: {subject}. These are not times.*"
    )
