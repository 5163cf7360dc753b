"""The dates in a note's header: joining labels to their values, and making sense of dates with no known label."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from tr_engine.analysis.note import Note
from tr_engine.times import landmarks as kinds
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, LABEL, WRITING, Landmark

_LONGEST_LABEL_GAP, _WORDS_AFTER_A_LABEL, _LONGEST_FIELD = 30, 2, 12


def date_labels(note: Note, labels: Sequence[Landmark], points: Sequence[Expression]) -> None:
    """Give each label the date that follows it, or the one below it in a table."""
    firsts = [it.first for it in points]
    for place, run in groupby(labels, key=lambda it: bisect_left(firsts, it.last)):
        waiting = list(run)
        if place and points[place - 1].last > waiting[0].first:
            waiting.pop(0).time = points[place - 1]
        row = points[place : place + len(waiting)]
        if row and row[0].first - waiting[-1].last <= _LONGEST_LABEL_GAP:
            _date_run(note, waiting[-_LONGEST_FIELD:], row)


def _date_run(note: Note, labels: list[Landmark], row: Sequence[Expression]) -> None:
    """Labels with no date between them: the last takes the next date, or all take the row of dates below."""
    words, last = note.tokens.lower, labels[-1]
    beside = not any(map(note.tokens.starts_line, range(last.last, row[0].first + 1)))
    columns = [it for it in labels if not any(map(note.tokens.starts_line, range(it.last, last.first + 1)))]
    if len(columns) > 1 and (not beside or words[columns[0].last : last.first] == ["/"]):
        for label, time in zip(columns, row, strict=False):
            label.time = time
    elif sum(word.isalpha() for word in words[last.last : row[0].first]) <= beside * _WORDS_AFTER_A_LABEL:
        last.time = row[0]


def split_stays(landmarks: list[Landmark], points: Sequence[Expression]) -> None:
    """Turn each range for a stay into an admission and a discharge."""
    for stay in [it for it in landmarks if it.kind == kinds.STAY and it.time]:
        stay.kind, place = ADMISSION, bisect_left(points, stay.position, key=lambda it: it.first)
        for end in points[place : place + 1]:
            landmarks.append(Landmark(DISCHARGE, stay.first, stay.last, stay.role, span=stay.span, time=end))


def read_unlabelled(note: Note, landmarks: list[Landmark]) -> list[Landmark]:
    """Of two dates side by side in a heading, the second ends the stay. One by itself is the day of writing."""
    known = [it for it in landmarks if it.kind != kinds.HEADING]
    claimed = {it.time for it in known if it.kind != kinds.TREATMENT}
    loose = [it for it in landmarks if it.kind == kinds.HEADING and it.time and it.time not in claimed]
    fields = {it.kind for it in known if it.role == LABEL and it.time}
    dated = [it for it in known if it.kind in (ADMISSION, DISCHARGE) and it.time]
    for place, landmark in enumerate(loose):
        after = next((it for it in [*loose[place + 1 : place + 2], *dated] if _is_next_field(note, landmark, it)), None)
        before = next((it for it in dated if _is_next_field(note, it, landmark)), None)
        if before and before.kind == ADMISSION and fields.isdisjoint((DISCHARGE, WRITING)):
            landmark.kind, landmark.role, before.role = DISCHARGE, LABEL, LABEL
        elif after and after.kind != ADMISSION and fields.isdisjoint((ADMISSION, WRITING)):
            landmark.kind, landmark.role = ADMISSION, LABEL
            dated.append(landmark)
        elif not (note.document.date or WRITING in fields):
            landmark.kind, landmark.role = WRITING, kinds.HINT
        else:
            continue
        fields.add(landmark.kind)
        known.append(landmark)
    return known


def _is_next_field(note: Note, one: Landmark, other: Landmark) -> bool:
    """Whether little but a label lies between them. A row of dots counts for nothing."""
    between = note.tokens.lower[one.position : min(other.first, other.position, one.position + _LONGEST_LABEL_GAP * 2)]
    return other.position > one.position and sum(word.isalnum() for word in between) <= _LONGEST_FIELD
