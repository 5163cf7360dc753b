"""`tr-engine setup`."""

from argparse import ArgumentParser, Namespace

from tr_engine.analysis.installing import install_parser
from tr_engine.support.notices import notify


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--parser", default="spacy", help="spacy (default) or stanza, with :PACKAGE to pick its model")


def run(arguments: Namespace) -> int:
    notify(f"{install_parser(arguments.parser).name} is ready")
    return 0
