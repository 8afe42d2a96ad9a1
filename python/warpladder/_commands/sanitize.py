"""`warpladder sanitize`: the stages and the library under NVIDIA's compute-sanitizer."""

import re
import shutil

from warpladder._catalog.selection import Selection
from warpladder._commands.answers import runnable
from warpladder._system import cmake, machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown
from warpladder._system.processes import Job, ending_text, run_jobs

TOOLS = ("memcheck", "racecheck", "synccheck")
# Left to itself, synccheck has room for too few of a block's cuda::barriers.
_OPTIONS = ("--error-exitcode", "3", "--launch-timeout", "60", "--num-cuda-barriers", "64")
_MOST_AT_ONCE = 8
_SHOWN_LINES = 20
# Racecheck grades a race within a warp as a warning, so the exit status alone would not do.
_SUMMARY = re.compile(r"^=+ (?:ERROR|RACECHECK) SUMMARY: (\d+) ", re.MULTILINE)


def _sanitizer() -> str:
    nvcc = machine.nvcc()
    beside_nvcc = nvcc and shutil.which("compute-sanitizer", path=nvcc.resolve().parent)
    if found := beside_nvcc or shutil.which("compute-sanitizer"):
        return found
    raise UnusableError("compute-sanitizer was not found. It comes with the CUDA toolkit")


def _verdict(status: int | None, output: str, limit_s: float) -> str:
    counts = [int(count) for count in _SUMMARY.findall(output)]
    if status is None:
        return f"stopped after {limit_s:g} s; --time-limit allows more"
    if any(counts):
        return f"{max(counts)} reported"
    if status == 1:
        return "a wrong result"
    if status != 0:
        return f"did not finish ({ending_text(status)})"
    return "clean" if counts else "the sanitizer gave no summary"


def sanitize(selection: Selection, device: int, limit_s: float) -> int:
    selection = runnable(selection)
    if why_no_gpu := machine.why_no_gpu():
        raise UnusableError(
            f"the sanitizers need a GPU, and {why_no_gpu}. "
            "`warpladder explain` makes similar checks in the simulator"
        )
    gpu, sanitizer, console = machine.gpu(device), _sanitizer(), plain_console()
    console.print(f"Building for {gpu.name}.")
    folder = cmake.build("gpu", ["warpladder_verify"])
    (folder / "sanitize").mkdir(exist_ok=True)

    verify = [str(folder / "bin" / "warpladder_verify"), f"--device={device}"]
    jobs = [
        Job(
            f"{problem.name}, {tool}",
            [sanitizer, "--tool", tool, *_OPTIONS, *verify, *selection.flags(problem)],
            folder / "sanitize" / f"{problem.name}_{tool}.log",
        )
        for problem in selection.problems
        for tool in TOOLS
    ]

    unclean = 0
    at_once = min(machine.cores(), _MOST_AT_ONCE) if gpu.shareable else 1
    for job, status, seconds in run_jobs(jobs, at_once, limit_s):
        output = job.log.read_text("utf-8", errors="replace")
        if status == 2:
            lines = (line for line in output.splitlines() if not line.startswith("="))
            raise UnusableError(next(lines, f"it could not start; see {shown(job.log)}"))
        verdict = _verdict(status, output, limit_s)
        console.print(f"{job.name}: {verdict} ({seconds:.0f} s)")
        if verdict != "clean":
            unclean += 1
            notable = [line for line in output.splitlines() if '"status": "right"' not in line]
            console.print(*notable[:_SHOWN_LINES], f"The rest is in {shown(job.log)}", sep="\n")
    console.print(f"{len(jobs) - unclean} of {len(jobs)} sanitizer runs are clean.")
    return 1 if unclean else 0
