"""`tr-engine check`."""

from argparse import ArgumentParser, Namespace

from tr_engine.cli import options
from tr_engine.pack import Pack


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)


def run(arguments: Namespace) -> int:
    pack = Pack.load(arguments.rules)
    print(f"{len(pack.rules())} rules in {len(pack.files)} files, no mistakes")
    return 0
