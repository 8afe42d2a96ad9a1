"""Adds the hooks by which host code is checked for missing waits.

ThreadSanitizer's pass reports its loads and stores. These report its atomics, what library calls do
with whole ranges, and whatever a stream's host function could wake another thread with.
"""

import re
from dataclasses import dataclass

from warpladder._sim.hooks.ir import NAME, location, split

DECLARATIONS = """
declare void @warpladder_sim_host_range(POINTER, i64, i64, i32) nounwind
declare void @warpladder_sim_host_atomic(POINTER) nounwind
declare void @warpladder_sim_host_signal() nounwind
"""

KEEPS_LOOPS = ['"no-builtin-memcpy"', '"no-builtin-memmove"', '"no-builtin-memset"']
"""Attributes. A loop that the optimiser turned into such a call would have no hook."""


@dataclass(frozen=True)
class _Range:
    """Which arguments of a call give its start and its size."""

    start: int
    size: int
    stores: bool
    count: int | None = None


_COPY = (_Range(1, 2, stores=False), _Range(0, 2, stores=True))
_RANGES = {
    "llvm.memcpy": _COPY,
    "llvm.memmove": _COPY,
    "llvm.memset": (_Range(0, 2, stores=True),),
    "memcmp": (_Range(0, 2, stores=False), _Range(1, 2, stores=False)),
    "fwrite": (_Range(0, 1, stores=False, count=2),),
    "fread": (_Range(0, 1, stores=True, count=2),),
    "write": (_Range(1, 2, stores=False),),
    "read": (_Range(1, 2, stores=True),),
    "_ZNSo5writeEPKcl": (_Range(1, 2, stores=False),),  # std::ostream::write
    "_ZNSi4readEPcl": (_Range(1, 2, stores=True),),  # std::istream::read
}
_RANGE_CALL = re.compile(rf" @({'|'.join(map(re.escape, _RANGES))})(?:\.p0[\w.]*)?\((.*)")
_POINTER = re.compile(r"(?:ptr|i8\*) ")
_SIGNAL = re.compile(
    r" (?:store atomic|atomicrmw|cmpxchg) "
    r"| @(?:pthread_\w+_(?:unlock|signal|broadcast)|pthread_barrier_wait|pthread_create"
    r"|sem_post|write|_ZNSt18condition_variable10notify_\w+|_ZNSt6thread15_M_start_thread\w+)\("
)
_ATOMIC = re.compile(
    r"= (?:load atomic (?:volatile )?\w+,|atomicrmw (?:volatile )?\w+|cmpxchg(?: weak| volatile)*)"
    rf" (\S+ [@%]{NAME})"
)
_LOAD = re.compile(rf"= load (?:i\d+|float|double), (\S+ [@%]{NAME})")
# The optimiser makes a load and a store of such a copy, and often keeps the value in a register.
_SCALAR_SIZES = {f"i64 {size}" for size in (1, 2, 4, 8)}


def _range_hooks(name: str, arguments: list[str]) -> list[str]:
    hooks = []
    for one in _RANGES[name]:
        if len(arguments) < 3 or (name.startswith("llvm.") and arguments[2] in _SCALAR_SIZES):
            continue
        start, size = arguments[one.start], arguments[one.size]
        count = "i64 1" if one.count is None else arguments[one.count]
        # A program in C may have a function of its own by one of these names.
        if _POINTER.match(start) and size.startswith("i64 ") and count.startswith("i64 "):
            hooks.append(f"range({start}, {size}, {count}, i32 {int(one.stores)})")
    return hooks


def watch(body: list[str], pointer: str) -> list[str]:
    # Beside a compare-and-swap, a plain load may be its first guess.
    swaps = any(" = cmpxchg " in line for line in body)
    variables = {line.split()[0] for line in body if " = alloca " in line} if swaps else set()
    lines = []
    for index, line in enumerate(body):
        hooks = ["signal()"] if _SIGNAL.search(line) else []
        if call := _RANGE_CALL.search(line):
            hooks += _range_hooks(call[1], split(call[2]))
        atomic = _ATOMIC.search(line) or (swaps and _LOAD.search(line))
        if atomic and atomic[1].split()[1] not in variables:
            lines.append(f"  %atomic.{index} = bitcast {atomic[1]} to {pointer}")
            hooks.append(f"atomic({pointer} %atomic.{index})")
        if hooks:
            place = location(body[index + 1] if " invoke " in line else line)
            lines += (f"  call void @warpladder_sim_host_{hook}{place}" for hook in hooks)
        lines.append(line)
    return lines
