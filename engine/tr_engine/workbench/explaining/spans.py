"""Explaining a task that finds spans."""

from collections.abc import Iterator
from difflib import get_close_matches

from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import Place
from tr_engine.language.printing import quoted
from tr_engine.language.rule import NONE, Rule
from tr_engine.workbench.contests import Contest, overlaps
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.failed_patterns import failed_match, furthest
from tr_engine.workbench.fates import span_fate

_NEAREST_RULES = 2
#: A spelling is near a word if difflib finds them this much alike.
_LIKENESS = 0.8


def about_spans(subject: Subject, task: SpanTask, contest: Contest, mark: Place) -> Iterator[str]:
    """The matches at a mark."""
    for span in contest.at(mark):
        yield f"  {span.rule.source} {span_fate(subject.run, task, contest, span).words}"


def about_miss(subject: Subject, task: SpanTask, mark: Place) -> Iterator[str]:
    """The list that comes nearest to holding a mark, and the rules that come nearest to matching it."""
    finder = subject.runner.finder(task)
    rules = [rule for rule in finder.rules if rule.label != NONE and not rule.requires("given")]
    listed, advice = _nearest_list(subject, rules, mark)
    yield from [f"  {advice}"] if advice else []
    # A rule that does as well on nonsense says nothing of these words.
    note, nonsense = subject.note, subject.runner.note(subject.without(mark))
    is_number = nonsense.document == subject.document
    idle = set() if is_number else {(it.rule, it.start, it.end) for it in finder.matches(nonsense)}
    kept = {it.rule for it in finder.candidates(note) if overlaps((it.start, it.end), mark)}
    refused = [
        it
        for it in finder.matches(note)
        if overlaps((it.start, it.end), mark) and it.rule in rules and it.rule not in kept
        if (it.rule, it.start, it.end) not in idle
    ]
    refused.sort(key=lambda it: (max(it.start, mark[0]) - min(it.end, mark[1]), len(it.rule.tests)))
    near = {it.rule: failed_match(it.rule, note, (it.start, it.end)) for it in refused[:_NEAREST_RULES]}
    tried = [(*furthest(rule, note, mark), rule) for rule in rules if rule not in near]
    for read, fault, rule in sorted(tried, key=lambda it: (-it[0], not listed or listed not in it[1])):
        if read > 0 and (is_number or furthest(rule, nonsense, mark)[0] < read):
            near[rule] = fault
            break
    yield from (f"  the nearest is {rule.source}: {fault}" for rule, fault in near.items())


def _nearest_list(subject: Subject, rules: list[Rule], mark: Place) -> tuple[str | None, str | None]:
    """The list with a spelling most like a word that none has, and what to add to it."""
    pack, tokens = subject.runner.pack, subject.note.tokens
    definitions = pack.ruleset.definitions
    names = pack.ruleset.reach(name for rule in rules for name in pack.ruleset.names_in(rule.block))
    # Where several lists have a spelling, one that takes a bare `+=` is the one to add to.
    ordered = sorted(names, key=lambda it: (definitions[it].default is not None, len(pack.words(it).entries), it))
    listed = {spelling.lower(): (name, value) for name in ordered for spelling, value in pack.words(name).entries}
    first, last = tokens.covering(*mark)
    if (whole := " ".join(tokens.written(first, last).lower().split())) in listed:
        return listed[whole][0], f"the list {listed[whole][0]} has it"
    for word in (it for it in (whole, *filter(str.isalpha, tokens.lower[first:last])) if it not in listed):
        for spelling in get_close_matches(word, listed, 1, _LIKENESS):
            name, value = listed[spelling]
            is_map = definitions[name].entries[0].value is not None
            key = f"{value if str(value).isalnum() else quoted(str(value))} = " * is_map
            return (
                name,
                f"the nearest list is {name}, with {quoted(spelling)}; try `words {name} += {key}{quoted(word)}`",
            )
    open_lists = ", ".join(name for name in sorted(names) if definitions[name].default)
    return None, open_lists and f"no list has it; try `words LIST += {quoted(whole)}` with one of {open_lists}"


def about_span_rule(subject: Subject, task: SpanTask, rule: Rule) -> Iterator[str]:
    """What became of the rule at each mark or, with none, in the whole note."""
    contest = Contest(subject.runner.finder(task), subject.runner.note(subject.document))
    whole: Place = (0, len(subject.document.text))
    for mark in subject.marks or [whole]:
        own = sorted((span for span in contest.at(mark) if span.rule is rule), key=lambda it: it.start)
        yield from (f"  it {span_fate(subject.run, task, contest, span)}" for span in own)
        if not own:
            yield f"  it does not apply: {failed_match(rule, contest.note, mark if subject.marks else None)}"
