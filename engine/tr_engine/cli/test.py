"""`tr-engine test`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tr_engine.cli import options
from tr_engine.tasks.examples import run_examples


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)
    parser.add_argument("--file", default="", help="only rules in files whose path holds this text")
    options.add_engine_options(parser, rules=False)


def run(arguments: Namespace) -> int:
    runtime = options.load_engine(arguments, measure=False).runtime
    counts: Counter[str] = Counter()
    for result in run_examples(runtime, [it for it in runtime.pack.rules() if arguments.file in it.file.name]):
        counts[result.status] += 1
        if result.status == "failed":
            print(result.rule.file.mistake(result.example.at, f"{result.rule.name}: {result.reason}"))
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] else 0
