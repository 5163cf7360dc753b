import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside corpora, which is no part of the project."""
    folder = Path(os.environ.get("TR_ENGINE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the outside corpora are absent; set TR_ENGINE_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def engine():
    from tr_engine import Engine

    return Engine.load()


@pytest.fixture(scope="session")
def command():
    """Run `tr-engine` in a process of its own."""

    def run(*arguments, stdin="", **options):
        line = [sys.executable, "-m", "tr_engine", *map(str, arguments)]
        return subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium, driven by Playwright. Open a page with `browser.new_page()`."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program)
        yield launched
        launched.close()
