"""Tables 3 and 4 of D'Souza and Ng (2013), for any corpus with links."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from msgspec.structs import replace

from tr_engine.analysis.lexicons import is_available
from tr_engine.cascade.model import ARCHITECTURES, Design
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.evaluation.counts import Confusion, percent
from tr_engine.evaluation.link_experiment import LinkExperiment, Outcome
from tr_engine.evaluation.link_scores import LinkScores
from tr_engine.evaluation.score_tables import link_tables
from tr_engine.evaluation.significance import paired_t_test, shown
from tr_engine.evaluation.splits import Progress, Split
from tr_engine.evaluation.tables import Cell, Table
from tr_engine.relations.facts import FACT_GROUPS
from tr_engine.relations.link_tasks import RELATION
from tr_engine.relations.settings import LinkSettings
from tr_engine.runtime import Runtime

FOLDS = 5

#: The outcome of each architecture, for each group of facts as it is added.
_Results = Mapping[str, Mapping[str, Outcome]]
#: The scores that give a system's micro F, and those that give its macro F.
_Pick = Callable[[Outcome], tuple[LinkScores, LinkScores]]

_GIVEN, _FOUND = "Table 3. Pairs given", "Table 4. Pairs found among the gold mentions"


def relation_tables(
    runtime: Runtime,
    split: Split,
    *,
    settings: LinkSettings | None = None,
    folds: int = FOLDS,
    progress: Progress = lambda _: None,
) -> list[Table]:
    """Both tables, each with its paired t-tests; then the last hybrid's labels, confusions and errors."""
    settings = settings or LinkSettings()
    progress("reading the cases")
    experiment = LinkExperiment(runtime, split, settings, folds)
    designs = dict(_designs())
    first, *_, last = designs.values()
    progress("tuning C")
    experiment.tune(first, last)
    results = {}
    for number, (group, design) in enumerate(designs.items(), start=1):
        progress(f"row {number} of {len(designs)}: {group}")
        results[group] = experiment.run(design)
    notes = ["Micro / macro F1.", split.described(len(experiment.rounds))]
    notes.append(f"C = {experiment.relation.costs[0]:g}, tuned on the baseline.")
    notes += [f"The {group} layer is not installed." for group in FACT_GROUPS if group not in designs]
    tables = _setting_tables(_GIVEN, results, lambda it: (it.given, it.given), notes)
    best = results[next(reversed(results))]["hybrid"]
    if not any(it.identification for it in experiment.notes) or not best.found_micro.confusion:
        lack = "It needs complete links to train and to test on, and these are only a selection of the related pairs."
        tables.append(Table(_FOUND, notes=[lack]))
    else:
        how = f"The identifier is {settings.identifier}, on {settings.candidates} candidates."
        notes = [*notes, how, "Its thresholds are tuned for each average."]
        tables += _setting_tables(_FOUND, results, lambda it: (it.found_micro, it.found_macro), notes)
    return tables + link_tables(best.given, "hybrid with pairs given")


def _designs() -> Iterator[tuple[str, Design]]:
    """Each row's SVMs and rules may use its group of facts and those above it."""
    groups: tuple[str, ...] = ("",)
    for group in FACT_GROUPS:
        if group not in OPTIONAL_LAYERS or is_available(group):
            groups += (group,)
            layers = tuple(sorted(OPTIONAL_LAYERS.intersection(groups)))
            yield group, replace(RELATION.design, feature_groups=groups, rule_groups=groups, left_out=(), layers=layers)


def _setting_tables(title: str, results: _Results, pick: _Pick, notes: list[str]) -> list[Table]:
    def figures(outcome: Outcome) -> tuple[float, float]:
        micro, macro = pick(outcome)
        return micro.confusion.overall.f1, macro.confusion.macro_f1

    rows: list[list[Cell]] = [
        [
            group if group == FACT_GROUPS[0] else f"+ {group}",
            *(figures(results[group][name]) if group in results else None for name in ARCHITECTURES),
        ]
        for group in FACT_GROUPS
    ]
    first, *_, last = results.values()
    fewer = [
        percent(new - old, 100 - old)
        for old, new in zip(figures(first["features"]), figures(last["hybrid"]), strict=True)
    ]
    measures = pick(last["hybrid"])[0].measures()
    summary = "The last hybrid reduces the baseline SVM's error by {:.1f}% / {:.1f}%".format(*fewer)
    summary += f"; its F1 is {measures['links_3way_f1']:.1f} on merged labels"
    summary += f" and {measures['links_closure_f1']:.1f} under closure." if "links_closure_f1" in measures else "."
    heads = ["facts", *(name.replace("-", " ") for name in ARCHITECTURES)]
    tests = [[name, *_compared(pick(one), pick(other))] for name, one, other in _comparisons(results)]
    return [
        Table(title, heads, rows, [*notes, summary]),
        Table(
            f"Paired t-tests for {title.partition('.')[0]}",
            ["comparison", "micro gain", "micro p", "macro gain", "macro p"],
            tests,
            ["Gains are in points of F1. The tests are two-sided, over the F1 of each document."],
        ),
    ]


def _comparisons(results: _Results) -> Iterator[tuple[str, Outcome, Outcome]]:
    for above, group in pairwise(results):
        yield f"hybrid: adding {group}", results[group]["hybrid"], results[above]["hybrid"]
    first, *_, last = results.values()
    for one, other in (("features", "rules"), ("rule-features", "features"), ("hybrid", "features")):
        yield f"last row: {one.replace('-', ' ')} over {other}", last[one], last[other]
    yield "last hybrid over baseline features", last["hybrid"], first["features"]


def _compared(one: tuple[LinkScores, LinkScores], other: tuple[LinkScores, LinkScores]) -> Iterator[Cell]:
    averages: tuple[Callable[[Confusion], float], ...] = (lambda it: it.overall.f1, lambda it: it.macro_f1)
    for ours, theirs, f1 in zip(one, other, averages, strict=True):
        yield f1(ours.confusion) - f1(theirs.confusion)
        yield shown(paired_t_test([*map(f1, ours.by_document)], [*map(f1, theirs.by_document)]))
