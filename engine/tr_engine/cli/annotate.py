"""`tr-engine annotate`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from tr_engine import formats
from tr_engine.cli import options
from tr_engine.errors import InputError
from tr_engine.formats.dates import parse_date
from tr_engine.formats.writing import stream_writer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT")
    parser.add_argument("--format", choices=["jsonl"], default="jsonl")
    parser.add_argument("--date", metavar="YYYY-MM-DD", help="the day of writing, for notes that have none")
    parser.add_argument("--only", choices=["times", "events", "relations"], help="stop after this stage")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    date = parse_date(arguments.date, "--date") if arguments.date else None
    engine = options.load_engine(arguments, only=arguments.only)
    writer, status = stream_writer(arguments.format), 0
    with arguments.output.open("w", encoding="utf-8") if arguments.output else nullcontext(sys.stdout) as output:
        for result in formats.read(arguments.inputs, options.read_options(arguments, engine)):
            if isinstance(result, InputError):
                print(result, file=sys.stderr)
                status = 1
            else:
                output.write(writer.render(engine.annotate(result, date)))
    return status
