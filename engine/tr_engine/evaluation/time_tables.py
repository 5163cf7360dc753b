"""Tables 1 to 4 of Sun, Rumshisky and Uzuner (2015), for any corpus whose times have values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.task import Cases, Task
from tr_engine.cascade.training import Training
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.evaluation.counts import percent
from tr_engine.evaluation.feature_sets import feature_set_table
from tr_engine.evaluation.relative_times import Attempt, RelativeTime, attempts, relative_times
from tr_engine.evaluation.report import parts_trained_on
from tr_engine.evaluation.significance import SHUFFLES, randomisation_test, shown
from tr_engine.evaluation.splits import Progress, Split, folded
from tr_engine.evaluation.tables import Cell, Table
from tr_engine.runtime import Runtime
from tr_engine.times.candidates import ANCHORS, PAPER_ANCHORS
from tr_engine.times.decisions import ANCHOR, DIRECTION
from tr_engine.times.reading import DIRECTIONS
from tr_engine.times.settings import TimeSettings

FOLDS = 10

#: The architecture and settings of the paper's final system, and of the engine's own.
_SYSTEMS = {
    "paper": (
        "features",
        TimeSettings.of({"time-features": "B,D1,D2", "time-chi-square": "paper", "time-anchors": "paper"}),
    ),
    "engine": ("hybrid", TimeSettings.of({})),
}
_STEPS, _VALUES = "Table 3. Accuracy at each step", "Table 4. Strict and relaxed scores"


class _Gold(NamedTuple):
    document: Document
    times: list[RelativeTime]


def time_tables(
    runtime: Runtime,
    split: Split,
    *,
    against: Runtime | None = None,
    folds: int = FOLDS,
    progress: Progress = lambda _: None,
) -> list[Table]:
    """The four tables. With `against`, Table 4 also compares that model with the runtime's, both as they are."""
    corpora = {"train": split.train, "test": split.test} if split.train else {"share": split.test}
    gold = {name: _gold(runtime, corpus) for name, corpus in corpora.items()}
    tested = gold["test" if split.train else "share"]
    training = Training(runtime, [split.train or split.test])
    cases: dict[Task, list[Cases]] = {task: training.cases(task) for task in (ANCHOR, DIRECTION)}
    tables = [_statistics(gold), feature_set_table(runtime, training.corpora[0], cases, folds, progress)]
    rounds = [tested] if split.train else [unseen for _, unseen in folded(tested, folds)]
    results: dict[str, list[Attempt]] = {}
    for name, (architecture, settings) in _SYSTEMS.items() if rounds else ():
        progress(f"Tables 3 and 4: {name}")
        system, results[name] = runtime.copy(), []
        for unseen in rounds:
            held_out = {id(it.document) for it in unseen}
            for task, all_cases in cases.items():
                seen = [it for it in all_cases if id(it.batch.note.document) not in held_out]
                cascade = settings.fit(system, task, seen, replace(task.design, architecture=architecture))
                system.install(system.part_name(task), cascade.part, cascade.svm.to_arrays() if cascade.svm else {})
            results[name] += _attempts(system, unseen)
    lack = "It needs a second document with relative or incomplete times, or --train."
    notes = [split.described(len(rounds))] if rounds else []
    tables.append(_steps(results, notes) if rounds else Table(_STEPS, notes=[lack]))
    if against:
        for name, given in (("--model", runtime), ("--against", against)):
            results[name] = _attempts(given, tested)
            if parts_trained_on(given, split.test):
                notes = [*notes, f"The {name} model was trained on this corpus, which flatters it."]
    return [*tables, _values(results, notes) if results else Table(_VALUES, notes=[lack])]


def _gold(runtime: Runtime, corpus: Corpus) -> list[_Gold]:
    gold = [_Gold(document, relative_times(runtime, document)) for document in corpus.documents]
    if not any(it.times for it in gold):
        raise InputError(f"{corpus.name}: the time tables need relative or incomplete times with values; it has none")
    return [it for it in gold if it.times]


def _attempts(runtime: Runtime, gold: Sequence[_Gold]) -> list[Attempt]:
    return [attempt for it in gold for attempt in attempts(runtime, it.document, it.times)]


def _statistics(gold: Mapping[str, Sequence[_Gold]]) -> Table:
    columns = []
    for documents in gold.values():
        times = [time for it in documents for time in it.times]
        sides = [it.side_of(it.ways[0][0]) if it.ways else None for it in times]
        counts = {_anchor_row(label): sum(label in it.anchors for it in times) for label in PAPER_ANCHORS}
        counts["anchor: none of the paper's four"] = sum(it.anchors.isdisjoint(PAPER_ANCHORS) for it in times)
        counts |= {_anchor_row(label): sum(label in it.anchors for it in times) for label in ANCHORS}
        counts["anchor: none at all"] = sum(not it.ways for it in times)
        counts |= {f"relation: {side or 'unknown'}": sides.count(side) for side in (*DIRECTIONS, None)}
        columns.append({"times (number)": len(times)} | {row: percent(it, len(times)) for row, it in counts.items()})
    notes = [
        "An anchor counts wherever it yields the gold value, so the shares add up to more than 100.",
        "The relation is to the first such anchor in this list.",
    ]
    rows = [[row, *(column[row] for column in columns)] for row in columns[0]]
    return Table("Table 1. Anchors of relative and incomplete times", ["label", *gold], rows, notes)


def _anchor_row(label: str) -> str:
    return f"anchor: {label.replace('_', ' ')}"


def _steps(results: Mapping[str, Sequence[Attempt]], notes: Sequence[str]) -> Table:
    rows: dict[str, list[Cell]] = {}
    for tried in results.values():
        for step, cases, is_right in _step_cases(tried):
            share = percent(sum(map(is_right, cases)), len(cases)) if cases else None
            rows.setdefault(step, [step]).extend([share, len(cases)])
    heads = [head for name in results for head in (name, f"{name} cases")]
    explanation = [
        "Each step is scored on the times that passed the steps above it.",
        "Span parsing is right if some anchor and relation would yield the gold value.",
        "Normalisation fails where the anchor's own value was wrong.",
        '"paper" is its final system (B+D1+D2, four anchors, no anchor rules); "engine" is the default hybrid.',
    ]
    return Table(_STEPS, ["step", *heads], list(rows.values()), [*notes, *explanation])


def _step_cases(tried: Sequence[Attempt]) -> Iterator[tuple[str, Sequence[Attempt], Callable[[Attempt], bool]]]:
    found = [it for it in tried if it.found]
    parsed = [it for it in found if it.gold.ways]
    anchored = [it for it in parsed if it.has_right_anchor]
    directed = [it for it in anchored if it.has_right_direction]
    yield "extraction (recall)", tried, lambda it: it.found
    yield "span parsing", found, lambda it: bool(it.gold.ways)
    yield "anchor point", parsed, lambda it: it.has_right_anchor
    for label in PAPER_ANCHORS:
        some = [it for it in parsed if label in it.gold.anchors]
        yield f"- {label.replace('_', ' ')}", some, lambda it: it.has_right_anchor
    yield "anchor relation", anchored, lambda it: it.has_right_direction
    for side in DIRECTIONS:
        yield (
            f"- {side}",
            [it for it in anchored if it.gold.side_of(it.anchor) == side],
            lambda it: it.has_right_direction,
        )
    yield "normalisation", directed, Attempt.is_right
    yield "- relaxed", directed, lambda it: it.is_right(relaxed=True)


def _values(results: Mapping[str, Sequence[Attempt]], notes: Sequence[str]) -> Table:
    rows: list[list[Cell]] = []
    for scoring in ("strict", "relaxed"):
        marks = [[it.is_right(relaxed=scoring == "relaxed") for it in tried] for tried in results.values()]
        for at, (name, tried) in enumerate(results.items()):
            found, right = sum(it.found for it in tried), sum(marks[at])
            p_value = shown(randomisation_test(marks[at], marks[at - 1])) if at % 2 else None
            rows.append(
                [scoring, name, percent(found, len(tried)), percent(right, found), percent(right, len(tried)), p_value]
            )
    explanation = [
        'Relaxed scoring lets a count such as "postoperative day 2" be one day off.',
        f"p tests value recall against the row above, by {SHUFFLES:,} random swaps.",
    ]
    heads = ["scoring", "system", "extraction recall", "value accuracy", "value recall", "p"]
    return Table(_VALUES, heads, rows, [*notes, *explanation])
