"""What every table shares, and charts too: the wording of figures, and the look in a terminal."""

from collections.abc import Callable, Collection, Iterable, Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from warpladder._results import Results, Timing

_SETUP = {
    "driver": "driver {}",
    "toolkit": "CUDA {}",
    "cub_version": "CUB {}",
    "cache": "{} cache",
    "date": "{:.10}",
}


def size_text(shape: str) -> str:
    if "x" in shape:
        return shape
    count = int(shape)
    return f"2^{count.bit_length() - 1}" if count >= 64 and count.bit_count() == 1 else f"{count:,}"


def binary_size_text(count: int) -> str:
    units = (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10))
    unit, size = next((one for one in units if count >= one[1]), ("B", 1))
    return f"{count / size:g} {unit}"


def number_text(value: float) -> str:
    """Three significant digits, or all of those before the point."""
    return f"{value:,.0f}" if value >= 99.95 or value == 0 else f"{value:#.3g}"


def gain_text(gain: float) -> str:
    if abs(gain - 1) < 0.01:  # "1.00x, slower" would read as a mistake
        return f"{gain:.3f}x"
    return f"{gain:.2f}x" if 0.1 <= gain < 9.995 else f"{number_text(gain)}x"


def time_text(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.3f} s"
    value, unit = (seconds * 1e3, "ms") if seconds >= 1e-3 else (seconds * 1e6, "µs")
    return f"{value:.{3 if value < 10 else 2 if value < 100 else 1}f} {unit}"


def span_text(values: Sequence[float], text: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(text, (min(values), max(values)))))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def flags(timing: Timing) -> list[str]:
    return ["noisy"] * timing.noisy + ["throttled"] * timing.throttled


def setup_text(results: Results, problem: str = "", without: Collection[str] = ()) -> str:
    values = {
        key: [results.fact(key, problem)] if problem else results.facts(key)
        for key in _SETUP
        if key not in without
    }
    texts = [
        _SETUP[key].format(" or ".join(filter(None, one)))
        for key, one in values.items()
        if any(one)
    ]
    return ", ".join([results.gpu, *texts])


def recorded_text(results: Results) -> str:
    return f"Recorded results from {results.gpu}, not measured on this machine."


def plain_table(title: str, columns: Iterable[Column], caption: str | None = None) -> Table:
    return Table(
        *columns,
        title=Text(title, style="bold"),
        title_justify="left",
        caption=Text(caption) if caption else None,
        caption_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0),
        pad_edge=False,
    )
