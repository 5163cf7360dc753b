"""`tr-engine timeline`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tr_engine.batch.destination import Destination, format_and_path
from tr_engine.batch.guard import Inputs
from tr_engine.batch.patients import PatientBatch
from tr_engine.cli import options
from tr_engine.errors import TrEngineError, needs_extra
from tr_engine.patients import records
from tr_engine.patients.corrections import read_corrections
from tr_engine.support.display import for_terminal
from tr_engine.support.outputs import claimed
from tr_engine.views import patient_formats
from tr_engine.views.patient_formats import BY_SUFFIX, FORMATS, WHOLE_FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    options.add_batch_arguments(parser, FORMATS, "patients")
    parser.add_argument("--patient", metavar="ID", help="the patient of the notes that name none")
    options.add_corrections_option(parser, "to pin")
    options.add_date_option(parser)
    options.add_jobs_option(parser)
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    destination = _destination(arguments)
    date = options.given_date(arguments)
    engine = options.load_engine(arguments, only="timeline")
    inputs = Inputs(arguments.inputs, options.read_options(arguments, engine.runtime.pack), arguments.corrections)
    corrections = read_corrections(arguments.corrections, inputs.options) if arguments.corrections else {}
    writer = patient_formats.writer(destination.format, destination.shape)
    batch = PatientBatch(
        inputs, destination, engine, date, arguments.jobs, arguments.resume, writer, corrections, arguments.patient
    )
    return _run_whole(batch) if destination.format in WHOLE_FORMATS else batch.run()


def _destination(arguments: Namespace) -> Destination:
    name, path = format_and_path(arguments.format, arguments.output, BY_SUFFIX)
    if path and (path.is_dir() or arguments.output.endswith("/")):
        raise TrEngineError(f"{path}: this is a folder; name a file")
    return Destination(name, path, arguments.details)


def _run_whole(batch: PatientBatch) -> int:
    """Write JSON Lines to a hidden file, and the output from that. The file stays for `--resume` if the run fails."""
    name, path = batch.destination.format, batch.destination.path
    if not path and (name == "parquet" or batch.resume):
        raise TrEngineError(f"{'--resume' if batch.resume else name} needs a file; name it with -o")
    if name == "parquet":
        with needs_extra("parquet", str(path)):
            import pyarrow  # noqa: F401 (to fail before the work)
    batch.inputs.check_file(path)
    with ExitStack() as stack:
        stack.enter_context(claimed(path, batch.inputs.sources()))
        if path and (path.is_file() or not path.exists()):
            draft = path.with_name(f".{path.name}.jsonl")
        else:
            draft = Path(stack.enter_context(TemporaryDirectory()), "timelines.jsonl")
        if not batch.resume:
            draft.unlink(missing_ok=True)
        status = replace(batch, destination=Destination("jsonl", draft)).run()
        if status <= 1 and draft.exists():
            assert batch.engine
            file = stack.enter_context(path.open("wb")) if path else sys.stdout.buffer
            held = BytesIO() if file.isatty() else None
            patient_formats.write_whole(name, records.read(draft), held or file, batch.engine.runtime)
            if held:
                file.write(for_terminal(held.getvalue().decode(errors="replace")).encode())
            file.flush()
        if status == 0:
            draft.unlink()
        return status
