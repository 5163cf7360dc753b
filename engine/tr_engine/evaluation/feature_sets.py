"""Sun, Rumshisky and Uzuner's Table 2: the anchor and direction SVMs with each set of features."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.fitting import fit_cascade, folds
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Task
from tr_engine.evaluation.counts import Counts
from tr_engine.evaluation.splits import Progress
from tr_engine.evaluation.tables import Cell, Table
from tr_engine.runtime import Runtime
from tr_engine.times.candidates import PAPER_ANCHORS
from tr_engine.times.decisions import ANCHOR, DIRECTION, PAPER_CHI_SQUARE
from tr_engine.times.paper_features import FEATURE_SETS
from tr_engine.times.reading import DIRECTIONS

_TITLE = "Table 2. Accuracy with each feature set"
_SETS = ("A", "B", "B+C", "B+D1+D2", "B+D3+D4", "B+D3+D4+D5", "B+D1+D2+E")


def feature_set_table(
    runtime: Runtime, corpus: Corpus, cases: Mapping[Task, Sequence[Cases]], fold_count: int, progress: Progress
) -> Table:
    """Cross-validate the SVMs alone, with the paper's chi-square selection; and last, with the engine's features."""
    anchors, directions = cases[ANCHOR], cases[DIRECTION]
    if (documents := len(anchors)) < 2:
        return Table(_TITLE, notes=["It needs two documents or more with values for relative or incomplete times."])
    rows: list[list[Cell]] = []
    for name, groups in {"all": FEATURE_SETS, **{it: tuple(it.split("+")) for it in _SETS}, "engine's": None}.items():
        progress(f"Table 2: feature set {name}")
        anchor_design, direction_design = (
            replace(task.design, feature_groups=groups, chi_square=threshold) if groups else task.design
            for task, threshold in zip((ANCHOR, DIRECTION), PAPER_CHI_SQUARE, strict=True)
        )
        counts = {label: Counts() for label in (*PAPER_ANCHORS, *DIRECTIONS)}
        for scores, gold in _held_out_scores(runtime, ANCHOR, anchors, anchor_design, fold_count):
            for label in PAPER_ANCHORS:
                counts[label].add(gold=True, system=True, right=(scores[label] > 0) == (label in gold))
        for scores, gold in _held_out_scores(runtime, DIRECTION, directions, direction_design, fold_count):
            for label in gold:
                counts[label].add(gold=True, system=True, right=DIRECTION.choose(scores) in gold)
        rows.append([name, *(it.recall if it.gold else None for it in counts.values())])
    answers = [gold for it in (*anchors, *directions) for gold in it.gold]
    heads = [f"{it.replace('_', ' ')} ({sum(it in gold for gold in answers)})" for it in (*PAPER_ANCHORS, *DIRECTIONS)]
    notes = [
        f"{min(fold_count, documents)}-fold cross-validation by document on {corpus.name}, with no rules.",
        "An anchor's column is the accuracy of its binary SVM over all cases.",
        "A direction's column is the accuracy on the cases where it yields the gold value.",
        "Chi-square selection is at {} and {}, except in the last row.".format(*PAPER_CHI_SQUARE),
    ]
    if all(row[1:] == rows[0][1:] for row in rows[:-1]):
        notes.append("The sets tie, as they do when the corpus is too small for features to pass the selection.")
    if not any(document.events for document in corpus.documents):
        notes.append("The corpus has no events, so set C is empty.")
    return Table(_TITLE, ["features", *heads], rows, notes)


def _held_out_scores(
    runtime: Runtime, task: Task, cases: Sequence[Cases], design: Design, fold_count: int
) -> Iterator[tuple[dict[str, float], set[str]]]:
    for seen, unseen in folds(cases, fold_count):
        cascade = fit_cascade(runtime, task, seen, replace(design, architecture="features"))
        for it in unseen:
            for scores, gold in zip(cascade.scores(it.batch).tolist(), it.gold, strict=True):
                yield dict(zip(cascade.labels, scores, strict=True)), set(gold)
