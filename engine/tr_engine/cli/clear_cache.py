"""`tr-engine clear-cache`."""

from argparse import ArgumentParser, Namespace

from tr_engine.locations import cache_folder
from tr_engine.support import cache


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The cache holds words of the corpora that were ranked, trained or evaluated on."


def run(arguments: Namespace) -> int:
    print(f"deleted {cache.clear()} entries from {cache_folder()}")
    return 0
