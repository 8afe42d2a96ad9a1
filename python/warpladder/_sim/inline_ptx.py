"""Rewrites a fixed list of PTX statements as calls into the simulator, and refuses all others.

The calls are declared in warpladder_sim/inline_ptx.h and asynchronous.h.
"""

import re
from collections.abc import Iterator

from warpladder._sim.subset import refusal
from warpladder._sim.tokens import Token, partner
from warpladder._system.errors import UnusableError

_ASSEMBLY = {"asm", "__asm", "__asm__"}
_PARTS = {
    "VALUE": r"(%\d+|\d+|0x[\da-fA-F]+)",
    "RESULT": r"(%\d+|_)",
    "PREDICATE": r"(%?[A-Za-z_]\w*)",
    "ADDRESS": r"\[(%\d+(?:\+\d+)?)\]",
    "SHARED": r"\.shared(?:::cta|::cluster)?",
    "SCOPE": r"(?:\.cta|\.cluster)?",
    "RELEASE": r"(?:\.release|(\.relaxed))?",
    "ACQUIRE": r"(?:\.acquire|(\.relaxed))?",
    "COUNTED": r"\.mbarrier::complete_tx::bytes",
}
_TEST = r"mbarrier\.(?:try|test)_wait(?:\.parity)?{ACQUIRE}{SCOPE}{SHARED}\.b64 "
_STATEMENTS = {
    r"mbarrier\.init{SHARED}\.b64 {ADDRESS},{VALUE}": "SIM mbarrier_init(SHARED({0}), {1})",
    r"mbarrier\.inval{SHARED}\.b64 {ADDRESS}": "SIM mbarrier_invalidate(SHARED({0}))",
    r"mbarrier\.arrive{RELEASE}{SCOPE}{SHARED}\.b64 {RESULT},{ADDRESS}": (
        "{1} = SIM mbarrier_arrive(SHARED({2}), 1, !{0})"
    ),
    r"mbarrier\.arrive{RELEASE}{SCOPE}{SHARED}\.b64 {RESULT},{ADDRESS},{VALUE}": (
        "{1} = SIM mbarrier_arrive(SHARED({2}), {3}, !{0})"
    ),
    r"mbarrier\.arrive\.expect_tx{RELEASE}{SCOPE}{SHARED}\.b64 {RESULT},{ADDRESS},{VALUE}": (
        "{1} = SIM mbarrier_arrive_expecting(SHARED({2}), {3}, !{0})"
    ),
    r"mbarrier\.expect_tx(?:\.relaxed)?{SCOPE}{SHARED}\.b64 {ADDRESS},{VALUE}": (
        "SIM mbarrier_expect(SHARED({0}), {1})"
    ),
    r"mbarrier\.complete_tx(?:\.relaxed)?{SCOPE}{SHARED}\.b64 {ADDRESS},{VALUE}": (
        "SIM mbarrier_expect(SHARED({0}), -static_cast<long>({1}))"
    ),
    _TEST + r"{PREDICATE},{ADDRESS},{VALUE}(?:,{VALUE})?": (
        "{1} = SIM mbarrier_test(SHARED({2}), {3}, !{0})"
    ),
    r"\.reg \.pred {PREDICATE}": "bool {0} = false",
    r"selp\.[bus]32 {RESULT},1,0,{PREDICATE}": "{0} = {1}",
    r"fence\.mbarrier_init\.release\.cluster": "SIM mbarrier_publish()",
    r"fence\.proxy\.async(?:\.global|{SHARED})?": "",
    r"cp\.async\.bulk{SHARED}\.global{COUNTED} {ADDRESS},{ADDRESS},{VALUE},{ADDRESS}": (
        "SIM bulk_load(SHARED({0}), GLOBAL({1}), {2}, SHARED({3}))"
    ),
    r"cp\.async\.bulk\.global{SHARED}\.bulk_group {ADDRESS},{ADDRESS},{VALUE}": (
        "SIM bulk_store(GLOBAL({0}), SHARED({1}), {2})"
    ),
    r"cp\.async\.bulk\.commit_group": "SIM commit_bulk_stores()",
    r"cp\.async\.bulk\.wait_group(\.read)? {VALUE}": "SIM wait_for_bulk_stores({1}, {0})",
    r"cp\.async\.c[ag]{SHARED}\.global {ADDRESS},{ADDRESS},{VALUE}": (
        "SIM copy_async(SHARED({0}), GLOBAL({1}), {2})"
    ),
    r"cp\.async\.c[ag]{SHARED}\.global {ADDRESS},{ADDRESS},{VALUE},{VALUE}": (
        "SIM copy_async(SHARED({0}), GLOBAL({1}), {2}, {2} - {3})"
    ),
    r"cp\.async\.commit_group": "SIM commit_copies()",
    r"cp\.async\.wait_group {VALUE}": "SIM wait_for_copies({0})",
    r"cp\.async\.wait_all": "SIM commit_copies(); SIM wait_for_copies(0)",
    r"mapa\.shared::cluster\.u32 {RESULT},{VALUE},{VALUE}": (
        "{0} = SIM map_shared_address({1}, {2})"
    ),
    r"st\.async(?:\.weak)?{SHARED}{COUNTED}\.[bus]32 {ADDRESS},{VALUE},{ADDRESS}": (
        "SIM store_words_async(SHARED({0}), SHARED({2}), {1})"
    ),
    r"st\.async(?:\.weak)?{SHARED}{COUNTED}\.v4\.[bus]32 "
    r"{ADDRESS},\{{{VALUE},{VALUE},{VALUE},{VALUE}\}},{ADDRESS}": (
        "SIM store_words_async(SHARED({0}), SHARED({5}), {1}, {2}, {3}, {4})"
    ),
    r"atom\.add\.acq_rel\.gpu\.u32 {RESULT},{ADDRESS},{VALUE}": (
        "{0} = SIM atomic_add_acquire_release(GLOBAL({1}), {2})"
    ),
}
"""A group that starts with a dot becomes whether that qualifier is there."""

_PATTERNS = {re.compile(form.format(**_PARTS)): call for form, call in _STATEMENTS.items()}
_SHORTHANDS = {
    "SIM ": "::warpladder_sim::",
    "SHARED(": "::__cvta_shared_to_generic(",
    "GLOBAL(": "::warpladder_sim::generic_pointer(",
}
_WAIT_LOOP = re.compile(
    r"(?P<again>[\w%=$]+): ?(?P<test>mbarrier\.\S+ (?P<done>%?\w+),[^;]+); ?"
    r"(?:@!(?P=done) bra(?:\.uni)? (?P=again);"
    r"|@(?P=done) bra(?:\.uni)? (?P<out>[\w%=$]+); ?bra(?:\.uni)? (?P=again); ?(?P=out):)"
)
_REPEAT = "repeat "


def _statements(ptx: str) -> Iterator[str]:
    """In one spelling, and with a loop round a barrier's test as one statement."""
    ptx = " ".join(re.sub(r"\\[nt]", " ", ptx).split())
    ptx = _WAIT_LOOP.sub(rf"{_REPEAT}\g<test>;", re.sub(r" ?([,+]) ?", r"\1", ptx))
    return filter(None, (one.strip("{} ") for one in ptx.split(";")))


def _call(statement: str, outputs: list[str], operands: int) -> str | None:
    def argument(text: str | None) -> str:
        if text is None or text[0] == ".":
            return "false" if text is None else "true"
        if found := re.fullmatch(r"%(\d+)(\+\d+)?", text):
            number = int(found[1])
            name = f"({outputs[number]})" if number < len(outputs) else f"ptx_{number}_"
            return f"(unsigned long){name}{found[2]}" if found[2] else name
        return text if text[0].isdigit() else f"ptx_{text.lstrip('%')}_"

    if any(int(number) >= operands for number in re.findall(r"%(\d+)", statement)):
        return None
    for pattern, template in _PATTERNS.items():
        if found := pattern.fullmatch(statement.removeprefix(_REPEAT)):
            call = template
            for short, long in _SHORTHANDS.items():
                call = call.replace(short, long)
            call = call.format(*map(argument, found.groups())).removeprefix("ptx___ = ")
            return f"while (!({call})) {{}}" if statement.startswith(_REPEAT) else call
    return None


def _sections(tokens: list[Token], texts: list[str], opening: int) -> list[list[str]]:
    """The strings of the template, and then the expressions of the outputs and of the inputs."""
    sections: list[list[str]] = [[]]
    index, closing = opening + 1, partner(tokens, opening)
    while index < closing:
        text = tokens[index].text
        if text in (":", "::"):
            sections += [[] for _ in text]
        elif text == "(":
            end = partner(tokens, index)
            parts = zip(tokens[index + 1 : end], texts[index + 1 : end], strict=True)
            sections[-1].append("".join(" " * bool(one.gap) + new for one, new in parts))
            index = end
        elif len(sections) == 1:
            sections[0].append(text.removeprefix('"').removesuffix('"'))
        index += 1
    return [*sections, [], []][:3]


def rewrite_assembly(tokens: list[Token], texts: list[str]) -> None:
    """Inline PTX would otherwise reach the CPU's assembler. An empty statement is harmless."""
    for index, token in enumerate(tokens):
        if token.text not in _ASSEMBLY:
            continue
        opening = index + 1 + tokens[index + 1].is_name
        if tokens[opening].text != "(":
            continue
        strings, outputs, inputs = _sections(tokens, texts, opening)
        if strings == [""]:
            continue
        code = [f"const auto ptx_{at}_ = ({one})" for at, one in enumerate(inputs, len(outputs))]
        for statement in _statements("".join(strings)):
            call = _call(statement, outputs, len(outputs) + len(inputs))
            if call is None:
                name = statement.removeprefix(_REPEAT).split()[0]
                raise UnusableError(refusal(token.place, f"inline PTX (`{name}`)"))
            code.append(call)
        end = partner(tokens, opening) + 1
        texts[index:end] = [f"({{ {'; '.join(code)}; (void)0; }})", *[""] * (end - index - 1)]
