"""Checks the bounds of local arrays in the quick copy of device code, which carries no shadows.

Only an array that the function names itself is known there. The optimiser removes most checks.
"""

from collections.abc import Mapping

from warpladder._sim.hooks.ir import Function, location, offset_in, size_of, typed_value, value_of
from warpladder._sim.hooks.shadows.calls import Writer
from warpladder._sim.hooks.shadows.texts import Texts
from warpladder._sim.hooks.variables import Variable

DEFINITIONS = """
declare void @warpladder_sim_outside_local(POINTER, i64, i64, i1 zeroext) cold noreturn
define internal void @shadow.within(POINTER %variable, i64 %size, i64 %offset, i64 %bytes,
                                    i1 %is_store) alwaysinline {
  %last = sub i64 %size, %bytes
  %is_outside = icmp ugt i64 %offset, %last
  br i1 %is_outside, label %outside, label %inside
outside:
  call void @warpladder_sim_outside_local(POINTER %variable, i64 %offset, i64 %bytes,
                                          i1 zeroext %is_store)
  unreachable
inside:
  ret void
}
"""


def bounds(
    function: Function, variables: Mapping[str, Variable], writer: Writer, texts: Texts
) -> dict[int, list[str]]:
    """What to put before each line, by its number."""
    for one in function.instructions:
        if one.is_copy:
            places = [(one.arguments[1], False), (one.arguments[0], True)]
            size = value_of(one.arguments[2])
        elif one.opcode in ("load", "store") and not one.is_atomic:
            places = [(one.operands[1], one.opcode == "store")]
            size = size_of(typed_value(one.operands[0])[0])
        else:
            continue
        for pointer, is_store in places:
            steps = function.steps_to(value_of(pointer))
            variable = variables.get(function.variable_at(value_of(pointer)))
            if variable is None or all(step.has_fixed_offset for step in steps):
                continue
            # From the indices, because an address that is turned into a number stays in memory.
            writer.at, offset = one.number, "0"
            for step in (step for step in steps if step.opcode == "getelementptr"):
                index = value_of(step.operands[-1])
                if step.picks_member:
                    more = offset_in(step.indexed_type, index, function.type_of(step))
                else:
                    more = writer.make(f"mul i64 {index}, {size_of(step.element_type)}")
                offset = writer.make(f"add i64 {offset}, {more}")
            writer.do(
                f"call void @shadow.within(POINTER {texts.description(variable)}, "
                f"i64 {variable.whole.bytes}, i64 {offset}, i64 {size}, i1 {is_store:d})"
                + location(one.line)
            )
    return writer.before
