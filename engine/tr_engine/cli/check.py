"""`tr-engine check`."""

import sys
from argparse import ArgumentParser, Namespace

from tr_engine.cli import options
from tr_engine.language.source import WARNING
from tr_engine.pack import Pack
from tr_engine.support.display import counted
from tr_engine.workbench.lint import review
from tr_engine.workbench.reference import declared_words


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def run(arguments: Namespace) -> int:
    declared_words()  # so that the pack is checked for every list that the engine reads
    pack = Pack.read(arguments.rules)
    found = review(pack)
    for mistake in found:
        print(mistake, file=sys.stderr)
    warnings = sum(it.severity == WARNING for it in found)
    errors = len(found) - warnings
    rules, files = _counted(len(pack.rules()), "rule"), _counted(len(pack.files), "file")
    print(f"{rules} in {files}: {_counted(errors, 'mistake')}, {_counted(warnings, 'warning')}")
    return 1 if errors or (warnings and arguments.strict) else 0


def _counted(count: int, noun: str) -> str:
    return counted(count, noun) if count else f"no {noun}s"
