"""Lines the runs up: which size each problem is compared at, and every run's figures there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from warpladder._catalog.problems import all_problems
from warpladder._catalog.variants import is_ours
from warpladder._commands.compare.figures import Figures, base_of, figures_of, timing_of
from warpladder._commands.compare.runs import Run, Task
from warpladder._results import Results, Row, elements_in
from warpladder._results.ladder import ladder_for

# In a class, one small card should not pull everyone down to the sizes that fit it.
_NEARLY_ALL = 0.9
# Far more than a full run has, yet few enough to keep the page small.
_MOST_TASKS = 60
_MOST_SIZES = 40


@dataclass(frozen=True)
class Line:
    """One case across the runs."""

    task: Task
    variant: str
    shape: str
    entries: Sequence[Figures | None]
    """One for each run; None where it lacks the case."""
    step_shape: str | None = None
    """The size that the step's gain is from, if that is not `shape`."""


@dataclass(frozen=True)
class Sheet:
    task: Task
    shape: str
    """The size that it is compared at."""
    ladder: Sequence[Line]
    """Every variant, at that size or else at the nearest that it was timed at."""
    top: Line | None
    """The library, or else the last stage."""
    sizes: Sequence[Line]
    """The top variant at every size."""


def _line(runs: Sequence[Run], task: Task, variant: str, shape: str) -> Line:
    groups = (run.rows_at(task, shape) for run in runs)
    entries = [figures_of(rows[variant], rows) if variant in rows else None for rows in groups]
    return Line(task, variant, shape, entries)


def _widely_shared(shapes: Iterable[str]) -> set[str]:
    """Takes each shape once for every run that has it."""
    counts = Counter(shapes)
    enough = _NEARLY_ALL * max(counts.values(), default=0)
    return {shape for shape, count in counts.items() if count >= enough}


def _size_order(shape: str) -> tuple[int, int]:
    return elements_in(shape), -int(shape.partition("x")[0])


def _shape_for(runs: Sequence[Run], task: Task, variant: str, headline: str) -> str:
    """A stage with a cap on its size is shown at the largest that it ran."""
    found = (run.rows_at(task, headline).get(variant) for run in runs)
    if any(row and not row.skipped for row in found):
        return headline
    shapes = _widely_shared(
        shape
        for run in runs
        for shape, rows in run.rows_by_task.get(task, {}).items()
        if timing_of(rows, variant)
    )
    return max(shapes, key=_size_order, default=headline)


def _rung(runs: Sequence[Run], task: Task, variant: str, headline: str) -> Line:
    """The step from a stage with a cap on its size is taken at that stage's largest."""
    line = _line(runs, task, variant, _shape_for(runs, task, variant, headline))
    base = base_of(variant)
    if base is None or (shape := _shape_for(runs, task, base, line.shape)) == line.shape:
        return line
    entries = [
        entry and entry._replace(step=other.step if other else None)
        for entry, other in zip(
            line.entries, _line(runs, task, variant, shape).entries, strict=True
        )
    ]
    return replace(line, entries=entries, step_shape=shape)


def _headline_and_variants(runs: Sequence[Run], task: Task) -> tuple[str, list[str]]:
    """As one run's ladder would have them, if it held just the sizes that the runs share."""
    groups = [item for run in runs for item in run.rows_by_task.get(task, {}).items()]
    timed = [shape for shape, rows in groups if any(row.timing for row in rows.values())]
    shared = _widely_shared(timed or (shape for shape, _ in groups))
    pooled: dict[tuple[str, str], Row] = {}
    for shape, by_variant in groups:
        for variant, row in by_variant.items():
            if row.timing or (shape, variant) not in pooled:
                pooled[shape, variant] = row
    # Unshared rows lose their timing, and so their vote, but their variants are still listed.
    rows = tuple(
        Row(
            *(task.problem, variant, task.element_type, shape, None, row.status, ""),
            row.timing if shape in shared else None,
        )
        for (shape, variant), row in pooled.items()
    )
    ladder = ladder_for(Results("", {}, rows), task.problem, task.element_type)
    assert ladder
    return ladder.shape, [rung.variant for rung in ladder.rungs]


def _sheet(runs: Sequence[Run], task: Task) -> Sheet:
    headline, variants = _headline_and_variants(runs, task)
    ladder = [_rung(runs, task, variant, headline) for variant in variants]
    top = next((line for line in reversed(ladder) if is_ours(line.variant)), None)
    if top is None:
        return Sheet(task, headline, ladder, None, [])
    shapes = Counter(
        shape
        for run in runs
        for shape, rows in run.rows_by_task.get(task, {}).items()
        if top.variant in rows
    )
    commonest = sorted((shape for shape, _ in shapes.most_common(_MOST_SIZES)), key=_size_order)
    sizes = [_line(runs, task, top.variant, shape) for shape in commonest]
    return Sheet(task, headline, ladder, top, sizes)


def sheets_by_problem(runs: Sequence[Run]) -> dict[str, list[Sheet]]:
    """Problems in the course's order. Each one's main sheet, the one with most sizes, is first."""
    course = list(all_problems())
    tasks = Counter(task for run in runs for task in run.rows_by_task)
    sizes = {task: max(len(run.rows_by_task.get(task, ())) for run in runs) for task in tasks}

    def order(task: Task) -> tuple[int, str, bool, int, int, bool]:
        place = course.index(task.problem) if task.problem in course else len(course)
        rank = -tasks[task], -sizes[task], task.element_type != "f32"
        return place, task.problem, task.special is not None, *rank

    sheets: dict[str, list[Sheet]] = {}
    for task in sorted((task for task, _ in tasks.most_common(_MOST_TASKS)), key=order):
        sheets.setdefault(task.problem, []).append(_sheet(runs, task))
    return sheets
