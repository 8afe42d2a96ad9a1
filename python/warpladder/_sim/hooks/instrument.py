"""Adds to a program's LLVM IR the hooks that ThreadSanitizer's instrumentation lacks.

Clang's -fsanitize=thread reports every load, store and call. The simulator also needs each
branch's outcome, the end of each loop, the alignment of each struct copy (which decides how many
accesses the GPU makes of it), and to tell the memory spaces apart.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from warpladder._sim.hooks import arithmetic, control, flow, host, numbers, uses, variables
from warpladder._sim.hooks.ir import NAME, Function
from warpladder._sim.hooks.layouts import Layouts
from warpladder._sim.hooks.optimising import Optimiser, Role
from warpladder._sim.hooks.shadows import calls, carrying, quick
from warpladder._sim.hooks.shadows.calls import Writer
from warpladder._sim.hooks.shadows.module import Module
from warpladder._sim.hooks.shadows.reach import DeviceFunction
from warpladder._sim.hooks.shadows.texts import Texts, Wording
from warpladder._sim.hooks.shadows.unset_variables import unset_variables

_FUNCTION = re.compile(r"^define .*\n(?:.*\n)*?}$", re.MULTILINE)
_GLOBAL = re.compile(rf"@{NAME}")
_ANNOTATIONS = re.compile(r"^@llvm\.global\.annotations = (.*)$", re.MULTILINE)
_POINTER_TO = re.compile(r"TO\((.*?)\)TO")
_NARROW_VARIABLE = re.compile(r"( = alloca .*, align )[12]$", re.MULTILINE)
_WARP_CALL = re.compile(r"@_Z\d+__(?:shfl|reduce)\w*_sync")

# Variables this far apart leave a stray index in empty space rather than in a neighbour.
# common/sim/checking/memory_map.cpp has the same figure.
_VARIABLE_SPACING = 65536


_Additions = Mapping[int, Sequence[str]]
"""What to put before each line of a function, by its number."""


def instrument(
    module: str,
    clang_version: int,
    *,
    work_and_depth: bool,
    shadows: bool,
    alone: bool,
    optimise: bool,
    watch_host: bool,
) -> str:
    """With `optimise`, the result is for Clang at -O2; see optimising.py.

    Optimised host code has no hooks at all, unless it is to be watched.
    """
    module, metadata = variables.split_off(module)
    debug_information, texts = variables.DebugInformation(metadata), Texts()
    pointer = "ptr" if clang_version >= 15 else "i8*"
    watched = set(re.findall(r"^attributes (#\d+) = .*\bsanitize_thread\b", module, re.MULTILINE))
    functions = {_GLOBAL.findall(text)[0]: text for text in _FUNCTION.findall(module)}
    on_device = _device_code(module, functions)
    sanitized = {
        name
        for name, text in functions.items()
        if watched.intersection(re.findall(r"#\d+", text.partition("\n")[0]))
    }
    hooked = sanitized & on_device if optimise else sanitized
    kernels = {name for name, mark in _marks(module) if mark == "warpladder_sim_kernel"}
    optimiser = Optimiser(module + metadata, on_device) if optimise else None
    layouts, lines = Layouts(module), arithmetic.lines_of(metadata)

    def takes_tags(callee: str) -> bool:
        is_atomic = callee in functions and "atomic" in callee
        return callee in hooked or callee[0] == "%" or is_atomic or bool(_WARP_CALL.match(callee))

    def typed(line: str) -> str:
        to_type = "ptr" if pointer == "ptr" else r"\1*"
        return _POINTER_TO.sub(to_type, line).replace("POINTER", pointer)

    def with_additions(body: list[str], *added: _Additions) -> list[str]:
        return [
            line
            for number, own in enumerate(body)
            for line in (*(typed(new) for more in added for new in more.get(number, ())), own)
        ]

    def with_control(body: list[str]) -> list[str]:
        return control.watch_branches(control.watch_loops_and_calls(body, pointer))

    def read(name: str) -> DeviceFunction:
        # A word of the stack has one shadow, so no two variables may share one.
        header, *body = _NARROW_VARIABLE.sub(r"\g<1>4", functions[name]).split("\n")
        code = Function(header, body)
        named = debug_information.variables_of(code)
        return DeviceFunction(code, named, unset_variables(code, named), name in kernels)

    whole = Module(
        {name: read(name) for name in hooked & on_device}, functions, is_whole_program=alone
    )

    def device_copies(name: str) -> tuple[list[str], list[str]]:
        """The body that is counted, and the quick one."""
        function = whole.functions[name]
        parsed, named = function.code, function.variables
        body, reach = [one.line for one in parsed.instructions], shadows and whole.reach_of(name)
        divisors = numbers.divisors(parsed, Wording(parsed, named), texts)
        added = [
            flow.tagging(parsed, takes_tags) if work_and_depth else {},
            carrying.carrying(function, reach, Writer(pointer), texts) if reach else {},
            divisors,
            uses.marks(parsed) if uses.may_have_marks(functions[name]) else {},
            layouts.hooks(parsed),
        ]
        counted = with_additions(body, *added)
        if work_and_depth:
            counted = arithmetic.watch_arithmetic(counted, lines)
        counted = numbers.watch_comparisons(with_control(counted))
        if optimise:
            body = with_additions(
                body, quick.bounds(parsed, named, Writer(pointer), texts), divisors
            )
            body = numbers.saturating(control.watch_loops_and_calls(body, pointer))
        return numbers.saturating(counted), body

    def rewrite(function: re.Match[str]) -> str:
        header, *body = function[0].split("\n")
        header, name, counted = _make_private(header), _GLOBAL.findall(header)[0], body
        if name in whole.functions:
            counted, body = device_copies(name)
        elif name in hooked:
            counted = with_control(body)
        if watch_host and name in sanitized and name not in on_device:
            counted = host.watch(counted, pointer)
        if optimiser is None:
            return "\n".join([header, *counted])
        if name not in on_device:
            role = Role.WATCHED_HOST if watch_host else Role.HOST
            return "\n".join([optimiser.in_role(header, role), *counted])
        copy = optimiser.quick_copy(header, body)
        if name in kernels:
            return "\n".join([copy, optimiser.choice_of_copy(header, pointer), *counted])
        return "\n".join([copy, optimiser.in_role(header, Role.COUNTED), *counted])

    module = _FUNCTION.sub(rewrite, _place_variables(module))
    ending = [
        *(control.DECLARATIONS, uses.DECLARATIONS, flow.DECLARATIONS, numbers.DECLARATIONS),
        *(host.DECLARATIONS, arithmetic.DECLARATIONS, layouts.definitions()),
        *(calls.declarations(module, pointer), quick.DEFINITIONS * optimise, texts.definitions()),
    ]
    copies = optimiser.definitions() if optimiser else ""
    return module + metadata + typed("".join(ending)) + copies


def instrument_host_file(module: str, clang_version: int) -> str:
    """For a C or C++ file whose accesses are to be watched."""
    pointer = "ptr" if clang_version >= 15 else "i8*"

    def rewrite(function: re.Match[str]) -> str:
        header, *body = function[0].split("\n")
        return "\n".join([_make_private(header), *host.watch(body, pointer)])

    watched = " ".join([r"\g<0>", *host.KEEPS_LOOPS])
    module = re.sub(r"^attributes .* sanitize_thread\b", watched, module, flags=re.MULTILINE)
    return _FUNCTION.sub(rewrite, module) + host.DECLARATIONS.replace("POINTER", pointer)


def _marks(module: str) -> list[tuple[str, str]]:
    """Each function and variable that is annotated, with its mark."""
    table = _ANNOTATIONS.search(module)
    marks = dict(re.findall(rf'^(@{NAME}) = .* c"(warpladder_sim_\w+)\\00"', module, re.MULTILINE))
    names = _GLOBAL.findall(table[1]) if table else []
    return [(name, marks[following]) for name, following in pairwise(names) if following in marks]


def _device_code(module: str, functions: Mapping[str, str]) -> set[str]:
    """The kernels and device functions, which are annotated, and all that they name."""
    table = _ANNOTATIONS.search(module)
    found: set[str] = set()
    waiting = _GLOBAL.findall(table[1]) if table else []
    while waiting:
        name = waiting.pop()
        if name in functions and name not in found:
            found.add(name)
            waiting += _GLOBAL.findall(functions[name])
    return found


def _make_private(header: str) -> str:
    """The linker must not swap an inline function for the simulator's own, unhooked copy."""
    if not header.startswith("define linkonce_odr "):
        return header
    header = re.sub(r"^define linkonce_odr (dso_local )?(hidden )?", "define internal ", header)
    return re.sub(rf" comdat(\(\${NAME}\))?(?= )", "", header)


def _place_variables(module: str) -> str:
    """Moves each variable that the translator marked into the section of its memory space."""
    sections: dict[str, str] = {}
    for name, mark in _marks(module):
        # In `__device__ __shared__`, the narrower space counts.
        if sections.get(name, "_global").endswith("_global"):
            sections[name] = mark

    def place(match: re.Match[str]) -> str:
        name, definition, comdat, rest = match.groups("")
        if name not in sections:
            return match[0]
        section = f'section "{sections[name]}"'
        definition = re.sub(r"^((?:\w+ )*?)constant ", r"\1global ", definition)
        return (
            f"{name} = {definition}, {section}{comdat}, align {_VARIABLE_SPACING}{rest}\n"
            f"@gap.{match.start()} = private global i8 0, {section}"
        )

    variable = rf"^(@{NAME}) = (.*?)(, comdat(?:\(\${NAME}\))?)?, align \d+(.*)$"
    return re.sub(variable, place, module, flags=re.MULTILINE)
