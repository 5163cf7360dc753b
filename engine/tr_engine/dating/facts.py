"""What `day` and `ending` rules, and their SVMs, know of an event: its wording, and what each source offers it."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from operator import attrgetter
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.dating import carrying, cues, lapses
from tr_engine.dating.date_facts import add_date_facts
from tr_engine.dating.graph import is_learnt
from tr_engine.dating.likeness import BACK_REFERENCE, BODY_SIDE, NAME_FILLER
from tr_engine.dating.scene import COUNTED_LEAD, DAY_LANDMARK
from tr_engine.dating.sources import LINKED, SOURCES, Slot
from tr_engine.dating.turns import Turns
from tr_engine.language.facts import Vocabulary
from tr_engine.relations.facts import END_FACTS
from tr_engine.times.context import BACKGROUND_CUE, BACKGROUND_SECTION, TENSE_CUE, in_one_paragraph, is_background
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING

if TYPE_CHECKING:
    from tr_engine.pack import Pack

SLOT_FACTS = Vocabulary("day", extends=[SPAN_FACTS])
fact = SLOT_FACTS.fact

_COMPARED = (
    ("story", "last_time"),
    ("story", ADMISSION),
    ("story", WRITING),
    ("time_before", "story"),
    ("time_after", "story"),
    ("time_after", "time_before"),
    ("time_after", DISCHARGE),
    ("first_mention", "story"),
)
_LONG_DAYS = 20
_REACH = 40
_OFFERING = (
    *(DAY_LANDMARK, *carrying.LISTS, COUNTED_LEAD, BACK_REFERENCE, BODY_SIDE, NAME_FILLER, *lapses.LISTS),
    *(cues.DAY_CUE, cues.DAY_BREAK, cues.DATE_BARRIER, cues.STOP_PRONOUN, cues.RANGE_JOINER, cues.RESTART),
)
_CUED = {"values": cues.kinds, "uses": [cues.DAY_CUE, cues.DAY_BREAK]}

for _name in ("type", "lemma", "class", "tag", "dep", "preposition", "verb", "verb_class", "form", "opening"):
    if _fact := END_FACTS.find(_name):
        SLOT_FACTS.add(replace(_fact, group="", compute=lambda note, slot, of=_fact.compute: of(note, slot.end)))


def _sides(slot: Slot) -> str:
    return "both" if slot.before and slot.after else "before" if slot.before else "after" if slot.after else "neither"


@fact("dates", "label", values=("before", "after", "both", "neither"))
def dates(note: Note, slot: Slot) -> str:
    """On which side of it its sentence names a day: `before`, `after`, `both` or `neither`."""
    return _sides(slot)


def _unlinked(sources: Iterable[str]) -> list[str]:
    return [it for it in sources if it not in LINKED]


@fact(
    "offers",
    "labels",
    values=list(SOURCES),
    feature=_unlinked,
    uses=_OFFERING,
)
def offers(note: Note, slot: Slot) -> tuple[str, ...]:
    """The sources that have something to offer it."""
    return tuple(slot.offers)


@fact("ruled", "labels", values=LINKED, feature=False)
def ruled(note: Note, slot: Slot) -> tuple[str, ...]:
    """Those of its sources whose link was given, or was decided by a rule and not by an SVM."""
    links = ((name, offer.link) for name, offer in slot.offers.items())
    return tuple(name for name, link in links if link and not is_learnt(link))


@fact("agreements", "labels")
def agreements(note: Note, slot: Slot) -> tuple[str, ...]:
    """The pairs of sources that offer the same day, as in "story=admission"."""
    alike: dict[str, list[str]] = {}
    for name, offer in slot.offers.items():
        if offer.day and name not in LINKED:
            alike.setdefault(offer.day, []).append(name)
    return tuple([f"{one}={other}" for names in alike.values() for one, other in combinations(names, 2)])


@fact("orders", "labels")
def orders(note: Note, slot: Slot) -> tuple[str, ...]:
    """How the days of its sources differ: "time_before<story", or "time_before<<story" if by over 20 days."""
    calendar, offered, found = slot.scene.calendar, slot.offers, []
    for one, other in _COMPARED:
        if (
            one in offered
            and other in offered
            and (days := calendar.days_between(offered[one].day, offered[other].day))
        ):
            found.append(f"{one}{('<' if days > 0 else '>') * (1 + (abs(days) > _LONG_DAYS))}{other}")
    return tuple(found)


def _landmark_kinds(pack: "Pack") -> list[str]:
    return list(map(str, pack.words(DAY_LANDMARK).values))


@fact("landmark", "label", values=_landmark_kinds, uses=[DAY_LANDMARK])
def landmark(note: Note, slot: Slot) -> str | None:
    """The value in `words DayLandmark` of its own words, or else of its sentence."""
    return slot.landmark


@fact("names_landmark", "flag", uses=[DAY_LANDMARK])
def names_landmark(note: Note, slot: Slot) -> bool:
    """Its own words are in `words DayLandmark`."""
    return any(note.pack.words(DAY_LANDMARK).find(note.tokens.lower, slot.first, slot.last))


@fact("likeness", "label", values=("same", "head", "word", "reference"), uses=[BACK_REFERENCE, BODY_SIDE, NAME_FILLER])
def likeness(note: Note, slot: Slot) -> str | None:
    """What it shares with an earlier event: the `same` name, its `head`, a `word`, or it is a `reference` back."""
    return slot.likeness


@fact("background", "flag", uses=[BACKGROUND_CUE, BACKGROUND_SECTION])
def background(note: Note, slot: Slot) -> bool:
    """It lies in a section of old history, or after words such as "history of"."""
    return is_background(note, slot.first)


@fact("phase", "label", **_CUED)
def phase(note: Note, slot: Slot) -> str | None:
    """The value in `words DayCue` of the word that tells of it: `stop` for the drug in "heparin was held"."""
    return cues.phase(note, slot)


@fact("cue_inside", "labels", **_CUED)
def cue_inside(note: Note, slot: Slot) -> tuple[str, ...]:
    """The values in `words DayCue` of its own words."""
    return cues.between(note, slot.first, slot.last)


@fact("cue_before", "labels", **_CUED)
def cue_before(note: Note, slot: Slot) -> tuple[str, ...]:
    """The values in `words DayCue` of the words before it in its sentence."""
    return cues.between(note, max(note.sentences[slot.end.sentence][0], slot.first - _REACH), slot.first)


@fact("cue_after", "labels", **_CUED)
def cue_after(note: Note, slot: Slot) -> tuple[str, ...]:
    """The values in `words DayCue` of the words after it in its sentence."""
    return cues.between(note, slot.last, min(note.sentences[slot.end.sentence][1], slot.last + _REACH))


@fact("other_time", "label", values=("DATE", "TIME", "DURATION", "FREQUENCY"))
def other_time(note: Note, slot: Slot) -> str | None:
    """The type of the time nearest to it in its sentence, if that names no day: "in 2016", "for a week", "daily"."""
    scene = slot.scene
    place = bisect_left(scene.times, slot.first, key=attrgetter("first"))
    beside = [it for it in scene.times[max(0, place - 1) : place + 1] if it.sentence == slot.end.sentence]
    time = min(beside, key=lambda it: max(it.first - slot.last, slot.first - it.last), default=None)
    return time.mention.type if time and not scene.day_of(time) else None


@fact("has_value", "flag")
def has_value(note: Note, slot: Slot) -> bool:
    """A number that is no time follows it, at most one word on: "sodium was 131"."""
    tokens, stop = note.tokens, min(slot.last + 2, note.sentences[slot.end.sentence][1])
    numbers = (at for at in range(slot.last, stop) if tokens.lower[at][0].isdigit())
    return any(not slot.scene.is_in_time(tokens.starts[at]) for at in numbers)


@fact("story_age", "number")
def story_age(note: Note, slot: Slot) -> int | None:
    """How many sentences ago the story reached its day. None if its own sentence names a day."""
    if slot.before or slot.after or "story" not in slot.offers:
        return None
    return slot.end.sentence - note.sentence_of[max(0, slot.story_from - 1)]


@fact("story_break", "label", values=("section", "paragraph", "time", "word", "unbroken"), uses=[cues.DAY_CUE])
def story_break(note: Note, slot: Slot) -> str | None:
    """What has come since the story reached its day: a `section`, a `paragraph`, a `time` that names no day, or a
    vague `word` such as "later". Else it is `unbroken`. None if its own sentence names a day."""
    if slot.before or slot.after:
        return None
    since, vague_times = slot.story_from, slot.scene.vague_firsts
    if note.section_at(slot.first).first > since:
        return "section"
    if not in_one_paragraph(note, since, slot.first):
        return "paragraph"
    if bisect_left(vague_times, since) < bisect_left(vague_times, slot.first):
        return "time"
    return "word" if "vague" in cues.between(note, max(since, slot.first - _REACH), slot.first) else "unbroken"


@fact("moved_on", "flag", feature=False, uses=_OFFERING)
def moved_on(note: Note, slot: Slot) -> bool:
    """A word of `MovingOn`, such as "subsequently", parts it from the last date, which is then not offered to it."""
    return slot.moved_on


@fact("in_entry", "flag", uses=_OFFERING)
def in_entry(note: Note, slot: Slot) -> bool:
    """The story's day heads the entry of a log in which it stands, as in "3/14: Extubated. Drain out"."""
    since = slot.story_from - 1
    is_offered = "story" in slot.offers and since >= 0
    return is_offered and carrying.heads_entry(note, since) and not note.derived(Turns).has_topic(since, slot.first)


@fact("story_tense", "label", values=("past", "future"), uses=[TENSE_CUE])
def story_tense(note: Note, slot: Slot) -> str | None:
    """The tense of the clause in which the story reached its day; `none` for a heading or a clause with no verb."""
    return slot.scene.story_tense(slot) if "story" in slot.offers else None


@fact("next_date", "number")
def next_date(note: Note, slot: Slot) -> int | None:
    """How many days after the story's day the next date in the note lies, held between -1 and 3."""
    if slot.before or slot.after or "story" not in slot.offers:
        return None
    days = slot.scene.days_to_next_date(slot.offers["story"].day, slot)
    return None if days is None else max(-1, min(days, 3))


@fact("settings", "labels", uses=[cues.DAY_CUE, cues.DAY_BREAK])
def settings(note: Note, slot: Slot) -> tuple[str, ...]:
    """Other facts in pairs, such as "stop neither". They are for the SVM, which cannot combine facts as a rule can."""
    sides, told, section = _sides(slot), cues.phase(note, slot), note.section_at(slot.first).name
    known = "+".join([name for name in carrying.KEY_DAYS if name in slot.offers])
    tense = "" if slot.end.verb is None else note.parse.verb_form(slot.end.word).tense
    return (
        *(f"{it} {sides}" for it in (told, slot.event.type, slot.end.marker, f"{known} {tense}")),
        *(f"{it} {section}" for it in (told, slot.event.type, known, sides)),
        f"{told} {slot.likeness}",
        f"{tense} after {story_tense(note, slot)} {sides}",
        f"{slot.event.type} {slot.end.marker}",
    )


for _side in ("before", "after"):
    add_date_facts(SLOT_FACTS, _side)
