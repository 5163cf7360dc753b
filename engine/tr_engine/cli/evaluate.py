"""`tr-engine evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console

from tr_engine.cli import options
from tr_engine.corpora import Corpus
from tr_engine.evaluation.report import only_times
from tr_engine.evaluation.score_tables import as_json, score_tables
from tr_engine.evaluation.tables import print_tables


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a labelled file or folder")
    parser.add_argument("--format", choices=("table", "json", "markdown"), default="table", help="default: table")
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    reading = options.read_options(arguments, options.load_engine(arguments, only="times", measure=False))
    corpus = Corpus.load(arguments.corpus, reading)
    engine = options.load_engine(arguments, only="times" if only_times(corpus.documents) else None)
    evaluation = engine.evaluate(corpus)
    if arguments.format == "json":
        print(json.dumps(as_json(evaluation), indent=1, ensure_ascii=False))
    elif arguments.format == "markdown":
        print("\n\n".join(table.as_markdown() for table in score_tables(evaluation)))
    else:
        print_tables(score_tables(evaluation), Console())
    return 0
