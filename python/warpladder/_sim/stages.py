"""Verifies and counts stages in the simulator, through the programs of common/verify."""

import json
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from warpladder._catalog.stages import Stage
from warpladder._sim.report import DEPTHS, Finding, Launch, both, distinct, flow, totals
from warpladder._sim.running import Run, Settings, run
from warpladder._system import cmake, machine
from warpladder._system.errors import UnusableError

# The kernels of common/verify/marks.cu.
STAGE_BEGINS = "stage_begins"
STAGE_ENDS = "stage_ends"

_FEW_STAGES = 2
_VERDICT = re.compile(r'\{"name": ".*"\}\n')


@dataclass(frozen=True)
class Outcome:
    """One stage on one input."""

    name: str
    """problem/stage/type/shape, and a fifth part for an unusual input."""
    status: str
    """"right", "wrong" or "skipped"."""
    detail: str
    findings: Sequence[Finding] = ()
    launches: Sequence[Launch] = ()
    """The stage's own, without those that prepare its input or judge its output."""

    @property
    def stage(self) -> str:
        return self.name.split("/")[1]

    @property
    def element_type(self) -> str:
        return self.name.split("/")[2]

    @property
    def shape(self) -> str:
        return self.name.split("/")[3]


@dataclass(frozen=True)
class Verification:
    outcomes: Sequence[Outcome]
    output: str = ""
    """Whatever the stages printed."""

    @property
    def findings(self) -> list[Finding]:
        return distinct(finding for outcome in self.outcomes for finding in outcome.findings)

    @property
    def passed(self) -> bool:
        return not self.findings and all(outcome.status != "wrong" for outcome in self.outcomes)


@dataclass(frozen=True)
class ProblemCounts:
    problem: str
    element_type: str
    shape: str
    counts: dict[str, dict[str, float]]
    """By stage, as the counts table and chart take them."""

    @property
    def elements(self) -> int:
        return math.prod(map(int, self.shape.split("x")))


def summary(launches: Sequence[Launch]) -> dict[str, float]:
    """The totals by which stages are compared. Shared requests take in the atomic ones."""
    counts = totals(launches)
    shared_requests = both(counts, "shared_requests") + counts["shared_atomic_requests"]
    shared_lanes = both(counts, "shared_lanes") + counts["shared_atomics"]
    as_counted = (
        *("global_load_requests", "global_load_sectors"),
        *("global_store_requests", "global_store_sectors"),
        *("divergent_branches", "barriers", "shuffles", "atomics", "work"),
    )
    return {
        "launches": len(launches),
        "shared_requests": shared_requests,
        "shared_wavefronts": both(counts, "shared_wavefronts") + counts["shared_atomic_wavefronts"],
        "shared_lanes_per_request": shared_lanes / (shared_requests or 1),
        **{name: counts[name] for name in as_counted},
        **{name: flow(launches)[name] for name in DEPTHS},
    }


def _outcomes(stage: Stage, result: Run, verdicts: list[dict[str, str]]) -> list[Outcome]:
    launches: defaultdict[int, list[Launch]] = defaultdict(list)
    findings: defaultdict[int, list[Finding]] = defaultdict(list)
    case, inside = 0, False
    for event in result.events:
        if isinstance(event, Finding):
            findings[case].append(event)
        elif event.name == STAGE_BEGINS:
            case, inside = event.grid[0] - 1, True
        elif event.name == STAGE_ENDS:
            inside = False
        elif inside:
            launches[case].append(event)

    if result.stopped_because or result.status not in (0, 1) or not verdicts:
        why = result.stopped_because or f"it ended with status {result.status}"
        name = f"{stage.problem}/{stage.name}/?/0"
        verdicts = [*verdicts, {"name": name, "status": "wrong", "detail": f"no result: {why}"}]
    return [
        Outcome(one["name"], one["status"], one["detail"], findings[case], launches[case])
        for case, one in enumerate(verdicts)
    ]


def _programs(stages: Sequence[Stage]) -> dict[Stage, Path]:
    """Builds whatever has changed: a program for each of a few stages, or for each problem."""
    if not stages:
        return {}
    few = len(stages) <= _FEW_STAGES
    targets = {stage: f"verify_{stage.name if few else stage.problem}" for stage in stages}
    folder = cmake.build("simulator", sorted({"simulator", *targets.values()}))
    return {stage: folder / "bin" / target for stage, target in targets.items()}


def run_stage(program: Path, suite: str, stage: Stage, settings: Settings) -> Verification:
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as file:
        command = [str(program), f"--suite={suite}", f"--stage={stage.name}"]
        result = run(command, settings, file, file)
        file.seek(0)
        text = file.read()
    output = _VERDICT.sub("", text)
    if result.status == 2:
        raise UnusableError(output.strip())
    verdicts = [json.loads(line) for line in _VERDICT.findall(text)]
    return Verification(_outcomes(stage, result, verdicts), output)


def run_suite(suite: str, stages: Iterable[Stage], settings: Settings) -> Verification:
    """Each stage gets a process, so a crash spoils no other."""
    programs = _programs(list(stages))
    with ThreadPoolExecutor(machine.cores()) as pool:
        parts = list(pool.map(lambda one: run_stage(programs[one], suite, one, settings), programs))
    outcomes = [outcome for part in parts for outcome in part.outcomes]
    return Verification(outcomes, "".join(part.output for part in parts))


def run_once(stages: Iterable[Stage]) -> Verification:
    """Runs and counts each stage on its problem's "explain" input."""
    return run_suite("explain", stages, Settings())


def counts_in(verification: Verification) -> list[ProblemCounts]:
    """A stage that was wrong is left out."""
    problems: dict[str, ProblemCounts] = {}
    for outcome in verification.outcomes:
        if outcome.status == "right":
            problem = outcome.name.partition("/")[0]
            empty = ProblemCounts(problem, outcome.element_type, outcome.shape, {})
            problems.setdefault(problem, empty).counts[outcome.stage] = summary(outcome.launches)
    return list(problems.values())


def count(stages: Iterable[Stage]) -> list[ProblemCounts]:
    return counts_in(run_once(stages))


def by_stage(problems: Iterable[ProblemCounts]) -> dict[str, dict[str, float]]:
    return {stage: counts for problem in problems for stage, counts in problem.counts.items()}
