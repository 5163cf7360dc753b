"""How long `tr-engine rank` takes as a whole command: the first run, and after one edit of each kind.

    python benchmarks/rank.py [--many] [KIND ...]

It ranks a site's pack on the shipped corpus. Each edit stays for the next, as it would in use. `--many` also adds 900
link rules at once. Times are seconds of CPU.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tr_engine import Document, formats
from tr_engine.locations import SHIPPED_CORPUS
from tr_engine.pack import Pack

MORE_RULES = 900
EDITS = {
    "link": 'link timed_link -> BEFORE\n  when between has "until" and distance <= 7',
    "drug": 'words TreatmentTerm += "mounjaro"',
    "word": 'words Vital -= "strength"',
    "event": 'event timed_event -> TEST\n  match "bedside" "scan" | "bladder scan"',
    "time": 'time timed_time -> DURATION\n  match "two" "weeks" -> amount=15, unit=day',
    "anchor": "anchor timed_anchor -> previous, overrides all\n  when t.unit is week",
    "polarity": 'polarity timed_polarity -> NEG\n  when e.left(2) has "never"',
    "historical": 'historical timed_history -> HISTORICAL, overrides all\n  when e.left(1) is "previous"',
    "day": 'day timed_day -> writing, overrides all\n  when left(1) is "currently"',
    "section_time": 'section_time timed_section -> BEFORE\n  when e.sentence has "ago"',
    "occurrence": "occurrence timed_occurrence -> DIFFERENT, overrides all\n  when clash is side",
}


def more_rules(documents: list[Document]) -> str:
    """Link rules of three tests each, on common words of the corpus."""
    counts = Counter(word for it in documents for word in it.text.lower().split() if word.isalpha())
    words, settings, choice = (
        [word for word, _ in counts.most_common(300)],
        Pack.load().settings,
        random.Random(0).choice,
    )
    return "".join(
        f"link extra_{number} -> {choice(list(settings.relations))}\n"
        f'  when between {choice(["has", "starts", "ends"])} "{choice(words)}"'
        f" and {choice(['e1', 'e2'])}.type is {choice(settings.event_types)} and distance <= {choice(range(2, 20))}\n"
        for number in range(MORE_RULES)
    )


def seconds(folder: Path) -> float:
    """The CPU time of one run."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "TR_ENGINE_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "tr_engine", "rank", "."]
    subprocess.run(command, cwd=folder / "rules", env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    """Print each time with its ratio."""
    edits = {kind: EDITS[kind] for kind in [it for it in sys.argv[1:] if it != "--many"] or EDITS}
    if "--many" in sys.argv:
        edits["many"] = more_rules(formats.read_corpus([SHIPPED_CORPUS]))
    with tempfile.TemporaryDirectory() as name:
        (rules := Path(name) / "rules").mkdir()
        (rules / "pack.yaml").write_text("format: 2\nextends: shipped\n", encoding="utf-8")
        first = seconds(rules.parent)
        print(f"first run, {len(Pack.load().rules())} rules: {first:.1f} s", flush=True)
        for kind, text in edits.items():
            (rules / f"{kind}.tr").write_text(text, encoding="utf-8")
            taken = seconds(rules.parent)
            print(f"{kind}: {taken:.1f} s, {first / taken:.1f} times faster", flush=True)


if __name__ == "__main__":
    main()
