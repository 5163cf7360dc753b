"""`tr-engine rank`."""

import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tr_engine.batch.guard import Inputs
from tr_engine.cli import options, ranking_options
from tr_engine.errors import TrEngineError
from tr_engine.evaluation.ranking import Ranking
from tr_engine.evaluation.ranking.comparison import Change, compare
from tr_engine.pack import Pack
from tr_engine.support.display import wants_colour
from tr_engine.support.files import write_atomically
from tr_engine.workbench.rank_report.data import changes_record, ranking_record
from tr_engine.workbench.rank_report.text import TextReport
from tr_engine.workbench.selection import Selection

_CASES_SHOWN = 10
_SUFFIXES = {".json": "json", ".html": "html", ".htm": "html"}


def add_arguments(parser: ArgumentParser) -> None:
    ranking_options.add_arguments(parser)
    options.add_rule_filters(parser)
    parser.add_argument("--format", choices=("table", "json", "html"), help="default: table, or as OUT's suffix tells")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="a file (default: standard output)")
    parser.add_argument("--all", action="store_true", help="show every rule and case, however many there are")
    parser.add_argument("--against", type=Path, metavar="OLD_RULES", help="list what changed; fail if an answer broke")
    parser.add_argument("--allow-broken", type=int, default=0, metavar="N", help="with --against, pass up to N")
    parser.add_argument("--no-svm", action="store_true", help="skip the comparison with the SVM, for a quick first run")
    parser.add_argument("--watch", action="store_true", help="rank again whenever a rule file is saved")


def run(arguments: Namespace) -> int:
    if (output := arguments.output) and (output.is_dir() or not output.parent.is_dir()):
        raise TrEngineError(f"{output}: name a file in a folder that exists")
    if output and output.exists() and output.suffix.lower() not in (*_SUFFIXES, ".txt"):
        raise TrEngineError(f"{output}: this exists and is no report; name a new file, or one ending in .html or .json")
    if output and not arguments.format and output.suffix.lower() not in (*_SUFFIXES, ".txt", ""):
        raise TrEngineError(f"{output}: this name shows no format; give --format, or use .txt, .json or .html")
    if arguments.watch:
        from tr_engine.workbench.watch import watch

        return watch(arguments.rules, lambda: _rank(arguments))
    return _rank(arguments)


def _rank(arguments: Namespace) -> int:
    selection = Selection(arguments.task, arguments.file, arguments.rule)
    packs = [Pack.load(arguments.rules), *([Pack.load(arguments.against)] if arguments.against else [])]
    if arguments.output:
        Inputs(arguments.corpus or packs[0].corpora, options.read_options(arguments)).check_file(arguments.output)
    tasks = selection.task_names(*packs)
    ranking, *old = ranking_options.rank(arguments, packs, tasks, svm=not arguments.no_svm)
    changes = None
    if old:
        names = {rule.name for pack in packs for rule in pack.rules() if selection.has(rule)}
        changes = [it for it in compare(old[0], ranking) if {it.case.decided_by, it.was_decided_by} & names]
    report = _render(arguments, ranking, selection, changes)
    if arguments.output:
        # A report may quote the corpus.
        write_atomically(arguments.output, report.encode("utf-8", "backslashreplace"), mode=0o600)
    else:
        sys.stdout.write(report)
    return int(sum(not change.mended for change in changes or ()) > arguments.allow_broken)


def _render(arguments: Namespace, ranking: Ranking, selection: Selection, changes: list[Change] | None) -> str:
    chosen = arguments.format or (arguments.output and _SUFFIXES.get(arguments.output.suffix.lower()))
    cases = None if arguments.all else _CASES_SHOWN
    if chosen == "html":
        from tr_engine.workbench.rank_report.page import render_page

        return render_page(ranking, selection, changes, cases)
    if chosen == "json":
        record = ranking_record(ranking, selection, None if selection.rules else 0)
        return json.dumps(record | ({} if changes is None else changes_record(changes)), indent=1) + "\n"
    on_screen = sys.stdout.isatty() and not arguments.output
    text = TextReport(
        width=max(40, min(120, shutil.get_terminal_size().columns)) if on_screen else 80,
        colour=on_screen and wants_colour(),
        brief=on_screen and not arguments.all and selection == Selection([], [], []),
        cases=cases,
    )
    if changes is None:
        text.add_ranking(ranking, selection)
    else:
        text.add_changes(changes, str(arguments.against))
    return str(text)
