"""`tr-engine rank`."""

import json
from argparse import ArgumentParser, Namespace
from itertools import groupby
from pathlib import Path

from tr_engine.cli import options
from tr_engine.corpora import Corpus
from tr_engine.evaluation.ranking import rank
from tr_engine.tasks.registry import all_tasks


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)
    parser.add_argument("--corpus", action="append", type=Path, metavar="PATH", help="default: the pack's corpus")
    parser.add_argument("--task", action="append", choices=[it.name for it in all_tasks()], help="this task only")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    options.add_engine_options(parser, rules=False)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    engine = options.load_engine(arguments, measure=False)
    reading = options.read_options(arguments, engine)
    corpora = [Corpus.load(path, reading) for path in arguments.corpus or [engine.runtime.pack.corpus]]
    rows = rank(engine.runtime, corpora, [it for it in all_tasks() if it.name in (arguments.task or [it.name])])
    if arguments.format == "json":
        records = [
            {"name": it.rule.name, "task": it.task, "file": it.rule.file.name, "line": it.rule.line}
            | {"applied": it.tally.applied, "correct": it.tally.correct, "accuracy": it.tally.accuracy}
            | {"active": it.active}
            for it in rows
        ]
        print(json.dumps({"rules": records}))
        return 0
    for task, group in groupby(rows, lambda it: it.task):
        print(f"\n{task:<42}{'right':>6}{'cases':>7}{'accuracy':>10}  status")
        for it in group:
            accuracy = "no data" if it.tally.accuracy is None else f"{it.tally.accuracy:.0%}"
            print(f"  {it.rule.name:<40}{it.tally.correct:>6}{it.tally.applied:>7}{accuracy:>10}  {it.status}")
    return 0
