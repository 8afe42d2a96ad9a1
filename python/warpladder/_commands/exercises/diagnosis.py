"""From a wrong result to its likely cause and its smallest size, by trying more inputs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from warpladder._catalog.causes import Cause, Usual
from warpladder._catalog.inputs import Input, Mistake
from warpladder._catalog.probes import Probe, Probes

FirstMistake = Callable[[Sequence[Input]], Mistake | None]
"""Tries inputs in order, up to the first that goes wrong."""

# What the harness's poison reads as in a float and in an integer (common/harness/runtime.hpp).
_POISON = re.compile(r"nan|^-2139\d{6}\b|^-?9[12]\d{17}\b")
_NUMBER = re.compile(r"-?(?:inf|\d[\d.]*(?:e[-+]\d+)?)")
_ROUND_SIZES = [1 << power for power in range(5, 13)]
_SMALL_SIZES = (*range(1, 35), 63, 64, 65, 127, 128, 129, 255, 256, 257)
# Each halving of the gap runs the input again, so a search among large sizes is left coarse.
_MOST_ELEMENTS_IN_A_SEARCH = 300_000


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    smallest: Mistake


def _drops_tail(given: Input, first_mistake: FirstMistake) -> bool:
    """Whether some round size is right although the size just below it is wrong."""
    for side in _ROUND_SIZES:
        whole = replace(given, shape=(side,) * len(given.shape))
        if whole.count > 4 * given.count:
            break
        cut = [whole.with_side(axis, side - 1) for axis in range(len(given.shape))]
        mistake = first_mistake([whole, *cut])
        if mistake and mistake.input != whole:
            return True
    return False


def _cause(probe: Probe, mistake: Mistake, first_mistake: FirstMistake, probes: Probes) -> Cause:
    if mistake.threw:
        return Usual.FAILED_CALL
    if probe.conclusive:
        return probe.cause
    got, expected = (_NUMBER.search(text) for text in (mistake.got, mistake.expected))
    told = (cause for sign, cause in probes.telltales.items() if re.search(sign, mistake.got))
    poisoned = next(told, Usual.UNWRITTEN_RESULT if _POISON.search(mistake.got) else None)
    if got and expected and not poisoned:
        if probe.if_high and float(got[0]) > float(expected[0]):
            return probe.if_high
        if probe.if_equal and float(got[0]) == float(expected[0]):
            return probe.if_equal
    if probe.shows_tail and _drops_tail(probe.input, first_mistake):
        return Usual.DROPPED_TAIL
    return poisoned or probe.cause


def _shrink(mistake: Mistake, axis: int, first_mistake: FirstMistake) -> Mistake:
    """Tries the small sizes in order, then halves the gap between a right and a wrong one."""
    given = mistake.input
    sizes = [size for size in _SMALL_SIZES if size < given.shape[axis]]
    if sizes:
        mistake = first_mistake([given.with_side(axis, size) for size in sizes]) or mistake
    right = max((size for size in sizes if size < mistake.input.shape[axis]), default=0)
    spent = 0
    while (wrong := mistake.input.shape[axis]) > right + 1 and spent < _MOST_ELEMENTS_IN_A_SEARCH:
        middle = given.with_side(axis, (right + wrong) // 2)
        spent += middle.count
        if found := first_mistake([middle]):
            mistake = found
        else:
            right = middle.shape[axis]
    return mistake


def diagnose(probes: Probes, mistake: Mistake, first_mistake: FirstMistake) -> Diagnosis:
    probe = next(one for one in probes.in_order if one.input is mistake.input)
    # A __device__ variable outlives a call, so an earlier input may have affected this one.
    if mistake.input.runs == 1 and not first_mistake([mistake.input]):
        twice = replace(mistake.input, runs=2, about=f"{mistake.input.about}, called twice")
        if again := first_mistake([twice]):
            return Diagnosis(Usual.STALE_STATE, again)
    cause = _cause(probe, mistake, first_mistake, probes)
    if mistake.input.can_resize:
        for axis in range(len(mistake.input.shape)):
            mistake = _shrink(mistake, axis, first_mistake)
    return Diagnosis(cause, mistake)
