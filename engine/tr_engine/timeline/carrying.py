"""How far a day that the note has told still holds."""

from bisect import bisect_left

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.timeline import cues
from tr_engine.timeline.sources import Slot
from tr_engine.times.context import in_one_paragraph
from tr_engine.times.landmarks import ADMISSION, WRITING

ONE_DAY_SECTION = engine_words("OneDaySection", "Sections in which a date holds however long they run.")
EARLIER_SECTION = engine_words("EarlierSection", "Sections that tell of what came before the note's own visit or stay.")
MOVING_ON = engine_words("MovingOn", "Words that leave the last date behind (`later`), and name no other.")
LISTS = (ONE_DAY_SECTION, EARLIER_SECTION, MOVING_ON)

_UNFRAMED_SENTENCES = 2
_TRAILING = 8


def carries(note: Note, token: int, slot: Slot) -> bool:
    """Whether a day can hold from a token to an event. With no date of its own, a note may skip days unsaid."""
    if slot.moved_on or is_after_history(note, token, slot):
        return False
    if ADMISSION in slot.offers or WRITING in slot.offers:
        return True
    is_near = slot.end.sentence - note.sentence_of[token] <= _UNFRAMED_SENTENCES
    return note.section_at(slot.first).first <= token and (is_near or _is_of_one_day(note, slot))


def _is_of_one_day(note: Note, slot: Slot) -> bool:
    return note.section_at(slot.first).name in note.pack.words(ONE_DAY_SECTION)


def is_after_history(note: Note, token: int, slot: Slot) -> bool:
    """Whether an event is part of an operation, and a token lies in the history that led to it."""
    return _is_of_one_day(note, slot) and is_earlier_section(note, token, slot)


def is_earlier_section(note: Note, token: int, slot: Slot) -> bool:
    """Whether a token lies in a section of history that has ended before an event."""
    is_past = token < note.section_at(slot.first).first
    return is_past and note.section_at(token).name in note.pack.words(EARLIER_SECTION)


def has_moved_on(note: Note, slot: Slot, date_end: int) -> bool:
    """Whether words such as "subsequently" part an event from the date that ends at a token."""
    if _is_of_one_day(note, slot):
        return False
    found, (start, stop) = note.derived(_moving_on), note.sentences[slot.end.sentence]
    reach = slot.last
    # They may trail the event, as in "an ileus developed over the following days".
    while reach < min(stop, slot.last + _TRAILING) and not cues.clause_breaks(note, reach, reach + 1):
        reach += 1
    place = bisect_left(found, reach) - 1
    if place < 0 or (cue := found[place]) < date_end or slot.scene.is_in_time(note.tokens.starts[cue]):
        return False
    if date_end <= start:
        return in_one_paragraph(note, min(cue, slot.first), slot.first)
    # In "on 3/4 she finally had surgery" nothing else has happened on the date.
    follows_event = any(not it.is_time and it.last <= cue for it in slot.end.peers[: slot.end.place])
    return follows_event and cues.clause_breaks(note, date_end, cue) > 0


def _moving_on(note: Note) -> list[int]:
    found = note.pack.words(MOVING_ON).find(note.tokens.lower, 0, len(note.tokens))
    return [first for first, _, kind in found if kind == "later"]
