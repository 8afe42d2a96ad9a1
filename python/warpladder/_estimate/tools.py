"""What it takes to make a new profile: nvcc's machine code for the card, and a solver."""

from importlib.util import find_spec

from warpladder._estimate.cards import Card
from warpladder._machine_code.disassembly import INSTALL, NoMachineCodeError, kernels_of
from warpladder._machine_code.kernels import Kernel
from warpladder._system.nvcc import Verdict


def kernels_for(card: Card, verdict: Verdict) -> list[Kernel]:
    """Raises NoMachineCodeError if there can be no estimate."""
    if not verdict.compiles:
        raise NoMachineCodeError("nvcc has not compiled it")
    if find_spec("highspy") is None:
        raise NoMachineCodeError(f"highspy was not found (run {INSTALL})")
    if (files := verdict.machine_code(card.architecture)) is None:
        raise NoMachineCodeError(f"nvcc does not compile it for {card.architecture}")
    return kernels_of(files)
