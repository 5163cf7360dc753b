"""The day of a landmark: its own date, or else one that the story around it gives."""

from functools import cached_property
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times.context import opens_sentence, sentences_apart, skips_ahead
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import (
    ADMISSION,
    BIRTH,
    DELIVERY,
    DISCHARGE,
    EVENT,
    HINT,
    SURGERY,
    TRANSPLANT,
    TREATMENT,
    WRITING,
    Landmark,
)
from tr_engine.times.lapses import Lapses
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN, PartialDate
from tr_engine.times.phases import (
    OPERATING,
    phase_at,
)
from tr_engine.times.reading import BEFORE
from tr_engine.times.storyline import Storyline

STAND_IN = engine_words("StandIn", "For each kind of landmark, the kinds that serve where a note dates none of it.")
ENDS_A_STRETCH = engine_words("EndsAStretch", "Kinds of landmark that, if never told of, fall on no day of the story.")

_DAYS_OUT_OF_ORDER = 45
MENTIONS_TRIED = 20
NEARBY_SENTENCES = 2
OPERATIONS = (SURGERY, TRANSPLANT, DELIVERY)
_SENTENCES_IN_AN_EPISODE = 15
#: "To theatre on arrival" tells of no arrival after the operation.
_WORDS_OF_ONE_PHRASE = 1


class Episode(NamedTuple):
    """One admission, operation or the like. `stated` is false where its day is only that of the story around it."""

    landmark: Landmark
    anchor: Anchor | None
    stated: bool

    @property
    def has_day(self) -> bool:
        """Whether its day is known, in whatever way."""
        return self.anchor is not None and not self.anchor.slack and self.anchor.time.reading.precision == "day"


class Dating:
    """Gives landmarks their days, including those that a note counts from and never tells of."""

    def __init__(self, frame: Frame, story: Storyline, lapses: Lapses) -> None:
        self.note, self.frame, self.story = frame.note, frame, story
        self._lapses = lapses

    def episode(self, landmark: Landmark, earlier: Anchor | None = None) -> Episode:
        """The episode of a landmark, with its day as far as that is known. `earlier` is the operation before it."""
        own = landmark.time
        if own and own.reading.since == ADMISSION and not self.dates_admission:
            own = self.frame.stated_elsewhere(landmark) or own
        if time := own or self.frame.stated_elsewhere(landmark):
            return Episode(landmark, Anchor(time), True)
        moment = self.story.resumed(landmark.first)
        if moment.time and moment.time.reading.since == landmark.kind and moment.time.reading.direction == BEFORE:
            moment = self.story.present(landmark.first)
        # The day of writing says nothing of when something undated took place.
        operating = phase_at(self.note, landmark.first) == OPERATING and not self.frame.is_summary
        unrelated = landmark.kind == BIRTH and not self.frame.is_summary
        if moment.time is None or unrelated or (WRITING in moment.time.dates and not operating):
            return Episode(landmark, None, False)
        apart = sentences_apart(self.note, moment.token - 1, landmark.first)
        earlier_stay = apart <= 1 and (self.frame.days_into_stay(moment.time) or 0) < -SOON
        history_over = moment.flashback and landmark.kind in OPERATIONS and not earlier_stay
        if history_over and (admission := self._admission_before(landmark)):
            return Episode(landmark, Anchor(admission), False)
        in_course = self.frame.is_summary and landmark.kind != DISCHARGE and self.frame.viewpoint(0)[1] is not None
        trusted = apart <= self._sentences_trusted(landmark, moment.time) or operating or in_course
        if earlier and not operating:
            # A further operation is on the story's day only if that day is new, and was named just now.
            just_named = apart <= 1 and not skips_ahead(self.note, moment.token, landmark.first)
            trusted = just_named and moment.time is not earlier.time
        lapsed = self._lapses.taken_by(landmark, moment.time) if trusted else None
        return Episode(landmark, lapsed or self._after(moment.time, landmark.first, trusted), False)

    def _admission_before(self, landmark: Landmark) -> Expression | None:
        """The start of the stay in which an operation was done, unless the patient arrives only afterwards."""
        arrivals = self.frame.by_kind.get(ADMISSION, [])[-MENTIONS_TRIED:]
        later = (it for it in arrivals if it.first > landmark.last + _WORDS_OF_ONE_PHRASE)
        elsewhere = any(it.role in (EVENT, HINT) for it in later)
        return None if elsewhere or not self.frame.is_summary else self.frame.field(ADMISSION, landmark.first)

    def _sentences_trusted(self, landmark: Landmark, told: Expression) -> int:
        """A report skips days on its way to a discharge. A summary that goes day by day ends on the last of them."""
        if landmark.kind != DISCHARGE:
            return 1
        day_by_day = self.frame.is_summary and told.needs_anchor and opens_sentence(self.note, told.first)
        return 0 if self.frame.is_narrative else NEARBY_SENTENCES if day_by_day else 1

    def _after(self, time: Expression, token: int, trusted: bool) -> Anchor:
        anchor = self._lapses.since(time, token)
        return anchor if trusted else anchor._replace(slack=SOON)

    def is_outlived(self, anchor: Anchor, time: Expression) -> bool:
        """Whether a report has since reached a date long after the day that this anchor would give to a time."""
        reading = time.reading
        if not self.frame.is_narrative or reading.direction == BEFORE or reading.unit not in DAYS_IN:
            return False
        then, now = (_named_date(self.story.last_with_year(it)) for it in (anchor.time.last, time.first))
        if not (then and now) or anchor.time.reading.unit in MONTHS_IN:
            return False
        gone = (now.bounds()[0][0] - then.bounds()[0][1]).days - anchor.days
        return gone > (reading.amount or 1) * DAYS_IN[reading.unit or "day"] + _DAYS_OUT_OF_ORDER

    def near_story(self, time: Expression) -> Anchor | None:
        """The day of a time's landmark where the note never tells of it: soon after where the story stands."""
        reading, token, words = time.reading, time.first, self.note.pack.words
        of_care = reading.since == ADMISSION or any(kind == reading.since for _, kind in words(STAND_IN).entries)
        in_stay = of_care and self.frame.is_narrative and (self.dates_admission or self._dates_care(token))
        if reading.since == BIRTH or (reading.is_count and not in_stay):
            return None
        moment = self.story.resumed(token)
        apart = sentences_apart(self.note, moment.token - 1, token)
        too_far = apart > _SENTENCES_IN_AN_EPISODE and not self.frame.is_narrative
        if moment.time is None or WRITING in moment.time.dates or too_far:
            return None
        ends = (reading.since or "") in words(ENDS_A_STRETCH)
        trusted = not ends and ((apart <= 1 and not reading.is_count) or DISCHARGE in self.frame.fields)
        return self._after(moment.time, token if ends else moment.time.last, trusted)

    def _dates_care(self, token: int) -> bool:
        named = self.story.last_named(token)
        return named is not None and bool({TREATMENT, *OPERATIONS} & set(named.dates))

    @cached_property
    def dates_admission(self) -> bool:
        """Whether the text gives any time for an admission or a presentation."""
        return any(it.time for it in self.frame.by_kind.get(ADMISSION, []))


def _named_date(time: Expression | None) -> PartialDate | None:
    """The date that a time's own words give, if they give its year."""
    date = PartialDate(time.reading.year, time.reading.month, time.reading.day).checked() if time else None
    return date if date and date.year else None
