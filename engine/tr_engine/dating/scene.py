"""Gathering, for each event of a note, what every source offers it."""

from bisect import bisect_left, bisect_right

from tr_engine.analysis.note import Note
from tr_engine.dating import cues
from tr_engine.dating.calendar import Calendar, day_named
from tr_engine.dating.carrying import carries, has_moved_on, is_after_history, is_earlier_section, left_key_days
from tr_engine.dating.graph import by_confidence
from tr_engine.dating.lapses import withdraw_lapsed_days
from tr_engine.dating.likeness import offer_earlier_mentions
from tr_engine.dating.sources import Offer, Slot
from tr_engine.dating.turns import Turns, count_in
from tr_engine.language.words import engine_words
from tr_engine.mentions.ends import End, ends_of
from tr_engine.times import context
from tr_engine.times.counts import INFERRED
from tr_engine.times.expression import Anchor
from tr_engine.times.key_days import dated_chronicle
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING
from tr_engine.times.reading import AFTER, NOW

DAY_LANDMARK = engine_words("DayLandmark", "Words that put an event or a sentence on the day of a landmark, by kind.")
COUNTED_LEAD = engine_words("CountedLead", "Words between a count of days and the event that it is counted from.")

#: The source that a link gives an event, by the relation from the event's side.
_ROLE_OF_LINK = {"BEGUN_BY": "linked", "SIMULTANEOUS": "linked", "DURING": "linked", "ENDED_BY": "ending"}
_COUNTED_REACH = 5
_LEAD_REACH = 2
_DATES_AHEAD = 2
_DAYS_IN = {"day": 1, "week": 7}


def placed_mentions(note: Note) -> list[End]:
    """The note's times and events in text order, each placed in the parse."""
    return ends_of(note, note.document.mentions())


class Scene:
    """The events of a note that happened, each in a slot that holds its offers."""

    def __init__(self, note: Note) -> None:
        document = note.document
        self.note = note
        self.calendar = Calendar(time.value for time in document.times)
        self._chronicle = dated_chronicle(note)
        self._expressions = {it.time.id: it for it in self._chronicle.points}
        self._tenses: dict[int, str | None] = {}
        self._anchored: dict[Anchor, Offer | None] = {}
        self.ends = ends = note.derived(placed_mentions)
        self.times = [end for end in ends if end.is_time]
        self._values = {time.id: time.value for time in document.times}
        #: The times that name a day, and the first token of each.
        self.days = [end for end in self.times if self.day_of(end)]
        self.day_firsts = [end.first for end in self.days]
        #: The first token of each duration and of each date that names no day.
        self.vague_firsts = [it.first for it in self.times if it.mention.type != "FREQUENCY" and not self.day_of(it)]
        #: The first token of each date that names no day, unless it is old history told in passing.
        self.coarse_firsts = [
            it.first
            for it in self.times
            if it.mention.type == "DATE" and not self.day_of(it) and not context.is_background(note, it.first)
        ]
        events = {event.id: event for event in document.events if event.happened}
        self.slots = [
            Slot(self, events[it.mention.id], it, it.first, it.last) for it in ends if it.mention.id in events
        ]
        treatments = [it for it in ends if it.mention.type == "TREATMENT"]
        #: The sentences that name treatments, of which none happened.
        self._only_planned = {it.sentence for it in treatments} - {
            it.sentence for it in treatments if it.mention.id in events
        }
        self._sentence_landmarks: dict[int, str | None] = {}
        self._arrival: Slot | None = None
        for slot in self.slots:
            self._offer_key_days(slot)
            self._offer_times(slot)
        offer_earlier_mentions(note, self.slots)
        withdraw_lapsed_days(note, self.slots)
        self._offer_links()

    def day_of(self, time: End) -> str | None:
        """The day that a time names, if it names one."""
        return day_named(self._values.get(time.mention.id))

    def value_of(self, time: End) -> str | None:
        """A time's value."""
        return self._values.get(time.mention.id)

    def is_vaguely_later(self, time: End) -> bool:
        """Whether a time counts on from the story and reaches no one day, as "some days later" does."""
        expression = self._expressions.get(time.mention.id)
        is_onward = expression is not None and (expression.reading.direction, expression.reading.since) == (AFTER, None)
        return is_onward and not self.day_of(time)

    def is_in_time(self, offset: int) -> bool:
        """Whether the character at an offset is part of a time."""
        place = bisect_right(self.times, offset, key=lambda it: it.mention.start)
        return place > 0 and offset < self.times[place - 1].mention.end

    def is_in_course(self, token: int) -> bool:
        """Whether a token lies in the account of a stay that the note looks back over."""
        frame = self._chronicle.frame
        return frame.is_summary and token >= frame.course_start

    def is_closing(self, token: int) -> bool:
        """Whether a token lies in a section of plans or of discharge."""
        return self._chronicle.frame.is_closing(token)

    def days_to_next_date(self, day: str | None, slot: Slot) -> int | None:
        """How many days after a day lies the first date that follows an event."""
        place = bisect_left(self.day_firsts, slot.first)
        return self.calendar.days_between(day, self.day_of(self.days[place])) if place < len(self.days) else None

    def tense_at(self, token: int) -> str | None:
        """The tense of the clause that runs up to a token."""
        if token not in self._tenses:
            self._tenses[token] = context.tense_at(self.note, token - 1, token) if token else None
        return self._tenses[token]

    def is_told_as_past(self, time: End) -> bool:
        """Whether a time's clause is in the past tense, by its cue words or else by its parse."""
        tense = self.tense_at(time.last) or (time.verb is not None and self.note.parse.verb_form(time.word).tense)
        return tense == context.PAST

    def story_tense(self, slot: Slot) -> str | None:
        """The tense of the clause in which the story reached its day."""
        place = bisect_left(self.day_firsts, slot.story_from) - 1
        if place >= 0 and self.days[place].last == slot.story_from and self.is_told_as_past(self.days[place]):
            return context.PAST
        return self.tense_at(slot.story_from)

    def _offer_key_days(self, slot: Slot) -> None:
        frame, sentence = self._chronicle.frame, slot.end.sentence
        start, stop = self.note.sentences[sentence]
        if sentence not in self._sentence_landmarks:
            self._sentence_landmarks[sentence] = self._scene_of(start, stop)
        slot.landmark = self._landmark_in(slot.first, slot.last) or self._sentence_landmarks[sentence]
        admission, discharge = self._stated(ADMISSION, stop), self._stated(DISCHARGE, stop)
        # One date cannot fix both ends of a stay, and a stay of which only the end is told is not this note's.
        admission = None if admission == discharge else admission
        if discharge and not frame.is_summary and is_earlier_section(self.note, discharge.time.first, slot):
            admission = discharge = None  # that stay was over before this visit
        writing = frame.writing(slot.first)
        self._add(slot, ADMISSION, admission)
        self._add(slot, DISCHARGE, discharge if admission or frame.is_summary else None)
        if self._is_long_over(discharge, slot):
            slot.offers.pop(DISCHARGE, None)
        slot.stay = dict(slot.offers)
        self._add(slot, WRITING, Anchor(writing) if writing else None)
        if slot.landmark:
            day = admission if slot.landmark == ADMISSION else self._stated(slot.landmark, stop)
            if day and (slot.landmark in (ADMISSION, DISCHARGE) or self._has_come(day, slot)):
                self._add(slot, "landmark", day)

    def _is_long_over(self, discharge: Anchor | None, slot: Slot) -> bool:
        """Whether the story has been through a later day than a discharge that it told."""
        place = bisect_left(self.day_firsts, slot.first) - 1
        if discharge is None or place < 0 or self.day_firsts[place] <= discharge.time.first:
            return False
        date = self.days[place]
        is_later = (self.calendar.days_between(str(discharge.date), self.day_of(date)) or 0) > 0
        return is_later and self.is_told_as_past(date)

    def _has_come(self, day: Anchor, slot: Slot) -> bool:
        """An operation that is only planned, or that the story reaches much later, is not the one that is meant."""
        token = day.time.first
        if not 0 <= token < len(self.note.tokens):
            return True
        sentence = self.note.sentence_of[token]
        dates_between = bisect_left(self.day_firsts, token) - bisect_left(self.day_firsts, slot.first)
        return dates_between <= _DATES_AHEAD and sentence not in self._only_planned

    def _offer_times(self, slot: Slot) -> None:
        start, stop = self.note.sentences[slot.end.sentence]
        place, opening = bisect_left(self.day_firsts, slot.first), bisect_left(self.day_firsts, start)
        slot.is_past = slot.end.verb is not None and self.note.parse.verb_form(slot.end.word).tense == context.PAST
        slot.before = self.days[place - 1] if place > opening else None
        slot.after = self.days[place] if place < len(self.days) and self.day_firsts[place] < stop else None
        if slot.before and count_in(self.coarse_firsts, slot.before.last, slot.first):
            slot.before = None
        if slot.after and (
            cues.is_barred(self.note, slot.last, slot.after.first) or self._dates_a_test(slot, slot.after)
        ):
            slot.after = None
        if slot.after and self._is_superseded(place, slot):
            slot.after = self.days[place + 1]
        self._leave_behind(slot, self.days[place - 1] if place else None)
        last = self.days[opening - 1] if opening else None
        last = last if last and carries(self.note, last.last - 1, self.day_of(last), slot) else None
        for name, time in (
            ("time_before", None if slot.moved_on else slot.before),
            ("time_after", slot.after),
            ("last_time", last),
        ):
            if time:
                slot.offers[name] = Offer(time.mention.id, self.day_of(time))
        if place < len(self.days) and (time := cues.stop_time(self.note, slot)):
            slot.offers["stop_time"] = Offer(time.mention.id, self.day_of(time))
        moment = self._chronicle.story.at(slot.first)
        slot.story_from = max(0, moment.token)
        self._add(slot, "story", Anchor(moment.time) if moment.time else None)
        if "story" in slot.offers and not carries(
            self.note, self._told_at(moment.token), slot.offers["story"].day, slot
        ):
            del slot.offers["story"]
        self._follow_arrival(slot, max(slot.story_from, self.day_firsts[place - 1] if place else 0))
        slot.told_at = max(0, self._told_at(slot.story_from), self.days[place - 1].last - 1 if place else 0)
        self._add(slot, "counted_from", self._counted_from(slot))
        for name in left_key_days(self.note, slot):
            del slot.offers[name]

    def _follow_arrival(self, slot: Slot, last_told: int) -> None:
        """A sentence that opens "on arrival" or "in the ED" brings the story to the admission, with no date."""
        if (
            slot.landmark == ADMISSION
            and slot.is_past
            and not (slot.before or slot.after)
            and "landmark" in slot.offers
        ):
            self._arrival = slot
        arrival = self._arrival
        if arrival is None or self.note.sentences[arrival.end.sentence][0] < last_told or slot.moved_on:
            return
        if self.note.derived(Turns).is_near(arrival.first, slot.first):
            slot.offers["story"], slot.story_from = arrival.offers["landmark"], arrival.first
            slot.offers.pop("last_time", None)

    def _dates_a_test(self, slot: Slot, date: End) -> bool:
        """In "he noted a change since the scan of 3/4" the date is the scan's, and not that of the noting."""
        owner = self.ends[date.index - 1]
        is_owned = owner.mention.type == "TEST" and self.note.tokens.lower[owner.last : date.first] == ["of"]
        return is_owned and slot.event.type in ("EVIDENTIAL", "OCCURRENCE")

    def _is_superseded(self, place: int, slot: Slot) -> bool:
        """In "the scan booked for 3/4 was done on 3/6" the first date is only that of the plan."""
        dates = [it for it in self.days[place : place + 2] if it.sentence == slot.end.sentence]
        if len(dates) < 2 or "plan" not in cues.between(self.note, slot.last, dates[0].first):
            return False
        between = (it for it in slot.end.peers if dates[0].first < it.first < dates[1].first)
        return all(it.mention.type not in ("TEST", "TREATMENT") for it in between)

    def _told_at(self, token: int) -> int:
        """The token that told the story's day. The story reaches it after a date, or on the first word of a heading."""
        token = max(0, min(token, len(self.note.tokens) - 1))
        return token if self.note.section_at(token).first == token else token - 1

    def _leave_behind(self, slot: Slot, date: End | None) -> None:
        """What came "subsequently" is not of the admission, and nor is an operation whose history goes on past it."""
        note, admission = self.note, slot.offers.get(ADMISSION)
        if slot.before or not slot.landmark:
            slot.moved_on = has_moved_on(note, slot, date.last if date else 0)
        if admission and (
            slot.moved_on or (date and is_after_history(note, date.first, slot) and self.day_of(date) != admission.day)
        ):
            del slot.offers[ADMISSION]

    def _stated(self, kind: str, token: int) -> Anchor | None:
        """A landmark's day, unless that is only a guess from where the story stood."""
        anchor, state = self._chronicle.counts.day_of(kind, token)
        return None if state == INFERRED else anchor

    def _add(self, slot: Slot, source: str, anchor: Anchor | None) -> None:
        if anchor and anchor not in self._anchored:
            day = day_named(str(anchor.date))
            self._anchored[anchor] = Offer(anchor.time.time.id, day) if day else None
        if anchor and (offer := self._anchored[anchor]):
            slot.offers[source] = offer

    def _landmark_in(self, first: int, last: int) -> str | None:
        found = self.note.pack.words(DAY_LANDMARK).find(self.note.tokens.lower, first, last)
        return next((str(kind) for _, _, kind in found if kind != "none"), None)

    def _scene_of(self, start: int, stop: int) -> str | None:
        """The landmark at which a sentence is set. One that is "two weeks after the operation" is not set at that."""
        lower, leads = self.note.tokens.lower, self.note.pack.words(COUNTED_LEAD)
        for first, _, kind in self.note.pack.words(DAY_LANDMARK).find(lower, start, stop):
            near = leads.find(lower, max(start, first - _LEAD_REACH), first)
            if kind != "none" and not any(self.is_in_time(self.note.tokens.starts[at]) for at, _, _ in near):
                return str(kind)
        return None

    def _counted_from(self, slot: Slot) -> Anchor | None:
        """In "POD 3 from bypass" and "two days after the biopsy", the event is what the time is counted from."""
        before = slot.before
        time = self._expressions.get(before.mention.id) if before else None
        if not (before and time and time.reading.unit) or slot.first - before.last > _COUNTED_REACH:
            return None
        reading, lower, leads = time.reading, self.note.tokens.lower, self.note.pack.words(COUNTED_LEAD)
        is_led = any(leads.find(lower, before.last - 1, min(slot.first, before.last + 3)))
        if reading.since == NOW or "," in lower[before.last : slot.first]:
            return None
        # In "two days before admission she fell" and "hospital day 3 after a scan" the count is from the admission.
        if reading.since == ADMISSION and self._landmark_in(slot.first, slot.last) != ADMISSION:
            return None
        if not is_led and not (reading.is_count and slot.first == before.last and slot.event.type == "TREATMENT"):
            return None
        if reading.is_count and reading.unit == "day" and reading.amount is not None:
            return Anchor(time, time.first_count - int(reading.amount))
        # "Today, two weeks after the ablation" tells of one day, not of two.
        place = bisect_left(self.day_firsts, before.first)
        named = self.days[place - 1] if place else None
        if named and lower[named.last : before.first] == [","] and reading.direction == AFTER and reading.amount:
            same, days = self._expressions.get(named.mention.id), _DAYS_IN.get(reading.unit or "")
            return Anchor(same, -days * int(reading.amount)) if same and days else None
        return time.chosen_anchor

    def _offer_links(self) -> None:
        relations, slots = self.note.pack.settings.relations, {slot.event.id: slot for slot in self.slots}
        for link in sorted(self.note.document.links, key=by_confidence):
            if link.type not in relations:
                continue
            sides = (link.from_id, link.type, link.to_id), (link.to_id, relations[link.type].inverse, link.from_id)
            for own, label, other in sides:
                if (role := _ROLE_OF_LINK.get(label)) and (slot := slots.get(own)):
                    if day := day_named(self._values.get(other)):
                        slot.offers.setdefault(f"{role}_time", Offer(other, day, link=link))
                    elif other in slots:
                        slot.offers.setdefault(f"{role}_event", Offer(other, slots[other].guess, slots[other], link))
