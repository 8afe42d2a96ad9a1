"""Gives every value in device code a tag, from which the simulator counts work and depth.

A tag is 0 unless the value comes from global memory; common/sim/flow/tag.hpp has the rest. Tags of
plain local variables stay in the function. Those of other memory, and of arguments and results,
are with the simulator.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

from warpladder._sim.hooks.ir import (
    LABEL,
    NAME,
    Function,
    Instruction,
    is_pointer,
    location,
    value_of,
)

_HOOKS = {
    "load": "i64 (POINTER nocapture, i64)",
    "store": "void (POINTER nocapture, i64, i64)",
    "copy": "void (POINTER nocapture, POINTER nocapture, i64, i64)",
    "raise": "void (POINTER nocapture, i64, i64)",
    "step": "i64 (i64, i64)",
    "compare": "i64 (i64, i64)",
    "test": "i64 (i64)",
    "steer": "void (i64)",
    "merge": "i64 (i64, i64)",
    "pack": "i64 (i64, i64)",
    "choose": "i64 (i64, i64, i64)",
    "part": "i64 (i64, i64)",
    "pass": "void (i64, i64)",
    "take": "i64 (i64)",
    "pass_struct": "void (i64, POINTER nocapture)",
    "take_struct": "void (i64, POINTER nocapture, i64)",
}
DECLARATIONS = "".join(
    f"declare {signature.replace(' ', f' @warpladder_sim_flow_{name}', 1)}\n"
    for name, signature in _HOOKS.items()
)

_NONE = "0"
_RESULT = "0"
"""The slot of a function's result. Argument n has slot n + 1."""
_STEPS = {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "fadd", "fsub", "fmul", "fdiv"}
_DIVISIONS = {"udiv", "sdiv", "urem", "srem"}
_MOVES = {
    *("and", "or", "xor", "shl", "lshr", "ashr", "fneg", "insertvalue", "insertelement"),
    *("trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"),
    *("bitcast", "extractelement"),
}
_BY_SIZE = re.compile(r"[suo][lg][te] ")
_AGAINST_ZERO = re.compile(r"(?:eq|ne) .*, 0$")
_BUILT_IN = re.compile(r"@warpladder_sim_(?:thread|block|grid)_(?:index|size)")
_VOTE = re.compile(r"__(?:ballot|any|all|match_any)_sync|__syncthreads|printf|is(?:nan|inf|finite)")
_BITS = re.compile(r"llvm\.(?:fsh[lr]|copysign)|__byte_perm")
_INCOMING = re.compile(rf"\[ (.+?), %({NAME}) \]")
_CONSTANTS = re.compile(r"[-\d]|true|false")


def _is_number(operand: str) -> bool:
    return not re.match(r"ptr |.*\* ", operand)


def _size(kind: str) -> str:
    return f"ptrtoint (TO({kind})TO getelementptr ({kind}, TO({kind})TO null, i32 1) to i64)"


class _Tagger:
    def __init__(self, function: Function, takes_tags: Callable[[str], bool]) -> None:
        self.function, self.takes_tags = function, takes_tags
        self.before: dict[int, list[str]] = defaultdict(list)
        self.out = self.before[0]
        self.made = 0
        self.tags: dict[str, str] = {}
        self.chosen: dict[str, str] = {}
        """For a pointer from `?:`, the tag of the comparison that picked it."""
        self.control: dict[str, str] = {}
        """For a block, that of the comparison that led into it."""
        self.leaving: dict[str, str] = {}
        self.entered_from: dict[str, list[str]] = defaultdict(list)
        for branch in function.having("br"):
            for target in branch.targets:
                self.entered_from[target].append(branch.block)
        self.plain = self._plain_variables()

    def _plain_variables(self) -> set[str]:
        """Those that are only ever loaded and stored whole."""
        plain = {one.result for one in self.function.having("alloca")}
        for one in self.function.instructions:
            if one.opcode != "load":
                plain -= {value_of(one.operands[0])} if one.opcode == "store" else set(one.names)
        return plain

    def _emit(self, text: str) -> str:
        self.made += 1
        self.out.append(f"  %tag.{self.made} = {text}")
        return f"%tag.{self.made}"

    def _call(self, hook: str, *arguments: str, at: str = "") -> str:
        result, kinds = _HOOKS[hook].removesuffix(")").split(" (")
        typed = map("{} {}".format, kinds.split(", "), arguments)
        text = f"call {result} @warpladder_sim_flow_{hook}({', '.join(typed)}){location(at)}"
        if result != "void":
            return self._emit(text)
        self.out.append(f"  {text}")
        return _NONE

    def _pointer(self, operand: str) -> str:
        bare = re.sub(r" (?:align \d+|noundef|nonnull|byval\(.*\)(?= ))", "", operand)
        return self._emit(f"bitcast {bare} to POINTER")

    def _tag(self, operand: str) -> str:
        return self.tags.get(value_of(operand), _NONE)

    def _join(self, hook: str, operands: Sequence[str], at: str = "") -> str:
        tags = [tag for tag in map(self._tag, operands) if tag != _NONE]
        return reduce(lambda left, right: self._call(hook, left, right, at=at), tags or [_NONE])

    def _choose(self, tag: str, by: str, operand: str = "") -> str:
        is_index = operand.startswith(("i32 ", "i64 ")) and not _CONSTANTS.match(value_of(operand))
        if by == _NONE or (tag == _NONE and not is_index):
            return tag
        return self._call("choose", tag, by, str(int(is_index)))

    def _enter_function(self) -> None:
        for variable in sorted(self.plain):
            if not is_pointer(self.function.defined[variable].operands[0]):
                self.tags[variable] = self._emit("alloca i64")
                self.out.append(f"  store i64 0, TO(i64)TO {self.tags[variable]}")
        for slot, parameter in enumerate(self.function.parameters, start=1):
            if copied := re.search(r"byval\((.*)\) ", parameter):
                self._call("take_struct", str(slot), self._pointer(parameter), _size(copied[1]))
            elif _is_number(parameter) and parameter != "...":
                self.tags[value_of(parameter)] = self._call("take", str(slot))

    def _enter_block(self, block: str) -> None:
        """A block into which an unconditional jump leads is where the ways have met again."""
        ways = self.entered_from[block]
        if not ways or not all(way in self.leaving for way in ways):
            return
        tags = {self.leaving[way] for way in ways}
        incoming = ", ".join(f"[ {self.leaving[way]}, %{way} ]" for way in ways)
        self.control[block] = tags.pop() if len(tags) == 1 else self._emit(f"phi i64 {incoming}")

    def _phi(self, one: Instruction) -> str:
        incoming = _INCOMING.findall(one.text)
        kind = one.text[: one.text.index(" [ ")]
        controls = {self.control.get(way, _NONE) for _, way in incoming}
        by = controls.pop() if len(controls) == 1 else _NONE
        if is_pointer(kind):
            self.chosen[one.result] = by
            return _NONE
        tag = self._phi_of({way: self._tag(value) for value, way in incoming})
        if self.function.instructions[one.number + 1].opcode == "phi":
            return tag
        if kind != "i1":
            return self._choose(tag, by, f"{kind} {one.result}")
        # `&&` and `||` hand on the comparison that decided them.
        deciding = self.control | self.leaving
        by = self._phi_of({way: deciding.get(way, _NONE) for _, way in incoming})
        return tag if by == _NONE else self._call("merge", tag, by)

    def _phi_of(self, tags: dict[str, str]) -> str:
        """`tags` are by the block that leads here."""
        if set(tags.values()) == {_NONE}:
            return _NONE
        return self._emit("phi i64 " + ", ".join(f"[ {tag}, %{way} ]" for way, tag in tags.items()))

    def _load(self, one: Instruction) -> str:
        kind = one.operands[0]
        if is_pointer(kind) and not self.function.variable_at(one.address):
            self._call("steer", self._call("load", self._pointer(one.operands[1]), _size(kind)))
        if is_pointer(kind) or _BUILT_IN.search(one.text):
            return _NONE
        if one.address in self.plain:
            return self._emit(f"load i64, TO(i64)TO {self.tags[one.address]}")
        tag = self._call("load", self._pointer(one.operands[1]), _size(kind))
        return self._choose(tag, self.chosen.get(one.address, _NONE), f"{kind} {one.result}")

    def _store(self, one: Instruction) -> None:
        stored = one.operands[0]
        if not _is_number(stored) and not stored.startswith("{"):
            return
        tag = self._choose(self._tag(stored), self.control.get(one.block, _NONE), stored)
        if one.address not in self.plain:
            kind = re.sub(r"^(i\d+|float|double) .*|^(.*) \S+$", r"\1\2", stored)
            self._call("store", self._pointer(one.operands[1]), _size(kind), tag)
        elif one.address in self.tags:
            self.out.append(f"  store i64 {tag}, TO(i64)TO {self.tags[one.address]}")

    def _compare(self, one: Instruction) -> str:
        """Both values go on from the comparison's depth, so it does not matter which one wins."""
        tags = [self._tag(operand) for operand in one.operands]
        if tags[0] != _NONE and _AGAINST_ZERO.match(one.text):
            return self._call("test", tags[0])
        if _NONE in tags or not _BY_SIZE.match(one.text):
            return _NONE
        tag = self._call("compare", *tags, at=one.line)
        for operand in one.operands:
            made = self.function.defined.get(value_of(operand))
            while made and made.opcode in ("zext", "sext", "fpext"):
                made = self.function.defined.get(made.names[0]) if made.names else None
            if not made or made.opcode != "load":
                continue
            if made.address in self.plain:
                raised = self._call("choose", self.tags[made.result], tag, "0")
                self.out.append(f"  store i64 {raised}, TO(i64)TO {self.tags[made.address]}")
            else:
                self._call("raise", self._pointer(made.operands[1]), _size(made.operands[0]), tag)
        return tag

    def _pass_arguments(self, one: Instruction) -> None:
        for slot, argument in enumerate(one.arguments, start=1):
            if "byval(" in argument:
                self._call("pass_struct", str(slot), self._pointer(argument))
            elif self._tag(argument) != _NONE:
                self._call("pass", str(slot), self._tag(argument))

    def _after_call(self, one: Instruction) -> str:
        if one.is_copy or one.callee.startswith("@llvm.memset."):
            to, origin, size = one.arguments[:3]
            if not one.is_copy:
                return self._call("store", self._pointer(to), value_of(size), _NONE)
            by = self.chosen.get(value_of(origin), _NONE)
            by = self.control.get(one.block, _NONE) if by == _NONE else by
            return self._call("copy", self._pointer(to), self._pointer(origin), value_of(size), by)
        if one.returned_type.endswith("void") or is_pointer(one.returned_type):
            return _NONE
        if self.takes_tags(one.callee):
            return self._call("take", _RESULT)
        if _VOTE.search(one.callee):
            return _NONE
        return self._join("merge" if _BITS.search(one.callee) else "step", one.arguments, one.line)

    def _steering(self, one: Instruction) -> list[str]:
        """The values that decide where the thread goes next, or what it touches."""
        if one.opcode in ("icmp", "fcmp", "getelementptr", "inttoptr", "switch"):
            return [name for name in one.names if name not in self.plain]
        if one.opcode in _DIVISIONS:
            return one.operands[1:]
        if one.condition:
            made = self.function.defined.get(one.condition)
            return [] if made and made.opcode in ("icmp", "fcmp") else [one.condition]
        is_vote = _VOTE.search(one.callee) and "printf" not in one.callee
        return one.arguments if is_vote else []

    def _ahead_of(self, one: Instruction) -> None:
        for tag in map(self._tag, self._steering(one)):
            if tag != _NONE:
                self._call("steer", tag)
        if one.callee and self.takes_tags(one.callee):
            self._pass_arguments(one)
        elif one.opcode == "ret" and one.text != "void":
            self._call("pass", _RESULT, self._tag(one.text))
        elif one.condition:
            tags = [self._tag(one.condition), self.control.get(one.block, _NONE)]
            known = [tag for tag in tags if tag != _NONE] or [_NONE]
            self.leaving[one.block] = reduce(lambda *two: self._call("merge", *two), known)

    def _select(self, one: Instruction) -> str:
        condition, *ways = one.operands
        tags = [self._tag(way) for way in ways]
        if tags == [_NONE, _NONE]:
            return _NONE
        tag = self._emit(f"select i1 {value_of(condition)}, i64 {tags[0]}, i64 {tags[1]}")
        return self._choose(tag, self._tag(condition))

    def _move(self, one: Instruction) -> str:
        if one.opcode == "bitcast" and one.names:
            source = value_of(one.text.rpartition(" to ")[0])
            self.chosen[one.result] = self.chosen.get(source, _NONE)
        if one.opcode == "or" and "i64 " in one.text and len(one.names) == 2:
            tags = [self._tag(name) for name in one.names]
            return _NONE if tags == [_NONE, _NONE] else self._call("pack", *tags)
        return self._join("merge", [name for name in one.names if name not in self.plain])

    def _tag_of_result(self, one: Instruction) -> str:
        if one.opcode in _STEPS:
            return self._join("step", one.operands, one.line)
        if one.opcode in _MOVES:
            return self._move(one)
        if one.opcode == "extractvalue" and self._tag(one.operands[0]) != _NONE:
            return self._call("part", self._tag(one.operands[0]), one.operands[1])
        rules = {
            "load": self._load,
            "icmp": self._compare,
            "fcmp": self._compare,
            "phi": self._phi,
            "select": self._select,
            "call": self._after_call,
        }
        return rules[one.opcode](one) if one.opcode in rules else _NONE

    def run(self) -> dict[int, list[str]]:
        self.out = self.before[int(bool(LABEL.match(self.function.instructions[0].line)))]
        self._enter_function()
        for one in self.function.instructions:
            self.out = self.before[one.number]
            self._ahead_of(one)
            self.out = self.before[one.number + 1]
            if not one.opcode and LABEL.match(one.line):
                self._enter_block(one.block)
            elif one.opcode == "store":
                self._store(one)
            elif (tag := self._tag_of_result(one)) != _NONE:
                self.tags[one.result] = tag
        return self.before


def tagging(function: Function, takes_tags: Callable[[str], bool]) -> dict[int, list[str]]:
    """What to put before each line, by its number. `TO(type)TO` stands for a pointer to it."""
    return _Tagger(function, takes_tags).run()
