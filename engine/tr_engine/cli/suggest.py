"""`tr-engine suggest`."""

from argparse import ArgumentParser, Namespace

from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.task import Task
from tr_engine.cli import ranking_options
from tr_engine.errors import TrEngineError
from tr_engine.pack import Pack
from tr_engine.support.notices import notify
from tr_engine.workbench.suggestions import rule_file, suggest


def add_arguments(parser: ArgumentParser) -> None:
    ranking_options.add_arguments(parser)
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="the most rules for a task (default: 10)")
    parser.add_argument("--examples", action="store_true", help="give each rule an example, quoted from the corpus")


def run(arguments: Namespace) -> int:
    choices = [task.name for task in all_tasks() if isinstance(task, Task)]
    if other := next((name for name in arguments.task if name not in choices), None):
        raise TrEngineError(f"no rules can be suggested for {other}; use one of {', '.join(choices)}")
    (ranking,) = ranking_options.rank(arguments, [Pack.load(arguments.rules)], arguments.task or choices)
    suggestions = [it for report in ranking.tasks for it in suggest(report, arguments.limit)]
    if suggestions:
        print(rule_file(ranking, suggestions, arguments.examples), end="")
    else:
        notify("no rule held up on held-out documents; a corpus with more labelled documents may give some")
    return 0
