"""`tr-engine test`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tr_engine.cascade.measuring import renew
from tr_engine.cascade.registry import all_tasks, task_of
from tr_engine.cli import options
from tr_engine.evaluation.ranking.ownership import own_rules
from tr_engine.language.source import WARNING
from tr_engine.pack import Pack
from tr_engine.stages import last_stage, stage_number
from tr_engine.workbench.runs import Runner
from tr_engine.workbench.selection import Selection
from tr_engine.workbench.testing import Aside, try_example
from tr_engine.workbench.watch import watch


def add_arguments(parser: ArgumentParser) -> None:
    options.add_rules_argument(parser)
    options.add_rule_filters(parser)
    parser.add_argument("--own", action="store_true", help="leave out the examples of shipped rules")
    parser.add_argument("--all", action="store_true", help="list each shipped rule that does not decide its example")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--todo", action="store_true", help="say why each todo still fails")
    parser.add_argument("--watch", action="store_true", help="run again whenever a rule file is saved")
    options.add_engine_options(parser, rules=False)


def run(arguments: Namespace) -> int:
    return watch(arguments.rules, lambda: _test(arguments)) if arguments.watch else _test(arguments)


def _test(arguments: Namespace) -> int:
    pack = Pack.load(arguments.rules)
    own, rules = own_rules(pack), Selection(files=arguments.file, rules=arguments.rule).rules_in(pack)
    rules = [rule for rule in rules if rule in own] + [rule for rule in rules if rule not in own and not arguments.own]
    tasks = list(map(task_of, rules))
    runner = Runner.of(options.load_engine(arguments, only=last_stage(tasks), measure=False, pack=pack).runtime)
    runner.usable(rules)  # one notice for all that are switched off
    renew(
        runner, [it for it in all_tasks() if stage_number(it) <= max(map(stage_number, tasks), default=0)], quiet=True
    )
    counts: Counter[str] = Counter()
    for rule, example in ((it, example) for it in rules for example in it.examples):
        status, remark, aside = try_example(runner, rule, example, is_own=rule in own)
        counts[status] += 1
        if aside and not (arguments.all or arguments.rule):
            counts[aside] += 1
        elif remark and (status != "todo" or arguments.todo):
            counts[WARNING] += remark.severity == WARNING
            print(remark, flush=True)
    if asides := [f"  {counts[aside]} {aside}" for aside in Aside if counts[aside]]:
        print("Some examples fit a shipped rule that does not decide them (--all lists them):", *asides, sep="\n")
    others = {"todo": "still to do", "done": "to do and now passing", "skipped": "skipped for a missing layer"}
    if listed := [f"{counts[status]} {words}" for status, words in others.items() if counts[status]]:
        print(", ".join(listed))
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or (arguments.strict and counts[WARNING]) else 0
