"""Writes the program that makes the call: the user's file, and a main() below it."""

import re
from collections.abc import Sequence
from pathlib import Path

from warpladder._commands.explain.call.arrays import ARRAY, array_of
from warpladder._sim.outline import Item, Parameter, items_in, spaces_for, text_of
from warpladder._sim.spellings import SPELLINGS, code_of
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import under_its_name

_CALL = re.compile(r"\s*(?P<name>[A-Za-z_][\w:]*)\s*(?P<rest>[<(].*\))[\s;]*", re.DOTALL)
_PYTORCH_HEADER = re.compile(
    r'^[ \t]*#[ \t]*include[ \t]*[<"](?:torch|ATen|c10|pybind11|THC)/.*', re.MULTILINE
)
_OF_PYTORCH = re.compile(
    r"\b(?:torch|at|c10|py|pybind11) ::|namespace (?:torch|at)\b|\bTensor\b|PYBIND11|TORCH_"
)
# A file with no main() often counts on whatever includes it for these.
_HEADERS = ("algorithm", "cassert", "cfloat", "cmath", "cstdint", "cstdio", "cstdlib", "vector")
_HALVES = {r"\bf16\b|\b(?:__)?half2?\b": "cuda_fp16.h", r"\bbf16\b|nv_bfloat16": "cuda_bf16.h"}

# It stands above the user's file, whose macros could otherwise change it.
_HELPERS = """
template <typename T>
T* warpladder_array(size_t count, double low, double width, unsigned long long seed) {
  std::vector<unsigned char> bytes(count * sizeof(T));
  for (size_t index = 0; index < count; ++index) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    const double value = low + width * 0x1p-32 * static_cast<double>(seed >> 32);
    T& element = reinterpret_cast<T*>(bytes.data())[index];
    if constexpr (std::is_integral<T>::value) {
      element = static_cast<T>(static_cast<long long>(value));
    } else {
      element = static_cast<T>(static_cast<float>(value));
    }
  }
  T* array = nullptr;
  if (cudaMalloc(&array, bytes.size()) != cudaSuccess) {
    std::fprintf(stderr, "The arrays of --call do not fit the device.\\n");
    std::exit(1);
  }
  cudaMemcpy(array, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
  return array;
}
"""


def uses_pytorch(item: Item) -> bool:
    return bool(_OF_PYTORCH.search(" ".join(item.words)))


def _left_out(items: Sequence[Item], *, is_extension: bool, is_launch: bool) -> list[Item]:
    """A kernel needs no host function, and those are what most often needs another library."""
    functions = [one for one in items if one.name == "main" or (is_launch and one.is_for_the_host)]
    names = {one.name.rpartition("::")[2] for one in functions}
    mentions = [one for one in items if not one.name and names & {*one.words} and "(" in one.words]
    # The members of a class are declared elsewhere, and may be named anything.
    declarations = [one for one in mentions if "{" not in one.words]
    return [
        *functions,
        *declarations,
        *(one for one in items if is_extension and uses_pytorch(one)),
    ]


def _without(text: str, items: Sequence[Item]) -> str:
    """Every line keeps its number, and directives stay."""
    for one in items:
        lines = re.split(r"(^[ \t]*#(?:.*\\\n)*.*)", text[one.start : one.end], flags=re.MULTILINE)
        lines[::2] = map(spaces_for, lines[::2])
        text = text[: one.start] + "".join(lines) + text[one.end :]
    return _PYTORCH_HEADER.sub("", text)


def _main(call: str, parameters: Sequence[Parameter]) -> str:
    """Findings name an array after its variable, so that gets the parameter's name."""
    pointers, lines = [one for one in parameters if one.stars], list[str]()

    def variable(found: re.Match[str]) -> str:
        array, number = array_of(found), len(lines)
        fits = len(pointers) == len(ARRAY.findall(call))
        given = pointers[number] if fits else Parameter("", "")
        name = given.name if given.name and given.name not in re.findall(r"\w+", call) else ""
        name = name or f"array{number + 1}"
        element = given.type if code_of(given.type) == array.type else SPELLINGS[array.type][0]
        values = f"{array.count}, {array.low!r}, {array.width!r}, {number + 1}"
        lines.append(f"auto* {name} = warpladder_array<{element}>({values});")
        return name

    statement = ARRAY.sub(variable, call)
    return f"int main() {{ {' '.join(lines)} {statement}; cudaDeviceSynchronize(); }}\n"


def program_for(source: Path, call: str) -> str:
    if not (found := _CALL.fullmatch(call)):
        raise UnusableError(
            '--call takes a call, such as "solve(f32[4096], f32[1], 4096)" or '
            '"add<<<16, 256>>>(f32[4096], 4096)"'
        )
    text, name = text_of(source), found["name"]
    items, is_launch = list(items_in(text)), "<<<" in call
    target = next((one for one in items if one.name == name), None)
    is_extension = bool(_PYTORCH_HEADER.search(text))
    if target and is_extension and uses_pytorch(target):
        raise UnusableError(
            f"--call: {name} uses PyTorch's types; launch a kernel that takes pointers and numbers"
        )
    if target and target.is_kernel != is_launch:
        raise UnusableError(
            f"--call: {name} is a kernel, so it needs a grid, as in {name}<<<16, 256>>>(...)"
            if target.is_kernel
            else f"--call: {name} is no kernel, so it takes no <<<...>>>"
        )
    kept = _without(text, _left_out(items, is_extension=is_extension, is_launch=is_launch))
    halves = [header for sign, header in _HALVES.items() if re.search(sign, f"{call} {kept}")]
    headers = "".join(f"#include <{one}>\n" for one in (*_HEADERS, "type_traits", *halves))
    main = _main(" ".join(f"{name}{found['rest']}".split()), target.parameters if target else ())
    return f'{headers}{_HELPERS}{under_its_name(source, kept)}\n\n#line 1 "--call"\n{main}'
