"""`tr-engine lsp`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from tr_engine.cascade.model import Model
from tr_engine.workbench.editing.server import build_server


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="whose figures to show (default: the shipped model)")
    # Some editors add this of their own accord.
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)


def run(arguments: Namespace) -> int:
    build_server(Model.load(arguments.model)).start_io()
    return 0
