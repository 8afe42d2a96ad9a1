"""What a check has found out about a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, repeat

from warpladder._catalog.inputs import Input, Mistake
from warpladder._commands.exercises import goals
from warpladder._commands.exercises.building import Source
from warpladder._commands.exercises.diagnosis import Diagnosis
from warpladder._commands.exercises.exercise import Exercise
from warpladder._commands.exercises.harness import Timing
from warpladder._commands.exercises.headline import Miniature
from warpladder._estimate.forecast import Forecast
from warpladder._sim.report import Finding
from warpladder._sim.subset import OUTSIDE


class Answer(Enum):
    DOES_NOT_COMPILE = "does not compile"
    NOT_SIMULATED = "not checked, because it uses CUDA that the simulator lacks"
    FINDING = "a finding"
    TOO_SLOW = "too slow to check"
    WRONG = "wrong"
    SHORT_OF_GOAL = "right, but short of the goal"
    PASSED = "passed"
    GOAL_UNCHECKED = "right, but the goal could not be checked"


@dataclass(frozen=True)
class Fault:
    """Why a kernel is not right. One of the first three is set, unless it is hidden."""

    compiler_output: str = ""
    findings: Sequence[Finding] = ()
    diagnosis: Diagnosis | None = None
    input: Input | None = None
    """On which the first finding arose."""
    order: str = "forward"
    output: str = ""
    valid_cuda: bool = False
    """nvcc has compiled it."""
    wrong_too: Mistake | None = None
    """The result on the input of the first finding, if that was wrong."""
    is_hidden: bool = False
    """It fails a hidden case. Nothing else is kept, so nothing else can be shown."""

    @property
    def mistake(self) -> Mistake | None:
        return self.diagnosis.smallest if self.diagnosis else self.wrong_too

    @property
    def may_be_valid_cuda(self) -> bool:
        return OUTSIDE in self.compiler_output or self.answer is Answer.NOT_SIMULATED

    @property
    def answer(self) -> Answer:
        kinds = {finding.kind for finding in self.findings}
        named = f"{OUTSIDE} of CUDA" in self.compiler_output
        if self.valid_cuda or named or kinds == {"unsupported"}:
            return Answer.NOT_SIMULATED
        if kinds:
            return Answer.TOO_SLOW if kinds == {"too_long"} else Answer.FINDING
        return Answer.WRONG if self.diagnosis or self.is_hidden else Answer.DOES_NOT_COMPILE


@dataclass(frozen=True)
class Bandwidth:
    gpu: str
    yours: Timing
    reference: Timing | None


@dataclass(frozen=True)
class Report:
    exercise: Exercise
    source: Source
    checked_on: tuple[str, ...]
    """Of "simulator" and "gpu"."""
    fault: Fault | None = None
    readings: Sequence[goals.Reading] = ()
    bandwidth: Bandwidth | None = None
    notes: tuple[str, ...] = ()
    nvcc_compiles: bool | None = None
    """None if nvcc was not heard."""
    stage_values: Sequence[float | None] = ()
    """For each reading, what the stage's own kernel gets. Empty if that was not counted."""
    miniature: Miniature | None = None
    """What the simulator gives towards the forecast."""
    forecast: Forecast | None = None

    def calls(self, *names: str) -> bool:
        """Whether the source names any of these outside its comments."""
        evidence = goals.Evidence(self.source.path, self.source.text, None)
        return any(evidence.lines_with(rf"\b{name}\b") for name in names)

    def beside_stage(self) -> list[tuple[goals.Reading, float | None]]:
        return list(zip(self.readings, chain(self.stage_values, repeat(None)), strict=False))

    @property
    def answer(self) -> Answer:
        if self.fault:
            return self.fault.answer
        if any(reading.missed for reading in self.readings):
            return Answer.SHORT_OF_GOAL
        unmeasured = any(reading.value is None for reading in self.readings)
        return Answer.GOAL_UNCHECKED if unmeasured else Answer.PASSED
