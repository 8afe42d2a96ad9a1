"""What the notebooks use. docs/course/notebooks.md describes it.

`%load_ext warpladder.notebook` adds the magics `%start`, `%%check`, `%%explain` and `%hint`.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from warpladder._commands import cell_magics, notebooks
from warpladder._commands import race as racing
from warpladder._system.errors import UnusableError

__all__ = ["compare", "kernel", "load_ipython_extension", "race", "run"]


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise UsageError(str(error)) from None


def _show(outputs: Iterable[notebooks.Output]) -> None:
    with _without_traceback():
        for output in outputs:
            display(output, raw=True)  # type: ignore[no-untyped-call]


def run(problem: str) -> None:
    """Charts a problem's stages: measured on a GPU, or else simulated and as recorded."""
    _show(notebooks.ladder_outputs(problem))


def compare(*files: str | os.PathLike[str]) -> None:
    """Shows results files, or folders of them, beside the recorded ones.

    With none, it measures the sum on this machine's GPU, if there is one.
    """
    _show(notebooks.comparison_outputs([Path(file) for file in files]))


def kernel(stage: str | int, *, file: str | os.PathLike[str] | None = None) -> Callable[..., Any]:
    """Your kernel for an exercise, as a function of arrays. It runs with your own rights.

    It is the one in `file`, or else in the last `%%check` cell, or else in your exercises folder.
    """
    with _without_traceback():
        return racing.own_kernel(str(stage), Path(file) if file else None)


def race(stage: str | int, *arguments: Any, file: str | os.PathLike[str] | None = None) -> None:
    """Calls that kernel on these arguments, and times it beside PyTorch and the library."""
    with _without_traceback():
        racing.race(racing.own_kernel(str(stage), Path(file) if file else None), arguments)


def load_ipython_extension(shell: InteractiveShell) -> None:
    @_without_traceback()
    def start(line: str) -> None:
        """%start STAGE: adds a cell that holds the exercise's starting point."""
        shell.set_next_input(cell_magics.start(line))

    @_without_traceback()
    def check(line: str, cell: str) -> None:
        """%%check STAGE: checks and replays the kernel in this cell, with your own rights."""
        _show(cell_magics.check(line, cell))

    def explain(line: str, cell: str | None = None) -> None:
        """%explain STAGE-or-FILE, or %%explain over a program, which runs with your own rights."""
        _show(cell_magics.explain(line, cell))

    @_without_traceback()
    def hint(line: str) -> None:
        """%hint STAGE: shows one more hint."""
        cell_magics.hint(line)

    shell.register_magic_function(start, "line")
    shell.register_magic_function(check, "cell")
    shell.register_magic_function(explain, "line_cell")
    shell.register_magic_function(hint, "line")
