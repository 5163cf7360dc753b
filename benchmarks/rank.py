"""How long `tr-engine rank` takes as a whole command: the first run, after an edit, and with 900 more link rules.

    python benchmarks/rank.py [CORPUS ...]

The corpora, by default the shipped one, are repeated to 250 documents. Each copy gets a last line of its own, so that
it is parsed afresh. Times are seconds of CPU.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from tr_engine import Document, formats
from tr_engine.formats import jsonl
from tr_engine.locations import SHIPPED_CORPUS, SHIPPED_RULES
from tr_engine.pack import Pack

DOCUMENTS = 250
MORE_RULES = 900
LINK_EDIT = 'link timed_link -> BEFORE\n  when between has "until" and distance <= 7\n'
OTHER_EDITS = {
    "a rule in either order": "link timed_swap -> AFTER, either order\n  when distance < 3 and e1.is_time\n",
    "a polarity rule": 'polarity timed_polarity -> NEG\n  when e.left(2) has "never"\n',
    "an event rule": 'event timed_event -> TEST\n  match "bedside" "scan"\n',
    "an anchor rule": "anchor timed_anchor -> previous\n  when t.unit is week\n",
    "a time rule": 'time timed_time -> DURATION\n  match "a" "good" "week" -> amount=1, unit=week\n',
    "a time rule that matches": 'time timed_match -> DURATION\n  match "two" "weeks" -> amount=2, unit=week\n',
    "a section_time rule": 'section_time timed_section -> BEFORE\n  when e.sentence has "ago"\n',
}


def write_corpus(path: Path, sources: list[Path]) -> list[Document]:
    """Write the documents to rank on."""
    copies = enumerate(islice(cycle(formats.read_corpus(sources)), DOCUMENTS))
    documents = [replace(it, id=f"copy{number}", text=f"{it.text}\nCopy {number}.") for number, it in copies]
    path.write_text("".join(map(jsonl.render, documents)), encoding="utf-8")
    return documents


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


def seconds(folder: Path, cache: str, *options: str) -> float:
    """The CPU time of one run."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "tr_engine", "rank", "rules", "--corpus", "corpus.jsonl", *options]
    environment = {**os.environ, "TR_ENGINE_CACHE": str(folder / cache)}
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    """Print each time with its ratio."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rules = shutil.copytree(SHIPPED_RULES, folder / "rules")
        documents = write_corpus(folder / "corpus.jsonl", list(map(Path, sys.argv[1:])) or [SHIPPED_CORPUS])
        first = seconds(folder, "cache")
        print(f"first run, {len(Pack.load().rules())} rules: {first:.1f} s", flush=True)

        def after(file: str, text: str) -> float:
            (rules / file).write_text(text, encoding="utf-8")
            return seconds(folder, "cache")

        edit, more = after("edit.tr", LINK_EDIT), more_rules(documents)
        print(f"after adding a link rule: {edit:.1f} s, {first / edit:.1f} times faster", flush=True)
        (rules / "edit.tr").write_text(LINK_EDIT.replace("until", "while"), encoding="utf-8")
        taken = seconds(folder, "cache", "--task", "relation", "--task", "identification")
        print(f"  the same, for the link tasks alone: {taken:.1f} s", flush=True)
        for what, file, text in (
            (f"adding {MORE_RULES} more link rules", "more.tr", more),
            ("then editing another file", "edit.tr", LINK_EDIT.replace("until", "since")),
            ("then editing their file", "more.tr", more.replace("<=", "<", 1)),
        ):
            taken = after(file, text)
            print(f"  {what}: {taken:.1f} s, {taken / edit:.2f} times as long", flush=True)
        (rules / "more.tr").unlink()
        for what, text in OTHER_EDITS.items():
            taken = after("edit.tr", text)
            print(f"after adding {what}: {taken:.1f} s, {first / taken:.1f} times faster", flush=True)
        (rules / "edit.tr").write_text(more, encoding="utf-8")
        taken = seconds(folder, "another cache")
        print(f"first run with {MORE_RULES} more link rules: {taken:.1f} s, {taken / first:.2f} times as long")


if __name__ == "__main__":
    main()
