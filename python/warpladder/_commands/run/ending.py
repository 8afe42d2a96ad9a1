"""A run's last words."""

from pathlib import Path

from rich.console import Console

from warpladder._commands.run.folder import CHARTS
from warpladder._system.paths import EXPORTED, INSTALLED, shown


def point_onwards(report: Path | None, folder: Path, console: Console) -> None:
    command = "warpladder" if INSTALLED else "./run_all.sh"
    if report:
        console.print(f"\nOpen {shown(report)} for every table; --tables prints them.")
    console.print(f"The charts are in {shown(folder / CHARTS)}.")
    if EXPORTED:
        console.print(f"Next, write a stage yourself: {command} start 00")
        return
    console.print(f"Next, see why a stage is faster:  {command} explain 03")
    console.print(f"Or write one yourself:            {command} start 03")
