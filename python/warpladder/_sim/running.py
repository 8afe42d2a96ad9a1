"""Runs a program that was built for the simulator."""

import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from warpladder._sim.report import Finding, Launch, Place, read_report
from warpladder._system.processes import in_foreground, limit, resident_bytes
from warpladder._system.temporary import require_room

_PREFIX = "WARPLADDER_SIM_"
_PROGRESS = "progress.json"
_POLL_SECONDS = 0.2
_SECONDS_TO_WIND_UP = 5
_LARGEST_REPORT = 32 << 20
_ROOM_FOR_TRACES = 96 << 20


@dataclass(frozen=True)
class Progress:
    launch: int
    """Its number, from 1."""
    name: str
    done: int
    blocks: int


@dataclass(frozen=True)
class Settings:
    """What is None comes from the environment, or else is the simulator's default."""

    order: str | None = None
    multiprocessors: int | None = None
    step_limit: int | None = None
    trace_block: int | None = None
    replay_block: int | None = None
    sampling: bool = False
    counting: bool = True
    demand: bool = False
    races: bool | None = None
    hand_overs: bool = False
    """A counted run follows them in any case."""
    rehearsal: str | None = None
    """"launches" or "blocks"; see common/sim/scheduling/rehearsal.hpp."""
    time_limit: float | None = None
    """In seconds."""
    memory_limit: int | None = None
    """In bytes, of memory in use and of each file. The fibers' stacks reserve far more."""
    on_progress: Callable[[Progress], None] | None = None

    def environment(self, report: Path) -> dict[str, str]:
        values = {
            "REPORT": report,
            "ORDER": self.order,
            "SMS": self.multiprocessors,
            "STEP_LIMIT": self.step_limit,
            "TRACE_BLOCK": self.trace_block,
            "REPLAY_BLOCK": self.replay_block,
            "SAMPLE": int(self.sampling),
            "PROGRESS": report.with_name(_PROGRESS) if self.on_progress else None,
            "RACES": None if self.races is None else int(self.races),
            "HAND_OVERS": int(self.hand_overs),
            "REHEARSAL": self.rehearsal,
            "COUNT": int(self.counting),
            "DEMAND": int(self.demand),
        }
        chosen = {_PREFIX + name: str(value) for name, value in values.items() if value is not None}
        return {**os.environ, **chosen}


@dataclass(frozen=True)
class Run:
    events: Sequence[Launch | Finding]
    status: int
    """The program's exit status; negative for a signal."""
    stopped_because: str = ""
    """Empty if the program ended by itself."""
    host_was_misled: bool = False
    unreached: Sequence[Place] = ()

    @property
    def launches(self) -> list[Launch]:
        return [event for event in self.events if isinstance(event, Launch)]

    @property
    def findings(self) -> list[Finding]:
        return [event for event in self.events if isinstance(event, Finding)]


def ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


def over_memory(memory_limit: int) -> str:
    """The `stopped_because` of a run that passed it."""
    return f"it used more than {memory_limit >> 20:,} MiB of memory"


def _watch(process: subprocess.Popen[bytes], report: Path, settings: Settings) -> str:
    """Waits for the program to end, or else says why it has to be stopped."""
    start, time_limit, memory_limit = time.monotonic(), settings.time_limit, settings.memory_limit
    is_traced = settings.trace_block is not None or settings.replay_block is not None
    largest = _LARGEST_REPORT + _ROOM_FOR_TRACES * is_traced
    if memory_limit:
        limit(process, resource.RLIMIT_FSIZE, memory_limit)
    while not ends_within(process, _POLL_SECONDS):
        if memory_limit and resident_bytes(process) > memory_limit:
            process.kill()
            return over_memory(memory_limit)
        if settings.on_progress and (progress := report.with_name(_PROGRESS)).exists():
            settings.on_progress(Progress(**json.loads(progress.read_bytes())))
        if time_limit is None:
            continue
        if time.monotonic() - start > time_limit:
            return f"it reached the time limit of {time_limit:g} s"
        if report.stat().st_size > largest:
            return f"the report of its launches passed {largest >> 20} MiB"
    return ""


def run(
    command: Sequence[str | Path],
    settings: Settings,
    stdout: IO[Any] | None = None,
    stderr: IO[Any] | None = None,
    cwd: Path | None = None,
) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.jsonl"
        report.touch()
        environment = settings.environment(report)
        started = subprocess.Popen(command, env=environment, stdout=stdout, stderr=stderr, cwd=cwd)
        with in_foreground(started) as process:
            stopped_because = _watch(process, report, settings)
            process.terminate()  # the simulator answers by reporting the line that it is on
            ends_within(process, _SECONDS_TO_WIND_UP)
        require_room()  # or the report may have lost its findings
        read = read_report(report)
        return Run(
            read.events, process.returncode, stopped_because, read.host_was_misled, read.unreached
        )
