"""The functions that a file defines. It is read as it stands, with no preprocessor.

So this works on a file whose headers are missing, and does not see what a macro defines.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._sim.tokens import Token, partner, tokenize

_COMMENT_OR_TEXT = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'""")
_CONTINUED_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_NOT_A_NAME = re.compile(r"__\w+__|alignas|decltype|noexcept")
_QUALIFIERS = {"const", "volatile", "__restrict__", "__restrict", "__grid_constant__", "struct"}
_ENDS_A_TYPE = {"int", "unsigned", "long", "short", "char", "float", "double", "bool"}


@dataclass(frozen=True)
class Parameter:
    type: str
    """Without qualifiers or stars."""
    name: str
    stars: int = 0
    has_default: bool = False


@dataclass(frozen=True)
class Item:
    """A statement outside all functions and classes."""

    start: int
    end: int
    """Both are places in the file's text."""
    words: Sequence[str]
    name: str = ""
    """Of a function that it defines, with its namespaces."""
    parameters: Sequence[Parameter] = ()
    template: Sequence[Parameter] = ()

    @property
    def is_kernel(self) -> bool:
        return bool(self.name) and "__global__" in self.words

    @property
    def is_for_the_host(self) -> bool:
        head = self.words[: self.words.index("{")] if self.name else ()
        # A macro before the name may stand for __device__.
        marks = (word for word in head[: head.index("(")][:-1] if len(word) > 3) if head else ()
        return bool(self.name) and not any(
            word in ("__global__", "__device__", "constexpr") or word.isupper() for word in marks
        )


def spaces_for(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _code_of(text: str) -> str:
    """Of the same length, with comments and directives turned into spaces."""
    text = _COMMENT_OR_TEXT.sub(
        lambda one: spaces_for(one[0]) if one[0][0] == "/" else one[0], text
    )
    return _CONTINUED_DIRECTIVE.sub(lambda one: spaces_for(one[0]), text)


def _split(words: Sequence[str]) -> Iterator[Sequence[str]]:
    depth, start = 0, 0
    for at, word in enumerate([*words, ","]):
        depth += (word in ("<", "(", "[", "{")) - (word in (">", ")", "]", "}"))
        if word == "," and depth <= 0:
            yield words[start:at]
            start = at + 1


def _parameter(words: Sequence[str]) -> Parameter:
    has_default = "=" in words
    stars = words.count("*") + words.count("[")
    ends = [words.index(mark) for mark in ("=", "[") if mark in words]
    kept = [one for one in words[: min(ends, default=len(words))] if one not in (*_QUALIFIERS, "*")]
    is_named = len(kept) > 1 and kept[-1].isidentifier() and kept[-1] not in _ENDS_A_TYPE
    name = kept.pop() if is_named and kept[-2] != "::" else ""
    return Parameter(" ".join(kept).replace(" :: ", "::"), name, stars, has_default)


def _parameters(words: Sequence[str]) -> list[Parameter]:
    return [_parameter(one) for one in _split(words) if one and list(one) != ["void"]]


def _function(tokens: list[Token], first: int, body: int) -> tuple[int, int] | None:
    """Where the template's head ends, and where the parameters open. None if it is no function."""
    at = after_template = first
    if tokens[first].text == "template":
        depth = 0
        for after_template in range(first + 1, body):
            depth += (tokens[after_template].text == "<") - (tokens[after_template].text == ">")
            if depth == 0:
                break
        at = after_template
    while at < body and tokens[at].text not in ("=", "{", "class", "union", "enum"):
        if tokens[at].text == "(":
            if tokens[at - 1].is_name and not _NOT_A_NAME.fullmatch(tokens[at - 1].text):
                return after_template, at
            at = partner(tokens, at)
        at += 1
    return None


def items_in(text: str) -> Iterator[Item]:
    marker = '# 1 "file"\n'
    tokens = tokenize(marker + _code_of(text))
    words, ends, end = [one.text for one in tokens], [], -len(marker)
    for one in tokens:
        ends.append(end := end + len(one.gap) + len(one.text))
    scopes: list[str] = []
    first = at = 0
    while at < len(tokens) - 1:
        head, last = words[first:at], at
        if words[at] == "{" and ("namespace" in head or head == ["extern", '"C"']):
            is_named = "namespace" in head and head[-1] != "namespace"
            scopes.append("".join(head[head.index("namespace") + 1 :]) + "::" if is_named else "")
        elif words[at] == "}":
            scopes = scopes[:-1]
        elif words[at] == ";":
            yield Item(ends[first] - len(words[first]), ends[at], words[first : at + 1])
        elif words[at] == "{" and (found := _function(tokens, first, at)):
            after_template, opening = found
            last = min(partner(tokens, at), len(tokens) - 1)
            is_member = words[opening - 2] == "::"
            yield Item(
                ends[first] - len(words[first]),
                ends[last],
                words[first : last + 1],
                "" if is_member else "".join(scopes) + words[opening - 1],
                _parameters(words[opening + 1 : partner(tokens, opening)]),
                _parameters(words[first + 2 : after_template]),
            )
        else:
            at = partner(tokens, at) + 1 if words[at] in ("{", "(") else at + 1
            continue
        first = at = last + 1


def text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", "surrogateescape")
