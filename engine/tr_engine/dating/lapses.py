"""Where what a note tells must have taken days, though no word says "later"."""

from bisect import bisect_left
from collections.abc import Iterable

from tr_engine.analysis.note import Note
from tr_engine.dating import carrying, cues
from tr_engine.dating.sources import Slot
from tr_engine.dating.turns import Turns, count_in
from tr_engine.language.words import engine_words
from tr_engine.mentions.classes import class_of
from tr_engine.mentions.ends import End
from tr_engine.times.context import has_word
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING

SEQUEL = engine_words(
    "Sequel", "Words for what comes days after a dated step: after `any`, or after one of a class in `EventClass`."
)
AFTERMATH = engine_words("Aftermath", "Words that keep a sentence on the day of the treatment that was just told.")
URGENCY = engine_words("Urgency", "Words that put an operation on the day of what led to it.")
LISTS = (SEQUEL, AFTERMATH, URGENCY, cues.GIVING_VERB)

_ANY, _PROCEDURE = "any", "procedure"
_CLOSE_DAYS = 7
_CARRIED = ("story", "last_time")
_MENTIONS_READ = 12


def withdraw_lapsed_days(note: Note, slots: Iterable[Slot]) -> None:
    """Take the day of an earlier sentence from each event that a sequel parts from it."""
    stages: list[int] = []
    for slot in slots:
        day = next((slot.offers[it].day for it in _CARRIED if it in slot.offers), None)
        if day is None or slot.before or not _may_lapse(note, slot, day):
            continue
        told = note.sentence_of[slot.told_at]
        if _undoes(note, slot, told) or _is_next_stage(note, slot, told, day):
            stages.append(slot.end.sentence)
        if count_in(stages, told + 1, slot.end.sentence + 1) or _follows_sequel(note, slot, told):
            slot.has_lapsed = True
            for name in _withdrawn(slot, day):
                slot.offers.pop(name, None)


def _withdrawn(slot: Slot, day: str) -> tuple[str, ...]:
    """The sources of the lapsed day. In the midst of a stay, neither of its ends may stand in for it."""
    if slot.scene.is_in_course(slot.first) and not slot.scene.is_closing(slot.first):
        return (*_CARRIED, ADMISSION, DISCHARGE)
    return (*_CARRIED, *(name for name, it in slot.stay.items() if it.day == day))


def _may_lapse(note: Note, slot: Slot, day: str) -> bool:
    """Days cannot pass in the account of one day, nor where the next date leaves no room for them."""
    scene, writing = slot.scene, slot.offers.get(WRITING)
    if "landmark" in slot.offers or (writing and writing.day == day) or carrying.is_of_one_day(note, slot):
        return False
    if carrying.heads_entry(note, slot.told_at) or scene.days_to_next_date(day, slot) in (0, 1):
        return False
    return scene.is_in_course(slot.first) or not note.derived(Turns).has_topic(slot.told_at, slot.first)


def _undoes(note: Note, slot: Slot, told: int) -> bool:
    """Whether it is the end of a treatment that the dated sentence began."""
    earlier = slot.offers.get("first_mention")
    is_begun_there = earlier is not None and earlier.slot is not None and earlier.slot.end.sentence == told
    return is_begun_there and cues.phase(note, slot) == "stop" and not note.derived(Turns).is_tied(slot.first)


def _is_next_stage(note: Note, slot: Slot, told: int, day: str) -> bool:
    """Where a story skips weeks, what follows a treatment is its outcome, and an operation takes time to arrange."""
    if slot.end.sentence == told or note.derived(Turns).is_tied(slot.first) or not _skips_weeks(slot, day):
        return False
    dated = _mentions_told(note, slot, told)
    if not any(it.is_time for it in dated):
        return False
    if slot.end.kind == _PROCEDURE and cues.is_given(note, slot):
        return not _says(note, slot, URGENCY)
    is_arrival = ADMISSION in slot.stay and slot.stay[ADMISSION].day == day
    is_treated = any(it.mention.type == "TREATMENT" for it in dated)
    return is_treated and not is_arrival and not _says(note, slot, AFTERMATH)


def _skips_weeks(slot: Slot, day: str) -> bool:
    """Whether the next date, or else the end of the stay, is far off or never told."""
    room, discharge = slot.scene.days_to_next_date(day, slot), slot.stay.get(DISCHARGE)
    if room is None and discharge:
        room = slot.scene.calendar.days_between(day, discharge.day)
    return room is None or room > _CLOSE_DAYS


def _says(note: Note, slot: Slot, words: str) -> bool:
    return has_word(note, words, *note.sentences[slot.end.sentence])


def _follows_sequel(note: Note, slot: Slot, told: int) -> bool:
    first, last = note.sentences[told][1], carrying.clause_end(note, slot)
    kinds = [kind for kind, places in note.derived(_sequels).items() if count_in(places, first, last)]
    return bool(kinds) and (_ANY in kinds or not _classes_told(note, slot, told).isdisjoint(kinds))


def _mentions_told(note: Note, slot: Slot, told: int) -> list[End]:
    ends = slot.scene.ends
    place = bisect_left(ends, note.sentences[told][1], key=lambda it: it.first)
    return [it for it in ends[max(0, place - _MENTIONS_READ) : place] if it.sentence == told]


def _classes_told(note: Note, slot: Slot, told: int) -> set[str | None]:
    """The classes of the events of the dated sentence, and of their verbs."""
    own = _mentions_told(note, slot, told)
    return {it.kind for it in own} | {class_of(note, it.verb) for it in own if it.verb is not None}


def _sequels(note: Note) -> dict[str, list[int]]:
    """The tokens of the sequels by their kind, but for those whose sentence says that it is still the same day."""
    places: dict[str, list[int]] = {}
    durations = (it for it in note.document.times if it.type == "DURATION" and "T" not in (it.value or "T"))
    long = {note.tokens.covering(it.start, it.end)[0] for it in durations}
    for first, last, kind in note.pack.words(SEQUEL).find(note.tokens.lower, 0, len(note.tokens)):
        counts = {"length": last in long, "opening": note.sentences[note.sentence_of[first]][0] == first}
        if not note.derived(Turns).is_tied(first):
            places.setdefault(_ANY if counts.get(str(kind)) else str(kind), []).append(first)
    return places
