"""Regions that are pictures. Each is drawn from the simulator, and saved beside its lesson."""

import inspect
from collections.abc import Callable

from warpladder._commands.lessons.diagrams import (
    balance,
    copies,
    directions,
    elements,
    grids,
    requests,
    warps,
)
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.regions import Kind
from warpladder._commands.lessons.svg import Canvas
from warpladder._system.errors import UnusableError

_DRAWINGS: tuple[Callable[..., None], ...] = (
    *(warps.tree, warps.network, warps.lanes, warps.steps, warps.shuffles),
    *(requests.sectors, requests.banks, requests.matrix),
    *(grids.walk, grids.tiles, grids.traffic, grids.rounds),
    *(elements.passes, elements.ranks),
    balance.balance,
    copies.ring,
    directions.directions,
)


def _as_region(draw: Callable[..., None]) -> Kind:
    def region(page: Page, *arguments: str, title: str, **options: str) -> str:
        path = page.stage().kernel.with_name(f"{draw.__name__}.svg")
        if path in page.pictures:
            raise UnusableError(f"a lesson has room for one {path.name}")
        canvas = Canvas(title)
        try:
            inspect.signature(draw).bind(canvas, page, *arguments, **options)
        except TypeError as error:
            raise UnusableError(f"{draw.__name__}: {error}") from error
        draw(canvas, page, *arguments, **options)
        page.pictures[path] = canvas.document()
        return f"![{title}]({path.name})"

    return region


KINDS = {draw.__name__: _as_region(draw) for draw in _DRAWINGS}
