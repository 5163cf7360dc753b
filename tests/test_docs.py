"""The docs are tests: their Python runs, their rules parse, and their commands print what they show."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tr_engine.cli import COMMANDS
from tr_engine.language.parsing import parse
from tr_engine.pack import Pack
from tr_engine.workbench.reference import reference

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each fenced block's language, its settings such as title=FILE, its text and its line."""
    text = page.read_text(encoding="utf-8")
    for found in re.finditer(r"^( *)```(\w*)(.*)\n((?s:.*?))^\1```$", text, re.MULTILINE):
        settings = dict(re.findall(r"(\w+)=(\S+)", found[3]))
        yield found[2], settings, dedent(found[4]) if found[1] else found[4], text.count("\n", 0, found.start(4))


def pages_with(language):
    pages = [page for page in PAGES if any(block[0] == language for block in blocks(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_python_blocks_run(page):
    # In a process of its own, since a page may add facts and tasks. Each block keeps its line number.
    script = ""
    for language, _, text, line in blocks(page):
        if language == "python":
            script += "\n" * (line - script.count("\n")) + text
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pages_with("tr")
def test_rule_blocks_parse(page):
    for language, settings, text, line in blocks(page):
        if language == "tr" and "line" not in settings:
            assert not parse(text).faults, f"{page.name}:{line}"


def save(path, text, line):
    """Write a file, or replace one of its lines."""
    if line:
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        text = "".join([*lines[: line - 1], text, *lines[line:]])
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("name", ["start.md", "tutorial.md", "workbench.md"])
def test_commands_print_what_the_page_shows(cli, name):
    for language, settings, text, _ in blocks(ROOT / "docs" / name):
        if "title" in settings:
            save(Path(settings["title"]), text, int(settings.get("line", 0)))
        for command, shown in re.findall(r"^\$ tr-engine (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            result = cli(*shlex.split(command))
            printed = result.err + result.out if command.startswith("check") else result.out
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
            assert language == "console"
            assert re.search(pattern, " ".join(printed.split())), f"{command}\n{printed}{result.err}"
            assert result.status == (": error:" in shown)


def test_the_language_reference_is_a_pack_that_passes(cli):
    rules = [text for language, _, text, _ in blocks(ROOT / "docs" / "language.md") if language == "tr"]
    save(Path("rules/all.tr"), "\n".join(rules), 0)
    assert not cli("check", "rules").err
    assert re.search(r"1 still to do\n\d\d passed, 0 failed\n$", (out := cli("test", "rules").out)), out
    save(Path("notes/a.note"), "Intubated on [5/3](DATE XXXX-05-03), out [two days later](DATE XXXX-05-05).", 0)
    save(Path("notes/b.note"), "She denies [nausea](e1 PROBLEM NEG) after [tea](e2 TREATMENT).\n-> e1 AFTER e2", 0)
    ranked = json.loads(cli("rank", "rules", "--corpus", "notes", "--format", "json").out)["rules"]
    assert {it["name"] for it in ranked if it["correct"]} == {"month_and_day", "onward", "goes_on", "denied"}


def anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in re.findall(r"(?m)^#+ (.*)", prose)}


def test_links_resolve():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("[!.]*/README.md")]:
        prose = re.sub(r"(?ms)^ *```.*?^ *```$|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)((?:[\w.-]*[./][\w./-]*)?)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


def test_commands_have_the_options_shown(cli, capsys):
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", "")
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            cli(command, "--help")
        shown = " ".join(re.findall(rf"tr-engine {command} ([^`#|\n]*)", text))
        assert set(re.findall(r"--[\w-]+", shown)) <= set(re.findall(r"--[\w-]+", capsys.readouterr().out)), command


def test_the_map_names_files_that_exist():
    paths = re.findall(r"(?<!\[)`([\w/]+(?:/|\.py))`", (ROOT / "docs" / "code.md").read_text(encoding="utf-8"))
    assert paths and not [it for it in paths if not (ROOT / "engine" / "tr_engine" / it).exists()]


def test_the_fact_reference_is_current():
    assert (ROOT / "docs" / "facts.md").read_text(encoding="utf-8") == reference(Pack.load()), "run `make docs`"


def test_every_fact_has_a_description():
    kinds = Pack.load().ruleset.kinds.values()
    assert not [fact.name for kind in kinds for fact in kind.facts if not fact.description]
