"""`tr-engine evaluate`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from tr_engine.cascade.corpora import Corpus
from tr_engine.cli import options
from tr_engine.errors import TrEngineError
from tr_engine.evaluation.report import only_times
from tr_engine.evaluation.score_tables import as_json, score_tables
from tr_engine.evaluation.splits import Split
from tr_engine.evaluation.tables import Table, print_tables
from tr_engine.evaluation.timelines import timeline_table
from tr_engine.pack import Pack
from tr_engine.patients.sources import labelled
from tr_engine.relations.settings import CHOICES, LinkSettings

#: The tables that each option serves.
_TABLE_OPTIONS = {
    "train": ("times", "relations"),
    "folds": ("times", "relations"),
    "against": ("times",),
    "identifier": ("relations",),
    "candidates": ("relations",),
}
_FURTHER = """The papers' tables retrain the classifiers, and take a few minutes. Add
  --tables times       for Sun, Rumshisky and Uzuner's Tables 1 to 4
  --tables relations   for D'Souza and Ng's Tables 3 and 4
with --train CORPUS for a fixed split, or without it to cross-validate."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a labelled file or folder")
    parser.add_argument("--format", choices=("table", "json", "markdown"), default="table", help="default: table")
    options.add_corrections_option(parser, "to score the timelines of CORPUS against")
    group = parser.add_argument_group("the papers' tables")
    group.add_argument("--tables", choices=("times", "relations"), help="retrain, and print one paper's tables")
    group.add_argument("--train", type=Path, metavar="CORPUS", help="train on this (default: cross-validate)")
    group.add_argument("--folds", type=_fold_count, metavar="N", help="default: 10 for times, 5 for relations")
    group.add_argument("--against", type=Path, metavar="MODEL", help="times: test this model against --model")
    for name in ("identifier", "candidates"):
        group.add_argument(
            f"--{name}", choices=CHOICES[name], help=f"relations; default: {getattr(LinkSettings, name)}"
        )
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    for name, tables in _TABLE_OPTIONS.items():
        if getattr(arguments, name) and arguments.tables not in tables:
            raise TrEngineError(f"--{name} goes with {' or '.join(f'--tables {it}' for it in tables)}")
    pack = Pack.load(arguments.rules)
    reading = options.read_options(arguments, pack)
    corpus = Corpus.load(arguments.corpus, reading)
    if arguments.corrections:
        [corpus] = labelled([corpus], arguments.corrections, reading)
    if arguments.corrections or not corpus.documents:
        table = timeline_table(options.load_engine(arguments, only="timeline", pack=pack).runtime, corpus.charts)
        _print([table], {"tables": [table.as_json()]}, arguments.format)
        return 0
    if arguments.tables:
        split = Split(corpus, Corpus.load(arguments.train, reading) if arguments.train else None)
        made = (_time_tables if arguments.tables == "times" else _relation_tables)(arguments, pack, split)
        _print(made, {"tables": [table.as_json() for table in made]}, arguments.format)
        return 0
    engine = options.load_engine(arguments, only="times" if only_times(corpus.documents) else None, pack=pack)
    evaluation = engine.evaluate(corpus)
    _print(score_tables(evaluation), as_json(evaluation), arguments.format)
    if arguments.format == "table":
        print(_FURTHER)
    return 0


def _time_tables(arguments: Namespace, pack: Pack, split: Split) -> list[Table]:
    from tr_engine.evaluation.time_tables import FOLDS, time_tables

    runtime, against = options.load_engine(arguments, only="times", pack=pack).runtime, None
    if arguments.against:
        other = Namespace(**vars(arguments) | {"model": arguments.against})
        against = options.load_engine(other, only="times", pack=pack).runtime
    return time_tables(runtime, split, against=against, folds=arguments.folds or FOLDS, progress=_report)


def _relation_tables(arguments: Namespace, pack: Pack, split: Split) -> list[Table]:
    from tr_engine.evaluation.relation_tables import FOLDS, relation_tables

    # The experiment measures the link rules itself.
    runtime = options.load_engine(arguments, measure=False, pack=pack).runtime
    settings = LinkSettings.read({name: value for name, value in vars(arguments).items() if value})
    return relation_tables(runtime, split, settings=settings, folds=arguments.folds or FOLDS, progress=_report)


def _print(tables: Sequence[Table], data: object, form: str) -> None:
    if form == "json":
        print(json.dumps(data, indent=1, ensure_ascii=False))
    elif form == "markdown":
        print("\n\n".join(table.as_markdown() for table in tables))
    else:
        print_tables(tables, Console())


def _report(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def _fold_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise ArgumentTypeError("give a whole number, 2 or more")
    return int(text)
