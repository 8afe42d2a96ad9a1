"""A user's files as arrays, and arrays as files."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np

from warpladder._commands.apply import images
from warpladder._commands.apply.numbers import Array
from warpladder._commands.apply.text import read_table
from warpladder._commands.apply.text.layout import Layout
from warpladder._system.errors import UnusableError
from warpladder._system.output import replacing
from warpladder._views.wording import plural

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_ARCHIVES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Input:
    path: Path
    values: Array
    is_text: bool = False
    is_image: bool = False

    def __str__(self) -> str:
        return f"{self.path} is {'x'.join(map(str, self.values.shape))} {self.values.dtype.name}"

    @property
    def reading(self) -> str:
        shape, dtype = self.values.shape, self.values.dtype.name
        if self.is_text:
            return f"read {plural(shape[0], 'row')} of {plural(shape[1], 'column')}, as {dtype}"
        return f"read {'x'.join(map(str, shape))} {dtype}{', with no alpha' * self.is_image}"


def note(message: str) -> None:
    print(message, file=sys.stderr)


def _read_npy(path: Path) -> Array:
    try:
        # Mapped, so that a header that claims a huge shape costs nothing.
        values: Array = np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, OverflowError, SyntaxError, TokenError, TypeError) as error:
        if "objects" in str(error).lower():
            raise UnusableError("it holds Python objects, which are never unpickled") from error
        raise UnusableError("it is cut short, or is not a .npy file") from error
    return np.atleast_1d(values)


def _read(path: Path, layout: Layout, most_values: int) -> Input:
    if path.exists() and not path.is_file():
        raise UnusableError(f"it is {'a folder' if path.is_dir() else 'a pipe or device'}")
    with path.open("rb") as file:
        start = file.read(8)
    suffix = path.suffix.lower()
    if start.startswith(_ARCHIVES):
        raise UnusableError("it is a workbook or an archive; save the data as CSV or .npy")
    is_image = start.startswith(images.SIGNATURES) or suffix in IMAGE_SUFFIXES
    if is_image:
        values = images.read_image(path, most_values)
    elif start.startswith(np.lib.format.MAGIC_PREFIX) or suffix == ".npy":
        values = _read_npy(path)
    else:
        return Input(path, read_table(path, layout, lambda text: note(f"{path}: {text}")), True)

    if layout != Layout():
        raise UnusableError("--column, --decimal, --skip and their like are for text files")
    if values.dtype.kind not in "biuf" or values.dtype.itemsize > 8:
        raise UnusableError(
            f"it holds {values.dtype.name}, not integers or floats of up to 64 bits"
        )
    if values.size > most_values:
        raise UnusableError(f"it has {values.size:,} values, over the limit of {most_values:,}")
    return Input(
        path, np.ascontiguousarray(values, values.dtype.newbyteorder("=")), is_image=is_image
    )


def read(path: Path, layout: Layout, most_values: int) -> Input:
    """The values are in row-major order and this machine's byte order."""
    try:
        return _read(path, layout, most_values)
    except OSError as error:
        raise UnusableError(f"{path}: cannot read it: {error.strerror}") from error
    except UnusableError as error:
        raise UnusableError(f"{path}: {error}") from error


def require_writable(out: Path, inputs: Sequence[Path]) -> None:
    if out.suffix.lower() not in (".npy", ".csv"):
        raise UnusableError(f"--out must end in .npy or .csv, and {out} does not")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise UnusableError(f"{out} is an input, and is never overwritten")
    if out.exists() and not out.is_file():
        raise UnusableError(f"cannot write {out}: it is not a file")
    if not out.parent.is_dir():
        raise UnusableError(f"cannot write {out}: there is no folder {out.parent}")


def write_csv(file: IO[str], values: Array) -> None:
    """Floats get the fewest digits that read back as the same value. A flat array is a column."""
    is_column = values.ndim == 1 and not values.dtype.names
    for row in values[:, np.newaxis] if is_column else values:
        file.write(",".join(map(str, row)) + "\n")


def write(out: Path, values: Array) -> None:
    with replacing(out) as draft:
        if out.suffix.lower() == ".npy":
            with draft.open("wb") as binary:
                np.save(binary, values)
        else:
            with draft.open("w", encoding="ascii") as text:
                write_csv(text, values)
