"""Shows on standard error how far a long run has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from warpladder._commands.explain.listing import printable
from warpladder._sim.running import Progress

_SECONDS_BETWEEN_LINES = 5


def _text(at: Progress) -> Text:
    share = f"{at.done:,} of {at.blocks:,} blocks ({at.done / at.blocks:.0%})"
    return Text(f"Launch {at.launch:,}, {printable(at.name)}: {share}", "dim")


@contextmanager
def shown_progress() -> Iterator[Callable[[Progress], None]]:
    """One line that is rewritten on a terminal; in a log, a new one every few seconds."""
    console = Console(stderr=True, highlight=False)
    if console.is_terminal:
        with Live(console=console, transient=True, redirect_stdout=False) as live:
            yield lambda at: live.update(_text(at))
        return
    due = 0.0

    def log(at: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            console.print(_text(at), soft_wrap=True)

    yield log
