"""`tr-engine timeline`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tr_engine.batch.destination import Destination
from tr_engine.batch.guard import Inputs
from tr_engine.batch.patients import PatientBatch
from tr_engine.cli import options
from tr_engine.errors import TrEngineError
from tr_engine.formats.writing import StreamWriter
from tr_engine.patients import records
from tr_engine.patients.corrections import read_corrections

FORMATS = ("jsonl",)
_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl"}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_batch_arguments(parser, FORMATS, "patients")
    parser.add_argument("--patient", metavar="ID", help="the patient of the notes that name none")
    parser.add_argument("--corrections", type=Path, metavar="FILE", help="a table of patient, item and date to pin")
    options.add_date_option(parser)
    options.add_jobs_option(parser)
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    destination = _destination(arguments.format, arguments.output)
    date = options.given_date(arguments)
    engine = options.load_engine(arguments, only="timeline")
    inputs = Inputs(arguments.inputs, options.read_options(arguments, engine.runtime.pack))
    corrections = {}
    if arguments.corrections:
        Inputs([arguments.corrections], inputs.options).check_file(destination.path)
        corrections = read_corrections(arguments.corrections, inputs.options)
    writer = _writer(destination)
    return PatientBatch(
        inputs, destination, engine, date, arguments.jobs, arguments.resume, writer, corrections, arguments.patient
    ).run()


def _destination(name: str | None, written: str | None) -> Destination:
    """The format that is named, else the one that the path's suffix shows, else the first."""
    path = None if written in (None, "-") else Path(str(written))
    suffix = path.suffix.lower() if path else ""
    if name is None and suffix and suffix not in _BY_SUFFIX:
        raise TrEngineError(f"{path}: this name shows no format; give --format, or use {', '.join(_BY_SUFFIX)}")
    if path and (path.is_dir() or str(written).endswith("/")):
        raise TrEngineError(f"{path}: this is a folder; name a file")
    return Destination(name or _BY_SUFFIX.get(suffix, FORMATS[0]), path)


def _writer(destination: Destination) -> StreamWriter:
    return StreamWriter(records.render)
