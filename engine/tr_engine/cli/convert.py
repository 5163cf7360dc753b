"""`tr-engine convert`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tr_engine.batch.destination import Destination
from tr_engine.batch.guard import Inputs
from tr_engine.batch.running import Batch
from tr_engine.cli import options
from tr_engine.errors import TrEngineError


def add_arguments(parser: ArgumentParser) -> None:
    options.add_batch_arguments(parser)
    options.add_day_first_option(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    if not (arguments.format or Path(arguments.output or "").suffix):
        raise TrEngineError("name the format to write, with --format or with the suffix of -o")
    destination = Destination.choose(arguments.format, arguments.output, arguments.details)
    return Batch(Inputs(arguments.inputs, options.read_options(arguments)), destination, resume=arguments.resume).run()
