"""Times our answers to the challenges on this machine's GPU, and saves them in plots/challenges.

With names, it times only the answers whose names start so, and keeps the other times.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from pathlib import Path

from warpladder._catalog.assignments import PROBLEM, Assignment, all_challenges
from warpladder._commands.exercises import building, checking
from warpladder._commands.exercises.building import Builder, Source
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.exercises.harness import Timing, plan_of
from warpladder._estimate import challenges
from warpladder._results.model import slug_of
from warpladder._system import machine
from warpladder._system.errors import UnusableError
from warpladder._system.output import write_whole
from warpladder._system.temporary import temporary_folder


def _timings(challenge: Assignment, answers: list[Path], builder: Builder) -> dict[str, Timing]:
    exercise, timings = exercise_of(challenge), {}
    with temporary_folder() as folder, ThreadPoolExecutor(machine.cores()) as pool:
        build = partial(checking.harness_of, exercise, builder=builder, device=0)
        built = [pool.submit(build, Source.read(one), folder=folder / one.stem) for one in answers]
        plan = plan_of([exercise.probes.timed or exercise.counted], folder)
        for answer, harness in zip(answers, [one.result() for one in built], strict=True):
            if not isinstance(timing := harness.time(plan), Timing):
                why = timing if isinstance(timing, str) else f"{timing.got}, not {timing.expected}"
                raise UnusableError(f"{answer} was not timed: {why}")
            timings[name := f"{challenge.name}/{answer.stem}"] = timing
            over = timing.median_s / timing.limit_s
            print(f"{name}: {timing.median_s * 1e6:.1f} µs, {over:.2f}x the limit")
    return timings


def record(starts: tuple[str, ...]) -> None:
    builder, gpu = building.for_gpu(PROBLEM), machine.gpu(0).name
    seconds, moved = dict(challenges.recorded(gpu)), dict(challenges.recording(gpu)["bytes"])
    for name, challenge in all_challenges().items():
        answers = [one for one in challenge.answers if f"{name}/{one.stem}".startswith(starts)]
        if timings := answers and _timings(challenge, answers, builder):
            seconds |= {answer: one.median_s for answer, one in timings.items()}
            seconds[f"{name}/limit"] = min(one.limit_s for one in timings.values())
            moved[name] = next(iter(timings.values())).bytes
    document = {"gpu": gpu, "date": str(date.today()), "bytes": moved, "median_s": seconds}
    challenges.TIMES.mkdir(exist_ok=True)
    write_whole(challenges.TIMES / f"{slug_of(gpu)}.json", json.dumps(document, indent=1) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="such as c1, or c1_transpose/fast")
    try:
        record(tuple(parser.parse_args().names) or ("",))
    except UnusableError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
