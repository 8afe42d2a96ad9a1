"""Runs an assignment's Python. Whatever goes wrong there is its author's mistake, and says so."""

import inspect
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from warpladder._system.errors import UnusableError
from warpladder._system.paths import shown

HIDDEN = "hidden.py"

# The module path and the standard output belong to the whole process.
_ONE_AT_A_TIME = threading.RLock()


class AuthorError(UnusableError):
    def __init__(self, file: Path, what: str, line: int | None = None) -> None:
        place = shown(file) + (f":{line}" if line else "")
        super().__init__(
            f"the assignment has a mistake, which is its author's to mend: {place}: {what}"
        )


def _blamed(error: BaseException, script: Path, *, is_secret: bool) -> AuthorError:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(Path(one.filename), one.lineno) for one in frames]
    words = " ".join(str(error).split())
    if isinstance(error, SyntaxError):
        places, words = [*places, (Path(error.filename or ""), error.lineno)], error.msg
    own = [place for place in places if place[0].is_relative_to(script.parent)]
    file, line = own[-1] if own else (script, None)
    told = f": {words}" if words and not is_secret else ", for a hidden case" * is_secret
    return AuthorError(file, type(error).__name__ + told, line)


@contextmanager
def _as_if_in(folder: Path) -> Iterator[None]:
    """Its modules may import each other, and are forgotten after, since their names are common."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in sys.modules.keys() - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


@contextmanager
def running(script: Path, *, is_secret: bool = False) -> Iterator[None]:
    """A secret's error is told without its message, which may quote a case."""
    with (
        _ONE_AT_A_TIME,
        _as_if_in(script.parent),
        redirect_stdout(None if is_secret else sys.stderr),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        try:
            yield
        except AuthorError:
            raise
        except (Exception, SystemExit) as error:
            raise _blamed(error, script, is_secret=is_secret) from None


@dataclass(frozen=True, eq=False)
class Script:
    path: Path
    names: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Script":
        names = {"__name__": path.stem, "__file__": str(path), "np": np}
        with running(path, is_secret=path.name == HIDDEN):
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), names)
        return cls(path, names)

    def function(self, name: str) -> Any:
        if not inspect.isfunction(self.names.get(name)):
            raise AuthorError(self.path, f"it defines no function `{name}`")
        return self.names[name]
