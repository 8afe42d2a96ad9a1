"""What the commands do in an exported copy of the course, whose stages have no kernels."""

from dataclasses import replace

from warpladder._catalog.selection import Selection
from warpladder._system import paths
from warpladder._system.errors import UnusableError


def require_answers(what: str) -> None:
    if paths.EXPORTED:
        raise UnusableError(f"{what} needs the answers, and this copy was exported without them")


def runnable(selection: Selection) -> Selection:
    """In an exported copy, only each problem's library, peers and limit."""
    if "--stage" in selection.narrowed_by:
        require_answers("--stage")
    return replace(selection, stages=()) if paths.EXPORTED else selection
