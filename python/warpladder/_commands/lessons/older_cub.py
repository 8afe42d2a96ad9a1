"""The region that says where an older CUB was faster than the recorded one."""

from warpladder._catalog.variants import CUB, LIBRARY, LIMIT
from warpladder._commands.lessons.cards import caption, for_each_gpu
from warpladder._commands.lessons.page import Page, table
from warpladder._commands.lessons.work import Work, time_cell
from warpladder._results import Results, Row, Timing, load
from warpladder._results.ladder import verdict
from warpladder._results.peers import release_of
from warpladder._system.paths import PLOTS
from warpladder._views.wording import gain_text

_OLDER = PLOTS / "older_cub"
# The two times come from different runs, which drift apart by a few percent.
_LEAST_GAIN = 1.05


def _fastest_calls(results: Results) -> dict[Work, tuple[Row, Timing]]:
    calls = (row for row in results.rows if row.variant.partition("_")[0] == CUB)
    timed = [(row, row.timing) for row in calls if row.timing]
    fastest: dict[Work, tuple[Row, Timing]] = {}
    for row, timing in timed:
        best = fastest.get(Work.of(row))
        if best is None or timing.median_s < best[1].median_s:
            fastest[Work.of(row)] = row, timing
    return fastest


def _drift(work: Work, older: Results, results: Results) -> float:
    """How much of a longer time the card explains, by how much slower its limit has become."""
    before, now = work.timing(older, LIMIT), work.timing(results, LIMIT)
    if not (before and now and before.bytes and now.bytes):
        return 1
    return max(1, before.gigabytes_per_s / now.gigabytes_per_s)


def _section(older: Results, results: Results) -> str:
    earlier, rows = _fastest_calls(older), []
    name = f"CUB {' or '.join(older.facts('cub_version'))}"
    calls = {
        work: call
        for work, call in _fastest_calls(results).items()
        if work in earlier
        and release_of(CUB, older, work.problem) != release_of(CUB, results, work.problem)
    }
    if not calls:
        return f"*The times on {results.gpu} are against {name} itself.*"
    for work, (row, now) in calls.items():
        old_row, before = earlier[work]
        gain = now.median_s / before.median_s
        if verdict(before, now) == "faster" and gain > _LEAST_GAIN * _drift(work, older, results):
            ours = work.timing(results, LIBRARY)
            ratio = f" ({gain_text(before.median_s / ours.median_s)})" if ours else ""
            times = (
                time_cell(work.row(results, LIBRARY)),
                time_cell(row),
                time_cell(old_row) + ratio,
            )
            rows.append([work.title, *times])
    if not rows:
        return f"*On {results.gpu}, {name} was not clearly faster at any work.*"
    releases = dict.fromkeys(release_of(CUB, results, work.problem) for work in calls)
    header = ["work", "Warp Ladder", f"CUB {' or '.join(releases)}", name]
    notes = f"; {name} in a run of its own. In brackets: its time over Warp Ladder's"
    return table(header, rows) + caption(results, notes)


def older_cub(page: Page) -> str:
    """Each release is given its fastest call for each piece of work."""

    def section(results: Results) -> str | None:
        path = _OLDER / f"{results.slug}.json"
        return _section(load(path), results) if path.is_file() else None

    return for_each_gpu(page, section)
