"""The evidence about span rules."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_task import Outcome, SpanTask
from tr_engine.evaluation.ranking.columns import Column
from tr_engine.evaluation.ranking.evidence import Evidence, Use
from tr_engine.evaluation.ranking.shelf import Shelf
from tr_engine.evaluation.ranking.sites import Sites
from tr_engine.language.rule import NONE, Rule
from tr_engine.language.spans import SpanFinder
from tr_engine.runtime import Runtime


class _Found(Struct, array_like=True):
    rule: str
    start: int
    end: int
    gave: str
    gold: str
    correct: bool
    #: For a rule that overrides, whether these words would come out right without it.
    correct_without: bool = False


def span_evidence(shelf: Shelf, task: SpanTask, rules: Sequence[Rule]) -> Evidence:
    """The spans that rules find. Rules that tie for a span share a case, and each use of a blocker is one."""

    def find(number: int) -> tuple[int, list[_Found]]:
        note = shelf.note(number)
        return len(task.gold_spans(note) or ()), list(_found(shelf.runtime, task, note))

    by_note = shelf.by_note(f"{task.name} spans", tuple[int, list[_Found]], find)
    by_name = {rule.name: rule for rule in rules}
    cases: dict[object, tuple[int, int, _Found]] = {}
    seen: Counter[object] = Counter()
    verdicts: dict[Rule, dict[str, Use]] = {rule: {} for rule in rules}
    without = {rule: 0 for rule in rules if rule.overrides}
    for document, it in ((document, it) for document, (_, found) in by_note.items() for it in found):
        rule, place = by_name[it.rule], (document, it.start, it.end)
        seen[rule, place] += 1
        key = place, rule.label == NONE and rule, seen[rule, place]
        bit = 1 << cases.setdefault(key, (len(cases), document, it))[0]
        use = verdicts[rule].get(it.gave, Use(it.gave, 0, 0))
        verdicts[rule][it.gave] = Use(it.gave, use.cases | bit, use.right | bit * it.correct)
        if it.correct_without:
            without[rule] |= bit
    return Evidence(
        Sites.of([(document, [(it.start, it.end)]) for _, document, it in cases.values()]),
        Column.of((it.gold,) for _, _, it in cases.values()),
        {rule: list(uses.values()) for rule, uses in verdicts.items()},
        sum(count for count, _ in by_note.values()) or len(cases),
        without,
    )


def _found(runtime: Runtime, task: SpanTask, note: Note) -> Iterator[_Found]:
    others: dict[Rule, list[Outcome]] = {}
    for it in task.outcomes(runtime, note):
        rule, start, end = it.span.rule, it.span.start, it.span.end
        found = _Found(rule.name, start, end, it.gave, it.gold, bool(it.correct))
        if rule.overrides:
            if rule not in others:
                others[rule] = list(task.outcomes(_without(runtime, task, rule), note))
            spans = (one for one in others[rule] if one.decides and one.span.label != NONE)
            instead = [one.correct for one in spans if one.span.start < end and start < one.span.end]
            found.correct_without = any(instead) if instead else it.gold == NONE
        yield found


def _without(runtime: Runtime, task: SpanTask, rule: Rule) -> Runtime:
    """The runtime as it would be without one rule."""

    def build() -> Runtime:
        other = runtime.with_pack(runtime.pack)
        other.built(task, lambda: SpanFinder([it for it in runtime.finder(task).rules if it is not rule]))
        return other

    return runtime.built((_without, rule), build)
