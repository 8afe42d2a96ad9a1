"""The links of a Markdown page to other files."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from warpladder._commands.export.files import Files, as_bytes, as_text, named_in

# Code comes first, so that nothing in it is taken for a link.
_LINK = re.compile(
    r"^```.*?^```|`[^`\n]*`|<!--.*?-->"
    r"|!?\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\((?P<inline><[^>\n]*>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+\"[^\"]*\")?\)"
    r"|^\[[^\]\n]+\]:[ \t]*(?P<defined><[^>\n]*>|\S+)[^\n]*"
    r"|<(?:img|a)\s[^>]*?(?:src|href)=[\"'](?P<tagged>[^\"']*)[^>]*>",
    re.MULTILINE | re.DOTALL,
)


def _target(page: Path, found: re.Match[str]) -> Path | None:
    """None for code, and for a link to the web or to a part of the same page."""
    link = (found["inline"] or found["defined"] or found["tagged"] or "").strip("<>")
    name = re.split("[#?]", link)[0]
    return named_in(page, unquote(name)) if name and not re.match(r"[\w+]+:|//", name) else None


def targets(page: Path, text: str) -> Iterator[Path]:
    for found in _LINK.finditer(text):
        if target := _target(page, found):
            yield target
        yield from targets(page, found["text"]) if found["text"] else ()


def without_dead_links(files: Files) -> Files:
    """A link to anything that is not among the files becomes its own words."""
    present = {*files, *(folder for path in files for folder in path.parents)}

    def mended(page: Path, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            target = _target(page, found)
            return found[0] if target is None or target in present else found["text"] or ""

        return _LINK.sub(replace, text)

    pages = (path for path in files if path.suffix == ".md")
    return files | {page: as_bytes(mended(page, as_text(files[page]))) for page in pages}
