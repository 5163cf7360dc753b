"""The dates in a note's header: joining labels to their values, and making sense of dates with no known label."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise

from tr_engine.analysis.note import Note
from tr_engine.times.context import aside_lead, is_background, sentence_number
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import (
    ADMISSION,
    DISCHARGE,
    HEADING,
    HINT,
    ICTUS,
    ICU,
    LABEL,
    ONSET,
    PROCEDURE,
    STAY,
    SUMMARY,
    TREATMENT,
    WRITING,
    Landmark,
)
from tr_engine.times.phases import (
    PLAIN,
    phase_at,
)
from tr_engine.times.reading import Reading

_LONGEST_LABEL_GAP = 30
_WORDS_AFTER_A_LABEL = 2
_LONGEST_RANGE_GAP = 3
_LONGEST_FIELD = 12
_OPENING_SENTENCES = 2


def date_labels(note: Note, labels: Sequence[Landmark], points: Sequence[Expression]) -> None:
    """Give each label the date that follows it, or the one below it in a table."""
    firsts = [it.first for it in points]
    for place, run in groupby(labels, key=lambda it: bisect_left(firsts, it.last)):
        waiting = list(run)
        if place and points[place - 1].last > waiting[0].first:
            waiting.pop(0).time = points[place - 1]
        if waiting:
            _date_run(note, waiting, points[place : place + len(waiting)])


def split_stays(landmarks: list[Landmark], points: Sequence[Expression]) -> None:
    """Turn each range for a stay into an admission and a discharge."""
    firsts = [it.first for it in points]
    for stay in [it for it in landmarks if it.kind == STAY and it.time]:
        stay.kind, place = ADMISSION, bisect_left(firsts, stay.position)
        if place < len(points) and points[place].first - stay.position <= _LONGEST_RANGE_GAP:
            landmarks.append(Landmark(DISCHARGE, stay.first, stay.last, stay.role, span=stay.span, time=points[place]))


def admit_to_unit(landmarks: Sequence[Landmark]) -> None:
    """Where a header dates only the arrival in intensive care, the stay begins with that."""
    fields = {it.kind: it for it in reversed(landmarks) if it.role == LABEL and it.time}
    if ICU in fields and ADMISSION not in fields:
        fields[ICU].kind = ADMISSION


def read_unlabelled(note: Note, landmarks: list[Landmark]) -> list[Landmark]:
    """Of two dates side by side in a heading, the second ends the stay. One by itself is the day of writing.

    One between the two ends is the day of whatever was done.
    """
    known = [it for it in landmarks if it.kind != HEADING]
    claimed = {it.time for it in known if it.kind != TREATMENT and not (it.kind == ONSET and _is_field(note, it))}
    loose = [it for it in landmarks if it.kind == HEADING and it.time and it.time not in claimed]
    fields = {it.kind: it for it in reversed(known) if it.role == LABEL and it.time}
    dated = [it for it in known if it.kind in (ADMISSION, DISCHARGE) and it.time]
    for one, other in pairwise(dated[:2]):
        if (one.kind, other.kind, other.role) == (ADMISSION, DISCHARGE, LABEL) and _is_next_field(note, one, other):
            one.role, fields[ADMISSION] = LABEL, one
    for place, landmark in enumerate(loose):
        after = next((it for it in [*loose[place + 1 : place + 2], *dated] if _is_next_field(note, landmark, it)), None)
        before = next((it for it in dated if _is_next_field(note, it, landmark)), None)
        if before and before.kind == ADMISSION and DISCHARGE not in fields and WRITING not in fields:
            landmark.kind, landmark.role, before.role = DISCHARGE, LABEL, LABEL
        elif after and _may_end(landmark, after) and ADMISSION not in fields and WRITING not in fields:
            landmark.kind, landmark.role = ADMISSION, LABEL
            dated.append(landmark)
        elif _lies_in_stay(landmark, fields):
            landmark.kind, landmark.role = PROCEDURE, LABEL
        elif not (note.document.date or WRITING in fields or (DISCHARGE in fields and _lacks_year(landmark))):
            landmark.kind, landmark.role = WRITING, HINT
        else:
            continue
        fields[landmark.kind] = landmark
        known.append(landmark)
    return known


def guess_admission(note: Note, landmarks: Sequence[Landmark], points: Sequence[Expression]) -> list[Landmark]:
    """A stay with no dated admission begins on the first date of the note's opening, if nothing else claims it."""
    summary = any(it.kind == SUMMARY or (it.kind == DISCHARGE and it.role == LABEL and it.time) for it in landmarks)
    undated = not note.document.date and all(it.kind != WRITING for it in landmarks)
    counted = any(it.reading.is_count and it.span and it.span.captures.get("since") == ADMISSION for it in points)
    if not (summary or (undated and counted)) or any(it.kind == ADMISSION and it.time for it in landmarks):
        return []
    claimed = {it.time for it in landmarks if it.kind not in (TREATMENT, ICTUS)}
    first = next((it for it in points if it not in claimed), None)
    if first is None or not (first.reading.month and first.reading.day) or is_background(note, first.first):
        return []
    opens = sentence_number(note, first.first) <= _OPENING_SENTENCES and not aside_lead(note, first.first)
    if not opens or phase_at(note, first.first) not in PLAIN:
        return []
    return [Landmark(ADMISSION, first.first, first.last, HINT, time=first)]


def _lacks_year(landmark: Landmark) -> bool:
    return landmark.time is not None and landmark.time.needs_anchor


def _is_field(note: Note, landmark: Landmark) -> bool:
    """Whether a word such as "began" ends a label, as in "Stay began:"."""
    return note.tokens.lower[landmark.last : landmark.last + 1] == [":"]


def _is_next_field(note: Note, one: Landmark, other: Landmark) -> bool:
    """Whether little but a label lies between them. A row of dots counts for nothing."""
    between = note.tokens.lower[one.position : min(other.first, other.position, one.position + _LONGEST_LABEL_GAP * 2)]
    return other.position > one.position and sum(word.isalnum() for word in between) <= _LONGEST_FIELD


def _may_end(start: Landmark, end: Landmark) -> bool:
    """Whether one date could end a stay that began on another. Their numbers may yet turn out to stand day first."""
    one, other = (it.time.reading if it.time else Reading() for it in (start, end))
    ways = [((one.month, one.day), (other.month, other.day)), ((one.day, one.month), (other.day, other.month))]
    backwards = all(None not in (*a, *b) and b < a for a, b in ways[: 2 if one.order and other.order else 1])
    return end.kind != ADMISSION and not (backwards and one.year is not None and one.year == other.year)


def _lies_in_stay(landmark: Landmark, fields: dict[str, Landmark]) -> bool:
    """Whether it stands between the fields for the two ends of the stay."""
    start, end = fields.get(ADMISSION), fields.get(DISCHARGE)
    return start is not None and end is not None and start.position < landmark.position < end.position


def _date_run(note: Note, labels: list[Landmark], row: Sequence[Expression]) -> None:
    """Labels with no date between them: the last takes the next date, or all take the row of dates below."""
    tokens, last = note.tokens, labels[-1]
    if not row or row[0].first - last.last > _LONGEST_LABEL_GAP:
        return

    def same_line(first: int, second: int) -> bool:
        return not any(map(tokens.starts_line, range(first, second + 1)))

    beside = same_line(last.last, row[0].first)
    columns = [it for it in labels[-_LONGEST_FIELD:] if same_line(it.last, last.first)]
    joined = len(columns) == 2 and tokens.lower[columns[0].last : last.first] == ["/"]
    if len(columns) > 1 and (joined or not beside):
        for label, time in zip(columns, row, strict=False):
            label.time = time if same_line(row[0].last, time.first) else None
    elif sum(word.isalpha() for word in tokens.lower[last.last : row[0].first]) <= beside * _WORDS_AFTER_A_LABEL:
        last.time = row[0]
