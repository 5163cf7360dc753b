import json
import subprocess
import sys
import time

import pytest

from tr_engine.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder. It gives the exit status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def write_notes(tmp_path):
    """Write a JSON Lines file. A string stands for itself, and a pair is an id and a text."""

    def write(*records, name="notes.jsonl"):
        lines = [it if isinstance(it, str) else json.dumps({"id": it[0], "text": it[1]}) for it in records]
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return tmp_path / name

    return write


@pytest.fixture
def start(tmp_path):
    """Start `tr-engine` in a process of its own, after running `prelude` there."""
    processes = []

    def launch(*arguments, prelude=""):
        program = f"{prelude}\nfrom tr_engine.cli import main\nraise SystemExit(main())"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)], cwd=tmp_path, **pipes))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait
