"""What a file with no main() is told: what it defines, and a call to copy."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from warpladder._commands.explain.call.wrapper import uses_pytorch
from warpladder._commands.explain.listing import printable
from warpladder._sim.outline import Item, Parameter, items_in, text_of
from warpladder._sim.spellings import code_of
from warpladder._system.paths import shown

_MOST_LISTED = 12
_VECTOR = re.compile(r"(u?)(float|double|int|char|half)([234])")
_FLOATS = ("f32", "f64", "f16", "bf16")
# By how many whole numbers a function takes: the value of each, and the length of each array.
_SIZES = {0: (4096, 4096), 1: (4096, 4096), 2: (64, 4096), 3: (64, 64**3)}
_WITH_MORE = (16, 16**4)


def _argument(given: Parameter, types: Mapping[str, str], side: int, count: int) -> str | None:
    """None if there is no guessing it."""
    name = types.get(given.type, given.type)
    code, vector = code_of(name), _VECTOR.fullmatch(name)
    if given.stars == 1 and vector:
        element = code_of(f"{'unsigned ' * bool(vector[1])}{vector[2]}")
        return f"({name}*){element}[{count * int(vector[3])}]"
    if given.stars:
        return f"{code}[{count}]" if code and given.stars == 1 else None
    if name == "cudaStream_t":
        return "0"
    if code == "bool":
        return "false"
    return code and ("0.5f" if code in _FLOATS else str(side))


def _shape(words: str) -> str:
    shape = "dim3(4, 4), dim3(16, 16)" if re.search(r"Idx \. y", words) else "16, 256"
    return f"<<<{shape}{', 16384' * ('extern __shared__' in words)}>>>"


def _call_of(function: Item, aliases: Mapping[str, str]) -> str | None:
    wanted = [one for one in function.template if not one.has_default]
    types = {one.name: "float" for one in wanted if one.type in ("typename", "class")}
    values = [
        types.get(one.name) or ("256" if re.search("(?i)thread|block_?size", one.name) else "16")
        if one.type != "bool"
        else "false"
        for one in wanted
    ]
    given = [one for one in function.parameters if not one.has_default]
    types = {**aliases, **types}
    codes = [code_of(types.get(one.type, one.type)) for one in given if not one.stars]
    whole = sum(code is not None and code[0] in "iu" for code in codes)
    arguments = [_argument(one, types, *_SIZES.get(whole, _WITH_MORE)) for one in given]
    if None in arguments:
        return None
    head = function.name + (f"<{', '.join(values)}>" if values else "")
    shape = _shape(" ".join(function.words)) if function.is_kernel else ""
    return f"{head}{shape}({', '.join(map(str, arguments))})"


def _aliases(text: str) -> dict[str, str]:
    pairs = re.findall(
        r"\busing (\w+) = ([\w ]+);|^#define (\w+) +([a-z][\w ]*)$", text, re.MULTILINE
    )
    named = {name: kind for kind, name in re.findall(r"\btypedef ([\w ]+) (\w+);", text)}
    return named | {one[0] or one[2]: one[1] or one[3] for one in pairs}


def _launches_on_given_memory(function: Item) -> bool:
    """One that copies its arguments to the device wants the host's memory."""
    launches = any(word.startswith("<<") for word in function.words)
    return launches and not any(word.startswith("cudaMemcpy") for word in function.words)


def offer_for(source: Path) -> str | None:
    """None if the file has a main(), or nothing to call."""
    text = text_of(source)
    functions = [one for one in items_in(text) if one.name]
    kernels = [one for one in functions if one.is_kernel]
    if not kernels or any(one.name == "main" for one in functions):
        return None
    hosts = [one for one in functions if one.is_for_the_host and not uses_pytorch(one)]
    lines = [f"{shown(source)} has no main(). It defines:"]
    listed = [f"  the kernel {one.name}" for one in kernels]
    listed = list(dict.fromkeys([*listed, *(f"  the function {one.name}" for one in hosts)]))
    lines += listed[:_MOST_LISTED]
    lines += [f"  and {rest} more"] if (rest := len(listed[_MOST_LISTED:])) else []
    candidates = [*filter(_launches_on_given_memory, reversed(hosts)), *kernels]
    calls = (_call_of(one, _aliases(text)) for one in candidates if not uses_pytorch(one))
    if call := next(filter(None, calls), None):
        lines += [
            "To run it on seeded arrays, add this flag. The sizes are guesses, so check them."
        ]
        lines += [f"  --call {shlex.quote(call)}"]
    else:
        lines += ["Launch one with --call, as in this example, or name the program's other files."]
        lines += [f"  --call '{kernels[0].name}<<<16, 256>>>(f32[4096], 4096)'"]
    return "\n".join(map(printable, lines))
