"""The element types, by their names in NumPy."""

from typing import Any, NamedTuple


class Element(NamedTuple):
    in_cpp: str
    size: int
    sum: str
    """The type of a sum or a product."""
    code: str = ""
    """For `struct`."""


_INTEGER_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
ELEMENTS = {
    "bool": Element("bool", 1, "int64", "?"),
    **{
        f"int{bits}": Element(f"std::int{bits}_t", bits // 8, "int64", code)
        for bits, code in _INTEGER_CODES.items()
    },
    **{
        f"uint{bits}": Element(f"std::uint{bits}_t", bits // 8, "uint64", code.upper())
        for bits, code in _INTEGER_CODES.items()
    },
    "float16": Element("__half", 2, "float16"),
    "bfloat16": Element("__nv_bfloat16", 2, "bfloat16"),
    "float32": Element("float", 4, "float32", "f"),
    "float64": Element("double", 8, "float64", "d"),
}
EVERY = tuple(ELEMENTS)
INTEGERS = tuple(name for name in ELEMENTS if "int" in name)
FLOATS = tuple(name for name in ELEMENTS if "float" in name)
NUMBERS = INTEGERS + FLOATS


def accumulator_of(dtype: str) -> str:
    return "float32" if dtype in ("float16", "bfloat16") else dtype


def limits_of(dtype: str) -> range:
    """The values of an integer type."""
    count = 256 ** ELEMENTS[dtype].size
    return range(count) if dtype.startswith("u") else range(-count // 2, count // 2)


def bits_of(dtype: str) -> str:
    """For a kernel that only moves elements, so that the types of one size share it."""
    return f"uint{8 * ELEMENTS[dtype].size}"


def widened(tensor: Any) -> Any:
    """A tensor of floats, in its accumulator."""
    return tensor.float() if tensor.element_size() < 4 else tensor
