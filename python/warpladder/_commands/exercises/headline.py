"""What a kernel would do on its problem's headline input, which is too large to simulate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from warpladder._catalog.inputs import Input
from warpladder._catalog.problems import find_problem
from warpladder._catalog.stages import Stage
from warpladder._commands.exercises import real_size
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Harness
from warpladder._estimate import forecast
from warpladder._estimate.cards import Card
from warpladder._estimate.enlarging import Scale, enlarged, one_round
from warpladder._estimate.forecast import Forecast
from warpladder._estimate.profile import Call
from warpladder._estimate.steps import Demand, demand_of
from warpladder._machine_code.kernels import Kernel
from warpladder._results import sides_of
from warpladder._sim.report import Launch
from warpladder._sim.running import Settings

# A miniature has about this much input. It grows until a chain of blocks would show.
_BYTES, _MOST_BYTES, _ENOUGH_BLOCKS = 1 << 18, 1 << 21, 8
# Where the host steers, the work may grow with the square of the input.
_STEERED_ELEMENTS = (1 << 8, 1 << 10, 1 << 15)
_SIZES_THAT_SHOW_GROWTH = (1 << 12, 1 << 14)
_MANY_TIMES_MORE = 3
_COUNTED = Settings("together", races=False, demand=True)


@dataclass(frozen=True)
class Miniature:
    headline: Input
    scale: Scale
    demands: Sequence[Demand]
    real: Sequence[Launch]
    """If the host steers, only the first round's."""
    rounds: float = 0
    """If the host steers: how many the miniature took."""
    real_rounds: float = 0
    """And how many the headline input is expected to take."""


def _headline_input(exercise: Exercise, harness: Harness) -> Input:
    """Or the largest that is timed, for a stage that is too slow for that."""
    problem = find_problem(exercise.stage.problem)
    usual = Input(problem.main_type, sides_of(problem.headline))
    timed = [one for one in harness.timed_shapes() if one.type == usual.type]
    return usual if usual in timed else max(timed, key=lambda one: one.count, default=usual)


def _power_of_growth(harness: Harness, timed: Input) -> float:
    """Of the work with the size, to the nearest half. An assignment's may be any problem."""
    small, large = (next(timed.miniatures(count)) for count in _SIZES_THAT_SHOW_GROWTH)
    if large.count <= small.count:
        return 1
    steps = [
        sum(one.steps for one in harness.attempt([given]).launches) for given in (small, large)
    ]
    power = math.log(steps[1] / steps[0], large.count / small.count) if all(steps) else 1
    return max(1, round(2 * power) / 2)


def _small_input(harness: Harness, headline: Input, real: Sequence[Launch]) -> Input | None:
    """One that makes the real input's kernels, with as few half-empty blocks as can be."""
    kernels = {(one.name, one.block, one.cluster) for one in real}
    widest = max(one.blocks for one in real)
    count, found = _BYTES // headline.element_bytes, None
    while count * headline.element_bytes <= _MOST_BYTES:
        fitting = {}
        for given in headline.miniatures(count):
            launches = real_size.bare_launches(harness, given).launches
            blocks = [one.blocks for one in launches]
            names = {(one.name, one.block, one.cluster) for one in launches}
            if names >= kernels and max(blocks) >= min(2, widest):
                fitting[given] = blocks
        if fitting:
            found = min(fitting, key=lambda one: sum(fitting[one]) / one.count)
            is_tiled = widest >= headline.count / found.count
            if not is_tiled or len(found.shape) > 1 or max(fitting[found]) >= _ENOUGH_BLOCKS:
                break
        count *= 2
    return found


def _demands(harness: Harness, given: Input) -> list[Demand]:
    attempt = harness.attempt([given], _COUNTED)
    demands = [demand_of(one, started_together=True) for one in attempt.launches]
    return [] if attempt.findings or not all(demands) else list(filter(None, demands))


def _scale(headline: Input, small: Input) -> Scale:
    return Scale(headline.count / small.count, small.count * small.element_bytes)


def _steered(harness: Harness, headline: Input, real: Sequence[Launch]) -> Miniature | None:
    """Two small inputs show whether the rounds grow with the size, or with its logarithm."""
    found: list[Miniature] = []
    for count in _STEERED_ELEMENTS:
        small = replace(next(headline.miniatures(count)), multiprocessors=real_size.MULTIPROCESSORS)
        demands = _demands(harness, small)
        if not (rounds := sum(one.name == real[-1].name for one in demands)):
            return None
        found.append(Miniature(headline, _scale(headline, small), demands, real, rounds, rounds))
        if rounds > _MANY_TIMES_MORE * found[0].rounds:
            return replace(found[-1], real_rounds=rounds * found[-1].scale.factor)
    first, last = found[0], found[-1]
    span = math.log(first.scale.factor / last.scale.factor) or 1
    more = max(0, last.rounds - first.rounds) * math.log(last.scale.factor) / span
    return replace(last, real_rounds=last.rounds + more)


def miniature_of(exercise: Exercise, harness: Harness) -> Miniature | None:
    """None if no small input stands for the real one. The harness must have the exercise's cap."""
    timed = exercise.probes.timed
    headline = timed or _headline_input(exercise, harness)
    on_card = replace(headline, multiprocessors=real_size.MULTIPROCESSORS)
    rehearsal = real_size.bare_launches(harness, on_card)
    if not (real := rehearsal.launches) or rehearsal.findings or rehearsal.mistake:
        return None
    if rehearsal.cut_short:
        return _steered(harness, headline, real)
    power = _power_of_growth(harness, timed) if timed else 1
    if power > 1:
        small: Input | None = next(headline.miniatures(_SIZES_THAT_SHOW_GROWTH[-1]))
    else:
        small = _small_input(harness, headline, real)
    if not (small and (demands := _demands(harness, small))):
        return None
    return Miniature(headline, replace(_scale(headline, small), power=power), demands, real)


def call_of(miniature: Miniature, kernels: Sequence[Kernel]) -> Call | None:
    """None if a launch has no profile."""
    from warpladder._estimate.profiling import profiles_of

    small, scale, headline = miniature.demands, miniature.scale, miniature.headline
    demands: list[Demand | None] = list(
        one_round(small, miniature.rounds, scale)
        if miniature.rounds
        else enlarged(small, miniature.real, kernels, scale)
    )
    profiles = list(profiles_of(demands, kernels))
    if not all(profiles):
        return None
    return Call(headline.type, headline.size, [*filter(None, profiles)], miniature.real_rounds)


def forecast_of(
    miniature: Miniature | None, kernels: Sequence[Kernel], stage: Stage, card: Card
) -> Forecast | None:
    call = call_of(miniature, kernels) if miniature else None
    return forecast.of_answer(call, stage, card) if call else None
