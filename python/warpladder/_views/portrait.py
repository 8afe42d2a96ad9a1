"""What is shown of a card's portrait: its curves and its tables, in the units of their labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from warpladder._results.portrait import Portrait
from warpladder._views.wording import binary_size_text, number_text, size_text

NO_PORTRAIT = "These results have no portrait of the card, or only part of one."
RATED_CLOCK = "Cycles are worked out from the card's rated clock, which it may not have run at."

_KIB, _MIB = 2**10, 2**20
_WORD_BYTES = 4
_WARP_BYTES = 32 * _WORD_BYTES


@dataclass(frozen=True)
class Curve:
    """One or two probes against their setting."""

    subject: str
    probes: Mapping[str, str]
    """Each with the name of its line."""
    x_label: str
    y_label: str
    finding: str
    """Takes two settings as `slow` and `fast`, and the first probe's `ratio` between them."""
    slow: int
    fast: int
    amount: float | None = 1
    """How much one operation adds to a rate. None shows its time instead."""
    logarithmic: bool = False
    setting_text: Callable[[int], str] = binary_size_text
    marks_l2: bool = True

    def value(self, seconds: float) -> float:
        """In ns, or in 10^9 a second."""
        return seconds * 1e9 if self.amount is None else self.amount / seconds / 1e9


CURVES = {
    "latency": Curve(
        "Latency of a load",
        {"latency/u32": ""},
        "Working set",
        "Time for one load (ns)",
        "A load takes {ratio} as long within {slow} as within {fast}",
        slow=512 * _MIB,
        fast=16 * _KIB,
        amount=None,
    ),
    "bandwidth": Curve(
        "Bandwidth of reading",
        {"read/u32": ""},
        "Working set",
        "Bandwidth (GB/s)",
        "A working set of {fast} is read {ratio} as fast as one of {slow}",
        slow=512 * _MIB,
        fast=16 * _KIB,
    ),
    "in_flight": Curve(
        "Bytes in flight",
        {"in_flight/u32": ""},
        "In flight on each multiprocessor",
        "Bandwidth of memory (GB/s)",
        "Memory is read {ratio} as fast with {fast} in flight as with {slow}",
        slow=2 * _KIB,
        fast=128 * _KIB,
        marks_l2=False,
    ),
    "scattered": Curve(
        "Scattered loads and stores",
        {"scattered_load/u32": "loads", "scattered_store/u32": "stores"},
        "Working set",
        "4-byte accesses (10⁹ a second)",
        "Scattered loads are {ratio} as fast within {fast} as within {slow}",
        slow=512 * _MIB,
        fast=4 * _MIB,
        logarithmic=True,
    ),
    "atomics": Curve(
        "Atomic additions in global memory",
        {"atomic/f32": "f32", "atomic/u32": "u32"},
        "Addresses that they are spread over",
        "Atomics (10⁹ a second)",
        "Atomics on floats are {ratio} as fast over {fast} addresses as on one",
        slow=_WORD_BYTES,
        fast=_MIB,
        logarithmic=True,
        setting_text=lambda span: size_text(str(span // _WORD_BYTES)),
    ),
    "banks": Curve(
        "Shared memory and bank conflicts",
        {"shared_load/u32": ""},
        "Lanes that want different words of one bank",
        "Bandwidth, whole card (GB/s)",
        "A shared load takes {ratio} as long with {slow} lanes in a bank as with {fast}",
        slow=32,
        fast=1,
        amount=_WARP_BYTES,
        setting_text=lambda lanes: size_text(str(lanes)),
        marks_l2=False,
    ),
}


class Entry(NamedTuple):
    """One setting of one probe."""

    label: str
    probe: str
    setting: int = 1


class Figure(NamedTuple):
    value: float
    by_clock: float | None
    """None if the file does not give the card's clock."""


@dataclass(frozen=True)
class Table:
    title: str
    unit: str
    unit_by_clock: str
    entries: Sequence[Entry]
    of_rates: bool

    def figure(self, entry: Entry, portrait: Portrait) -> Figure | None:
        """None if that setting was not timed."""
        if (seconds := portrait.curves[entry.probe].get(entry.setting)) is None:
            return None
        cycles = seconds * portrait.clock_hz
        if self.of_rates:
            return Figure(1e-9 / seconds, 1 / cycles / portrait.multiprocessors if cycles else None)
        return Figure(seconds * 1e9, cycles or None)

    def figures(self, entry: Entry, portraits: Iterable[Portrait]) -> list[Figure]:
        return [figure for portrait in portraits if (figure := self.figure(entry, portrait))]

    @property
    def header(self) -> tuple[str, str, str]:
        return self.title, self.unit, self.unit_by_clock

    def cells(self, portrait: Portrait) -> Iterator[tuple[str, str, str]]:
        for entry in self.entries:
            value, by_clock = self.figure(entry, portrait) or (None, None)
            yield entry.label, _cell(value), _cell(by_clock)


def _cell(value: float | None) -> str:
    return "-" if value is None else number_text(value)


TABLES = {
    "rates": Table(
        "Warp instructions at full rate",
        "10⁹ a second on the whole card",
        "per cycle on one multiprocessor",
        (
            Entry("multiply-add and maximum, in turn", "issue_rate/f32"),
            Entry("multiply-add, f32", "multiply_add_rate/f32"),
            Entry("multiply-add, f64", "multiply_add_rate/f64"),
            Entry("multiply-add, u32", "multiply_add_rate/u32"),
            Entry("shift", "logic_rate/u32"),
            Entry("sine", "special_rate/f32"),
            Entry("shuffle", "shuffle_rate/u32"),
            Entry("shared load", "shared_load/u32"),
            Entry("shared atomic, u32", "shared_atomic/u32"),
            Entry("shared atomic, f32", "shared_atomic/f32"),
            Entry("barrier", "barrier_rate/u32", 256),
        ),
        of_rates=True,
    ),
    "latencies": Table(
        "One step that needs the last",
        "ns",
        "cycles",
        (
            Entry("multiply-add, f32", "multiply_add_latency/f32"),
            Entry("multiply-add, f64", "multiply_add_latency/f64"),
            Entry("sine", "special_latency/f32"),
            Entry("shuffle", "shuffle_latency/u32"),
            Entry("shared load", "shared_latency/u32"),
            Entry("barrier of 32 threads", "barrier_latency/u32", 32),
            Entry("barrier of 256 threads", "barrier_latency/u32", 256),
            Entry("barrier of 1,024 threads", "barrier_latency/u32", 1024),
            Entry("atomic on one address, f32", "atomic/f32", _WORD_BYTES),
            Entry("store and fence", "fence_latency/u32"),
            Entry("hand-over to the next block", "hand_over/u32"),
        ),
        of_rates=False,
    ),
    "starts": Table(
        "Starting work",
        "ns",
        "cycles",
        (
            Entry("one empty launch", "launch/u32"),
            Entry("each of 33 in a row", "launch/u32", 33),
            Entry("a launch whose result the host waits for", "round_trip/u32"),
            Entry("each block of 256 threads in a large grid", "block_start/u32", 256),
            Entry("a block that must wait for another's place", "block_turnover/u32", 256),
        ),
        of_rates=False,
    ),
}
