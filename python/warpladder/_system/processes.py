"""Child processes that cannot outlive the command, and the words for how they ended."""

import multiprocessing
import os
import resource
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from warpladder._system.errors import UnusableError


@contextmanager
def _guarded(process: int, ending: signal.Signals) -> Iterator[None]:
    """Sends the signal if we are killed meanwhile, which closes a pipe. Below 0 means a group."""
    script = f"read -r _ || kill -s {ending.name.removeprefix('SIG')} -- {process}"
    with subprocess.Popen(
        ["/bin/sh", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            guard.kill()


@contextmanager
def child(
    command: Sequence[str | Path],
    stdout: int | IO[Any] | None,
    stderr: int | IO[Any] | None,
    environment: Mapping[str, str] | None = None,
    ending: signal.Signals = signal.SIGKILL,
    folder: Path | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Ends the process and its own children on the way out.

    It gets a session of its own, so that Ctrl-C reaches only us and is never taken for a crash.
    """
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            cwd=folder,
            start_new_session=True,
        )
    except OSError as error:
        raise UnusableError(f"cannot start {command[0]}: {error.strerror}") from error
    with process, _guarded(-process.pid, ending):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, ending)


def call(
    command: Sequence[str | Path],
    log: IO[Any] | None = None,
    environment: Mapping[str, str] | None = None,
) -> int:
    """Gives its exit status. It is only asked to end, since Ninja must pass that on to its jobs."""
    with child(command, log, log, environment, signal.SIGTERM) as process:
        return process.wait()


@contextmanager
def in_foreground(process: subprocess.Popen[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """For one that shares our terminal and our input."""
    with process, _guarded(process.pid, signal.SIGKILL):
        try:
            yield process
        finally:
            process.kill()


def end_with_parent() -> None:
    """For a worker of `multiprocessing` to begin with."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def limit(process: subprocess.Popen[bytes], what: int, most: int) -> None:
    """Sets one of `resource`'s limits, on the process and those that it has yet to start."""
    with suppress(ProcessLookupError, PermissionError):  # it has ended, or has a lower one
        resource.prlimit(process.pid, what, (most, most))


def resident_bytes(process: subprocess.Popen[bytes]) -> int:
    """For a process that has not been waited for."""
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * resource.getpagesize()


def ending_text(status: int) -> str:
    return f"exit status {status}" if status >= 0 else str(signal.strsignal(-status))


def text_in(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace").strip()


@dataclass(frozen=True)
class Job:
    name: str
    command: Sequence[str]
    log: Path
    """Takes both of its output streams."""


def run_jobs(
    jobs: Sequence[Job], at_once: int, limit_s: float
) -> Iterator[tuple[Job, int | None, float]]:
    """Each job as it ends, with its exit status (None if it ran past the limit) and its seconds."""
    waiting = list(reversed(jobs))
    running: dict[subprocess.Popen[bytes], tuple[Job, ExitStack, float]] = {}
    with ExitStack() as everything:
        while waiting or running:
            while waiting and len(running) < at_once:
                job, own = waiting.pop(), everything.enter_context(ExitStack())
                log = own.enter_context(job.log.open("wb"))
                process = own.enter_context(child(job.command, log, log))
                running[process] = job, own, time.monotonic()
            time.sleep(0.05)
            for process, (job, own, started_at) in list(running.items()):
                status, seconds = process.poll(), time.monotonic() - started_at
                if status is not None or seconds > limit_s:
                    own.close()
                    del running[process]
                    yield job, status, seconds
