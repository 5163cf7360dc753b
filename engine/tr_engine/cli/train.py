"""`tr-engine train`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from tr_engine.batch.guard import Inputs
from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.model import ARCHITECTURES, check_destination
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cli import options
from tr_engine.engine import Engine
from tr_engine.errors import TrEngineError
from tr_engine.evaluation.regression import compare
from tr_engine.locations import SHIPPED_MODEL
from tr_engine.patients.sources import labelled
from tr_engine.stages import STAGES
from tr_engine.support.notices import muted, notify


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpora",
        nargs="*",
        type=options.corpus_path,
        metavar="CORPUS",
        help="labelled files or folders, or `shipped` (default: the pack's)",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL", help="the folder to write")
    parser.add_argument("--architecture", choices=ARCHITECTURES, default="hybrid", help="default: hybrid")
    parser.add_argument(
        "--also",
        action="append",
        type=options.corpus_path,
        default=[],
        metavar="CORPUS",
        help="data for the SVMs, not for ranking",
    )
    parser.add_argument(
        "--licence", action="append", default=[], help="recorded in the model; one for each corpus, then each --also"
    )
    parser.add_argument("--stage", action="append", choices=[it.name for it in STAGES], help="fit this stage only")
    parser.add_argument("--layer", action="append", default=[], choices=sorted(OPTIONAL_LAYERS), help="use it too")
    parser.add_argument(
        "--set", action="append", type=_setting, default=[], metavar="NAME=VALUE", help="see docs/training.md"
    )
    parser.add_argument("--rules-only", action="store_true", help="only measure new and edited rules; fit no SVM")
    parser.add_argument("--no-check", action="store_true", help="do not compare the new model with the old")
    options.add_corrections_option(parser, "that labels the notes of CORPUS")
    options.add_engine_options(parser)
    options.add_input_options(parser)


def run(arguments: Namespace) -> int:
    check_destination(arguments.output)
    engine = options.load_engine(arguments, only="times" if arguments.stage == ["times"] else None, measure=False)
    ranking = arguments.corpora or engine.runtime.pack.corpora
    if len(arguments.licence) > len(paths := [*ranking, *arguments.also]):
        raise TrEngineError("there are more licences than corpora; give one --licence for each")
    reading, licences = options.read_options(arguments, engine.runtime.pack), chain(arguments.licence, repeat(None))
    Inputs(paths, reading).check_folder(arguments.output)
    corpora = [Corpus.load(path, reading, next(licences)) for path in ranking]
    if arguments.corrections:
        corpora = labelled(corpora, arguments.corrections, reading)
        engine.runtime.model.sources.append(arguments.corrections.resolve())
    if arguments.rules_only:
        engine.measure(*corpora).save(arguments.output)
        return 0
    corpora += [Corpus.load(path, reading, next(licences), ranks=False) for path in arguments.also]
    train = partial(
        engine.train,
        architecture=arguments.architecture,
        layers=arguments.layer,
        settings=dict(arguments.set),
        stages=arguments.stage,
    )
    (trained := train(*corpora)).save(arguments.output)
    # The shipped model is rebuilt in several runs, so comparing after each would only cost time.
    if not (arguments.no_check or arguments.output.resolve() == SHIPPED_MODEL):
        old = Engine(engine.runtime.copy(), engine.only)
        with muted():
            old.measure_edits()
        for verdict in compare(old, trained, corpora, train):
            notify(verdict)
    return 0


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return name, value
