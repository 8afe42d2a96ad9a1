"""The library's one header and its reference page leave nothing out."""

import re

from warpladder._system.paths import LIBRARY, ROOT

HEADERS = sorted(path for path in (LIBRARY / "warpladder").iterdir() if path.is_file())
DETAIL = re.compile(r"^namespace detail \{.*?^\}  // namespace detail", re.MULTILINE | re.DOTALL)
FUNCTION = re.compile(
    r"^(?:\[\[nodiscard\]\]|constexpr|inline(?! namespace)|__device__) [^(=]*?(\w+)\(", re.M
)
TYPE = re.compile(r"^(?:struct|class|using|enum class) (?:alignas\(.*\) )?(\w+)", re.MULTILINE)


def public_names(pattern):
    texts = (DETAIL.sub("", header.read_text("utf-8")) for header in HEADERS)
    return {name for text in texts for name in pattern.findall(text)}


def test_the_one_header_includes_every_other():
    whole = (LIBRARY / "warpladder" / "warpladder.cuh").read_text("utf-8")
    included = set(re.findall(r"#include <warpladder/(.+)>", whole))
    assert included == {header.name for header in HEADERS} - {"warpladder.cuh"}


def test_every_public_function_is_called_in_an_example():
    page = (ROOT / "docs" / "reference" / "library.md").read_text("utf-8")
    examples = "".join(re.findall(r"^```cuda\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    functions = public_names(FUNCTION)
    assert {"sum", "matching_scratch_bytes", "block_reduce"} <= functions
    assert functions - set(re.findall(r"warpladder::(\w+)", examples)) == set()


def test_every_public_type_is_on_the_page():
    page = (ROOT / "docs" / "reference" / "library.md").read_text("utf-8")
    types = public_names(TYPE)
    assert "Workspace" in types
    assert types - set(re.findall(r"\w+", page)) == set()
