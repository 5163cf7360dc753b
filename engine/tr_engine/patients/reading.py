"""From annotated notes to pages. Nothing is parsed, and the documents are not changed."""

import datetime
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from tr_engine.analysis.note import Note
from tr_engine.dating.calendar import Calendar
from tr_engine.dating.lengths import SAME_DAY, Gap, length_of, offset_of
from tr_engine.document import EVENT_DATES, Event
from tr_engine.language.words import engine_words
from tr_engine.patients import cues
from tr_engine.patients.day_order import reorder_days
from tr_engine.patients.history import HAPPENED
from tr_engine.patients.names import DEVICE, OPERATION, PROCEDURE, SIDE, names_of
from tr_engine.patients.pages import Mention, Moment, Page
from tr_engine.runtime import Runtime
from tr_engine.times.expression import Expression
from tr_engine.times.finding import expressions
from tr_engine.times.key_days import key_days
from tr_engine.times.reading import NOW
from tr_engine.times.span_tasks import TIME

TITLE = engine_words("NoteTitle", "Words near the top of a note that show its kind.")
LABEL = engine_words("LandmarkLabel", "Titles and labels that stand for an event, under its concept.")
TIED_DAY = engine_words("TiedDay", "Words that put a mention on the day of something else, under what that is.")
OFFSET_LINK = engine_words("OffsetLink", "Words that lead from a length or a count to what it is counted from.")
NO_ANCHOR = engine_words("NoAnchor", "Words after an `OffsetLink` that name nothing to count from.")
SUBJECT = engine_words("ClauseSubject", 'Words that are a `NoAnchor` only where the time opens its sentence: "she".')
HEADED = engine_words("CountedLandmark", "The landmarks of which a count at the head of a line is a mention.")
RANGE = engine_words("DayRange", "What stands between the first and the last day of a course.")
FROM_ONE = engine_words("DayOneLandmark", "The landmarks whose own day is day 1, unless some note counts a day 0.")
LISTS = (TITLE, LABEL, TIED_DAY, OFFSET_LINK, NO_ANCHOR, SUBJECT, HEADED, RANGE, FROM_ONE, *cues.LISTS)

#: The `since` of words that point to the time before them, and to the mention after them.
PREVIOUS, NAMED = "previous", "event"
_BARE_COUNT = "current"
OWN_COUNTS = (_BARE_COUNT, "treatment")
#: Notes that are more days apart than this are not of one stay.
PAUSE = 21
_TITLE_TOKENS = 14
_NAMING_REACH = 6
_POINTED_AT = (OPERATION, PROCEDURE, DEVICE, "study")
_PARTINGS = {cues.COMMA, cues.JOIN, cues.BREAK}
#: A mention is a copy if this many tokens on either side are, and they are at least that many words.
_COPY_REACH, _COPY_WORDS = 5, 4

first_token = attrgetter("first")


class Record:
    """The pages of a chart, in the order of writing."""

    def __init__(self, runtime: Runtime, notes: Sequence[Note], starts: Sequence[int]) -> None:
        self.pack, self.names = runtime.pack, names_of(runtime.pack)
        written = [note.document.date or _stated_day(note) for note in notes]
        values = (time.value for note in notes for time in note.document.times)
        dates = (getattr(it, key) for note in notes for it in note.document.events for key in EVENT_DATES[:3])
        self.calendar = Calendar([*values, *dates] if None in written else ())
        self.pages: list[Page] = []
        #: The type of event that each word has ended the name of, so that "the tap" can point back to a "pleural tap".
        self._heads: dict[str, str | None] = {}
        for at in sorted(range(len(notes)), key=lambda it: written[it] or datetime.date.max):
            page = Page(len(self.pages), notes[at], starts[at])
            page.writing = Moment(page).give(self.calendar.period(str(written[at])))
            self._read(page, expressions(page.note, runtime.finder(TIME)))
            self.pages.append(page)
        for earlier, later in pairwise(self.pages):
            later.wait = later.day - earlier.day if later.day and earlier.day else None
            earlier.is_followed = later.wait is not None and later.wait <= PAUSE
        ids = Counter(it.note.document.id for it in self.pages)
        for page in self.pages:
            document = page.note.document
            page.name = document.id if ids[document.id] == 1 else f"{document.id}#{page.number + 1}"
        self.mentions = [it for page in self.pages for it in page.mentions]
        self.moments = [it for page in self.pages for it in page.moments]
        if runtime.options.day_first is None:
            reorder_days(self.moments, self.calendar)
        self._measure_gaps()
        self._look_back()
        for page in self.pages:
            past = (
                it
                for it in page.moments
                if it.is_point and it.time and (it.days[0] == it.days[1] != page.day if it.days else it.is_counted)
            )
            page.other_days = sum(not it.days or not page.day or it.days[0] < page.day for it in past)
            document = page.note.document
            page.has_news = any(it.date == str(document.date) for it in document.events)

    def _read(self, page: Page, times: Sequence[Expression]) -> None:
        note, words = page.note, page.note.tokens.lower
        titles = self.pack.words(TITLE).find(words, 0, min(len(words), _TITLE_TOKENS))
        page.title = next((str(kind) for *_, kind in titles), None)
        page.moments = [self._moment(page, it) for it in times if it.time.type != "FREQUENCY" and it.last > it.first]
        named = (it for it in note.document.events if it.concept)
        page.mentions = sorted(filter(None, (self._mention(page, it) for it in named)), key=first_token)
        self._heads |= {words[it.last - 1]: it.event.type for it in page.mentions if it.name.sort in _POINTED_AT}
        page.mentions = sorted([*page.mentions, *self._unmarked(page)], key=first_token)
        page.moments = sorted([*page.moments, *self._tied_days(page)], key=first_token)
        for earlier, later in pairwise(it for it in page.moments if it.is_point):
            later.follows = earlier
            joiner = " ".join(words[earlier.last : min(later.first, earlier.last + 3)])
            if earlier.sentence == later.sentence and not earlier.range and joiner in self.pack.words(RANGE):
                earlier.range, later.range = "opens", "closes"
        cues.mark(page, self.pack)
        for moment in page.moments:
            if moment.follows and _is_incidental(moment.follows) and not moment.is_aside:
                moment.follows = moment.follows.follows or moment.follows
        for moment in page.moments:
            moment.named = _named_by(moment, page.marks) if moment.is_counted else None

    def _moment(self, page: Page, expression: Expression) -> Moment:
        time, reading, note = expression.time, expression.reading, page.note
        moment = Moment(page, expression.first, expression.last, note.sentence_of[expression.first], time, expression)
        moment.give(self.calendar.period(time.value))
        moment.is_point, moment.day = time.type != "DURATION", time.day
        links = self.pack.words(OFFSET_LINK).matches(note.tokens.lower, moment.last, len(note.tokens))
        if not moment.is_point and links and links[-1][1] in ("before", "after"):
            # "Two weeks to the day after" was read as a length, and is a day.
            expression.reading = reading = replace(reading, direction=str(links[-1][1]), since=NAMED)
            expression.time, moment.is_point, moment.last = replace(time, type="DATE"), True, links[-1][0]
        moment.since = reading.since
        moment.is_linked = self._leads_on(moment)
        moment.is_counted = moment.is_point and not reading.names_calendar and reading.since != NOW
        # A count that its note could not anchor was often counted from the day of writing.
        if (
            moment.is_counted
            and moment.days
            and page.day
            and moment.days[0] >= page.day
            and reading.unit
            and reading.since
        ):
            moment.days = None
        return moment

    def _leads_on(self, moment: Moment) -> bool:
        """Whether a time names what it is counted from: "two days after the biopsy", but not "the day after"."""
        words = moment.page.note.tokens.lower
        start, stop = moment.page.note.sentences[moment.sentence]
        links = self.pack.words(OFFSET_LINK).find(words, moment.first + 2, min(stop, moment.last + 1))
        idle = [self.pack.words(it) for it in (NO_ANCHOR, *[SUBJECT] * (moment.first - start <= 1))]
        return any(
            last < stop and words[last][0].isalnum() and all(words[last] not in it for it in idle)
            for _, last, _ in links
        )

    def _mention(self, page: Page, event: Event) -> Mention | None:
        first, last = page.note.tokens.covering(event.start, event.end)
        if first == last:
            return None
        concept, before = str(event.concept), page.note.tokens.lower[first - 1] if first else ""
        name = self.names.of(concept, event.type)
        if not name.side and (side := self.pack.words(SIDE).get(before)):
            name = self.names.of(f"{side} {concept}", event.type)
        return Mention(page, first, last, page.note.sentence_of[first], event=event, name=name, status=event.status)

    def _unmarked(self, page: Page) -> Iterator[Mention]:
        """What labels and times name, where no event does: "DOB", and the end of "the day after extubation"."""
        tokens, links = page.note.tokens, self.pack.words(OFFSET_LINK)
        found: list[tuple[int, int, str | None]] = [
            (first, last, str(concept))
            for first, last, concept in self.pack.words(LABEL).find(tokens.lower, 0, len(tokens))
        ]
        for moment in (it for it in page.moments if it.is_counted and it.last - it.first > 2):
            tails = [last for _, last, _ in links.find(tokens.lower, moment.first + 1, moment.last)]
            if tails and tails[0] < moment.last:
                found.append((tails[0], moment.last, None))
            elif moment.is_linked:
                stop = min(moment.last + 3, page.note.sentences[moment.sentence][1])
                term = next((it for it in range(moment.last, stop) if self._type_of(tokens.lower[it])), None)
                found += [] if term is None else [(term, term + 1, None)]
        # A count that opens a line, such as "POD 3", may be all that a note says of its landmark.
        for moment in page.moments:
            is_count = (
                moment.expression
                and moment.expression.reading.is_count
                and str(moment.since) in self.pack.words(HEADED)
            )
            opens = moment.first == page.note.sentences[moment.sentence][0] or (
                moment.sentence < 2 and not page.note.document.text[tokens.starts[moment.first - 1]].islower()
            )
            if is_count and opens and not _named_by(moment, ()):
                found.append((moment.first, moment.last, moment.since))
        for first, last, label in found:
            before = bisect_left(page.mentions, last, key=first_token)
            covering = page.mentions[before - 1] if before and page.mentions[before - 1].last > first else None
            if covering and (not label or label in covering.name.kin):
                continue
            start, end = tokens.starts[first], tokens.ends[last - 1]
            text = page.note.document.text[start:end]
            concept = label or self.names.concept(text, None)
            if kind := "OCCURRENCE" if label else self._type_of(concept):
                event = Event("", start, end, text, kind, concept=label or self.names.concept(text, kind))
                yield from filter(None, [self._mention(page, event)])

    def _type_of(self, concept: str) -> str | None:
        return self.names.event_type(concept) or self._heads.get(concept)

    def _tied_days(self, page: Page) -> Iterator[Moment]:
        note, moments = page.note, page.moments
        dated = {it.sentence for it in moments if it.is_point}
        for first, last, kind in self.pack.words(TIED_DAY).find(note.tokens.lower, 0, len(note.tokens)):
            at, sentence = bisect_left(moments, last, key=first_token), note.sentence_of[first]
            since = NAMED if kind == cues.SWITCH else str(kind)
            if (
                since == "none"
                or (at and moments[at - 1].last > first)
                or (kind in (cues.SWITCH, NOW) and sentence in dated)
            ):
                continue
            # "In the ED on 3/4" and "since her fall on 3/4" need no other day.
            if any(it.is_point and it.first - last <= (4 if since == NAMED else 1) for it in moments[at : at + 1]):
                continue
            moment = Moment(page, first, last, sentence, since=since, gap=SAME_DAY, is_linked=since == NAMED)
            moment.is_counted, at = since != NOW, bisect_left(page.mentions, last, key=first_token)
            if since != NAMED or any(
                it.first - last <= 2 and it.sentence == sentence for it in page.mentions[at : at + 1]
            ):
                yield moment.give(page.writing.period if since == NOW else None)

    def _measure_gaps(self) -> None:
        counts = [it.expression.reading for it in self.moments if it.expression and it.expression.reading.is_count]
        from_one = {it for it, _ in self.pack.words(FROM_ONE).entries} - {it.since for it in counts if it.amount == 0}
        for moment in self.moments:
            if (expression := moment.expression) and moment.time:
                moment.gap = _gap(moment, expression, from_one)
                if moment.since == _BARE_COUNT:
                    moment.since = moment.time.anchor

    def _look_back(self) -> None:
        """Find what each mention repeats: a name, or a whole passage."""
        first_seen: dict[object, Page] = {}
        passages: dict[object, Mention] = {}
        for page in self.pages:
            words = page.note.tokens.lower
            times: dict[int, list[tuple[str, ...]]] = {}
            for moment in page.moments:
                times.setdefault(moment.sentence, []).append(tuple(words[moment.first : moment.last]))
            wordings = {sentence: hash(tuple(it)) for sentence, it in times.items()}
            for mention in page.mentions:
                name, (start, stop) = mention.name, page.note.sentences[mention.sentence]
                keys = [(name.is_problem, it) for it in (name.words or name.concept, *name.kin)]
                if earlier := [first_seen[it] for it in keys if it in first_seen]:
                    mention.seen = "note" if all(it is page for it in earlier) else "record"
                for key in keys if mention.status == HAPPENED else ():
                    first_seen.setdefault(key, page)
                first = max(start, mention.first - _COPY_REACH)
                passage = tuple(words[first : min(stop, mention.last + _COPY_REACH)])
                if sum(map(str.isalpha, passage)) >= _COPY_WORDS:
                    heading = page.note.layout.block_date(mention.first)
                    dates = wordings.get(mention.sentence), heading and tuple(words[heading.first : heading.last])
                    original = passages.setdefault((passage, mention.first - first, dates), mention)
                    mention.original = original if original.page is not page else None


def _is_incidental(moment: Moment) -> bool:
    """Whether the story passes over it: it is in brackets, or is the month in "a week after her call in March"."""
    lead, period = moment.follows, moment.period
    is_led = lead is not None and lead.is_linked and moment.first - lead.last <= _NAMING_REACH
    return moment.is_aside or (is_led and period is not None and period.first != period.last)


def _stated_day(note: Note) -> datetime.date | None:
    """The day of writing, where the note's own words give it."""
    days = key_days(note)
    day = days.writing or days.discharge
    return datetime.date.fromisoformat(str(day.date)) if day and day.stated and day.date.year else None


def _gap(moment: Moment, expression: Expression, from_one: set[str]) -> Gap | None:
    reading = expression.reading
    if not moment.is_point:
        return length_of(expression)
    is_operation = moment.named is not None and moment.named.name.sort == OPERATION
    usual = reading.since in from_one and not (reading.since == _BARE_COUNT and is_operation)
    expression.first_count = int(usual) if reading.counts_from is None else reading.counts_from
    expression.direction = expression.time.direction or expression.direction
    return offset_of(expression)


def _named_by(moment: Moment, marks: Sequence[str | None]) -> Mention | None:
    """The mention that a time is counted from: in it, just after it, or as in "Merrem day 2" just before it."""
    if moment.time is None and not moment.is_linked:
        return None
    mentions, at = moment.page.mentions, bisect_left(moment.page.mentions, moment.first, key=first_token)
    is_count = moment.expression is not None and moment.expression.reading.is_count
    before = mentions[at - 1] if is_count and at and mentions[at - 1].sentence == moment.sentence else None
    after = next((it for it in mentions[at : at + 1] if it.sentence == moment.sentence), None)
    if after and after.first < moment.last:
        return after
    if after and (after.first >= moment.last + _NAMING_REACH or _PARTINGS & {*marks[moment.last : after.first]}):
        after = None
    if before and moment.first - before.last <= (0 if after else 2) and before.event.type == "TREATMENT":
        return before if moment.since in OWN_COUNTS else after
    # "POD 2 colectomy" names its operation, but "on POD 2 heparin was begun" does not.
    is_operation = after and after.name.sort in (OPERATION, PROCEDURE) and is_count and moment.since != "admission"
    return after if moment.is_linked or is_operation or moment.since in OWN_COUNTS else None
