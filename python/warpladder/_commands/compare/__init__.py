"""`warpladder compare`: one page and one table from any number of results files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from warpladder._commands.compare.cautions import Caution, cautions_for
from warpladder._commands.compare.changes import Changes, changes_between
from warpladder._commands.compare.page import render
from warpladder._commands.compare.runs import Reading, read
from warpladder._commands.compare.summary import write_summary
from warpladder._results import plain, recorded_files
from warpladder._sim.stages import ProblemCounts
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.output import output_folder, replacing
from warpladder._system.paths import shown
from warpladder._views.wording import plural, time_text

__all__ = ["compare", "report_beside_recorded"]

REPORT = "report.html"
SUMMARY = "summary.csv"
_MOST_PRINTED = 20
_MOST_NOT_TIMED = 5


def _read(paths: Sequence[Path]) -> Reading:
    reading = read(paths)
    for path, cause in reading.refusals:
        print(f"warpladder: {plain(str(path))}: {cause}", file=sys.stderr)
    return reading


def _write(
    reading: Reading, changes: Changes | None, folder: Path, counted: Sequence[ProblemCounts] = ()
) -> list[Caution]:
    cautions = cautions_for(reading.runs)
    page = render(reading, cautions, changes, counted)
    with replacing(folder / REPORT) as report, replacing(folder / SUMMARY) as summary:
        report.write_text(page, encoding="utf-8")
        write_summary(reading.runs, cautions, summary)
    return cautions


def report_beside_recorded(
    files: Sequence[Path], folder: Path, counted: Sequence[ProblemCounts] = ()
) -> Path | None:
    """The report that a run leaves; None if there is nothing to show."""
    reading = _read([*files, *recorded_files()])
    if not reading.runs:
        return None
    _write(reading, None, folder, counted)
    return folder / REPORT


def _change_lines(changes: Changes) -> list[str]:
    worse = [f"FAILED {text}" for text in changes.broken] + [
        f"SLOWER {one.name}: {time_text(one.before.median_s)} to {time_text(one.after.median_s)} "
        f"({one.growth:+.1%})".replace("µ", "u")
        for one in changes.slower
    ]
    rest = len(worse) - _MOST_PRINTED
    return [
        f"From {changes.before.origin} to {changes.after.origin}. {changes.summary}",
        *worse[:_MOST_PRINTED],
        *([f"The report lists {rest} more."] if rest > 0 else []),
        *(f"NOT TIMED {text}" for text in changes.missing[:_MOST_NOT_TIMED]),
    ]


def _slowed_down(reading: Reading, changes: Changes | None) -> bool:
    """A check that could not compare every case must not pass."""
    needs = "--fail-on-slowdown needs two runs"
    if len(reading.runs) != 2:
        raise UnusableError(f"{needs}, before and after, and has {len(reading.runs)}")
    if changes is None:
        cards = " and ".join(run.results.gpu for run in reading.runs)
        raise UnusableError(f"{needs} of one model of card, not {cards}")
    if changes.before.fact("cache") != changes.after.fact("cache"):
        raise UnusableError(f"{needs} in one cache mode")
    if not changes.compared:
        raise UnusableError(f"{needs} that timed a stage at the same size")
    if changes.slower or changes.broken:
        return True
    for run in reading.runs:
        if not run.results.complete:
            raise UnusableError(f"{needs} that finished, and {plain(run.origin)} did not")
    if changes.missing:
        raise UnusableError(
            f"--fail-on-slowdown cannot judge {plural(len(changes.missing), 'case')} that only the "
            f"first run timed, such as {plain(changes.missing[0])}"
        )
    return False


def compare(
    paths: Sequence[Path], out: Path | None, *, fail_on_slowdown: bool, tolerance: float
) -> int:
    """A file that cannot be read does not keep the others from being reported."""
    if not (paths := paths or recorded_files()):
        raise UnusableError("there are no recorded results; name a file or a folder")
    with output_folder(out) as folder:
        reading = _read(paths)
        if not reading.runs:
            return 2
        changes = changes_between(reading.runs, tolerance)
        cautions = _write(reading, changes, folder)

    lines = [f"Flagged, {caution.tag}. {caution.text}" for caution in cautions]
    lines += _change_lines(changes) if changes else []
    runs = plural(len(reading.runs), "run")
    lines.append(f"Compared {runs} in {shown(folder / REPORT)} and {shown(folder / SUMMARY)}.")
    plain_console().print("\n".join(map(plain, lines)))
    if reading.refusals:
        return 2
    return 1 if fail_on_slowdown and _slowed_down(reading, changes) else 0
