"""Rewrites the parts of CUDA that Clang would refuse or misread. Every token stays on its line."""

import json
import re
from itertools import pairwise

from warpladder._sim.inline_ptx import rewrite_assembly
from warpladder._sim.tokens import Token, partner
from warpladder._system.errors import UnusableError

_SPACES = {
    "__shared__": "shared",
    "__device__": "global",
    "__managed__": "managed",
    "__constant__": "constant",
}
_LAUNCH_CALLS = {"cudaLaunchKernelEx": 1, "cudaLaunchKernel": 0, "cudaLaunchCooperativeKernel": 0}
"""Which argument of each is the kernel."""
_CAST_TO_VOID = re.compile(r"\( (?:const )?void (?:const )?\* \)|\w+_cast < (?:const )?void \* >")
_STATEMENT_ENDS = {";", "{", "}", ""}
_KEYWORDS_BEFORE_A_CALL = {"else", "do", "return", "if", "while", "for", "switch", "constexpr"}


def translate(tokens: list[Token]) -> str:
    texts = [token.text for token in tokens]
    _rewrite_casts(tokens, texts)
    for index, token in enumerate(tokens):
        if _opens_launch(tokens, index):
            _rewrite_launch(tokens, texts, index)
        elif token.text in _SPACES:
            _rewrite_space(tokens, texts, index)
        elif _is_launch_call(tokens, index):
            _rewrite_launch_call(tokens, texts, index)
        elif token.text == "__cluster_dims__":
            _rewrite_cluster_size(tokens, texts, index)
        elif token.text == "__noinline__":
            texts[index] = ""  # not a macro, because the standard library uses the name
    rewrite_assembly(tokens, texts)
    # A header that is found through CPATH counts as the system's, and may hold device functions.
    gaps = (token.gap.replace("__device__ ", "") for token in tokens)
    return "".join(gap + text for gap, text in zip(gaps, texts, strict=True))


def launch_list(tokens: list[Token]) -> str:
    """Code for the end of the file, by which the simulator knows the launches it never sees."""
    return "".join(
        f"\nstatic const bool warpladder_sim_launch_{index} = "
        f'::warpladder_sim::declare_launch("{token.file}", {token.line});'
        for index, token in enumerate(tokens)
        if _opens_launch(tokens, index) or _is_launch_call(tokens, index)
    )


def _opens_launch(tokens: list[Token], index: int) -> bool:
    """With `<<<`, or `<< <`."""
    return tokens[index].text.startswith("<<") and tokens[index - 1].text != "operator"


def _is_launch_call(tokens: list[Token], index: int) -> bool:
    return tokens[index].text in _LAUNCH_CALLS and tokens[index + 1].text == "("


def _as_written(tokens: list[Token]) -> str:
    return "".join((" " if token.gap else "") + token.text for token in tokens).strip()


def _rewrite_launch(tokens: list[Token], texts: list[str], opening: int) -> None:
    """`kernel<<<shape>>>` becomes a call that returns a launcher; see warpladder_sim/launch.h."""
    start = _kernel_start(tokens, opening)
    closing = _launch_end(tokens, opening)
    parts = tokens[start:opening]
    kernel = _as_written(parts)
    arguments = "\n".join(_as_written(tokens[at]) for at in _arguments(tokens, closing + 3))

    texts[start:opening] = [""] * len(parts)
    texts[start] = (
        f"::warpladder_sim::launch({{{json.dumps(kernel, ensure_ascii=False)}, "
        f"{json.dumps(arguments, ensure_ascii=False)}, "
        f'"{tokens[opening].file}", {tokens[opening].line}, '
    )
    texts[opening] = "::warpladder_sim::shape("
    texts[closing : closing + 3] = [
        f")}}, [&](auto signature_of_) -> decltype(signature_of_({kernel})) "
        f"{{ return signature_of_({kernel}); }}, ",
        '[&](auto&... arguments_) __attribute__((no_sanitize("thread"))) ',
        f"{{ {kernel}(arguments_...); }})",
    ]


def _arguments(tokens: list[Token], opening: int) -> list[slice]:
    closing, start, found = partner(tokens, opening), opening + 1, []
    index = start
    while index <= closing:
        if index == closing or tokens[index].text == ",":
            found.append(slice(start, index))
            start = index + 1
        elif tokens[index].text in {"(", "[", "{"}:
            index = partner(tokens, index)
        index += 1
    return found


def _argument_end(tokens: list[Token], index: int) -> int:
    """Of an argument that is a name or an address, so that any `<` in it opens a template."""
    depth = 0
    while tokens[index].text not in {")", ""} and (depth > 0 or tokens[index].text != ","):
        if tokens[index].text in {"(", "[", "{"}:
            index = min(partner(tokens, index), len(tokens) - 2)
        depth += {"<": 1, ">": -1}.get(tokens[index].text, 0)
        index += 1
    return index


def _rewrite_launch_call(tokens: list[Token], texts: list[str], index: int) -> None:
    """Tells the call its kernel's name and its own line; see warpladder_sim/launch_calls.h."""
    start = index + 2
    for _ in range(_LAUNCH_CALLS[tokens[index].text]):
        start = min(_argument_end(tokens, start) + 1, len(tokens) - 1)
    if cast := _CAST_TO_VOID.match(" ".join(token.text for token in tokens[start : start + 6])):
        length = len(cast[0].split())
        texts[start : start + length] = [""] * length
        start += length
    kernel = json.dumps(_as_written(tokens[start : _argument_end(tokens, start)]))
    place = f'"{tokens[index].file}", {tokens[index].line}'
    texts[index] = f"warpladder_sim::LaunchCall{{{kernel}, {place}}}.{tokens[index].text}"


def _rewrite_cluster_size(tokens: list[Token], texts: list[str], index: int) -> None:
    """The attribute becomes the kernel's first statement, where its constants can be worked out."""
    closing = min(partner(tokens, index + 1), len(tokens) - 2)
    size = _as_written(tokens[index + 1 : closing + 1])
    texts[index : closing + 1] = [""] * (closing + 1 - index)
    body = closing + 1
    while tokens[body].text not in _STATEMENT_ENDS:
        body = (
            min(partner(tokens, body) + 1, len(tokens) - 1)
            if tokens[body].text == "("
            else body + 1
        )
    if tokens[body].text == "{":
        texts[body] += f" ::warpladder_sim::declare_cluster{size};"


def _kernel_start(tokens: list[Token], end: int) -> int:
    """Walks back over an expression such as `ns::kernel<4, T>`, `table[i]` or `(*pointer)`."""
    index = end - 1
    while index > 0:
        if tokens[index].text == "]":
            index = partner(tokens, index) - 1
            continue
        if tokens[index].text == ")":
            index = partner(tokens, index)
            if not _ends_a_name(tokens[index - 1]):
                return index
            index -= 1
            continue
        if tokens[index].text == ">":
            index = _template_start(tokens, index) - 1
        if tokens[index - 1].text == "template":
            index -= 1
        if tokens[index - 1].text not in {"::", ".", "->"}:
            return index
        before = tokens[index - 2]
        if tokens[index - 1].text == "::" and not _ends_a_name(before):
            return index - 1
        index -= 2
    raise UnusableError(f"{tokens[end].place}: no kernel is named before `<<<`")


def _ends_a_name(token: Token) -> bool:
    return token.text == ">" or (token.is_name and token.text not in _KEYWORDS_BEFORE_A_CALL)


def _template_start(tokens: list[Token], index: int) -> int:
    depth = 0
    while index > 0:
        text = tokens[index].text
        if text in {")", "]", "}"}:
            index = partner(tokens, index)
        elif text == "<" and tokens[index - 1].text == "<" and not tokens[index].gap:
            index -= 1  # a shift, as in kernel<1 << 8>
        elif text in {"<", ">"}:
            depth += 1 if text == ">" else -1
            if depth == 0:
                break
        index -= 1
    return index


def _launch_end(tokens: list[Token], opening: int) -> int:
    index = opening + 1
    while tokens[index].text not in {";", ""}:
        if [token.text for token in tokens[index : index + 4]] == [">", ">", ">", "("]:
            return index
        if tokens[index].text in {"(", "[", "{"}:
            index = min(partner(tokens, index), len(tokens) - 2)
        index += 1
    raise UnusableError(f"{tokens[opening].place}: `<<<` has no `>>>(` after it")


def _rewrite_space(tokens: list[Token], texts: list[str], index: int) -> None:
    """Marks a variable with its memory space. On a function the mark is ignored."""
    word = tokens[index].text
    texts[index] = texts[index].removeprefix(word)
    if tokens[index + 1].text in {"(", "{", "mutable", "->"}:
        return  # on a lambda

    mark = f'__attribute__((annotate("warpladder_sim_{_SPACES[word]}")))'
    if word == "__shared__":
        statement = _statement_around(tokens, index)
        words = {tokens[position].text for position in statement}
        if "extern" in words:
            _bind_to_dynamic_shared(tokens, texts, range(index, statement.stop))
            return
        if "static" not in words:
            mark = f"static {mark}"

    # C++ wants alignas first, where nvcc also takes it after the memory space.
    if tokens[index + 1].text == "alignas":
        index = partner(tokens, index + 2)
    texts[index] += f" {mark} "


def _statement_around(tokens: list[Token], index: int) -> range:
    start = end = index
    while start > 0 and tokens[start - 1].text not in _STATEMENT_ENDS:
        start -= 1
    while tokens[end].text not in _STATEMENT_ENDS:
        end += 1
    return range(start, end)


def _bind_to_dynamic_shared(tokens: list[Token], texts: list[str], declaration: range) -> None:
    for index in declaration:
        if tokens[index].text == "]" and tokens[index + 1].text != "[":
            texts[index] += ' asm("warpladder_sim_dynamic_shared")'
    names = [at - 1 for at in declaration if tokens[at].text == "[" and tokens[at - 1].is_name]
    if names and tokens[declaration.stop].text == ";":
        call = f'::warpladder_sim::name_dynamic_shared("{tokens[names[0]].text}")'
        if not _is_in_function(tokens, declaration.start):
            call = f"static const bool warpladder_sim_named_{declaration.start} = ({call}, true)"
        texts[declaration.stop] += f" {call};"


def _is_in_function(tokens: list[Token], index: int) -> bool:
    """Of a statement that cannot stand in a class."""
    while index >= 0 and tokens[index].text != "{":
        index = (partner(tokens, index) if tokens[index].text == "}" else index) - 1
    opening = [tokens[at].text for at in _statement_around(tokens, max(index, 0))]
    is_linkage = opening[-2:-1] == ["extern"]
    return index >= 0 and not is_linkage and "namespace" not in opening


def _rewrite_casts(tokens: list[Token], texts: list[str]) -> None:
    """Makes a cast give the alignment of its new type, which decides the width of an access.

    Clang keeps that of a variable that it can see, so `*(float4*)&tile[i]` would be four floats
    that may lie anywhere. A unary plus hides the variable.
    """
    variables = _variables_in_spaces(tokens)
    for index, token in enumerate(tokens):
        before = [one.text for one in tokens[max(index - 2, 0) : index]]
        if before == ["*", ")"]:  # perhaps a cast in the style of C
            operand = index
            while tokens[operand].text in {"&", "("}:
                operand += 1
            if tokens[operand].text in variables:
                texts[index] = f"+{texts[index]}"
        elif token.text == "(" and before in (["*", ">"], ["&", ">"]):
            keyword = _template_start(tokens, index - 1) - 1
            if tokens[keyword].text != "reinterpret_cast":
                continue
            if before[0] == "*":
                texts[index] += "+("
                texts[partner(tokens, index)] += ")"
            elif tokens[index - 3].text != "&":  # a reference keeps the alignment of any operand
                texts[keyword], texts[index - 2] = "(*reinterpret_cast", "*"
                texts[index] += "+__builtin_addressof("
                texts[partner(tokens, index)] += "))"


def _variables_in_spaces(tokens: list[Token]) -> set[str]:
    """The shared variables, and the arrays of the other spaces."""
    names = set()
    for index, token in enumerate(tokens):
        if token.text in _SPACES:
            endings = {"[", ",", ";"} if token.text == "__shared__" else {"["}
            declaration = tokens[index : _statement_around(tokens, index).stop + 1]
            names |= {one.text for one, after in pairwise(declaration) if after.text in endings}
    return set(filter(str.isidentifier, names))
