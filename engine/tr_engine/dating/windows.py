"""The days between which an undated step lies, by its place in the story."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.dating import carrying, cues
from tr_engine.dating.scene import DAY_LANDMARK
from tr_engine.dating.sources import Offer, Slot
from tr_engine.dating.turns import Turns, count_in
from tr_engine.mentions.ends import End
from tr_engine.times.context import FUTURE, PAST, is_background
from tr_engine.times.landmarks import ADMISSION, DISCHARGE

_DATES_TRIED = 4


class Edge(NamedTuple):
    """A date that bounds a step, the time that names it, and how a reason words the step's place."""

    value: str
    origin: str
    why: str


def window(note: Note, slot: Slot) -> tuple[Edge | None, Edge | None]:
    """The date from which the story went on to a step, or else the start of its stay; and the end of that stay."""
    if _is_presenting_complaint(note, slot):
        return None, _edge_of_stay(slot.offers.get("landmark"), "began")
    if not _is_step(note, slot):
        return None, None
    first, last = (slot.stay.get(it) for it in (ADMISSION, DISCHARGE))
    after = _date_left(note, slot)
    if not _is_in_stay(slot):
        return after, None
    return after or _edge_of_stay(first, "began"), _edge_of_stay(last, "ended")


def _is_presenting_complaint(note: Note, slot: Slot) -> bool:
    """What a patient "presented with" had begun by the day of admission."""
    if slot.event.type != "PROBLEM" or slot.landmark != ADMISSION or slot.end.verb is None or slot.before or slot.after:
        return False
    is_arrival = note.pack.words(DAY_LANDMARK).get(note.parse.lower[slot.end.verb]) == ADMISSION
    return is_arrival and slot.is_past and "with" in note.parse.lower[slot.end.verb : slot.end.word][:2]


def _is_step(note: Note, slot: Slot) -> bool:
    """Whether it begins where the story tells of it. A finding, or a drug that is stopped, was there before."""
    if not _is_past(note, slot) or (slot.before and not slot.moved_on) or is_background(note, slot.first):
        return False
    if note.parse.verb_form(slot.end.word).aspect != "simple" or cues.looks_back(note, slot):
        return False
    if slot.event.type not in ("PROBLEM", "TREATMENT"):
        return True
    told = cues.phase(note, slot)
    if "first_mention" in slot.offers or told not in (None, "onset"):
        return False
    return told == "onset" or (slot.event.type == "TREATMENT" and cues.is_given(note, slot))


def _is_past(note: Note, slot: Slot) -> bool:
    """A verb with no tense of its own, as in "she began walking", has that of its sentence."""
    if slot.is_past or slot.end.verb is None:
        return slot.is_past
    has_no_tense = note.parse.verb_form(slot.end.word).tense not in ("present", FUTURE)
    return has_no_tense and slot.scene.tense_at(slot.last) == PAST


def _date_left(note: Note, slot: Slot) -> Edge | None:
    """The last date of its topic, if words have led on from that to the step."""
    scene, turns = slot.scene, note.derived(Turns)
    place = bisect_left(scene.times, slot.first, key=attrgetter("first"))
    leads_on = slot.has_lapsed
    for time in reversed(scene.times[max(0, place - _DATES_TRIED) : place]):
        if time.mention.type not in ("DATE", "TIME"):
            continue
        if scene.is_vaguely_later(time):
            leads_on = True
            continue
        onward = count_in(turns.onward, time.last, carrying.clause_end(note, slot))
        if (leads_on or (slot.moved_on and onward)) and _was_reached(note, time, slot):
            return Edge(scene.value_of(time) or "", time.mention.id, "the story has gone on from")
        break
    return None


def _was_reached(note: Note, time: End, slot: Slot) -> bool:
    """Whether a date is one that the story stood on, in the step's own topic."""
    if slot.scene.calendar.stretch(slot.scene.value_of(time)) is None or slot.scene.tense_at(time.last) == FUTURE:
        return False
    if note.document.date and slot.scene.day_of(time) == note.document.date.isoformat():
        return False  # no story goes on from the day of writing
    return not (is_background(note, time.first) or note.derived(Turns).has_topic(time.first, slot.first))


def _is_in_stay(slot: Slot) -> bool:
    """The account of a stay may look back before it, or run on past it."""
    scene, first, last = slot.scene, slot.stay.get(ADMISSION), slot.stay.get(DISCHARGE)
    if not (first and last) or not scene.is_in_course(slot.first) or scene.is_closing(slot.first):
        return False
    place = bisect_left(scene.times, slot.first, key=attrgetter("first"))
    dates = (it for it in reversed(scene.times[max(0, place - _DATES_TRIED) : place]) if it.mention.type == "DATE")
    near = [it for it in (next(dates, None),) if it and scene.is_in_course(it.first)]
    near += (it for it in slot.end.peers if it.mention.type == "DATE")
    for time in near:
        since, until = (scene.calendar.days_between(it.day, scene.value_of(time)) for it in (first, last))
        if since is None or until is None or since < 0 or until > 0 or (until == 0 and time.first < slot.first):
            return False
    return True


def _edge_of_stay(day: Offer | None, verb: str) -> Edge | None:
    return Edge(day.day, day.origin, f"it is told in a stay that {verb} on") if day and day.day else None
