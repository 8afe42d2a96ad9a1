"""What the functions of one module need to know of each other, to carry shadows between them."""

import re
from collections.abc import Collection, Mapping

from warpladder._sim.hooks.ir import Instruction
from warpladder._sim.hooks.shadows.reach import Border, DeviceFunction, Reach

SHUFFLE = re.compile(r"@_Z\d+__shfl\w*_sync")
_USERS_OWN = re.compile(r"%|@_Z(?!\d+__|N14warpladder_sim)")
_NOTHING = Border(frozenset(), gives=False)


class Module:
    def __init__(
        self,
        functions: Mapping[str, DeviceFunction],
        defined: Collection[str],
        *,
        is_whole_program: bool,
    ) -> None:
        """`functions` are those that get hooks, of all that are `defined`."""
        self.functions, self._defined = functions, defined
        # Most kernels set every variable at once, and are then spared most of the hooks.
        self._follows_unset = not is_whole_program or any(
            one.start_unset for one in functions.values()
        )
        self._reaches: dict[str, Reach | None] = {}

    def reach_of(self, name: str) -> Reach | None:
        """None while it is being worked out, which only a recursive call sees."""
        if name not in self._reaches:
            self._reaches[name] = None
            function, unset = self.functions[name], self._follows_unset
            self._reaches[name] = Reach(function, self._border_of, follows_unset=unset)
        return self._reaches[name]

    def _border_of(self, call: Instruction) -> Border | None:
        """None for a function with no hooks."""
        if SHUFFLE.match(call.callee):
            return Border(frozenset({1}), gives=True) if self._follows_unset else _NOTHING
        if call.callee not in self.functions:
            # One that is called through a pointer, or is in another file, has hooks of its own.
            is_unknown = call.callee not in self._defined and _USERS_OWN.match(call.callee)
            return _NOTHING if is_unknown else None
        reach = self.reach_of(call.callee)
        return reach.border if reach and "..." not in call.returned_type else _NOTHING
