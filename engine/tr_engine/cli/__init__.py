"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments) -> exit status`."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from tr_engine.errors import TrEngineError, unexpected
from tr_engine.support.display import for_terminal
from tr_engine.support.garbage import rarely_collected

COMMANDS = {
    "annotate": "find the times, events, links and timeline of notes",
    "timeline": "merge the notes of each patient into one checked history",
    "rank": "measure the rules on a corpus",
    "check": "report mistakes and lint in rules",
    "test": "run the examples inside rules",
    "explain": "say why an answer was given, or why a rule did not apply",
    "suggest": "propose new rules from the cases that go wrong",
    "train": "fit a model to a corpus",
    "evaluate": "score a model on a corpus, and print the papers' tables",
    "convert": "move documents between formats",
    "init": "start a pack of your own rules, on top of the shipped ones",
    "upgrade": "turn a pack from an earlier release into its edits, on top of the shipped rules",
    "setup": "fetch a parser other than the shipped one",
    "clear-cache": "delete cached parses and results",
    "lsp": "run the language server for editors",
}


@rarely_collected()
def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    try:
        arguments = _parser(words[0]).parse_args(words)
        for plugin in arguments.plugin:
            import_module("tr_engine.plugins").load_plugin(plugin)
        status = _run(arguments)
        sys.stdout.flush()
    except TrEngineError as error:
        print(error, file=sys.stderr)
        return 1
    except BrokenPipeError:
        # Python would complain again when it flushes standard output on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        print(for_terminal(cause), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _run(arguments: argparse.Namespace) -> int:
    try:
        return int(arguments.run(arguments))
    except (TrEngineError, OSError):
        raise
    except Exception as error:
        import traceback

        # The frames show only our source, where Python's own report would add the message.
        traceback.print_tb(error.__traceback__)
        raise unexpected(error, "tr-engine") from None


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tr-engine", description="Dates, events and timelines from clinical notes.")
    if chosen not in COMMANDS:  # reading the version is slow
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"tr-engine {version('tr-engine')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        # Only the chosen command is imported, so that start-up stays quick.
        if name == chosen:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.add_argument("--plugin", action="append", default=[], help="a module that adds facts or tasks")
            command.set_defaults(run=module.run)
    return parser
