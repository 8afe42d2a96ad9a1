"""Makes the picture of a look-back from what the blocks of a launch told each other.

Nothing here knows any kernel. A tile is what a block works on from one store that others read up
to its next such store to a new place, by the same code. So a block may take several tiles.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from warpladder._commands.explain.listing import printable, source_lines
from warpladder._commands.explain.replay.blocks import fields_for_page
from warpladder._commands.explain.replay.tables import Json, Table
from warpladder._sim.report import Launch

_MOST_TILES = 48
_MOST_EVENTS = 1500
_LONGEST_CODE = 120

Word = tuple[str, int]
"""Its memory, and its offset there."""


@dataclass(eq=False)
class _Tile:
    block: list[int]
    words: dict[str, Word] = field(default_factory=dict)
    """By the site that stores it."""
    barriers: int = 0
    """That its block had passed at its latest message."""

    def is_left_by(self, message: Json) -> bool:
        return self.words.get(message["site"], _word(message)) != _word(message)


def _word(message: Json) -> Word:
    return message["memory"], message["offset"]


def _tile_of_each(log: Sequence[Json]) -> list[_Tile]:
    current: dict[tuple[int, ...], _Tile] = {}
    latest: dict[tuple[int, ...], list[int]] = {}
    owners: list[_Tile] = []
    for at, message in enumerate(log):
        block = tuple(message["block"])
        tile, since_barrier = current.get(block), latest.setdefault(block, [])
        if tile is None or tile.barriers != message["barriers"]:
            since_barrier.clear()
        if tile is None or (message["is_store"] and tile.is_left_by(message)):
            tile = current[block] = _Tile(message["block"])
            # In a chain, a tile waits before it first stores.
            for earlier in since_barrier:
                owners[earlier] = tile
        if message["is_store"]:
            tile.words[message["site"]] = _word(message)
            since_barrier.clear()
        else:
            since_barrier.append(at)
        tile.barriers = message["barriers"]
        owners.append(tile)
    return owners


def _code_of(sites: Sequence[str], calls: Mapping[str, Sequence[Json]]) -> list[Json]:
    """For each site, the line that tells it from the others: often the call of a helper."""
    lines = []
    for site in sites:
        others = [calls[other] for other in sites if other != site]
        inner_first = calls[site][::-1] or [{"file": "", "line": 0}]
        call = min(inner_first, key=lambda one: sum(one in other for other in others))
        text = "".join(source_lines(Path(call["file"]))[call["line"] - 1 : call["line"]])
        # As where one function looks both up and to the left.
        alike = [other for other in others if call in other]
        callers = [one["line"] for one in inner_first if not all(one in other for other in alike)]
        code = text.strip()[:_LONGEST_CODE]
        lines.append({"line": call["line"], "code": code, "caller": next(iter(callers), None)})
    return lines


def tiles_of(launch: Launch) -> Json:
    messages = launch.messages or {}
    log = messages["log"]
    owners = _tile_of_each(log)
    # Tiles lie in memory in their order, whichever blocks took them.
    in_order = sorted(
        dict.fromkeys(owners),
        key=lambda tile: (not tile.words, [*tile.words.values()][:1], tile.block[::-1]),
    )
    shown = {tile: number for number, tile in enumerate(in_order[:_MOST_TILES])}
    sites, words, layouts = Table(), Table(), Table()
    events: list[list[object]] = []
    for message, tile in zip(log, owners, strict=True):
        if tile in shown and len(events) < _MOST_EVENTS:
            site = sites.number(message["site"]) if message["is_store"] else None
            word = words.number((*_word(message), len(message["layout"])))
            layout = layouts.number(fields_for_page(message["layout"]))
            events.append([message["moment"], shown[tile], site, word, layout, message["data"]])

    def name(memory: str, offset: int, width: int) -> str:
        return f"{printable(messages['memories'][memory]['argument'] or memory)}[{offset // width}]"

    return {
        "blocks": [tile.block for tile in shown],
        # Where some tiles never ran, a place in that order is no tile's number.
        "are_numbered": launch.finished and not launch.coverage.sampled,
        "left_out": len(in_order) - len(shown),
        "truncated": messages["truncated"] or len(events) == _MOST_EVENTS,
        "sites": _code_of(sites.values(), messages["sites"]),
        "words": [name(*word) for word in words.values()],
        "layouts": layouts.values(),
        "events": events,
    }
