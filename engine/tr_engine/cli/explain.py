"""`tr-engine explain`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace

from tr_engine import formats
from tr_engine.cascade.examples import marked_document
from tr_engine.cascade.registry import all_tasks, task_of
from tr_engine.cascade.task import Place
from tr_engine.chart import Chart
from tr_engine.cli import options
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.dates import unless_placeholder
from tr_engine.formats.inline import MarkupError
from tr_engine.language.tokens import plain
from tr_engine.pack import Pack
from tr_engine.patients.stage import PatientStage
from tr_engine.stages import last_stage
from tr_engine.support.display import for_terminal
from tr_engine.workbench.explaining import explain
from tr_engine.workbench.selection import Selection


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="a sentence, with [brackets] round a span or pair; a file; or -")
    parser.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="WORDS",
        help="pick a span by its words, or as START:END; twice for a pair",
    )
    parser.add_argument("--id", help="the document to explain, in a file that holds several")
    parser.add_argument("--patient", metavar="ID", help="explain how all of this patient's notes in a file are merged")
    parser.add_argument("--rule", metavar="NAME", help="say only what became of this rule")
    parser.add_argument("--task", action="append", default=[], metavar="NAME", help="explain this task only")
    parser.add_argument("--want", metavar="ANSWER", help="draft a rule that gives this label, value or KEY=VALUE")
    options.add_date_option(parser)
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    pack = Pack.load(arguments.rules)
    rules = Selection(rules=[arguments.rule]).rules_in(pack) if arguments.rule else []
    names = Selection(tasks=arguments.task).task_names(pack) if arguments.task else []
    tasks = [task for task in all_tasks() if task.name in names]
    document, marks = _read(arguments)
    if Chart.within(document) and not (tasks or rules):
        tasks = list(PatientStage.tasks)
    document.date = unless_placeholder(document.date) or options.given_date(arguments)
    for number, words in enumerate(arguments.at, start=1):
        marks.append(_place(document.text, words, marks[-1][1] if marks else 0, number))
    engine = options.load_engine(arguments, only=last_stage([*tasks, *map(task_of, rules)]), pack=pack)
    if arguments.want:
        from tr_engine.workbench.drafting import draft

        print(for_terminal(draft(engine, document, marks, arguments.want, tasks)), end="")
    else:
        # On a terminal, a hundred facts would push the answer off the screen.
        print(for_terminal(explain(engine, document, marks, rules=rules, tasks=tasks, facts=not sys.stdout.isatty())))
    return 0


def _read(arguments: Namespace) -> tuple[Document, list[Place]]:
    text: str = arguments.text
    # Unlike Path.exists, this takes a sentence that is too long for a file's name.
    if not (text == "-" or os.path.exists(text) or re.fullmatch(r"[^\s\[]+\.[a-z]{3,5}", text)):  # noqa: PTH110
        try:
            return marked_document(text)
        except MarkupError as error:
            raise InputError(f"character {error.offset + 1} of the text: {error}") from None
    documents = formats.read_corpus([text], options.read_options(arguments))
    if arguments.patient:
        if not (notes := [it for it in documents if it.patient == arguments.patient]):
            raise InputError(f"{text}: no note is of the patient {arguments.patient}")
        return Document(arguments.patient, Chart.of(arguments.patient, notes).text), []
    chosen = [document for document in documents if arguments.id in (None, document.id)]
    if len(chosen) != 1:
        named = f" with the id {arguments.id}" if arguments.id else ""
        raise InputError(f"{text}: this holds {len(chosen)} documents{named}; pick one with --id")
    # Labels in the file would be kept, and then there would be no answer of the engine's to explain.
    return Document(chosen[0].id, chosen[0].text, chosen[0].date, day_first=chosen[0].day_first), []


def _place(text: str, words: str, after: int, number: int) -> Place:
    """Where these words next stand after an offset or, failing that, first stand."""
    offsets = re.fullmatch(r"(\d{1,9}):(\d{1,9})", words)
    spelt = re.compile(r"\s+".join(map(re.escape, plain(words).split())).join([r"(?<!\w)", r"(?!\w)"]), re.IGNORECASE)
    if words.strip() and (found := spelt.search(plain(text), after) or spelt.search(plain(text))):
        return found.span()
    if offsets and int(offsets[1]) < int(offsets[2]) <= len(text):
        return int(offsets[1]), int(offsets[2])
    raise InputError(f"--at number {number}: the note has no such words; give whole words, or START:END")
