"""The replay: one page, with nothing to fetch, that steps through a block beside its source."""

import html
from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from warpladder._commands.explain.listing import printable
from warpladder._commands.explain.replay.content import content
from warpladder._commands.explain.subject import Explanation
from warpladder._system.paths import published

_FRAME_STYLE = "width: 100%; height: 47em; border: 1px solid #dcdfe3; background: white"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def page(explanation: Explanation, *, block_was_chosen: bool = False) -> str:
    """Unless the user has chosen a block, it opens on the one with most to show."""
    explanation = replace(explanation.failing_case or explanation, speed=explanation.speed)
    template = _environment().get_template("replay.html")
    source = explanation.source
    folder = published(source).removesuffix(source.name)
    title = printable(explanation.title.replace(f"{source.parent}/", folder))
    return template.render(title=title, content=content(explanation, block_was_chosen))


def frame(*, src: str = "", srcdoc: str = "") -> str:
    """For a lesson or a notebook. The replay can run its script there, and reach nothing else."""
    source = f'src="{html.escape(src)}"' if src else f'srcdoc="{html.escape(srcdoc)}"'
    return (
        f'<iframe sandbox="allow-scripts" title="Replay" loading="lazy" style="{_FRAME_STYLE}" '
        f"{source}></iframe>"
    )
