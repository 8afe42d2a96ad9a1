"""The files of the course that a class gets. Whatever is not named here stays behind."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from warpladder._catalog.assignments import all_challenges
from warpladder._catalog.stages import all_exercises, all_stages
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.export import assignment, links
from warpladder._commands.export.files import Files, as_bytes, as_text, read
from warpladder._commands.export.redaction import PAGE, redacted
from warpladder._system.paths import EXPORT_MARK, ROOT

_ALWAYS = (
    *("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", ".gitignore", ".gitattributes"),
    *("run_all.sh", "pyproject.toml", "environment.yml", ".clang-format"),
    *(".devcontainer/Dockerfile", ".devcontainer/devcontainer.json"),
    *("CMakeLists.txt", "CMakePresets.json", "cmake/*.cmake", "stages/CMakeLists.txt"),
    *(f"tools/{name}.py" for name in ("install_cub", "install_nvcc", "missing_packages")),
    "tools/pip_install.py",
    *(f"python/warpladder/**/*.{kind}" for kind in ("py", "html", "css", "js")),
    *("python/warpladder/py.typed", "python/warpladder/_commands/apply/text/summary_words.txt"),
    *(f"common/*/**/*.{kind}" for kind in ("h", "hpp", "cpp", "cuh", "cu", "cu.in", "py")),
    *("common/*/CMakeLists.txt", "common/problems/*/problem.json", "common/sim/include/cuda/*"),
    *(f"plots/{data}/*.json" for data in ("recorded", "profiles", "everyday", "challenges")),
    "plots/older_cub/*.json",
    *("stages/*/stage.json", "hunts/*/stage.json", str(PAGE)),
)
_IF_LINKED = (
    *("docs/*/*.md", "docs/*/*.svg", "docs/programs/*.cu"),
    *("plots/*.svg", "stages/*/*.svg", "stages/*/*.cu"),
)
_MARK_TEXT = f"This copy of the course was exported without its answers. See {PAGE}.\n"


def _matching(patterns: Iterable[str]) -> list[Path]:
    found = (path for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return [path.relative_to(ROOT) for path in found if path.is_file()]


def _lessons_and_notebooks() -> list[Path]:
    listed = (ROOT / "docs" / "course" / "notebooks.md").read_text("utf-8")
    notebooks = (one for one in _matching(["docs/notebooks/*.ipynb"]) if f"`{one.name}`" in listed)
    return [*_matching(f"stages/{name}/README.md" for name in all_stages()), *notebooks]


def _starting_points() -> Iterator[tuple[Path, bytes]]:
    for stage in all_exercises().values():
        given = exercise_of(stage).starting_point.relative_to(ROOT)
        folder = stage.folder.relative_to(ROOT)
        yield given if given.parent == folder else folder / "start.cuh", read(ROOT, given)


def _challenges() -> Iterator[tuple[Path, bytes]]:
    for challenge in all_challenges().values():
        for path, data in assignment.contents(challenge.folder).items():
            yield challenge.folder.relative_to(ROOT) / path, data


def contents() -> Files:
    files = dict([*_starting_points(), *_challenges()])
    files[EXPORT_MARK.relative_to(ROOT)] = as_bytes(_MARK_TEXT)
    pending = [*files, *_matching(_ALWAYS), *_lessons_and_notebooks()]
    linkable = set(_matching(_IF_LINKED))
    for path in pending:
        if path not in files:
            files[path] = as_bytes(redacted(path, as_text(read(ROOT, path))))
        if path.suffix == ".md":
            linked = linkable.intersection(links.targets(path, as_text(files[path])))
            pending += sorted(linked)
            linkable -= linked
    return files
