"""Reasons not to take a difference between runs at face value."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from warpladder._catalog.variants import LIMIT
from warpladder._commands.compare.figures import timing_of
from warpladder._commands.compare.runs import Run, Task
from warpladder._results import Row
from warpladder._views.wording import plural

_MOST_NAMED = 4


@dataclass(frozen=True)
class Caution:
    tag: str
    text: str
    runs: Sequence[Run]
    """The odd ones out."""
    about_cases: bool = True
    """False if it bears only on their portraits."""


def _some(texts: Sequence[str], separator: str) -> str:
    rest = len(texts) - _MOST_NAMED
    return separator.join([*texts[:_MOST_NAMED], *([f"and {rest} more"] if rest > 0 else [])])


def names_of(runs: Sequence[Run]) -> str:
    return _some([run.label for run in runs], ", ")


def _groups(runs: Sequence[Run], key: Callable[[Run], Hashable]) -> list[list[Run]]:
    """The largest first."""
    groups: dict[Hashable, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return sorted(groups.values(), key=len, reverse=True)


def _differing(
    runs: Sequence[Run], tag: str, effect: str, value: Callable[[Run], str]
) -> Iterator[Caution]:
    groups = _groups(runs, value)
    if len(groups) > 1:
        who = [
            f"{value(group[0])} in "
            + (names_of(group) if len(group) <= _MOST_NAMED else plural(len(group), "run"))
            for group in groups
        ]
        odd = [run for group in groups[1:] for run in group]
        yield Caution(tag, f"{effect}: {_some(who, '; ')}.", odd)


def _other_sizes(runs: Sequence[Run]) -> Iterator[Caution]:
    sizes = {
        run: frozenset(
            (task, shape)
            for task, by_shape in run.rows_by_task.items()
            for shape, by_variant in by_shape.items()
            if not all(row.skipped for row in by_variant.values())
        )
        for run in runs
    }
    groups = _groups(runs, sizes.__getitem__)
    if len(groups) > 1:
        shared, every = frozenset.intersection(*sizes.values()), frozenset().union(*sizes.values())
        odd = [run for group in groups[1:] for run in group]
        text = (
            f"{len(shared)} of {plural(len(every), 'input')} are in every run. "
            f"Unlike {names_of(groups[0][:1])}: {names_of(odd)}."
        )
        yield Caution("other sizes", text, odd)


def _other_bytes(runs: Sequence[Run]) -> Iterator[Caution]:
    counts: dict[tuple[Task, str], dict[int, list[Run]]] = {}
    for run in runs:
        for task, by_shape in run.rows_by_task.items():
            for shape, by_variant in by_shape.items():
                if limit := timing_of(by_variant, LIMIT):
                    counts.setdefault((task, shape), {}).setdefault(limit.bytes, []).append(run)
    disputed = {case: by_bytes for case, by_bytes in counts.items() if len(by_bytes) > 1}
    fewer = {run for one in disputed.values() for count in sorted(one)[:-1] for run in one[count]}
    if odd := [run for run in runs if run in fewer]:
        cases = _some([f"{task.problem} at {shape}" for task, shape in disputed], ", ")
        text = (
            f"Times compare, but GB/s and shares of the limit do not, for {cases}. "
            f"Fewer bytes are counted in {names_of(odd)}."
        )
        yield Caution("other bytes", text, odd)


def _flawed(runs: Sequence[Run]) -> Iterator[Caution]:
    flaws: dict[tuple[str, str], Callable[[Run], bool]] = {
        ("unfinished", "The run stopped before its last case"): lambda run: (
            not run.results.complete
        ),
        ("failed cases", "A case that failed has no figure"): lambda run: any(
            row.failed for row in run.results.rows
        ),
        ("throttled", "The driver slowed the GPU during some cases"): lambda run: any(
            row.timing and row.timing.throttled for row in run.results.rows
        ),
    }
    for (tag, effect), has_it in flaws.items():
        if found := [run for run in runs if has_it(run)]:
            yield Caution(tag, f"{effect}: {names_of(found)}.", found)


def _flawed_portraits(runs: Sequence[Run]) -> Iterator[Caution]:
    flaws: dict[tuple[str, str], Callable[[Row], bool]] = {
        ("failed probes", "A probe of the card that failed has no figure"): lambda row: row.failed,
        ("skipped probes", "A probe of the card that was skipped has no figure"): lambda row: (
            row.skipped
        ),
        ("throttled probes", "The driver slowed the GPU during some probes"): lambda row: bool(
            row.timing and row.timing.throttled
        ),
    }
    for (tag, effect), has_it in flaws.items():
        rows = {run: found for run in runs if (found := list(filter(has_it, run.results.probes)))}
        if rows:
            where = [
                f"{found[0].name}{f' and {len(found) - 1} more' * (len(found) > 1)} in {run.label}"
                for run, found in rows.items()
            ]
            yield Caution(tag, f"{effect}: {_some(where, '; ')}.", list(rows), about_cases=False)


def _copies(runs: Sequence[Run]) -> Iterator[Caution]:
    def times(run: Run) -> Hashable:
        return run.results.gpu, *(row.timing and row.timing.median_s for row in run.results.rows)

    if groups := [group for group in _groups(runs, times) if len(group) > 1]:
        text = f"Every time is the same in {_some([names_of(group) for group in groups], '; in ')}."
        yield Caution("copies", text, [run for group in groups for run in group[1:]])


def cautions_for(runs: Sequence[Run]) -> list[Caution]:
    return [
        *_differing(
            runs,
            "other kernel sources",
            "A difference may come from the code",
            lambda run: run.fact("kernel_hash"),
        ),
        *_differing(
            runs,
            "other cache mode",
            "A warm cache flatters any input that fits in it",
            lambda run: run.fact("cache"),
        ),
        *_other_sizes(runs),
        *_other_bytes(runs),
        *_differing(
            runs,
            "other CUB",
            "Speed against CUB is against another release",
            lambda run: run.fact("cub_version"),
        ),
        *_flawed(runs),
        *_flawed_portraits(runs),
        *_copies(runs),
    ]
