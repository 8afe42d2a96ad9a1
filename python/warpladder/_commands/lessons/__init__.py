"""`warpladder lessons`: rewrites the generated regions of the lessons, the README and the manual.

docs/maintainers/adding-a-stage.md lists the kinds of region.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from warpladder._catalog.stages import all_stages
from warpladder._commands.answers import require_answers
from warpladder._commands.lessons import (
    challenges,
    counts,
    course,
    diagrams,
    estimates,
    headlines,
    heads,
    listings,
    measured,
    older_cub,
    portraits,
    profiles,
    python_calls,
    story,
    sweep,
    timings,
    training,
)
from warpladder._commands.lessons.page import Page
from warpladder._commands.lessons.regions import Kind, fill
from warpladder._commands.lessons.simulation import Simulation
from warpladder._commands.lessons.svg import SIGNATURE
from warpladder._results import Results, load, recorded_files
from warpladder._system import machine
from warpladder._system.errors import UnusableError
from warpladder._system.output import write_whole
from warpladder._system.paths import INSTALLED, PLOTS, ROOT, STAGES, shown
from warpladder._views.charts.portrait import SIDE_BY_SIDE
from warpladder._views.wording import plural

KINDS: Mapping[str, Kind] = {
    "code": listings.code,
    "diff": listings.diff,
    "counts": counts.counts,
    "timings": timings.timings,
    "sizes": timings.sizes,
    "summary": headlines.summary,
    "against_best": headlines.against_best,
    "stage_and_library": headlines.stage_and_library,
    "older_cub": older_cub.older_cub,
    "figure": headlines.figure,
    "setup": headlines.setup,
    "chart": timings.chart,
    "portrait_chart": portraits.portrait_chart,
    "portrait_table": portraits.portrait_table,
    "estimate_errors": estimates.estimate_errors,
    "output": measured.output,
    "profile": profiles.profile,
    "profile_and_counts": profiles.profile_and_counts,
    "python_calls": python_calls.python_calls,
    "training": training.training,
    "in_flight": sweep.in_flight,
    "littles_law": sweep.littles_law,
    "roofline": sweep.roofline,
    "story": story.story,
    "heads": heads.heads,
    "exercise": course.exercise,
    "challenge": challenges.challenge,
    "challenge_table": challenges.challenge_table,
    "medal_agreement": challenges.medal_agreement,
    "next": course.next_step,
    "stages": course.stage_table,
    **diagrams.KINDS,
}


def markdown_files() -> list[Path]:
    lessons = [STAGES / name / "README.md" for name in all_stages()]
    for lesson in lessons:
        if not lesson.is_file():
            raise UnusableError(f"{shown(lesson)} is missing; every stage has a lesson")
    pages = (
        sorted(ROOT.glob(one)) for one in ("README.md", "docs/*/*.md", "challenges/*/README.md")
    )
    return [*chain.from_iterable(pages), *lessons]


def generate(page: Page) -> dict[Path, str | None]:
    """What the page and its pictures should hold. None is a picture that is no longer drawn."""
    text = fill(page, page.path.read_text("utf-8"), KINDS)
    pictures = page.path.parent.glob("*.svg") if page.own_stage else ()
    leftovers = {path: None for path in pictures if SIGNATURE in path.read_text("utf-8")}
    return {**leftovers, **page.pictures, page.path: text}


def out_of_date(wanted: Mapping[Path, str | None]) -> list[Path]:
    def is_stale(path: Path, text: str | None) -> bool:
        if text is None or not path.is_file():
            return path.is_file() or text is not None
        return path.read_text("utf-8") != text

    return [path for path, text in wanted.items() if is_stale(path, text)]


def _unshown_charts(wanted: Mapping[Path, str | None], recorded: Sequence[Results]) -> list[Path]:
    """`run --record` and `plot` draw them all, and `plot` can again."""
    pages = "".join(text or "" for path, text in wanted.items() if path.suffix == ".md")
    stems = [SIDE_BY_SIDE, *(results.slug for results in recorded)]
    drawn = (path for stem in stems for path in PLOTS.glob(f"{stem}[_.]*"))
    return [path for path in sorted(drawn) if f"/{path.name})" not in pages]


def generate_all() -> dict[Path, str | None]:
    recorded = [load(path) for path in recorded_files()]
    simulation = Simulation()
    pages = [Page(path, simulation, recorded) for path in markdown_files()]
    with ThreadPoolExecutor(machine.cores()) as pool:
        wanted = {path: text for files in pool.map(generate, pages) for path, text in files.items()}
    return wanted | dict.fromkeys(_unshown_charts(wanted, recorded))


def lessons(*, check: bool) -> int:
    require_answers("lessons")
    if INSTALLED:
        raise UnusableError("an installed copy's lessons are read-only; use a checkout")
    # Nothing is written until every page has been generated.
    wanted = generate_all()
    stale = out_of_date(wanted)
    for path in stale:
        print(
            f"{'out of date' if check else 'updated' if wanted[path] else 'removed'}: {shown(path)}"
        )
        if check:
            continue
        if (text := wanted[path]) is None:
            path.unlink()
        else:
            write_whole(path, text)
    if check and stale:
        print("Run ./run_all.sh lessons, and reread the prose around whatever changes.")
        return 1
    print(f"{plural(len(wanted), 'file')} up to date.")
    return 0
