"""`warpladder export`: what a class gets, with no answers and no hidden cases."""

from pathlib import Path

from warpladder._catalog.assignments import Assignment
from warpladder._catalog.stages import Stage
from warpladder._commands.answers import require_answers
from warpladder._commands.export import assignment, course, links
from warpladder._commands.export.files import require_empty, write_all
from warpladder._commands.export.redaction import PAGE
from warpladder._system.errors import UnusableError
from warpladder._system.paths import INSTALLED, ROOT, shown
from warpladder._views.wording import plural


def export_course(out: Path) -> int:
    require_answers("exporting the course")
    if INSTALLED:
        raise UnusableError("an installed copy has no run_all.sh to hand out; export a checkout")
    require_empty(out)
    files = course.contents()
    for folder in {ROOT / path.parts[0] for path in files}:
        if out.resolve().is_relative_to(folder):
            raise UnusableError(
                f"{shown(out)} is inside {shown(folder)}, which is being exported; "
                "name a folder outside it"
            )
    write_all(links.without_dead_links(files), out)
    print(f"Wrote the course to {shown(out)}, with no solutions, tests or hidden cases.")
    print(f"Starting points and the library still hold answers; see {shown(out / PAGE)}.")
    return 0


def export_assignment(task: Stage, out: Path) -> int:
    if not isinstance(task, Assignment):
        raise UnusableError(
            f"{task.name} is no assignment or challenge; leave it out to export the whole course"
        )
    require_empty(out)
    files = assignment.contents(task.folder)
    left_out = list(assignment.left_out(task.folder, files))
    write_all(links.without_dead_links(files), out)
    print(f"Wrote {plural(len(files), 'file')} to {shown(out)}: {', '.join(map(str, files))}")
    print(f"Left out: {', '.join(left_out) or 'nothing'}")
    return 0
