"""`tr-engine annotate`."""

from argparse import ArgumentParser, Namespace

from tr_engine.batch.destination import Destination
from tr_engine.batch.guard import Inputs
from tr_engine.batch.running import Batch
from tr_engine.cli import options
from tr_engine.stages import STAGES


def add_arguments(parser: ArgumentParser) -> None:
    options.add_batch_arguments(parser)
    options.add_date_option(parser)
    stages = [stage.name for stage in STAGES[:-1]]
    parser.add_argument("--only", choices=stages, help="stop after this stage; times needs no parser")
    options.add_jobs_option(parser)
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    destination = Destination.choose(arguments.format, arguments.output, arguments.details)
    date = options.given_date(arguments)
    engine = options.load_engine(arguments, only=arguments.only)
    inputs = Inputs(arguments.inputs, options.read_options(arguments, engine.runtime.pack))
    return Batch(inputs, destination, engine, date, arguments.jobs, arguments.resume).run()
