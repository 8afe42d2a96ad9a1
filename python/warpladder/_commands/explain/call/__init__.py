"""`explain --call`: runs a function, or launches a kernel, of a file that has no main()."""

from warpladder._commands.explain.call.suggestion import offer_for
from warpladder._commands.explain.call.wrapper import program_for

__all__ = ["offer_for", "program_for"]
