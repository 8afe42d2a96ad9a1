"""The part of an explanation that is about a card: resources, machine code and estimates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from pathlib import Path

from rich.console import Console
from rich.table import Column
from rich.text import Text

from warpladder._commands.explain import listing
from warpladder._commands.explain.listing import heading, printable
from warpladder._commands.explain.speed import Speed
from warpladder._estimate.model import Estimate, total
from warpladder._machine_code.kernels import Kernel, Resources
from warpladder._machine_code.occupancy import occupancy_of
from warpladder._sim.report import Launch
from warpladder._views import estimate as wording
from warpladder._views.wording import plain_table, plural

_MOST_ROWS = 12
_MOST_WITH_REASONS = 3


def _rows(launches: Sequence[Launch], speed: Speed) -> Iterator[tuple[str, int, Resources]]:
    for launch, compiled in zip(launches, speed.launches, strict=False):
        if compiled:
            yield launch.name, prod(launch.block), compiled.resources
    if speed.forecast and not speed.launches:
        yield from ((one.name, one.threads, one.resources) for one in speed.forecast.call.launches)


def _show_resources(launches: Sequence[Launch], speed: Speed, console: Console) -> None:
    if not (rows := list(dict.fromkeys(_rows(launches, speed)))):
        return
    numbers = ("threads", "registers", "spills", "local", "shared", "occupancy")
    columns = [
        Column("kernel", overflow="fold"),
        *(Column(one, justify="right") for one in numbers),
    ]
    table = plain_table(
        f"As nvcc compiles it, on {speed.card.name}",
        [*columns, Column("limited by")],
        "Registers and the bytes of spills and of local memory are for each thread, and shared "
        "bytes for each block. Occupancy is the share of a multiprocessor's warps that it can use.",
    )
    for name, threads, used in rows[:_MOST_ROWS]:
        held = occupancy_of(used, threads, speed.card.portrait.room)
        amounts = (threads, used.registers, used.spilled_bytes, used.local_bytes, used.shared_bytes)
        limit = held.limited_by if held.share < 1 else "-"
        table.add_row(
            Text(printable(name)), *(f"{one:,}" for one in amounts), f"{held.share:.0%}", limit
        )
    console.print()
    console.print(table)


def _machine_code(kernel: Kernel, architecture: str) -> Iterator[Text]:
    count = plural(len(kernel.instructions), "instruction")
    yield Text(f"\n{printable(kernel.declaration)}: {count} for {architecture}", "bold")
    lines = listing.source_lines(kernel.home.file) if kernel.home else []
    for place, instructions in kernel.by_line().items():
        if place:
            yield listing.numbered(place.line, "".join(lines[place.line - 1 : place.line]))
        for one in instructions:
            yield Text.assemble(
                (f"{'':10}{one.address:04x}  ", "dim"), (printable(kernel.text_of(one)), "cyan")
            )


def show_machine_code(speed: Speed, console: Console) -> None:
    for kernel in dict.fromkeys(one.kernel for one in speed.launches if one):
        for line in _machine_code(kernel, speed.card.architecture):
            console.print(line, soft_wrap=True)


def _by_heading(launches: Sequence[Launch], speed: Speed) -> Mapping[str, tuple[int, Estimate]]:
    """How often each kind of launch is made, and the mean of its estimates. Longest first."""
    groups: defaultdict[str, list[tuple[int, Estimate]]] = defaultdict(list)
    for launch, compiled in zip(launches, speed.launches, strict=False):
        if compiled and compiled.estimate:
            groups[heading(launch)].append((launch.repeats, compiled.estimate))
    times = Counter({name: sum(repeats for repeats, _ in group) for name, group in groups.items()})
    means = {
        name: total([one for _, one in group], [repeats / times[name] for repeats, _ in group])
        for name, group in groups.items()
    }
    names = sorted(means, key=lambda name: -times[name] * means[name].seconds)
    return {name: (times[name], means[name]) for name in names}


def _program_lines(launches: Sequence[Launch], speed: Speed, home: Path) -> Iterator[Text]:
    kinds = _by_heading(launches, speed)
    for number, (name, (times, estimate)) in enumerate(list(kinds.items())[:_MOST_ROWS]):
        each = f" for each of {times:,} launches" if times > 1 else ""
        text = f"Estimated on {speed.card.name}: about {wording.rough_time(estimate.seconds)}{each}"
        if number < _MOST_WITH_REASONS:
            yield Text(f"\n{name}")
            yield Text(f"{text}.", "bold")
            yield from wording.reasons(estimate, home)
        else:
            yield Text(f"\n{name}\n{text}, held back by {wording.held_back_by(estimate, home)}.")
    if kinds:
        yield Text(wording.CAVEAT, "dim")


def show(
    launches: Sequence[Launch], speed: Speed, home: Path, console: Console, *, is_program: bool
) -> None:
    """A stage or an exercise is estimated at its headline size, and not on the input just shown."""
    _show_resources(launches, speed, console)
    lines: list[Text] = []
    if speed.forecast:
        lines = [Text(), *wording.forecast_lines(speed.forecast, home)]
    elif speed.why_not:
        lines = [Text(printable(f"\nThere is no estimate of its time: {speed.why_not}."), "dim")]
    elif is_program:
        lines = list(_program_lines(launches, speed, home))
    for line in lines:
        console.print(line)
