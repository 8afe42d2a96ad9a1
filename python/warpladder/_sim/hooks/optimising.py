"""Lets Clang optimise all of a program but the device code that is counted.

Courses fill arrays of a billion elements and check a product on the CPU, which with hooks and no
optimisation takes minutes. The blocks outside a sample need only their values and their bounds
checked, so they run a second, quick copy of the device code.
"""

import re
from collections.abc import Collection
from enum import IntEnum

from warpladder._sim.hooks.host import KEEPS_LOOPS
from warpladder._sim.hooks.ir import NAME, split

_DECLARATIONS = "@warpladder_sim_is_quick = external dso_local global i8\n"

_GROUP = re.compile(r"^attributes #(\d+) = \{ (.*) \}$", re.MULTILINE)
_GROUP_USE = re.compile(r" #(\d+)(?= )")
_HEADER = re.compile(rf"define (.*?)(@{NAME})\((.*)")
_LINKAGE = re.compile(
    r"\b(?:weak_odr|linkonce_odr|weak|internal|available_externally|dso_local|hidden) "
)
_COMDAT = re.compile(rf" comdat(\(\${NAME}\))?(?= )")
_CALLEE = re.compile(rf"@{NAME}(?=\()")
_NODE = re.compile(r"^!(\d+) = (.*)$", re.MULTILINE)
_NODE_USE = re.compile(r"(?<=[ {]!)\d+")
_OF_ONE_FUNCTION = re.compile(
    r"(?:distinct )?!(?:DISubprogram|DILocation|DILexicalBlock)|distinct !\{"
)

_HOLDS_BACK = {"noinline", "optnone", "mustprogress"}
# With no tail calls, a runtime call can still name the line that made it.
_KEEPS_CALLERS = '"disable-tail-calls"="true"'
_NO_HOOKS = "disable_sanitizer_instrumentation"


class Role(IntEnum):
    HOST = 1
    COUNTED = 2
    QUICK = 3
    WATCHED_HOST = 4


def _attributes(words: list[str], role: Role) -> list[str]:
    if role is Role.COUNTED:
        return [*(word for word in words if word != "alwaysinline"), "noinline", "optnone"]
    free = [*(word for word in words if word not in _HOLDS_BACK), _KEEPS_CALLERS]
    if role is Role.QUICK and "sanitize_thread" in words:
        # Every access must stay one that has a hook, and of its own width.
        return [*free, '"no-builtins"', "noimplicitfloat"]
    if role is Role.WATCHED_HOST and "sanitize_thread" in words:
        return [*free, *KEEPS_LOOPS]
    return [*(word for word in free if word != "sanitize_thread"), _NO_HOOKS]


def _renamed(name: str, role: Role) -> str:
    return '@"' + name[1:].strip('"') + f'.{role.name.lower()}"'


class Optimiser:
    """Rewrites the functions of one module, and then gives what they need added to it."""

    def __init__(self, module: str, device_code: Collection[str]) -> None:
        self._device_code = device_code
        self._groups = {int(number): words.split(" ") for number, words in _GROUP.findall(module)}
        self._group_count = max(self._groups, default=0) + 1
        self._nodes = {int(number): text for number, text in _NODE.findall(module)}
        self._node_count = max(self._nodes, default=0) + 1
        self._copied_nodes: dict[int, str] = {}

    def in_role(self, header: str, role: Role) -> str:
        offset = role * self._group_count
        return _GROUP_USE.sub(lambda use: f" #{int(use[1]) + offset}", header, count=1)

    def _under_another_name(self, header: str, role: Role) -> str:
        start, name, rest = self._parts(_COMDAT.sub("", self.in_role(header, role)))
        return f"define internal {_LINKAGE.sub('', start)}{_renamed(name, role)}({rest}"

    @staticmethod
    def _parts(header: str) -> tuple[str, ...]:
        if not (found := _HEADER.match(header)):
            raise ValueError(f"expected a function in LLVM IR: {header}")
        return found.groups()

    def _own_node(self, use: re.Match[str]) -> str:
        """Two functions may not share their debug information."""
        number = int(use[0])
        if not _OF_ONE_FUNCTION.match(self._nodes.get(number, "")):
            return use[0]
        if number not in self._copied_nodes:
            self._copied_nodes[number] = ""
            self._copied_nodes[number] = _NODE_USE.sub(self._own_node, self._nodes[number])
        return str(number + self._node_count)

    def quick_copy(self, header: str, body: list[str]) -> str:
        def callee(name: re.Match[str]) -> str:
            return _renamed(name[0], Role.QUICK) if name[0] in self._device_code else name[0]

        text = _CALLEE.sub(callee, "\n".join(body))
        return _NODE_USE.sub(
            self._own_node, f"{self._under_another_name(header, Role.QUICK)}\n{text}"
        )

    def choice_of_copy(self, header: str, pointer: str) -> str:
        """A function that takes a kernel's name, and then the header of its counted copy."""
        start, name, rest = self._parts(self.in_role(header, Role.HOST))
        parameters = ", ".join(split(rest))
        group = _GROUP_USE.findall(rest)[0]
        calls = "".join(
            f"{role.name}:\n  call void {_renamed(name, role)}({parameters})\n  ret void\n"
            for role in (Role.QUICK, Role.COUNTED)
        )
        return (
            f"define {start}{name}({parameters}) #{group} {{\n"
            f"  %flag = load i8, {pointer} @warpladder_sim_is_quick\n"
            "  %quick = trunc i8 %flag to i1\n"
            f"  br i1 %quick, label %QUICK, label %COUNTED\n{calls}}}\n"
            + self._under_another_name(header, Role.COUNTED)
        )

    def definitions(self) -> str:
        groups = (
            f"attributes #{number + role * self._group_count} = "
            f"{{ {' '.join(_attributes(words, role))} }}\n"
            for number, words in self._groups.items()
            for role in Role
        )
        nodes = (f"!{at + self._node_count} = {text}\n" for at, text in self._copied_nodes.items())
        return "".join([_DECLARATIONS, *groups, *nodes])
