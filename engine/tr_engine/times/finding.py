"""The times of a note: those that the rules find, or those that the input gives."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.language.rule import NONE
from tr_engine.language.spans import Span, SpanFinder
from tr_engine.support.limits import PATTERN_TOKENS
from tr_engine.times.expression import POINT_TYPES, Expression
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import Reading


def expressions(note: Note, finder: SpanFinder) -> list[Expression]:
    """The note's times in text order. Where its document has that layer, they are those and no others."""
    if note.document.has("times"):
        return _given(note, finder)
    return from_spans(note, finder.lacking("given").find(note))


def from_spans(note: Note, spans: Sequence[Span]) -> list[Expression]:
    """A new time for each span."""
    text, found = note.document.text, []
    for span in spans:
        time = Time("", span.start, span.end, text[span.start : span.end], span.label, span.rule.source)
        found.append(Expression(span.first, span.last, Reading.of(span.captures), time, span))
    return _chained(found)


def with_iso_dates(note: Note, times: Sequence[Expression]) -> list[Expression]:
    """The times, and each date written as YYYY-MM-DD that none of them covers."""
    added = []
    for found in re.finditer(r"\b\d{4}-\d\d-\d\d\b", note.tokens.text):
        first, last = note.tokens.covering(*found.span())
        if (date := PartialDate.parse(found[0])) and not any(it.first < last and first < it.last for it in times):
            time = Time("", found.start(), found.end(), found[0], "DATE")
            added.append(Expression(first, last, Reading(date.year, date.month, date.day), time))
    return _chained(sorted([*times, *added], key=lambda it: it.first))


def _given(note: Note, finder: SpanFinder) -> list[Expression]:
    candidates = sorted((it for it in finder.candidates(note) if it.label != NONE), key=lambda it: it.first)
    firsts, found = [it.first for it in candidates], []
    times = sorted(note.document.times, key=lambda it: (it.start, it.end))
    for place, time in enumerate(times):
        first, last = note.tokens.covering(time.start, time.end)
        near = candidates[bisect_left(firsts, first - PATTERN_TOKENS) : bisect_left(firsts, last)]
        others = [*times[max(0, place - 1) : place], *times[place + 1 : place + 2]]
        fits = [(_misfit(it, first, last, time, others), it) for it in near if it.last > first]
        span = min(fits, key=lambda it: it[0])[1] if fits else None
        reading = Reading.of(span.captures) if span else Reading()
        if span is None and time.kind in (None, "absolute") and (date := PartialDate.parse(time.value)):
            reading = Reading(date.year, date.month, date.day)
        if span and time.type is None:
            time = Time(time.id, time.start, time.end, time.text, span.label, value=time.value, extra=time.extra)
        found.append(Expression(first, last, reading, time, span))
    return _chained(found)


def _misfit(span: Span, first: int, last: int, time: Time, others: Sequence[Time]) -> tuple[int | str, ...]:
    """Prefer the match that covers most of a given span and has its type; then the longest that takes in no other."""
    shared = min(span.last, last) - max(span.first, first)
    other_type = time.type not in (None, span.label)
    other_sort = other_type and not (time.type in POINT_TYPES and span.label in POINT_TYPES)
    last_resort = any(fact.name == "given" for fact in span.rule.facts)
    intrudes = any(it.start < span.end and span.start < it.end for it in others)
    return -shared, other_sort, last_resort, intrudes, other_type, span.first - span.last, -span.reach, span.rule.name


def _chained(times: list[Expression]) -> list[Expression]:
    for earlier, later in pairwise(times):
        later.follows = earlier
    return times
