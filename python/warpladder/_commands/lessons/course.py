"""Regions made from the stages' facts: the exercise, the way on, and tables of stages."""

import re

from warpladder._catalog.stages import Stage, all_stages, find_exercise
from warpladder._commands.exercises.exercise import exercise_of
from warpladder._commands.lessons.page import Page, table
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT, shown


def _as_markdown(text: str) -> str:
    """Goals and hints are written for a terminal, where * and <T> mean nothing special."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = [re.sub(r"([\\*_<\[])", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def exercise(page: Page, name: str = "") -> str:
    stage = find_exercise(name) if name else page.stage()
    asked = exercise_of(stage)
    commands = "\n".join(f"./run_all.sh {command} {stage.number}" for command in ("start", "check"))
    parts = [f"**Goal:** {_as_markdown(asked.goal)}", f"```sh\n{commands}\n```"]
    if asked.checked_instead:
        parts.append(_as_markdown(asked.checked_instead))
    for number, hint in enumerate(map(_as_markdown, asked.hints), start=1):
        parts.append(f"<details><summary>Hint {number}</summary>\n\n{hint}\n\n</details>")
    return "\n\n".join(parts)


def _place(number: str) -> tuple[str, str]:
    """The course climbs one ladder at a time, so 25 follows 18."""
    stages = all_stages().values()
    problems = [stage.problem for stage in stages if stage.number == number]
    return min((one.number for one in stages if one.problem in problems), default=number), number


def _in_order() -> list[Stage]:
    return sorted(all_stages().values(), key=lambda stage: _place(stage.number))


def _page_link(page: Page, name: str, title: str = "") -> str:
    path = ROOT / "docs" / "course" / name
    if not path.is_file():
        raise UnusableError(f"there is no page {shown(path)}")
    title = title or path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
    return f"[{title}]({page.link(path)})"


def next_step(page: Page, closing: str = "") -> str:
    """A chapter's last lesson names the page in docs/course/ that closes it."""
    stages = _in_order()
    place = stages.index(page.stage())
    ahead = (
        [_page_link(page, closing)] if closing else map(page.lesson_link, stages[place + 1 :][:1])
    )
    links = [f"**Next: {link}**" for link in ahead]
    links += [f"Back: {page.lesson_link(stage)}" for stage in stages[:place][-1:]]
    links += [_page_link(page, "README.md", "All lessons"), _page_link(page, "glossary.md")]
    return " · ".join(links)


def stage_table(page: Page, first: str = "00", last: str = "99") -> str:
    stages = [one for one in _in_order() if _place(first) <= _place(one.number) <= _place(last)]
    rows = [[page.lesson_link(stage), _as_markdown(exercise_of(stage).goal)] for stage in stages]
    return table(["lesson", "goal"], rows, figures=False)
