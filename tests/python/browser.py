"""Lets Chromium lay pages out, and a script report on them."""

import html
import json
import re
import shutil
import subprocess

import pytest

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


def need_browser():
    if BROWSER is None:
        pytest.skip("neither chromium nor google-chrome is installed")


def facts_about(views, script, folder):
    """Each view is a page and a width. `script` must leave JSON as the text of the body."""
    # A headless window cannot be as narrow as a phone, but a frame can.
    frames = "".join(
        f'<iframe width="{width}" srcdoc="{html.escape(page)}"></iframe>' for page, width in views
    )
    harness = folder / "harness.html"
    harness.write_text(f'<!doctype html><meta charset="utf-8">{script}{frames}', "utf-8")
    # Chromium's sandbox does not start as root, which is how containers run tests.
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={folder / 'profile'}", "--virtual-time-budget=60000", "--dump-dom"]
    shown = subprocess.run(
        [BROWSER, *flags, harness.as_uri()], capture_output=True, check=True, timeout=180
    )
    return json.loads(html.unescape(re.search("<body>(.*)</body>", shown.stdout.decode())[1]))
