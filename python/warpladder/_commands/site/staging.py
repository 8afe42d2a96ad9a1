"""Copies the pages for Sphinx to read.

They are written for a git host, where a link may lead to a source file or a folder. In the staging
folder, each such target has a page.
"""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from warpladder._system.errors import UnusableError
from warpladder._system.paths import INSTALLED, ROOT, shown

_COURSE = ROOT / "docs" / "course"
_HOME = _COURSE / "README.md"
_FIRST_PAGES = [_COURSE / f"{name}.md" for name in ("primer", "glossary", "syllabus")]
_LANGUAGES = {
    **dict.fromkeys((".cu", ".cuh"), "cuda"),
    **dict.fromkeys((".cpp", ".hpp", ".h"), "cpp"),
    **{".py": "python", ".sh": "bash", ".toml": "toml", ".txt": "text", "": "text"},
}
# Code comes first, so that nothing in it is taken for a link.
_LINK = re.compile(
    r"^```.*?^```$|`[^`\n]*`|(?:(?<=\]\()|(?<=<img src=\"))(?P<target>[^\s)\"]+)",
    re.MULTILINE | re.DOTALL,
)
_UNLISTED = "---\norphan: true\nnosearch: true\n---\n"
_NOT_CARRIED = "This is in the repository. An installed copy does not carry it.\n"


def _staged(path: Path) -> Path:
    """Where a file or folder of the checkout goes, relative to the staging folder."""
    if path == _HOME:
        return Path("index.md")
    if path in (ROOT, ROOT / "README.md"):
        return Path("about.md")
    relative = path.relative_to(ROOT)
    if path.is_dir():
        return relative / "index.md"
    if path.name == "README.md":
        return relative.with_name("index.md")
    has_page = path.suffix in _LANGUAGES or not path.exists()
    return relative.with_name(f"{path.name}.md") if has_page else relative


def _listing(folder: Path) -> str:
    """What git ignores, such as a user's own runs, stays out."""
    skipped = ("runs", "__pycache__")
    names = [p.name for p in sorted(folder.iterdir()) if p.name not in skipped and p.name[0] != "."]
    entries = "".join(f"- [`{name}`]({quote(name)})\n" for name in names)
    return f"{_UNLISTED}# `{folder.relative_to(ROOT)}/`\n\n{entries}"


def _source_page(path: Path) -> str:
    text = path.read_text("utf-8")
    return f"{_UNLISTED}# `{path.name}`\n\n~~~~~{_LANGUAGES[path.suffix]}\n{text}~~~~~\n"


def _target(folder: Path, link: str) -> Path | None:
    """None for a link that leaves the checkout or stays on its page."""
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return None
    target = Path(os.path.normpath(folder / unquote(parts.path)))
    # An installed copy lacks the tests and tools. It shows a page that says so.
    if not (target.is_relative_to(ROOT) and (INSTALLED or target.exists())):
        raise UnusableError(f"a page in {shown(folder)} links to {link}, which is not there")
    return target / "README.md" if (target / "README.md").is_file() else target


def _relink(text: str, path: Path, pending: list[Path]) -> str:
    """Points each link at its target's staged place, and adds the target to `pending`."""

    def replace(found: re.Match[str]) -> str:
        link = found["target"]
        if not (link and (target := _target(path if path.is_dir() else path.parent, link))):
            return found[0]
        pending.append(target)
        place = Path(os.path.relpath(_staged(target), _staged(path).parent)).as_posix()
        return quote(place) + "".join(link.partition("#")[1:] if target.exists() else "")

    return _LINK.sub(replace, text)


def _pages(*patterns: str) -> list[Path]:
    return [page for pattern in patterns for page in sorted(ROOT.glob(pattern))]


def _navigation() -> dict[str, list[Path]]:
    """The chapters are those of the course page, so that nothing else lists them."""
    sections = {"Start here": _FIRST_PAGES}
    for part in _HOME.read_text("utf-8").split("\n## ")[1:]:
        if links := re.findall(r"^\| \[.*?\]\((\S+\.md)\)", part, re.MULTILINE):
            pages = [Path(os.path.normpath(_COURSE / link)) for link in links]
            sections[part.partition("\n")[0]] = pages
    listed = {page for pages in sections.values() for page in pages}
    return {
        **sections,
        "Using the course": sorted({*_COURSE.glob("*.md")} - {_HOME, *listed}),
        "Reference": _pages("README.md", "docs/reference/*.md", "CHANGELOG.md"),
        "For maintainers": _pages("CONTRIBUTING.md", "docs/maintainers/*.md"),
    }


def _contents(navigation: dict[str, list[Path]]) -> str:
    trees = []
    for caption, pages in navigation.items():
        entries = "\n".join(_staged(page).as_posix() for page in pages)
        trees.append(f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n")
    return "".join(trees)


def copy_pages(staging: Path) -> None:
    navigation = _navigation()
    listed = [_HOME, *(page for pages in navigation.values() for page in pages)]
    pending = list(listed)
    while pending:
        path = pending.pop()
        place = staging / _staged(path)
        if place.exists():
            continue
        place.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            place.write_text(f"{_UNLISTED}# `{path.relative_to(ROOT)}`\n\n{_NOT_CARRIED}", "utf-8")
        elif path.is_dir():
            place.write_text(_relink(_listing(path), path, pending), "utf-8")
        elif path.suffix == ".md":
            text = _relink(path.read_text("utf-8"), path, pending)
            text += _contents(navigation) if path == _HOME else ""
            place.write_text(text if path in listed else _UNLISTED + text, "utf-8")
        elif path.suffix in _LANGUAGES:
            place.write_text(_source_page(path), "utf-8")
        else:
            shutil.copyfile(path, place)
