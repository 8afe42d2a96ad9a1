"""Source files as text: annotated with counts, or as a diff."""

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rich.text import Text

from warpladder._sim.report import Launch
from warpladder._system.paths import shown
from warpladder._views.wording import plural

_SHOWN_WHOLE = 70  # lines
_CONTEXT = 2
_GUTTER = " " * 6
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def printable(text: str) -> str:
    """An escape character in a user's file must not reach the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text.expandtabs(4))


def _extent(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes)).removesuffix("x1").removesuffix("x1")


def heading(launch: Launch) -> str:
    return f"{printable(launch.name)}<<<{_extent(launch.grid)}, {_extent(launch.block)}>>>"


def source_lines(path: Path) -> list[str]:
    """Empty if there is no such file, as after a #line directive."""
    text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    return [printable(line) for line in text.rstrip().split("\n")] if text else []


def _memory_notes(counts: Counter[str]) -> Iterator[tuple[str, bool]]:
    for space, unit, waste, words in (
        ("global", "sector", "wasted_sectors", "wasted"),
        ("shared", "wavefront", "bank_conflicts", "from bank conflicts"),
    ):
        for direction in ("load", "store"):
            prefix = f"{space}_{direction}_"
            if requests := counts[prefix + "requests"]:
                wasted = counts[prefix + waste]
                note = (
                    f"{space} {direction}: {plural(requests, 'request')} of "
                    f"{counts[prefix + 'lanes'] / requests:.1f} lanes, "
                    f"{plural(counts[f'{prefix}{unit}s'], unit)}"
                )
                yield note + (f" ({wasted:,} {words})" if wasted else ""), wasted > 0


def _notes(counts: Counter[str]) -> Iterator[tuple[str, bool]]:
    """Each with whether it shows a waste."""
    if divergent := counts["divergent_branches"]:
        yield f"branch: {divergent:,} of {counts['branches']:,} divergent", True
    yield from _memory_notes(counts)
    if again := counts["global_load_repeated_lanes"]:
        yield f"loaded before: {again:,} of {plural(counts['global_load_lanes'], 'element')}", False
    if atomics := counts["atomics"]:
        collisions = counts["atomic_collisions"]
        note = f"{plural(atomics, 'atomic')} in {plural(counts['atomic_requests'], 'request')}"
        yield note + (f" ({collisions:,} collide)" if collisions else ""), collisions > 0
    if wavefronts := counts["shared_atomic_wavefronts"]:
        conflicts = wavefronts > counts["shared_atomic_requests"]
        yield f"shared atomics: {plural(wavefronts, 'wavefront')}", conflicts
    for name in ("constant_load_requests", "shuffles", "votes", "warp_barriers", "barriers"):
        if counts[name]:
            yield plural(counts[name], name.replace("_", " ").removesuffix("s")), False
    if counts["work"]:
        yield f"work: {plural(counts['work'], 'combining step')}", False


def numbered(number: int, line: str) -> Text:
    return Text.assemble((f"{number:4}  ", "dim"), line)


def annotated(path: Path, counts: Mapping[int, Counter[str]], *, whole: bool) -> Iterator[Text]:
    """The lines that have counts, with those around them; or all, if `whole` and they are few."""
    notes = {number: found for number in counts if (found := list(_notes(counts[number])))}
    lines = source_lines(path)
    wanted = {number + step for number in notes for step in range(-_CONTEXT, _CONTEXT + 1)}
    if whole and len(lines) <= _SHOWN_WHOLE:
        wanted = set(range(1, len(lines) + 1))
    if not wanted:
        return

    yield Text()
    yield Text(printable(shown(path)), "bold")
    previous = None
    for number, line in enumerate(lines, start=1):
        if number not in wanted:
            continue
        if previous not in (None, number - 1):
            yield Text(_GUTTER + "...", "dim")
        previous = number
        yield numbered(number, line)
        for note, wasteful in notes.get(number, []):
            yield Text(f"{_GUTTER}    ^ {note}", "yellow" if wasteful else "cyan")


def diff(before: Path, after: Path) -> Iterator[Text]:
    lines = list(difflib.unified_diff(source_lines(before), source_lines(after), n=1, lineterm=""))
    for line in lines[2:]:  # the first two name the files
        yield Text(line, _DIFF_STYLES.get(line[0], ""))
