"""Renews plots/profiles: what the stages, everyday programs and challenges ask of a card.

Needs the simulator, nvcc and the extra `estimate`, but no GPU. With no names, it takes those whose
source has changed. Run `./run_all.sh lessons` after.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from warpladder._catalog.assignments import all_challenges
from warpladder._catalog.stages import Stage, all_stages
from warpladder._commands.exercises import building, headline, real_size
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.harness import Harness
from warpladder._commands.explain import by_nvcc
from warpladder._estimate import stored
from warpladder._estimate.profile import Call
from warpladder._estimate.profiling import profiles_of
from warpladder._estimate.steps import demand_of
from warpladder._machine_code.disassembly import kernels_of
from warpladder._machine_code.kernels import Kernel
from warpladder._sim.program import Recipe
from warpladder._sim.running import Settings, run
from warpladder._system import machine
from warpladder._system.errors import UnusableError
from warpladder._system.nvcc import Verdict
from warpladder._system.output import write_whole
from warpladder._system.paths import ROOT
from warpladder._system.temporary import temporary_folder

Subject = tuple[Stage | None, Path]
"""A file, and the exercise that it answers unless it is a whole program."""
_AS_EXPLAIN = Settings(sampling=True, demand=True, multiprocessors=real_size.MULTIPROCESSORS)


def everyday_programs() -> dict[str, Path]:
    found = sorted((ROOT / "tools" / "everyday").glob("*/*.cu"))
    return {f"{path.parent.name}/{path.stem}": path for path in found}


def challenge_answers() -> dict[str, Subject]:
    pairs = ((one, path) for one in all_challenges().values() for path in one.answers)
    return {f"{one.name}/{path.stem}": (one, path) for one, path in pairs}


def _kernels(verdict: Verdict) -> list[Kernel]:
    if not verdict.compiles:
        raise UnusableError(" ".join(verdict.notes))
    return kernels_of(compiled for _, compiled in verdict.made)


def call_of_answer(stage: Stage, path: Path) -> Call | None:
    exercise, source = exercise_of(stage), building.Source.read(path)
    builder = building.for_simulator(stage.problem)
    with temporary_folder() as folder:
        program, verdict = by_nvcc.build_exercise(exercise, source, builder, folder)
        miniature = headline.miniature_of(exercise, Harness(program))
    return headline.call_of(miniature, _kernels(verdict)) if miniature else None


def call_of_program(path: Path) -> Call | None:
    """Its last launch is the one that is timed."""
    with temporary_folder() as folder, tempfile.TemporaryFile() as log:
        built, verdict = by_nvcc.build_program(Recipe([path]), folder)
        launches = run([built.program], _AS_EXPLAIN, log, log).launches
    (profile,) = profiles_of([demand_of(launches[-1], started_together=False)], _kernels(verdict))
    return Call("", "", [profile]) if profile else None


def _record(subject: Subject) -> stored.Json:
    stage, path = subject
    call = call_of_answer(stage, path) if stage else call_of_program(path)
    if call is None:
        raise UnusableError(f"{path} has no profile")
    print(path.relative_to(ROOT), flush=True)
    return stored.record_of(call, path)


def renew(path: Path, subjects: dict[str, Subject], starts: tuple[str, ...]) -> None:
    records = {name: one for name, one in stored.records_in(path).items() if name in subjects}

    def is_wanted(name: str) -> bool:
        was = records.get(name, {}).get("source")
        return name.startswith(starts) if starts else was != stored.digest_of(subjects[name][1])

    wanted = list(filter(is_wanted, subjects))
    path.parent.mkdir(exist_ok=True)
    with ThreadPoolExecutor(machine.cores()) as pool:
        for name, record in zip(
            wanted, pool.map(_record, [subjects[one] for one in wanted]), strict=True
        ):
            records[name] = record
            write_whole(path, stored.text_of(records))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="how they start, such as 03 or seen/; '' is all")
    starts = tuple(parser.parse_args().names)
    try:
        renew(
            stored.STAGES, {name: (one, one.kernel) for name, one in all_stages().items()}, starts
        )
        renew(
            stored.EVERYDAY,
            {name: (None, one) for name, one in everyday_programs().items()},
            starts,
        )
        renew(stored.CHALLENGES, challenge_answers(), starts)
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
