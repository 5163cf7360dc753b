"""How long the first `annotate` and `explain` take after one edit to a pack, beside a run with no edit.

    python benchmarks/edit.py [--runs N]

Each figure is the least CPU time of N whole commands. Every run has an edit that no earlier run has seen.
"""

import os
import resource
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from itertools import count
from pathlib import Path

NOTE = Path(__file__).resolve().parents[1] / "examples" / "note.txt"
COMMANDS = {
    "annotate": ["annotate", str(NOTE)],
    "annotate --only times": ["annotate", str(NOTE), "--only", "times"],
    "explain": ["explain", "She denied chest pain two days after the biopsy on 3/14/2024."],
}
#: The options of `init`, the file that is edited, and the text that is added to it. WORD is new each time.
EDITS = {
    "a drug name": ([], "site.tr", 'words TreatmentTerm += "WORD"'),
    "a month's name": ([], "site.tr", 'words Month += 1 = "WORD"'),
    "a new link rule": (
        [],
        "site.tr",
        'link timed -> BEFORE\n  when between is "WORD"\n  yes [Fever](PROBLEM) WORD [rash](PROBLEM).',
    ),
    "an edited rule, in a copy": (["--copy"], "times/durations.tr", '  match "WORD" -> amount=1, unit=day'),
}
_NUMBERS = count()


def seconds(folder: Path, *arguments: str) -> float:
    """The CPU time of one command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "TR_ENGINE_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "tr_engine", *arguments]
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def after_edit(folder: Path, pack: str, edit: str, command: list[str]) -> float:
    """The time of the first run after an edit, which is then undone."""
    _, name, text = EDITS[edit]
    file = folder / pack / name
    original = file.read_text(encoding="utf-8")
    file.write_text(f"{original}\n{text.replace('WORD', 'zork' + 'a' * next(_NUMBERS))}\n", encoding="utf-8")
    taken = seconds(folder, *command, "--rules", pack)
    file.write_text(original, encoding="utf-8")
    return taken


def main() -> None:
    """Print each time with its ratio."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = range(parser.parse_args().runs)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (options, _, _) in enumerate(EDITS.values()):
            seconds(folder, "init", *options, f"pack{number}")
        seconds(folder, *COMMANDS["annotate"])  # fills the cache
        for title, command in COMMANDS.items():
            plain = min(seconds(folder, *command) for _ in runs)
            print(f"{title}, with no edit: {plain:.2f} s", flush=True)
            for number, edit in enumerate(EDITS):
                taken = min(after_edit(folder, f"pack{number}", edit, command) for _ in runs)
                print(f"  after {edit}: {taken:.2f} s, {taken / plain:.2f} times as long", flush=True)


if __name__ == "__main__":
    main()
