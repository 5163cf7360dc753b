"""Our speed, start-up and memory beside openmed, timexy, medspaCy and the bare spaCy parser, as a Markdown table.

python benchmarks/speed.py DATA [--quick] [--rows times whole ...] [--env openmed=FOLDER]
"""

import argparse
import json
import os
import platform
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import Bench, Cost, our_command
from peers import REQUIREMENTS

from tr_engine import Corpus
from tr_engine.locations import SHIPPED_CORPUS

NAMES = {"times": "`--only times`", "whole": "the whole job", "spacy": "the bare parser"}
AWKWARD_NOTES: dict[str, Callable[[int], str]] = {
    "lines of a lab table": lambda count: "".join(
        f"{1 + at % 12}/{1 + at % 28}/2021 06:{at % 60:02}  Sodium {130 + at % 15}  Creatinine 1.{at % 10}\n"
        for at in range(count)
    ),
    "clauses with no full stop": lambda count: "she had fever on day 3 and was given fluids " * count,
    'times "the next day"': lambda count: "Admitted on 3/4/2020. " + "The next day she had pain. " * count,
}

#: The measure, the ratios by wall time and by CPU time, and the figures behind them.
Row = tuple[str, str, str, str]


@dataclass
class Rows:
    """Each public method measures one group of rows."""

    bench: Bench
    data: Path
    #: Inputs are this many times smaller than in a full run.
    shrink: int

    def __post_init__(self) -> None:
        self.notes = [it["text"] for it in _records(self.data / "mtsamples.jsonl")][:: self.shrink]
        self.charts = [note.text for note in Corpus.load(SHIPPED_CORPUS).documents if note.id.startswith("ehr-")]
        self.charts += [note.text for chart in Corpus.load(SHIPPED_CORPUS).charts for note in chart.notes]

    def times(self) -> Iterator[Row]:
        yield from self._speeds("times", "openmed")

    def timexy(self) -> Iterator[Row]:
        yield from self._speeds("times", "timexy")

    def whole(self) -> Iterator[Row]:
        yield from self._speeds("whole", "spacy")

    def medspacy(self) -> Iterator[Row]:
        yield from self._speeds("whole", "medspacy")

    def jobs(self) -> Iterator[Row]:
        one, two = (self.bench.net(program, self.notes) for program in ("whole", "two jobs"))
        same = "the same" if self.bench.output("whole") == self.bench.output("two jobs") else "DIFFERENT"
        figures = f"{two.wall:.1f} s against {one.wall:.1f} s; {same} output; {two.memory:.0f} MB a worker"
        yield "speed of `--jobs 2` against `--jobs 1`", _ratios(one, two)[0], "", figures

    def start(self) -> Iterator[Row]:
        for program, peer in (("times", "openmed"), ("whole", "spacy")):
            theirs, measure = self.bench.cost(peer), f"start-up of {NAMES[program]} against {NAMES.get(peer, peer)}"
            yield _comparison(measure, self.bench.cost(program), theirs)
            yield _comparison("the same, with an empty cache", self.bench.first_start(program), theirs)

    def many(self) -> Iterator[Row]:
        for program, few, many in (("times", self.notes, self.notes * 10), ("whole", self.notes[::10], self.notes)):
            small, large = self.bench.net_in_turns((program, few), (program, many))
            measure = f"{len(many):,} notes against {len(few):,}, {NAMES[program]}"
            yield _comparison(measure, large, small)

    def long(self) -> Iterator[Row]:
        for program, size in (("times", 100_000 // self.shrink), ("whole", 50_000 // self.shrink)):
            # The same text ten times over, so that the two notes differ in nothing but length.
            text = "\n\n".join(self.notes)[:size]
            yield self._growth(f"a note of {10 * size:,} characters", program, text, text * 10)

    def awkward(self) -> Iterator[Row]:
        count = 5_000 // self.shrink
        for name, write in AWKWARD_NOTES.items():
            yield self._growth(f"{count:,} {name}", "whole", write(count // 10), write(count))

    def training(self) -> Iterator[Row]:
        documents = _records(self.data / "e3c-train.jsonl")[:: self.shrink]
        parsing, once = self.bench.net("spacy", [it["text"] for it in documents]), self._train(documents, 1)
        yield _comparison("training on e3c-train against parsing it", once, parsing)
        yield _comparison("training on ten times as much", self._train(documents, 10), once)

    def _speeds(self, program: str, peer: str) -> Iterator[Row]:
        for kind, notes in (("prose", self.notes), ("EHR-style notes", self.charts)):
            ours, theirs = self.bench.net_in_turns((program, notes), (peer, notes))
            words = sum(len(text.split()) for text in notes)
            rates = f"{words / ours.wall:,.0f} words a second against {words / theirs.wall:,.0f}"
            measure = f"speed of {NAMES[program]} against {NAMES.get(peer, peer)}, on {kind}"
            yield measure, *_ratios(theirs, ours), f"{rates}; {_memories(ours, theirs)}"

    def _growth(self, what: str, program: str, short: str, long: str) -> Row:
        small, large = self.bench.net_in_turns((program, [short]), (program, [long]))
        return _comparison(f"{what} against a tenth of it, {NAMES[program]}", large, small)

    def _train(self, documents: Sequence[dict[str, Any]], copies: int) -> Cost:
        corpus = self.bench.folder / "corpus.jsonl"
        with corpus.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                # A last line of its own keeps each copy out of the cache of parses.
                marked = (it | {"id": f"{it['id']}-{copy}", "text": f"{it['text']}\nCopy {copy}."} for it in documents)
                file.writelines(json.dumps(it) + "\n" for it in marked)
        return self.bench.run(our_command("train", corpus, "-o", self.bench.folder / "model"), cached=False)


def _records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _ratios(one: Cost, other: Cost) -> tuple[str, str]:
    return f"{one.wall / other.wall:.2f}", f"{one.cpu / other.cpu:.2f}"


def _memories(one: Cost, other: Cost) -> str:
    return f"{one.memory:,.0f} MB against {other.memory:,.0f}"


def _comparison(measure: str, one: Cost, other: Cost) -> Row:
    return measure, *_ratios(one, other), f"{one.wall:.2f} s against {other.wall:.2f}; {_memories(one, other)}"


def _environment(text: str) -> tuple[str, Path]:
    peer, _, folder = text.partition("=")
    if peer not in REQUIREMENTS or not (Path(folder) / "bin" / "python").exists():
        raise argparse.ArgumentTypeError(f"give one of {', '.join(REQUIREMENTS)}, then = and a virtual environment")
    return peer, Path(folder)


def main() -> None:
    """Print each row as soon as it is measured."""
    groups = [name for name in vars(Rows) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with mtsamples.jsonl and e3c-train.jsonl")
    parser.add_argument("--quick", action="store_true", help="a fifth of each input, and one run of each command")
    parser.add_argument("--rows", nargs="+", choices=groups, default=groups, help="measure only these")
    parser.add_argument(
        "--env", type=_environment, action="append", default=[], metavar="PEER=FOLDER", help="use this environment"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), dict(arguments.env), repeats=1 if arguments.quick else 5)
        rows = Rows(bench, arguments.data, shrink=5 if arguments.quick else 1)
        machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
        print(f"{machine}, Python {platform.python_version()}, {len(rows.notes)} notes.\n")
        print("| Measure | Ratio, wall | Ratio, CPU | Wall time and peak memory |\n|" + " --- |" * 4)
        for group in arguments.rows:
            for row in getattr(rows, group)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
