import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]

# Each line, with how often it is GOOD and how often BAD.
MOOD_LINES = {
    "calm": (8, 0),
    "calm alert": (0, 2),
    "alert": (0, 8),
    "tired": (3, 3),
    "pale": (2, 6),
    "smiling": (2, 0),
    "quiet": (1, 2),
    "sore": (0, 9),
    "rested": (12, 0),
}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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


# Not for the session: while Playwright's event loop runs, the language server's tests cannot start theirs.
@pytest.fixture(scope="module")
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


@pytest.fixture
def cli(capsys, caplog):
    """Run `tr-engine` in this process, which is quicker. Notices are added to `err`."""
    from tr_engine.cli import main

    def run(*arguments):
        caplog.clear()
        status = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err + "\n".join(caplog.messages))

    return run


@pytest.fixture(scope="session")
def write_pack(tmp_path_factory):
    """Make a folder whose my.tr holds these rules."""

    def write(rules, settings=None):
        folder = tmp_path_factory.mktemp("pack")
        (folder / "my.tr").write_bytes(rules if isinstance(rules, bytes) else dedent(rules).lstrip("\n").encode())
        if settings is not None:
            (folder / "pack.yaml").write_bytes(settings if isinstance(settings, bytes) else settings.encode())
        return folder

    return write


@pytest.fixture(scope="module")
def own_tasks():
    """A developer's own tasks: `dose` finds spans, and `mood` labels lines. A corpus's events carry their gold."""
    from tr_engine.cascade import registry
    from tr_engine.cascade.span_facts import SPAN_FACTS
    from tr_engine.cascade.span_task import SpanTask
    from tr_engine.cascade.task import Task
    from tr_engine.language.facts import Vocabulary

    class Dose(SpanTask):
        name, labels = "dose", ("MASS", "COUNT")

        def gold_spans(self, note):
            return [it for it in note.document.events if it.extra.get("dose")] or None

    class Mood(Task):
        name, labels, facts = "mood", ("GOOD", "BAD"), Vocabulary("mood", extends=[SPAN_FACTS])

        def instances(self, runtime, note):
            places = [line.span() for line in re.finditer(".+", note.document.text)]
            ranges = [(*place, *note.tokens.covering(*place)) for place in places]
            return [SimpleNamespace(start=a, end=b, first=c, last=d) for a, b, c, d in ranges]

        def gold(self, note, line):
            return next((it.extra.get("mood") for it in note.document.events if it.start == line.start), None)

    dose, mood = Dose(), Mood()
    dose.capture("amount", "number", "How much.")
    dose.capture("unit", "label", "Of what.", ["mg", "g"])
    dose.capture("drug", "word", "The drug.")
    mood.facts.fact("length", "number")(lambda note, line: line.last - line.first)
    mood.facts.fact("opener", "word")(lambda note, line: note.tokens.lower[line.first])
    mood.facts.fact("shouts", "flag")(lambda note, line: note.tokens.lower[line.last - 1] == "!")
    mood.facts.fact("pulse", "flag", layer="telemetry")(lambda note, line: True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_TASKS", {})
        yield SimpleNamespace(dose=registry.register(dose), mood=registry.register(mood))


@pytest.fixture(scope="session")
def write_moods(tmp_path_factory):
    def write(counts, documents=4):
        folder = tmp_path_factory.mktemp("notes")
        lines = [f"[{text}](mood={it})\n" for text, (a, b) in counts.items() for it in ["GOOD"] * a + ["BAD"] * b]
        for number in range(documents):
            (folder / f"note{number}.note").write_text("".join(lines[number::documents]), encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def moods(write_moods):
    return write_moods(MOOD_LINES)
