"""Takes the answers out of the course's pages and programs."""

import os
import re
from pathlib import Path

from warpladder._catalog.stages import all_stages

PAGE = Path("docs/course/handing-out.md")

_FRONT_PAGES = (Path("README.md"), Path("docs/course/README.md"))
_NOTICE = """\
> This copy is for a class, so [the solutions are left out]({link}). Where a page reads or runs a
> stage's kernel, use your own answer to its exercise."""

_SOLUTION = re.compile(r"^## The solution\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
# Code comes first, so that a page can still show what a lesson's markup looks like.
_REVEAL = re.compile(
    r"(?P<code>^```.*?^```$)"
    r"|^<details><summary>(?:The bug|Show the code)</summary>.*?</details>\n*"
    r"|^<!-- generated: (?:diff|code(?! docs/programs/))\b.*?<!-- end -->\n*",
    re.MULTILINE | re.DOTALL,
)
# Not in a link, which would be dead until the exercise is started.
_KERNEL = re.compile(r"(\]\([^)]*\))|\bstages(/\w+/kernel\.cuh)")

_FIRST_PROGRAM = Path("docs/programs/first_program.cu")
_FIRST_PROGRAM_PAGE = Path("docs/course/first-program.md")
_TREE = re.compile(r"^  for \(unsigned stride\b.*?^  \}\n", re.MULTILINE | re.DOTALL)
_NO_TREE = """\
  // Thread 0 adds alone, which is right but slow. Put your tree from exercise 03 in its place.
  if (thread == 0) {
    for (unsigned other = 1; other < blockDim.x; ++other) partial[0] += partial[other];
  }
"""
_NO_TREE_NOTICE = """\
> In this copy, a slow loop stands in for the tree. Put your own tree in its place before you
> compare your times with those below."""


def _with_notice(text: str, notice: str) -> str:
    title, _, rest = text.partition("\n")
    return f"{title}\n\n{notice}\n{rest}"


def _on_own_kernels(text: str) -> str:
    """A command that takes a stage's kernel takes the learner's answer."""
    text = _KERNEL.sub(lambda found: found[1] or f"exercises{found[2]}", text)
    files = {one.number: f"exercises/{one.name}/kernel.cuh" for one in all_stages().values()}
    return re.sub(r"(?<=explain )\d\d\b", lambda found: files.get(found[0], found[0]), text)


def _page(path: Path, text: str) -> str:
    if path.parts[0] == "stages":
        text = _SOLUTION.sub("", text)
    text = _on_own_kernels(_REVEAL.sub(lambda found: found["code"] or "", text))
    if path in _FRONT_PAGES:
        return _with_notice(text, _NOTICE.format(link=os.path.relpath(PAGE, path.parent)))
    return _with_notice(text, _NO_TREE_NOTICE) if path == _FIRST_PROGRAM_PAGE else text


def redacted(path: Path, text: str) -> str:
    if path == _FIRST_PROGRAM:
        return _TREE.sub(_NO_TREE, text).replace("// Stage 03's tree. ", "// ")
    if path.parent == _FIRST_PROGRAM.parent:
        return _on_own_kernels(text)
    return _page(path, text) if path.suffix == ".md" else text
