"""Splits preprocessed C++ into tokens, leaving system headers as they are."""

import codecs
import os
import re
from dataclasses import dataclass
from pathlib import Path

_LINE_MARKER = re.compile(r'^# (\d+) "((?:[^"\\\n]|\\.)*)"([ \d]*)\n', re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:([23][0-7]{2})|.)")
_SURROGATES = 0xDC00  # how the error handler "surrogateescape" holds a byte in text
_TOKEN = re.compile(
    r"""
    (?P<gap>(?:\s|^\#.*$)*)
    (?P<text>
        (?:u8|[uUL])?R"(?P<tag>[^(\s]*)\((?s:.*?)\)(?P=tag)"
      | "(?:[^"\\\n]|\\.)*"
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | '(?:[^'\\\n]|\\.)*'
      | \w+ | <<[ \t]*< | :: | -> | \S | \Z
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENERS = {"(": ")", "[": "]", "{": "}"}
_CLOSERS = {closer: opener for opener, closer in _OPENERS.items()}


def _path(escaped: str) -> Path:
    return Path(
        os.fsdecode(codecs.decode(os.fsencode(escaped), "unicode_escape").encode("latin-1"))
    )


def with_plain_paths(source: str) -> str:
    """Clang writes a path's bytes over 127 in octal, which Clang 23 then refuses to read."""

    def plain(escape: re.Match[str]) -> str:
        return escape[0] if escape[1] is None else chr(_SURROGATES + int(escape[1], 8))

    return _LINE_MARKER.sub(lambda marker: _ESCAPE.sub(plain, marker[0]), source)


def _is_system_header(marker: re.Match[str]) -> bool:
    return "3" in marker[3].split()


def users_files(source: str) -> list[Path]:
    markers = (marker for marker in _LINE_MARKER.finditer(source) if not _is_system_header(marker))
    return list(dict.fromkeys(_path(marker[2]) for marker in markers))


@dataclass
class Token:
    gap: str  # whatever comes before it: space, pragmas, line markers, whole system headers
    text: str
    file: str  # as in a line marker: the inside of a C string
    line: int

    @property
    def place(self) -> str:
        return f"{_path(self.file)}:{self.line}"

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()


def tokenize(source: str) -> list[Token]:
    """Joining every gap and text gives the source back. The last token is empty."""
    tokens: list[Token] = []
    gap: list[str] = []
    markers = list(_LINE_MARKER.finditer(source))
    ends = [marker.start() for marker in markers[1:]] + [len(source)]
    for marker, end in zip(markers, ends, strict=True):
        gap.append(marker[0])
        if _is_system_header(marker):
            gap.append(source[marker.end() : end])
            continue
        line = int(marker[1])
        for match in _TOKEN.finditer(source, marker.end(), end):
            gap.append(match["gap"])
            line += match["gap"].count("\n")
            if match["text"]:
                tokens.append(Token("".join(gap), match["text"], marker[2], line))
                gap.clear()
                line += match["text"].count("\n")
    return [*tokens, Token("".join(gap), "", "", 0)]


def partner(tokens: list[Token], index: int) -> int:
    """The bracket that matches the one at `index`; the end of the list if there is none."""
    text = tokens[index].text
    step, other = (1, _OPENERS[text]) if text in _OPENERS else (-1, _CLOSERS[text])
    depth = 0
    while 0 <= index < len(tokens):
        depth += (tokens[index].text == text) - (tokens[index].text == other)
        if depth == 0:
            return index
        index += step
    return index - step
