"""How far a day that the note has told still holds."""

from bisect import bisect_left, bisect_right

from tr_engine.analysis.note import Note
from tr_engine.dating import cues
from tr_engine.dating.sources import Slot
from tr_engine.dating.turns import MOVING_ON, Turns
from tr_engine.document import Event
from tr_engine.language.words import engine_words
from tr_engine.times.context import PAST, in_one_paragraph
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING

ONE_DAY_SECTION = engine_words("OneDaySection", "Sections in which a date holds however long they run.")
EARLIER_SECTION = engine_words("EarlierSection", "Sections that tell of what came before the note's own visit or stay.")
LISTS = (ONE_DAY_SECTION, EARLIER_SECTION, MOVING_ON)

KEY_DAYS = (ADMISSION, DISCHARGE, WRITING)

_TRAILING = 8
#: For how many sentences the day of admission holds in the account of the stay. Any other day holds for one.
_ADMISSION_STEPS = 2


def carries(note: Note, token: int, day: str | None, slot: Slot) -> bool:
    """Whether a day that was told at a token still holds for an event. A note may skip days unsaid."""
    if slot.moved_on or is_after_history(note, token, slot):
        return False
    keys = {name for name in KEY_DAYS if name in slot.offers and slot.offers[name].day == day}
    if note.sentence_of[token] == slot.end.sentence or keys - {ADMISSION} or (keys and slot.landmark):
        return True
    if not keys and _is_day_of_a_plan(note, token, slot):
        return False
    if is_of_one_day(note, slot):
        return bool(keys) or note.section_at(slot.first).first <= token
    turns = note.derived(Turns)
    if _follows_coarse_date(note, token, slot) or (keys and _is_overtaken(day, slot)):
        return False
    if not keys and turns.has_topic(token, slot.first):
        return False
    if keys and not slot.scene.is_in_course(slot.first):
        return True
    is_near = turns.steps(token, slot.first) <= (_ADMISSION_STEPS if keys else 1)
    # If the next date is the same day or the day after, there is no room for days unsaid.
    return is_near or slot.scene.days_to_next_date(day, slot) in (0, 1) or heads_entry(note, token)


def left_key_days(note: Note, slot: Slot) -> list[str]:
    """The days of admission, discharge and writing from which the story has gone away, and which no word calls back."""
    is_told_here = not note.derived(Turns).has_topic(slot.story_from, slot.first)
    is_astray = is_told_here and slot.is_past
    in_course = slot.scene.is_in_course(slot.first) and not slot.scene.is_closing(slot.first)
    away = {
        ADMISSION: is_astray or in_course,
        DISCHARGE: slot.is_past and in_course,
        WRITING: is_astray or (slot.is_past and slot.moved_on),
    }
    day = slot.offers["story"].day if "story" in slot.offers else None
    return [
        it for it in KEY_DAYS if away[it] and it in slot.offers and slot.offers[it].day != day and slot.landmark != it
    ]


def _follows_coarse_date(note: Note, token: int, slot: Slot) -> bool:
    """Whether its paragraph has gone on to a month or a year, as in "She was seen in May. A scan was normal"."""
    firsts = slot.scene.coarse_firsts
    place = bisect_left(firsts, slot.first) - 1
    return place >= 0 and firsts[place] > token and slot.is_past and in_one_paragraph(note, firsts[place], slot.first)


def _is_day_of_a_plan(note: Note, token: int, slot: Slot) -> bool:
    """Whether the date that ends at a token directly follows a step that is only planned."""
    ends = slot.scene.ends
    place = bisect_right(ends, token, key=lambda it: it.first) - 2
    if place < 0 or ends[place].sentence != note.sentence_of[token]:
        return False
    return isinstance(step := ends[place].mention, Event) and step.modality == "PLANNED"


def _is_overtaken(day: str | None, slot: Slot) -> bool:
    """Whether the last date of its paragraph, in an earlier sentence, is a later day that has come."""
    scene, note = slot.scene, slot.scene.note
    place = bisect_left(scene.day_firsts, note.sentences[slot.end.sentence][0]) - 1
    if place < 0 or not in_one_paragraph(note, (date := scene.days[place]).first, slot.first):
        return False
    return (scene.calendar.days_between(day, scene.day_of(date)) or 0) > 0 and scene.tense_at(date.last) == PAST


def heads_entry(note: Note, token: int) -> bool:
    """Whether the date that ends at a token heads an entry of a log, as in "3/14: Extubated"."""
    opening = note.sentences[note.sentence_of[token]][0]
    is_label = note.tokens.lower[token + 1 : token + 2] in ([":"], ["-"]) and token - opening < _TRAILING
    return is_label and (note.tokens.starts_line(opening) or note.tokens.lower[opening].isdigit())


def is_of_one_day(note: Note, slot: Slot) -> bool:
    """Whether an event lies in a section such as the account of an operation."""
    return note.section_at(slot.first).name in note.pack.words(ONE_DAY_SECTION)


def is_after_history(note: Note, token: int, slot: Slot) -> bool:
    """Whether an event is part of an operation, and a token lies in the history that led to it."""
    return is_of_one_day(note, slot) and is_earlier_section(note, token, slot)


def is_earlier_section(note: Note, token: int, slot: Slot) -> bool:
    """Whether a token lies in a section of history that has ended before an event."""
    is_past = token < note.section_at(slot.first).first
    return is_past and note.section_at(token).name in note.pack.words(EARLIER_SECTION)


def clause_end(note: Note, slot: Slot) -> int:
    """How far the words that tell of an event may trail it, as in "an ileus developed over the following days"."""
    reach, stop = slot.last, min(note.sentences[slot.end.sentence][1], slot.last + _TRAILING)
    while reach < stop and not cues.clause_breaks(note, reach, reach + 1):
        reach += 1
    return reach


def has_moved_on(note: Note, slot: Slot, date_end: int) -> bool:
    """Whether words such as "subsequently" part an event from the date that ends at a token."""
    if is_of_one_day(note, slot):
        return False
    found, start = note.derived(Turns).later, note.sentences[slot.end.sentence][0]
    place = bisect_left(found, clause_end(note, slot)) - 1
    if place < 0 or (cue := found[place]) < date_end or slot.scene.is_in_time(note.tokens.starts[cue]):
        return False
    if date_end <= start:
        return in_one_paragraph(note, min(cue, slot.first), slot.first)
    # In "on 3/4 she finally had surgery" nothing else has happened on the date.
    follows_event = any(not it.is_time and it.last <= cue for it in slot.end.peers[: slot.end.place])
    return follows_event and cues.clause_breaks(note, date_end, cue) > 0
