"""The sources that each time and event may take its day from. Nothing is chosen here."""

from bisect import bisect_left
from typing import cast

from tr_engine.cascade.span_facts import TokenRange
from tr_engine.dating import cues
from tr_engine.dating.lengths import Gap, offset_of
from tr_engine.dating.likeness import tie_to_earlier_mentions
from tr_engine.dating.outline import Outline, before, first_token, within
from tr_engine.dating.steps import ADMISSION, DISCHARGE, END_SOURCES, ORIGIN, WRITING, EventStep, Step, Tie, TimeStep
from tr_engine.events.concepts import treatment_kind
from tr_engine.events.objects import telling
from tr_engine.language.words import engine_words
from tr_engine.times.landmarks import BIRTH, LABEL
from tr_engine.times.reading import NOW

DAY_LANDMARK = engine_words("DayLandmark", "Words that put an event or a sentence on the day of a landmark, by kind.")
COUNTED_LEAD = engine_words("CountedLead", "Words between a time and the event that it is counted from.")

#: How many tokens after a time the event that it counts from may begin, as in "two days after the liver biopsy".
_NAMING_REACH = 5
#: How many sentences back the test of a finding, or the drug that a switch ends, is looked for.
_SENTENCES_BACK = 3


def list_candidates(outline: Outline) -> None:
    """Give every step its `ties`, and every event its `end_ties`."""
    tie_to_earlier_mentions(outline.note, outline.happened)
    earlier = None
    for event in outline.events:
        event.earlier, earlier = earlier, event if event.event.happened else earlier
        event.phase = cues.phase(outline.note, event)
        _tie_to_times(event)
    tests = [it for it in outline.happened if it.event.type == "TEST"]
    treatments = [it for it in outline.happened if it.event.type == "TREATMENT"]
    starts = [it for it in treatments if it.likeness is None and not it.event.historical]
    operations = [it for it in starts if treatment_kind(outline.note, it.event) == "procedure"]
    eventful = {it.sentence for it in outline.events} | {
        outline.note.sentence_of[it.first] for it in outline.landmarks if it.role == LABEL
    }
    for time in outline.times:
        time.is_alone = time.sentence not in eventful and not (time.expression and time.expression.planned)
        _tie_time(time, before(operations, time.first), before(starts, time.first))
    _tie_ages(outline)
    landmarks: dict[int, str | None] = {}
    for event in outline.happened:
        start, stop = outline.note.sentences[event.sentence]
        if event.sentence not in landmarks:
            landmarks[event.sentence] = _landmark_in(outline, start, stop)
        event.landmark = _landmark_in(outline, event.first, event.last) or landmarks[event.sentence]
        _tie_to_story(event, before(tests, event.first))
        _tie_end(event)
    _tie_ends_to_events(outline, treatments)
    outline.steps.sort(key=_turn)


def _turn(step: Step) -> int:
    """When a step is decoded. A time goes before the events of its clause, since they lean on it."""
    note = step.outline.note
    earlier = within(step.outline.events, note.sentences[step.sentence][0], step.first) if step.end.is_time else ()
    own = (it for it in earlier if it.end.verb == step.end.verb or not cues.clause_breaks(note, it.last, step.first))
    return next(own, step).first


def _landmark_in(outline: Outline, first: int, last: int) -> str | None:
    found = outline.note.pack.words(DAY_LANDMARK).find(outline.note.tokens.lower, first, last)
    return next((str(kind) for _, _, kind in found if kind != "none"), None)


def _tie_time(time: TimeStep, operation: EventStep | None, treatment: EventStep | None) -> None:
    """What a relative time or a duration may be counted from. A date of the calendar needs nothing."""
    outline, expression = time.outline, time.expression
    if expression is None or (time.period and expression.reading.names_calendar):
        return
    start, stop = outline.note.sentences[time.sentence]
    nodes: dict[str, Step | str | None] = {ORIGIN: ORIGIN, WRITING: WRITING}
    if (since := expression.reading.since) not in (None, NOW):
        nodes["landmark"] = outline.landmark_node(str(since), time.first, stop)
    if named := _named_by(time):
        # "A scan a year after the first scan" counts from a mention in an earlier sentence.
        while named.sentence == time.sentence and (tie := named.ties.get("first_mention")):
            named = cast(EventStep, tie.node)
        nodes["named_event"] = named
    earlier = before(outline.points, time.first)
    nodes["time_before" if earlier and earlier.first >= start else "last_time"] = earlier
    nodes |= {"operation": operation, "treatment": treatment}
    gap = offset_of(expression)
    time.ties = {label: Tie(node, gap) for label, node in nodes.items() if node}
    time.ties |= dict.fromkeys(("previous", "story"), Tie(None, gap))


def _tie_ages(outline: Outline) -> None:
    """An age counts from the first age that dates nothing, which is that at the origin, or else from birth."""
    now = next((it for it in outline.ages if not it.dates), None)
    for age in outline.ages:
        time = _time_in(outline, age) if age.dates else None
        if time and not time.expression and (node := ORIGIN if now else outline.landmark_node(BIRTH, age.first, 0)):
            days, unit = (age.days - now.days, max(age.unit, now.unit)) if now else (age.days, age.unit)
            time.ties[ORIGIN] = Tie(node, Gap(round(days - unit), round(days + unit), round(days), unit / 3))


def _named_by(time: TimeStep) -> EventStep | None:
    """The event in or just after a time, from which it may be counted."""
    note = time.outline.note
    stop = min(time.last + _NAMING_REACH, note.sentences[time.sentence][1])
    event = next(iter(within(time.outline.happened, time.first, stop)), None) if time.length else None
    if event is None or event.first < time.last:
        return event
    leads = note.pack.words(COUNTED_LEAD).find(note.tokens.lower, time.last - 1, min(event.first, time.last + 3))
    return event if any(leads) and not cues.clause_breaks(note, time.last, event.first) else None


def _tie_to_times(event: EventStep) -> None:
    outline, layout = event.outline, event.outline.note.layout
    start, stop = outline.note.sentences[event.sentence]
    event.last_time = before(outline.points, event.first)
    event.before = event.last_time if event.last_time and event.last_time.first >= start else None
    # In "booked for 3/4 and done on 3/6" the first date is the booking's.
    later = within(outline.points, event.first, stop, 2)
    is_booked = (
        len(later) > 1 and event.event.happened and "plan" in cues.between(outline.note, event.last, later[0].first)
    )
    event.after = later[is_booked] if later else None
    row, cell = layout.row_at(event.first), layout.cell_at(event.first)
    dated = row and (row.cell("start") or row.cell("date") or next((it for it in row.cells if it.dated), None))
    head = dated and (dated.header if dated.dated else dated) if cell else None
    heading = _time_in(outline, head) or _time_in(outline, layout.block_date(event.first))
    times = {"time_before": event.before, "time_after": event.after, "heading": heading}
    event.ties |= {label: Tie(time) for label, time in times.items() if time}
    place = bisect_left(outline.times, event.first, key=first_token)
    lengths = [it for it in outline.times[max(0, place - 2) : place + 2] if _is_length(it, event)]
    event.length = min(lengths, key=lambda it: _distance(it, event), default=None)


def _time_in(outline: Outline, tokens: TokenRange | None) -> TimeStep | None:
    first, last = (tokens.first, tokens.last) if tokens else (0, 0)
    time = before(outline.points, last)
    return next(iter(within(outline.points, first, last)), time) if time and time.last > first else None


def _is_length(time: TimeStep, event: EventStep) -> bool:
    """Whether a time can measure an event: a duration, or a count that names it, such as "day 4 of meropenem"."""
    if not (time.length and time.expression):
        return False
    if time.sentence != event.sentence:  # "She was treated for a year. Then she relapsed."
        opens = event.earlier is None or event.earlier.sentence < event.sentence
        return not time.is_point and time.sentence == event.sentence - 1 and opens
    is_beside = time.expression.reading.is_count and abs(time.end.index - event.end.index) == 1
    return not time.is_point or is_beside or _named_by(time) is event


def _distance(one: Step, other: Step) -> tuple[int, ...]:
    first, last = min(one.last, other.last), max(one.first, other.first)
    return one.sentence != other.sentence, cues.clause_breaks(one.outline.note, first, last), last - first


def _tie_to_story(event: EventStep, test: EventStep | None) -> None:
    outline, ties = event.outline, event.ties
    start, stop = outline.note.sentences[event.sentence]
    ties |= {kind: Tie(kind) for kind in (WRITING, ADMISSION, DISCHARGE) if kind == WRITING or kind in outline.headed}
    if event is not outline.origin:
        ties[ORIGIN] = Tie(ORIGIN)
    ties |= {"previous": Tie(None), "story": Tie(None)}
    if last := before(outline.points, start):
        ties["last_time"] = Tie(last)
    if test and event.event.type in ("PROBLEM", "EVIDENTIAL") and event.sentence - test.sentence <= _SENTENCES_BACK:
        ties["test"] = Tie(test)
    node = event.landmark and outline.landmark_node(event.landmark, event.first, stop)
    if node and node is not event and not (node == ORIGIN and event is outline.origin):
        ties["landmark"] = Tie(node)
    if (time := event.length) and time.length:
        _tie_to_length(event, time, time.length)


def _tie_to_length(event: EventStep, time: TimeStep, length: Gap) -> None:
    outline, ties = event.outline, event.ties
    if time.is_point and time.expression:
        ties["counted_from"] = Tie(time, offset_of(time.expression).back())
    else:
        ties["length_after"] = Tie(time)
    if time.sentence == event.sentence:
        ties["length_before_writing"] = Tie(WRITING, length.back())
    if time.is_point or time.sentence != event.sentence:
        return
    # A length leads up to the encounter that its sentence tells of, or else to its date, or else to the story.
    visits = [
        it
        for it in within(outline.encounters, outline.note.sentences[event.sentence][0], time.first)
        if it is not event
    ]
    dates = [it for it in (event.before, event.after) if it and it is not time and it.end.verb == time.end.verb]
    opens = outline.origin is not None and outline.origin.sentence == event.sentence and outline.origin is not event
    ties["length_before"] = Tie(ORIGIN if opens else next(iter([*visits[-1:], *dates]), None), length.back())
    if event is not outline.origin:
        ties["length_before_origin"] = Tie(ORIGIN, length.back())


def _tie_end(event: EventStep) -> None:
    outline, ties = event.outline, event.end_ties
    ties |= {label: tie for label, tie in event.ties.items() if label in END_SOURCES}
    row = outline.note.layout.row_at(event.first)
    if stop := _time_in(outline, row and row.cell("end")) or cues.stop_time(outline.note, event):
        ties["stop_time"] = Tie(stop)
    time = event.length
    if time and time.length and not time.is_point and time.sentence == event.sentence:
        ties["course"] = Tie(event, time.length.plus(-1 if time.length.lo else 0))


def _tie_ends_to_events(outline: Outline, treatments: list[EventStep]) -> None:
    by_id = {it.event.id: it for it in outline.happened}
    for verb in outline.happened:
        for name in verb.event.objects or ():
            told = by_id.get(name)
            if told and ("verb" not in told.end_ties or telling(outline.note, verb.event) == "stop"):
                told.end_ties["verb"] = Tie(verb)
    for place, new in enumerate(treatments):
        if cues.follows_switch(outline.note, new):
            for old in treatments[max(0, place - 2) : place]:
                if new.sentence - old.sentence <= _SENTENCES_BACK:
                    old.end_ties.setdefault("switch", Tie(new))
