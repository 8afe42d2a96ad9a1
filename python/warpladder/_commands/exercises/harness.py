"""Runs a built kernel on chosen inputs, in the simulator or on a GPU."""

import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from warpladder._catalog.inputs import Input, Mistake
from warpladder._commands.exercises.building import Program
from warpladder._results import sides_of
from warpladder._sim import running
from warpladder._sim.report import Finding, Launch, Place, distinct
from warpladder._sim.running import Settings
from warpladder._sim.stages import STAGE_BEGINS
from warpladder._system.errors import UnusableError
from warpladder._system.processes import child, ending_text
from warpladder._system.temporary import temporary_folder

# The harness stops itself after its share of processor time. This is for code that sleeps.
SIMULATOR_LIMIT_S = 40.0
GPU_LIMIT_S = 20.0
TIMING_LIMIT_S = 60.0
UNCOUNTED = Settings(counting=False)
ORDERS = {
    "shuffled": ", with blocks in shuffled order",
    "crowded": ", with more blocks than the GPU holds, started from the last",
    "overtaken": ", with the first blocks held up after their first atomic",
}
"""What follows the description of an input that was run in such an order."""

_STEP_LIMIT = 20_000_000
_MEMORY_LIMIT = 1 << 30
_MOST_OUTPUT = 8000
_MOST_LINES = 40
_UNUSABLE = 2
_NO_ROOM = "no room"  # as common/check/rehearsal.cpp says it
_NO_END = (
    "Check that every loop can end, and that something writes each value that a thread waits for. "
    "An unsigned counter is never below zero, and a block may only wait for one that has started, "
    "so take tiles by an atomic ticket and not by blockIdx."
)
_TOO_LONG = (
    "The simulator is thousands of times slower than a GPU, and a right answer to any exercise "
    "needs a few seconds at most. Look for work that many threads repeat, or that one block "
    "does alone."
)
_TOO_LARGE = "Look for an allocation in a loop, or one whose size is wrong."
# The simulator's own advice names flags of `explain`.
_HOST_RUNS_ON = "the host code is still running"
_CURES = {"never_ends": _NO_END, "too_long": _TOO_LONG}
_STOP_THE_LAUNCH = {"out_of_bounds", "index_overflow", "uninitialised_local_read", "crash"}

Json = dict[str, Any]


@dataclass(frozen=True)
class Attempt:
    """How a list of inputs went, up to the first that was wrong."""

    mistake: Mistake | None = None
    findings: Sequence[Finding] = ()
    faulty_input: Input | None = None
    """The one with the first finding."""
    launches: Sequence[Launch] = ()
    cut_short: bool = False
    """A rehearsal ends where the host code reads a result, or after hundreds of launches."""
    had_no_room: bool = False
    """This machine does not lend a rehearsal the addresses that it needs."""
    output: str = ""
    """The start of what the kernel printed for the first input that failed, or else the last."""

    @property
    def mistake_beside_findings(self) -> Mistake | None:
        """A launch that a finding has stopped has no result to show."""
        mistake = self.mistake
        return (
            mistake if mistake and mistake.values and mistake.input is self.faulty_input else None
        )

    @property
    def ran_too_long(self) -> bool:
        return {finding.kind for finding in self.findings} == {"too_long"}


@dataclass(frozen=True)
class Timing:
    input: str
    bytes: int
    median_s: float
    limit_s: float = 0
    """For an assignment: what it takes only to move those bytes."""

    @property
    def gigabytes_per_s(self) -> float:
        return self.bytes / self.median_s / 1e9


def _printed(log: IO[bytes], verdicts: Sequence[Json] = (), step: int = 0) -> str:
    """The start of what one step printed. One with no verdict has all the rest."""
    size = log.seek(0, os.SEEK_END)
    ends = [0, *(verdict.get("printed", size) for verdict in verdicts), size]
    start, end = (max(0, one) for one in ends[step : step + 2])
    log.seek(start)
    lines = log.read(max(0, min(end - start, _MOST_OUTPUT))).splitlines(keepends=True)
    shown = b"".join(lines[:_MOST_LINES])
    text, rest = shown.decode(errors="replace").strip(), end - start - len(shown)
    return f"{text}\n... and {rest:,} more bytes" if rest > 0 else text


def _mistake(given: Input, verdict: Json, output: str) -> Mistake:
    values, place = verdict.get("values"), verdict.get("place")
    return Mistake(given, verdict["got"], verdict["expected"], values, place, output)


def _verdicts(path: Path) -> list[Json]:
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return [json.loads(line, strict=False) for line in text.split("\n")[:-1]]


def plan_of(inputs: Sequence[Input], folder: Path) -> Path:
    plan = folder / "plan"
    plan.write_bytes(os.fsencode("\n".join(one.step(folder) for one in inputs)))
    return plan


def _ends(command: Sequence[str | Path], log: IO[bytes], seconds: float) -> int | None:
    """Its exit status, or None if it had to be stopped."""
    with temporary_folder() as own, child(command, log, log, folder=own) as process:
        return process.returncode if running.ends_within(process, seconds) else None


@dataclass(frozen=True)
class Harness:
    program: Program
    device: int | None = None
    """None for the simulator."""

    @staticmethod
    def _in_own_words(finding: Finding, given: Input) -> Finding:
        # On a small input, host code that is still running is in an endless loop.
        is_endless = finding.message.startswith(_HOST_RUNS_ON) and not given.is_on_a_real_card
        kind = "never_ends" if is_endless else finding.kind
        return replace(finding, kind=kind, cure=_CURES.get(kind, finding.cure))

    def _read(self, events: Sequence[Launch | Finding], inputs: Sequence[Input]) -> Attempt:
        launches, findings, faulty, current = [], [], None, None
        for event in events:
            if isinstance(event, Finding):
                faulty = faulty or current
                findings.append(self._in_own_words(event, inputs[0]))
            elif event.name == STAGE_BEGINS:
                current = inputs[event.grid[0] - 1]
            elif current:
                launches.append(event)
        if findings and findings[0].kind in _STOP_THE_LAUNCH:
            # That stopped its launch, so whatever the launch had yet to write is unwritten.
            findings = [one for one in findings if one.kind != "uninitialised_global_read"]
        return Attempt(None, distinct(findings), faulty, launches)

    def _no_result(self, status: int | None, stopped_because: str) -> Finding:
        place = Place(self.program.source.path, 0)
        if stopped_because == running.over_memory(_MEMORY_LIMIT):
            return Finding("crash", place, stopped_because, _TOO_LARGE)
        if status is None:
            return Finding("never_ends", place, "it gave no result in time", _NO_END)
        return Finding(
            "crash",
            place,
            f"the program ended with no result ({ending_text(status)})",
            "Host code may not read device memory through a pointer, nor call exit or abort.",
        )

    def attempt(
        self, inputs: Sequence[Input], settings: Settings = UNCOUNTED, followed: int | None = None
    ) -> Attempt:
        """`followed` is the `place` of an earlier mistake, whose stores a replay is to mark."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            plan, path = plan_of(inputs, Path(folder)), Path(folder, "verdicts")
            command: list[str | Path] = [self.program.path, str(self.device or 0), path, plan]
            command += [] if followed is None else [str(followed)]
            if self.device is None:
                settings = replace(
                    settings,
                    order=settings.order or "forward",
                    multiprocessors=max(one.multiprocessors for one in inputs),
                    rehearsal=(settings.rehearsal or "blocks") if inputs[0].unfilled else None,
                    step_limit=settings.step_limit or _STEP_LIMIT,
                    races=settings.races is not False and not inputs[0].unfilled,
                    time_limit=settings.time_limit or SIMULATOR_LIMIT_S,
                    memory_limit=_MEMORY_LIMIT,
                )
                with temporary_folder() as own:  # for any file that the kernel's host code writes
                    run = running.run(command, settings, log, log, own)
                stopped_because = run.stopped_because
                status = None if stopped_because else run.status
                result = replace(self._read(run.events, inputs), cut_short=run.host_was_misled)
            else:
                status, result, stopped_because = _ends(command, log, GPU_LIMIT_S), Attempt(), ""
            if status == _UNUSABLE and not path.exists():
                raise UnusableError(_printed(log))
            verdicts = _verdicts(path)
            is_wrong = bool(verdicts) and not verdicts[-1]["right"]
            last = len(verdicts) - 1 if is_wrong else min(len(verdicts), len(inputs) - 1)
            failed = inputs.index(result.faulty_input) if result.faulty_input else last
            result = replace(result, output=_printed(log, verdicts, min(failed, last)))
            if is_wrong:
                output = _printed(log, verdicts, last)
                return replace(result, mistake=_mistake(inputs[last], verdicts[last], output))

        if any(verdict.get("got") == _NO_ROOM for verdict in verdicts):
            return replace(result, had_no_room=True)
        if len(verdicts) < len(inputs) and not result.findings and not result.cut_short:
            findings = [self._no_result(status, stopped_because)]
            if stopped_because and inputs[0].is_on_a_real_card:
                # The limits are for small inputs.
                findings = [replace(findings[0], kind="too_long")]
            return replace(result, findings=findings, faulty_input=inputs[len(verdicts)])
        return result

    def _asked(self, flag: str) -> list[Json]:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            path = Path(folder, "answer")
            command: list[str | Path] = [self.program.path, str(self.device or 0), path, flag]
            settings = Settings(rehearsal="launches", counting=False, time_limit=SIMULATOR_LIMIT_S)
            if status := running.run(command, settings, log, log).status:
                raise UnusableError(
                    f"the checker does not start ({ending_text(status)}): {_printed(log)}"
                )
            return _verdicts(path)

    def timed_shapes(self) -> list[Input]:
        """Those of its problem's "full" suite, within the cap that it was built with."""
        found = (Input(one["type"], tuple(one["shape"])) for one in self._asked("--shapes"))
        return list(dict.fromkeys(found))

    def signature(self) -> list[str]:
        """Of an assignment's `solve`."""
        return str(self._asked("--signature")[0]["kinds"]).split()

    def time(self, plan: Path | None = None) -> Timing | Mistake | str:
        """Its time on a large input, or on the plan's; or its mistake there; or why it has none."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            path = Path(folder, "verdicts")
            command: list[str | Path] = [self.program.path, str(self.device), path, "--time"]
            status = _ends([*command, *filter(None, [plan])], log, TIMING_LIMIT_S)
            verdicts, output = _verdicts(path), _printed(log)
        if status is None:
            return f"it gave no result in {TIMING_LIMIT_S:g} s"
        if not verdicts:
            return output if status == _UNUSABLE else f"it crashed ({ending_text(status)})"
        verdict = verdicts[0]
        if verdict["right"]:
            return Timing(*(verdict[key] for key in ("input", "bytes", "median_s", "limit_s")))
        element_type, size = verdict["input"].split("/")[:2]
        timed = Input(element_type, sides_of(size))
        return _mistake(timed, verdict, output)
