"""`explain --call`: runs a function, or launches a kernel, of a file that has no main()."""

from warpladder._commands.explain.call.building import build

__all__ = ["build"]
