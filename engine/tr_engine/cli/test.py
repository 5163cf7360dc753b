"""`tr-engine test`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tr_engine.cascade.examples import run_examples
from tr_engine.cascade.registry import task_of
from tr_engine.cli import options
from tr_engine.pack import Pack
from tr_engine.stages import last_stage
from tr_engine.workbench.selection import Selection
from tr_engine.workbench.testing import remarks
from tr_engine.workbench.watch import watch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)
    options.add_rule_filters(parser)
    parser.add_argument("--todo", action="store_true", help="say why each todo still fails")
    parser.add_argument("--watch", action="store_true", help="run again whenever a rule file is saved")
    options.add_engine_options(parser, rules=False)


def run(arguments: Namespace) -> int:
    return watch(arguments.rules, lambda: _test(arguments)) if arguments.watch else _test(arguments)


def _test(arguments: Namespace) -> int:
    pack = Pack.load(arguments.rules)
    rules = Selection(files=arguments.file, rules=arguments.rule).rules_in(pack)
    runtime = options.load_engine(arguments, only=last_stage(map(task_of, rules)), measure=False, pack=pack).runtime
    counts: Counter[str] = Counter()
    for result in run_examples(runtime, rules):
        counts[result.status] += 1
        for remark in remarks(runtime, result, todos=arguments.todo):
            print(remark)
    others = {"todo": "still to do", "done": "to do and now passing", "skipped": "skipped for a missing layer"}
    if listed := [f"{counts[status]} {words}" for status, words in others.items() if counts[status]]:
        print(", ".join(listed))
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] else 0
