"""Writes the calls to common/sim/hooks/shadow.cpp."""

from collections import defaultdict
from enum import IntEnum

from warpladder._sim.hooks.ir import Function, typed_value, value_of

NONE = "0"
"""The shadow of a value that is in order."""

_HOOKS = {
    "unread": "i64 (POINTER)",
    "read": "i64 (i64)",
    "declare": "void (POINTER nocapture, POINTER)",
    "point_to": "i64 (POINTER nocapture, POINTER)",
    "escape": "void (POINTER nocapture, i64)",
    "recover": "i64 (POINTER nocapture, i64)",
    "end_parameter": "void (i64)",
    "leave": "void (POINTER nocapture)",
    "load": "i64 (POINTER nocapture, i64, i64)",
    "store": "void (POINTER nocapture, i64, i64, i64)",
    "copy": "void (POINTER nocapture, POINTER nocapture, i64, i64, i64)",
    "in_row": "void (POINTER nocapture, i64, i64, i64, i64)",
    "mix": "i64 (i64, i64, i64)",
    "i32": "i64 (i8 zeroext, i32, i32, i64, i64, POINTER)",
    "i64": "i64 (i8 zeroext, i64, i64, i64, i64, POINTER)",
    "part": "i64 (i64, i64)",
    "index": "i64 (i64, i64, i64)",
    "unsigned_index": "i64 (i64, i64, i64, i32)",
    "use": "void (i8 zeroext, i64, i64, i64)",
    "use_in_atomic": "void (i64, i64)",
    "depends": "void (POINTER nocapture, i64, i64)",
    "chosen": "i64 (i64, i64)",
    "pass": "void (i64, i64)",
    "take": "i64 (i64)",
    "take_struct": "void (i64, POINTER nocapture, i64)",
    "hand_over": "void (POINTER nocapture, i64, i64, i1 zeroext)",
}
_MOST_OPERANDS = 3


def declarations(module: str, pointer: str) -> str:
    hooks = [
        f"declare {signature.replace(' ', f' @warpladder_sim_shadow_{name}', 1)}\n"
        for name, signature in _HOOKS.items()
    ]
    frame = f"declare {pointer} {_frame_address(pointer)}(i32"
    return "".join(hooks) + ("" if frame in module else f"{frame})\n")


def _frame_address(pointer: str) -> str:
    return "@llvm.frameaddress.p0" + ("" if pointer == "ptr" else "i8")


def _template(name: str, signature: str) -> str:
    result, kinds = signature.removesuffix(")").split(" (")
    arguments = ", ".join(f"{kind} {{}}" for kind in kinds.split(", "))
    return f"call {result} @warpladder_sim_shadow_{name}({arguments})"


_CALLS = {name: _template(name, signature) for name, signature in _HOOKS.items()}


class Effect(IntEnum):
    """As in common/sim/shadow/unset.hpp."""

    BRANCH = 0
    WARP_CALL = 4
    PRINT = 5


class Writer:
    """Collects what to put before each line of a function. `TO(type)TO` is a pointer to a type."""

    def __init__(self, pointer: str) -> None:
        self.before: dict[int, list[str]] = defaultdict(list)
        self.at = 0
        """The number of the line before which it is writing."""
        self._pointer = pointer
        self._made = 0

    def do(self, text: str) -> None:
        self.before[self.at].append(f"  {text}")

    def make(self, text: str) -> str:
        self._made += 1
        self.do(f"%shadow.{self._made} = {text}")
        return f"%shadow.{self._made}"

    def call(self, hook: str, *arguments: str | int, place: str = "") -> str:
        text = _CALLS[hook].format(*arguments) + place
        if not text.startswith("call void"):
            return self.make(text)
        self.do(text)
        return NONE

    def pointer(self, operand: str) -> str:
        kind, value = typed_value(operand)
        return value if kind == self._pointer else self.make(f"bitcast {kind} {value} to POINTER")

    def pointer_type(self, kind: str) -> str:
        return "ptr" if self._pointer == "ptr" else f"{kind}*"

    def variable(self, function: Function, address: str) -> str:
        """As an operand."""
        if made := function.defined.get(address):
            return f"{self.pointer_type(made.operands[0])} {address}"
        return next(one for one in function.parameters if value_of(one) == address)

    def frame(self) -> str:
        return self.make(f"call POINTER {_frame_address(self._pointer)}(i32 0)")

    def slot(self) -> str:
        """A place in the function for a shadow."""
        at, self.at = self.at, 0
        slot = self.make("alloca i64")
        self.put(slot, NONE)
        self.at = at
        return slot

    def put(self, slot: str, shadow: str) -> None:
        self.do(f"store i64 {shadow}, TO(i64)TO {slot}")

    def get(self, slot: str) -> str:
        return self.make(f"load i64, TO(i64)TO {slot}")

    def _as_operands(self, shadows: list[str]) -> list[str]:
        while len(shadows) > _MOST_OPERANDS:
            shadows = [self.call("mix", *shadows[:_MOST_OPERANDS]), *shadows[_MOST_OPERANDS:]]
        return [*shadows, NONE, NONE][:_MOST_OPERANDS]

    def mix(self, shadows: list[str]) -> str:
        """Of a value that is unset if any of these is."""
        return self.call("mix", *self._as_operands(shadows)) if shadows else NONE

    def use(self, effect: Effect, shadows: list[str], place: str) -> None:
        if shadows:
            self.call("use", effect.value, *self._as_operands(shadows), place=place)
