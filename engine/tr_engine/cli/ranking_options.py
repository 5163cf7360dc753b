"""What `rank` and `suggest` share."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cli import options
from tr_engine.evaluation.ranking import Ranker, Ranking
from tr_engine.pack import Pack
from tr_engine.stages import STAGES


def add_arguments(parser: ArgumentParser) -> None:
    """What `rank` reads."""
    options.add_rules_argument(parser)
    parser.add_argument(
        "--corpus",
        action="append",
        type=options.corpus_path,
        metavar="PATH",
        help="a labelled file or folder, or `shipped`; several add up (default: the pack's)",
    )
    parser.add_argument("--task", action="append", default=[], metavar="NAME", help="this task only")
    parser.add_argument("--layer", action="append", default=[], choices=sorted(OPTIONAL_LAYERS), help="as for train")
    options.add_engine_options(parser, rules=False)
    options.add_input_options(parser)


def rank(arguments: Namespace, packs: Sequence[Pack], tasks: Sequence[str], svm: bool = True) -> list[Ranking]:
    """Each pack's ranking on the same corpora."""
    first = STAGES[0]
    only = first.name if {*tasks} <= {task.name for task in first.tasks} else None
    engine = options.load_engine(arguments, only=only, measure=False, pack=packs[0])
    reading = options.read_options(arguments, packs[0])
    corpora = [Corpus.load(path, reading) for path in arguments.corpus or packs[0].corpora]
    try:
        runtimes = map(engine.runtime.with_pack, packs)
        return [Ranker(it, corpora, svm=svm, layers=arguments.layer, progress=show).rank(tasks) for it in runtimes]
    finally:
        show("")


def show(task: str) -> None:
    """Say on a terminal which task is being worked on, in place of the one before."""
    if sys.stderr.isatty():
        print(f"\x1b[K{task and f'measuring {task} …'}\r", end="", file=sys.stderr, flush=True)
