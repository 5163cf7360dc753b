"""Options that several commands share."""

import datetime
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from tr_engine.engine import Engine
from tr_engine.formats import INPUT_FORMATS, ReadOptions
from tr_engine.formats.dates import parse_date
from tr_engine.formats.writing import FILE_FORMATS
from tr_engine.locations import SHIPPED_CORPUS, shipped_or
from tr_engine.pack import Pack
from tr_engine.views.note_formats import STREAM_FORMATS

_RULES_HELP = "a folder of .tr files; several stack in order (default: the shipped rules)"


def add_rules_argument(parser: ArgumentParser) -> None:
    """The folder of rules, for commands that are about rules."""
    parser.add_argument("rules", nargs="*", type=Path, action="extend", help=_RULES_HELP)
    parser.add_argument("--rules", type=Path, action="append", default=[], metavar="DIR", help="the same")


def add_rule_filters(parser: ArgumentParser) -> None:
    """`--file` and `--rule`, which pick the rules to report on."""
    parser.add_argument("--file", action="append", default=[], metavar="TEXT", help="only files with this in the path")
    parser.add_argument("--rule", action="append", default=[], metavar="NAME", help="only this rule; * is any text")


def add_batch_arguments(
    parser: ArgumentParser, formats: Sequence[str] = (*STREAM_FORMATS, *FILE_FORMATS), records: str = "notes"
) -> None:
    """The inputs and the output, for commands that write documents."""
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="a file, a folder, or - for a pipe")
    parser.add_argument("-o", "--output", metavar="OUT", help="a file or folder (default: standard output)")
    parser.add_argument("--format", choices=formats, help="by default OUT's suffix tells")
    parser.add_argument("--resume", action="store_true", help=f"keep the {records} that OUT has, and add the rest")
    parser.add_argument("--details", action="store_true", help="in a table, add the reasons, times, links and rules")


def add_corrections_option(parser: ArgumentParser, purpose: str) -> None:
    """`--corrections`, a reviewer's table."""
    text = f"a table of patient, item and date, {purpose}"
    parser.add_argument("--corrections", type=Path, metavar="FILE", help=text)


def add_jobs_option(parser: ArgumentParser) -> None:
    """`--jobs`, the number of processes."""
    parser.add_argument("--jobs", type=_jobs, default=1, metavar="N", help="worker processes; 0 is one for each core")


def _jobs(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a number of processes, or 0 for one on each core")
    return int(text) or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def add_engine_options(parser: ArgumentParser, *, rules: bool = True) -> None:
    """The options that `load_engine` reads. Pass `rules=False` beside `add_rules_argument`."""
    group = parser.add_argument_group("engine")
    if rules:
        group.add_argument("--rules", type=Path, action="append", metavar="DIR", help=_RULES_HELP)
    group.add_argument("--model", type=Path, metavar="DIR", help="a folder made by train (default: the shipped model)")
    group.add_argument("--profile", default="clinical", help="clinical (default), news or narrative")
    group.add_argument("--parser", help="spacy or stanza, with :PACKAGE or :FOLDER to pick its model")
    group.add_argument("--vocabulary", type=Path, metavar="DIR", help="OMOP tables, from which events get codes")
    add_day_first_option(parser)


def add_day_first_option(parser: ArgumentParser) -> None:
    """The order of day and month, in notes and in a column of dates alike."""
    parser.add_argument("--day-first", action="store_true", default=None, help="read 03/04 as 3 April")


def add_date_option(parser: ArgumentParser) -> None:
    """`--date`, which `given_date` reads."""
    parser.add_argument("--date", metavar="YYYY-MM-DD", help="the day of writing, for notes that have none")


def add_input_options(parser: ArgumentParser) -> None:
    """The options that `read_options` reads."""
    group = parser.add_argument_group("input")
    group.add_argument("--input-format", choices=INPUT_FORMATS, help="by default each file's name and content tell")
    group.add_argument("--text-column", metavar="NAME", help="the column or JSON key of the notes (default: text)")
    group.add_argument("--id-column", metavar="NAME", help="the column or key of ids (default: id)")
    group.add_argument("--date-column", metavar="NAME", help="the column or key of days of writing (default: date)")
    group.add_argument("--patient-column", metavar="NAME", help="the column or key of patients (default: patient)")
    group.add_argument("--date-format", metavar="LAYOUT", help="that column's layout, such as %%d/%%m/%%Y")
    group.add_argument("--verbatim", action="store_true", help="leave HTML, RTF and coded line breaks in the text")
    group.add_argument("--mapping", type=Path, metavar="FILE", help="label mappings that replace the shipped ones")


def corpus_path(name: str) -> Path:
    """The corpus that an argument names."""
    return shipped_or(name, SHIPPED_CORPUS)


def given_date(arguments: Namespace) -> datetime.date | None:
    """The day that `--date` names."""
    order = ReadOptions(day_first=bool(arguments.day_first)).date_order
    return None if arguments.date is None else parse_date(arguments.date, "--date", order=order)


def read_options(arguments: Namespace, pack: Pack | None = None) -> ReadOptions:
    """How to read the input. With a pack, labels that it lacks are refused."""
    return ReadOptions(
        format=arguments.input_format,
        text_column=arguments.text_column,
        id_column=arguments.id_column,
        date_column=arguments.date_column,
        patient_column=arguments.patient_column,
        date_format=arguments.date_format,
        day_first=bool(arguments.day_first),
        verbatim=arguments.verbatim,
        mapping=arguments.mapping,
        relations=tuple(pack.settings.relations) if pack else None,
        event_types=tuple(pack.settings.event_types) if pack else None,
    )


def load_engine(
    arguments: Namespace, *, only: str | None = None, measure: bool = True, pack: Pack | None = None
) -> Engine:
    """The engine that the options ask for. The parser's model is fetched if this is its first use."""
    choices = {name: getattr(arguments, name) for name in ("profile", "parser", "day_first", "vocabulary")}
    engine = Engine.load(pack or arguments.rules, arguments.model, only=only, measure=False, **choices)
    parser = engine.runtime.parser
    if engine.needs_parser and parser and not parser.installed():
        from tr_engine.analysis.installing import install_parser

        install_parser(arguments.parser or "spacy")
    if measure:
        engine.measure_edits()
    return engine
