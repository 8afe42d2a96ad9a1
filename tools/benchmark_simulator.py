"""Measures the simulator: its speed, its memory against the grid's size, `explain` and `check`."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.stages import all_stages, find_stage
from warpladder._sim.program import toolchain
from warpladder._sim.running import Settings
from warpladder._system import cmake
from warpladder._system.errors import UnusableError
from warpladder._system.paths import HARNESS, PROBLEMS

_STAGE = "03"
_BLOCK_SIZE = 256
_GRIDS = (1 << 8, 1 << 10, 1 << 12, 1 << 14)


@dataclass(frozen=True)
class Usage:
    wall_s: float
    cpu_s: float


def measure(command: Sequence[str | Path], environment: Mapping[str, str]) -> tuple[Usage, str]:
    start, before = time.perf_counter(), os.times()
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    wall_s, after = time.perf_counter() - start, os.times()
    if result.returncode != 0:
        raise UnusableError(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    cpu_s = after.children_user + after.children_system
    return Usage(wall_s, cpu_s - before.children_user - before.children_system), result.stdout


def median(repeats: int, once: Callable[[], Usage]) -> Usage:
    runs = [once() for _ in range(repeats)]
    walls, cpus = [run.wall_s for run in runs], [run.cpu_s for run in runs]
    return Usage(statistics.median(walls), statistics.median(cpus))


def print_grid(program: Path, blocks: int, repeats: int, settings: Settings) -> None:
    environment = settings.environment(Path(os.devnull))
    peaks = []

    def once() -> Usage:
        usage, peak = measure([program, str(blocks)], environment)
        peaks.append(int(peak) / 1024)
        return usage

    usage, threads = median(repeats, once), blocks * _BLOCK_SIZE
    switches = " | ".join("yes" if on else "no" for on in (settings.counting, settings.races))
    print(
        f"| {threads:,} | {switches} | {threads / usage.wall_s:,.0f} "
        f"| {threads / usage.cpu_s:,.0f} | {max(peaks):.1f} |",
        flush=True,
    )


def print_grids(repeats: int) -> None:
    print(
        "| threads | counted | races checked | threads a second | threads a CPU second | peak MiB |"
    )
    print("|--:|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).with_name("simulator_load.cu")
        program = toolchain().build(source, Path(folder), [HARNESS, PROBLEMS])
        for blocks in _GRIDS:
            print_grid(program, blocks, repeats, Settings(races=True))
        for counting, races in ((True, False), (False, True), (False, False)):
            print_grid(program, _GRIDS[-1], repeats, Settings(counting=counting, races=races))


def print_explain(repeats: int) -> None:
    def explain(stage: str, *, edited: bool = False) -> Usage:
        if edited:
            find_stage(stage).kernel.touch()
        return measure([sys.executable, "-m", "warpladder", "explain", stage], os.environ)[0]

    def check(stage: str) -> Usage:
        answer = find_stage(stage).kernel
        return measure(
            [sys.executable, "-m", "warpladder", "check", stage, "--file", answer], os.environ
        )[0]

    cmake.build("simulator", [f"verify_{stage}" for stage in all_stages()])
    slowest = max(all_stages(), key=lambda stage: explain(stage).cpu_s)
    check(_STAGE)  # builds the checker
    longest = max(all_stages(), key=lambda stage: check(stage).wall_s)
    rows = {
        f"`explain {_STAGE}`": median(repeats, lambda: explain(_STAGE)),
        "the same after an edit": median(repeats, lambda: explain(_STAGE, edited=True)),
        f"`check {_STAGE}`": median(repeats, lambda: check(_STAGE)),
        f"the slowest check, `{longest}`": median(repeats, lambda: check(longest)),
        f"the slowest stage, `{slowest}`": median(repeats, lambda: explain(slowest)),
    }
    print("\n| command | seconds | CPU seconds |\n|---|--:|--:|")
    for name, usage in rows.items():
        print(f"| {name} | {usage.wall_s:.1f} | {usage.cpu_s:.1f} |")


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        print_grids(repeats=3)
        print_explain(repeats=3)
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
