"""NVIDIA's compiler as a judge of source files, which needs no GPU.

`compiling` makes a source's machine code, and `verdict` says whose fault it is if there is none.
"""

from warpladder._system.nvcc.compiling import Compiled
from warpladder._system.nvcc.verdict import Verdict, judging
from warpladder._system.nvcc.workshop import ARCHITECTURE, Unit, under_its_name

__all__ = ["ARCHITECTURE", "Compiled", "Unit", "Verdict", "judging", "under_its_name"]
