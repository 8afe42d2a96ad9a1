"""Whose work a hand-in is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.stages import all_exercises
from warpladder._commands.exercises.building import COURSE_HEADERS
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.grade.copies import answers_to, likeness
from warpladder._commands.grade.hand_ins import HandIn
from warpladder._sim.subset import SIMULATOR_HEADERS
from warpladder._system.paths import ROOT, published


@dataclass(frozen=True)
class Doubt:
    cause: str
    message: str
    is_sure: bool = True


def _is_given(file: Path, hand_in: HandIn) -> bool:
    """The course's headers, and the kernels that come before the exercise."""
    exercise = all_exercises().get(file.parent.name)
    if exercise and file.parent == exercise.folder:
        return file != exercise.kernel or exercise not in answers_to(hand_in.stage)
    return any(map(file.is_relative_to, (*COURSE_HEADERS, SIMULATOR_HEADERS)))


def _borrowed(file: Path, hand_in: HandIn) -> Doubt | None:
    if in_checkout := hand_in.as_course_file(file):
        file = ROOT / in_checkout
        # The library's lines are known by their folder, so a second copy would pass for own work.
        if file.is_relative_to(ROOT / "common") or not _is_given(file, hand_in):
            return Doubt("includes_course_file", f"it takes {in_checkout} from its own checkout")
        return None
    if hand_in.holds(file) or _is_given(file, hand_in):
        return None
    if file.is_relative_to(hand_in.folder):
        name = file.relative_to(hand_in.folder)
        return Doubt("includes_other_hand_in", f"it takes {name} from another hand-in")
    if file.is_relative_to(ROOT):
        return Doubt("includes_course_file", f"it takes {published(file)} from the course")
    return Doubt("includes_outside_file", f"it takes {file.name} from outside the hand-in")


def doubt_about(exercise: Exercise, hand_in: HandIn, files: Sequence[Path]) -> Doubt | None:
    """`files` are its kernel, and all that this includes."""
    if borrowed := next(filter(None, (_borrowed(file, hand_in) for file in files)), None):
        return borrowed
    own = (file for file in files if hand_in.holds(file) and not hand_in.as_course_file(file))
    like = likeness(exercise, "\n".join(file.read_text("utf-8", "replace") for file in own))
    if like is None:
        return None
    same = f"its code is that of {published(like.stage.kernel)}, or nearly"
    if like.proof:
        return Doubt("copy", f"{same}, and {like.proof}")
    chance = "It adds so little to what was given that honest work can come out the same"
    return Doubt("possible_copy", f"{same}. {chance}", is_sure=False)
