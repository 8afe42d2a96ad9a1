"""`warpladder run`: the whole ladder on this machine's GPU, or else in the simulator."""

from dataclasses import replace

from warpladder._commands.answers import require_answers, runnable
from warpladder._commands.run.measured import run_on_every_gpu, run_on_gpu
from warpladder._commands.run.request import Request
from warpladder._commands.run.simulated import run_in_simulator
from warpladder._system import machine
from warpladder._system.console import plain_console
from warpladder._system.errors import UnusableError
from warpladder._system.output import output_folder
from warpladder._system.paths import INSTALLED

__all__ = ["Request", "run"]


def _require_recordable(request: Request, why_no_gpu: str | None) -> None:
    some_stages = "--stage" in request.selection.narrowed_by
    narrowing = {"--quick": request.quick, "--stage": some_stages, "--warm": request.warm}
    if given := [flag for flag, value in narrowing.items() if value]:
        raise UnusableError(
            f"--record takes only whole problems with a cold cache; leave out {' and '.join(given)}"
        )
    require_answers("--record")
    if INSTALLED:
        raise UnusableError("--record changes the course's own files, so it needs a checkout")
    if why_no_gpu:
        raise UnusableError(f"--record needs a run on a GPU, and {why_no_gpu}")


def run(request: Request) -> int:
    request = replace(request, selection=runnable(request.selection))
    why_no_gpu = machine.why_no_gpu()
    if request.record:
        _require_recordable(request, why_no_gpu)
    console = plain_console()
    with output_folder(request.out) as folder:
        if why_no_gpu is None:
            job = run_on_every_gpu if request.every_device else run_on_gpu
            return job(request, folder, console)
        console.print(f"Nothing can be timed here: {why_no_gpu}.", style="bold")
        return run_in_simulator(request, folder, console)
