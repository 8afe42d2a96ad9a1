"""The files of an assignment that a learner needs. They are read, and never run."""

import ast
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from warpladder._catalog.assignments import FILES
from warpladder._commands.export import links
from warpladder._commands.export.files import Files, as_text, named_in, read
from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown

_WITHHELD = {"hidden.py", "solution.cu", "__pycache__"}
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_SOURCES = (".cu", ".cuh", ".h", ".hpp")


def _is_withheld(folder: Path, path: Path) -> bool:
    """Under its own name, or under that of a link to it."""
    names = (*path.parts, (folder / path).resolve().name)
    return any(name.lower() in _WITHHELD for name in names)


def _is_file(path: Path) -> bool:
    """Unlike Path.is_file, this takes a string that could be no file's name."""
    return os.path.isfile(path)  # noqa: PTH113


def _modules(node: ast.AST) -> list[str]:
    """What it may import, by dotted names."""
    match node:
        case ast.Import(names=names):
            return [one.name for one in names]
        case ast.ImportFrom(module=module, names=names):
            return [f"{module or ''}.{one.name}" for one in names]
        case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]):
            imports = ast.unparse(function).endswith(("import_module", "__import__"))
            return [name] if imports else []
    return []


def _imported(path: Path, tree: ast.AST) -> Iterator[Path]:
    for module in (name for node in ast.walk(tree) for name in _modules(node)):
        parts = [part for part in module.split(".") if part]
        for length in range(1, len(parts) + 1):
            for base in {Path(), path.parent}:
                stem = base.joinpath(*parts[:length])
                yield from (Path(f"{stem}.py"), stem / "__init__.py")


def _named(folder: Path, base: Path, strings: Collection[str]) -> Iterator[Path]:
    """As "data/a.npy" names a file, and so do "data" and "a.npy". A folder's name brings none."""
    for string in strings:
        path = Path(os.path.normpath(base / string))
        if _is_file(folder / path):
            yield path
        elif base in path.parents and ".." not in path.parts and os.path.isdir(folder / path):  # noqa: PTH112
            yield from _named(folder, path, set(strings) - {string})


def _needed_by_python(folder: Path, path: Path, data: bytes) -> Iterator[Path]:
    try:
        tree = ast.parse(data)
    except (SyntaxError, ValueError) as error:
        raise UnusableError(f"{shown(folder / path)} is not valid Python: {error}") from error
    for module in _imported(path, tree):
        if module == Path("hidden.py"):
            raise UnusableError(
                f"{shown(folder / path)} imports hidden, which a class never gets; "
                "move what it needs out of hidden.py"
            )
        yield module
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    strings = {value for value in values if isinstance(value, str) and value[:1] != "/"}
    for base in {Path(), path.parent}:
        yield from _named(folder, base, strings)


def _needed_by(folder: Path, path: Path, data: bytes) -> Iterator[Path]:
    """Some of these may not exist."""
    if path.suffix == ".py":
        yield from _needed_by_python(folder, path, data)
    elif path.suffix == ".md":
        linked = links.targets(path, as_text(data))
        yield from (one for one in linked if not (one.is_absolute() or ".." in one.parts))
    elif path.suffix in _SOURCES:
        for header in (named_in(path, name) for name in _INCLUDE.findall(as_text(data))):
            if _is_file(folder / header) and _is_withheld(folder, header):
                raise UnusableError(
                    f"{shown(folder / path)} includes {header}, which a class never gets"
                )
            yield header


def contents(folder: Path) -> Files:
    pending = [Path(name) for name in FILES]
    for path in pending:
        if _is_withheld(folder, path):
            raise UnusableError(f"{path} in {shown(folder)} is a link to what a class never gets")
    files: Files = {}
    for path in pending:
        if path in files or not _is_file(folder / path) or _is_withheld(folder, path):
            continue
        if path.is_absolute() or ".." in path.parts:
            raise UnusableError(f"{path} is needed, but lies outside {shown(folder)}; move it in")
        files[path] = read(folder, path)
        pending += sorted(_needed_by(folder, path, files[path]))
    return files


def left_out(folder: Path, files: Files, below: Path = Path()) -> Iterator[str]:
    """A folder that is left out whole is named once."""
    for name in sorted(entry.name for entry in (folder / below).iterdir()):
        path = below / name
        if any(path in one.parents for one in files):
            yield from left_out(folder, files, path)
        elif path not in files:
            yield f"{path}/" if (folder / path).is_dir() else str(path)
