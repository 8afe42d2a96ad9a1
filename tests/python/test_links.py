"""Every link and picture, as a git host resolves it and in the built site."""

import os
import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from simulated import toolchain
from warpladder._catalog.stages import all_stages
from warpladder._commands import site
from warpladder._system.errors import UnusableError
from warpladder._system.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("stages/*/*.md")])
IGNORED = ("build", ".venv", "plots/runs")


class Document(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.loads, self.anchors = [], [], set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.anchors.add(named.get("id"))
        if target := named.get("href") or named.get("src"):
            (self.links if tag in ("a", "use") else self.loads).append(target)


@cache
def document(path):
    text = path.read_text("utf-8")
    if path.suffix != ".md":
        return Document(text)
    html = MarkdownIt("commonmark").enable("table").render(text)
    parsed = Document(html)
    for heading in re.findall(r"<h\d>(.*?)</h\d>", html):
        words = re.sub(r"<.*?>|&\w+;|[^\w\- ]", "", heading.lower())
        parsed.anchors.add(words.replace(" ", "-"))
    return parsed


def broken(page, root):
    for link in document(page).links + document(page).loads:
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = Path(os.path.normpath(page.parent / unquote(parts.path))) if parts.path else page
        inside = target.is_relative_to(root) and not any(
            target.is_relative_to(root / folder) for folder in IGNORED
        )
        if not (inside and target.exists()) or (
            parts.fragment
            and target.suffix == page.suffix
            and unquote(parts.fragment) not in document(target).anchors
        ):
            yield f"{page.relative_to(root)}: {link}"


def test_the_checker_sees_each_kind_of_break(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`, c\n[1](#a-b-c) [2](#d) [3](gone.md) ![4](gone.svg) [5](..) [6](.)")
    found = {line.partition(": ")[2] for line in broken(page, tmp_path)}
    assert found == {"#d", "gone.md", "gone.svg", ".."}


def test_no_link_is_broken_on_a_git_host():
    assert [link for page in PAGES for link in broken(page, ROOT)] == []


def test_every_picture_is_well_formed_and_shown():
    shown = {(page.parent / link).resolve() for page in PAGES for link in document(page).loads}
    for picture in [*ROOT.glob("docs/*/*.svg"), *ROOT.glob("stages/*/*.svg")]:
        assert ElementTree.parse(picture).getroot().tag.endswith("svg")
        assert picture in shown


@pytest.fixture
def sphinx():
    if missing := site.missing_packages():
        pytest.skip(f"the site needs {', '.join(missing)}; set WARPLADDER_TEST_EXTRAS=site")


@pytest.mark.slow
def test_the_site_is_whole_and_needs_no_network(sphinx, tmp_path, monkeypatch):
    toolchain()
    monkeypatch.chdir(tmp_path)
    assert site.site(tmp_path) == 0
    files = filter(Path.is_file, tmp_path.rglob("*"))
    assert [file for file in files if bytes(ROOT / "stages") in file.read_bytes()] == []
    pages = list(tmp_path.rglob("*.html"))
    assert [link for page in pages for link in broken(page, tmp_path)] == []
    assert [load for page in pages for load in document(page).loads if urlsplit(load).netloc] == []
    for sheet in tmp_path.rglob("*.css"):
        assert not re.search(r"(url\(|@import )[\"']?(https?:)?//", sheet.read_text("utf-8"))

    home, index = document(tmp_path / "index.html"), (tmp_path / "searchindex.js").read_text()
    for name in all_stages():
        assert f"stages/{name}/index.html" in home.links
        assert f"stages/{name}/index" in index
        assert "replay.html" in document(tmp_path / "stages" / name / "index.html").loads
        replay = (tmp_path / "stages" / name / "replay.html").read_bytes()
        assert b'"blocks":[{' in replay and len(replay) < 2_000_000


@pytest.mark.slow
def test_the_site_is_not_built_over_other_files(sphinx, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UnusableError, match="holds other files"):
        site.site(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"
