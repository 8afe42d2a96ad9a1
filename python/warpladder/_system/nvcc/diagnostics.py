"""What nvcc and the tools behind it say, as records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_LOCATED = re.compile(
    r"(?P<file>\S.*?)(?:\((?P<line>\d+)\)|:(?P<gcc_line>\d+)(?::\d+)?): "
    r"(?:fatal |catastrophic )?(?P<level>error|warning)(?: #(?P<number>\d+)(?:-D)?)?: "
    r"(?P<words>.*)",
    re.IGNORECASE,
)
_OF_PTXAS = re.compile(r"ptxas (?:.*line \d+; )?(?:error|fatal) *: (?!Ptx assembly aborted)(.*)")
_ATTRIBUTE = re.compile(r"__attribute__\(\((global|device|host|shared|constant|managed)\)\)")


@dataclass(frozen=True)
class Diagnostic:
    words: str
    file: str = ""
    """Empty for ptxas, which knows no lines."""
    line: int = 0
    code: str = ""
    """The line as nvcc quotes it."""
    is_error: bool = True
    number: int = 0
    """Of a warning."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else "ptxas"
        head = f"{place}: {'error' if self.is_error else 'warning'}: {self.words}"
        return f"{head}\n    {self.code}" if self.code else head


def diagnostics_in(output: str) -> Iterator[Diagnostic]:
    lines = output.split("\n")
    for line, below, caret in zip(lines, [*lines[1:], ""], [*lines[2:], "", ""], strict=False):
        if found := _OF_PTXAS.fullmatch(line):
            yield Diagnostic(found[1])
        elif found := _LOCATED.fullmatch(line):
            yield Diagnostic(
                found["words"],
                found["file"],
                int(found["line"] or found["gcc_line"]),
                _ATTRIBUTE.sub(r"__\1__", below.strip()) if caret.strip() == "^" else "",
                found["level"].lower() == "error",
                int(found["number"] or 0),
            )


def one_for_each_line(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """nvcc repeats itself for each type that a template is given, and for the host and the GPU."""
    first: dict[object, Diagnostic] = {}
    for one in diagnostics:
        first.setdefault((one.file, one.line) if one.file else one.words, one)
    return list(first.values())
