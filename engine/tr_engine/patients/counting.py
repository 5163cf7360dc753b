"""What a time such as "POD 3" may be counted from, anywhere in the record."""

import datetime
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from tr_engine.dating.lengths import SAME_DAY, Gap
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.language.words import engine_words
from tr_engine.patients import cues
from tr_engine.patients.claims import END, SINCE, START
from tr_engine.patients.facts import MOMENT_FACTS, declare, worded
from tr_engine.patients.history import HAPPENED
from tr_engine.patients.names import ONE_DAY, SORTS
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Days, Mention, Moment, Page
from tr_engine.patients.reading import PAUSE, Record, first_token
from tr_engine.times.partial_date import MONTHS_IN

MEANT = engine_words("LandmarkEntry", "The sorts and the values of `Kin` that a landmark may be, under its kind.")
A_VISIT = engine_words("AVisit", "Words by which a time is counted from an earlier note, under the kind of that note.")
EXACT = engine_words("ToTheDay", "Words in or near a count of months that make it a step of the calendar.")

VALUE, PREVIOUS, STORY, NAMED, NAMED_END, TOLD, LANDMARK, OPENING, VISIT, TODAY = ANCHORS = (
    *("value", "previous", "story", "named", "named_end", "told", "landmark", "opening", "visit", "today"),
)
LABELS = (*ANCHORS, NONE)
_SENTENCES_BACK = 4
_MENTIONS_BACK = 40
_LOOKED_AT = 8
_VISIT_REACH = 6
_HEAD_TOKENS = 24
_CUE_REACH = 3
#: The values of `AVisit` that mean any note, and the earliest.
_ANY, _FIRST = "visit", "first"
#: The landmark whose day is that of a note, by the note's title.
_OWN_LANDMARKS = {"admission": "admission", "emergency": "admission", "summary": "discharge"}
#: A note after a pause may open a stay, unless it is of one of these kinds.
_NO_OPENINGS = ("progress", "summary", "visit", "report")
_DAY_AND_PLACE = itemgetter(0, 1)


class Anchor(NamedTuple):
    """A time lies `gap` after the start or the end of an occurrence, or after another time."""

    node: Occurrence | Moment
    gap: Gap = SAME_DAY
    is_end: bool = False
    #: The mention by which the occurrence was found.
    mention: Mention | None = None

    @property
    def days(self) -> Days | None:
        """The days that it seems to give, before the notes are joined."""
        if isinstance(self.node, Moment):
            days = self.node.days
        else:
            ended = self.node.known.ended
            stop = ended and ended.claims.get(END)
            days = (stop.days if stop else None) if self.is_end else self.node.known.days
        return days and (days[0] + self.gap.likely, days[1] + self.gap.likely)

    def stepped(self, months: int) -> "Anchor":
        """The same, exactly so many months on, if it seems to have a day."""
        base = self._replace(gap=SAME_DAY).days
        if not base or base[0] != base[1]:
            return self
        start = datetime.date.fromordinal(base[0])
        with suppress(ValueError):
            days = (start + relativedelta(months=months) - start).days
            return self._replace(gap=Gap(days, days, days))
        return self


def _kinds(mention: Mention) -> Iterator[object]:
    if mention.event.type != "TEST":
        yield from (mention.name.sort, *mention.name.kin)
    if mention.cycle:
        yield from ("cycle", ("cycle", mention.cycle))


class Landmarks:
    """The occurrences that happened and seem to have a day, by their sort and kin, in order of date."""

    def __init__(self, record: Record, occurrences: Sequence[Occurrence]) -> None:
        self._pack, self._pages = record.pack, record.pages
        self._meant: dict[str, list[object]] = defaultdict(list)
        for spelling, kind in record.pack.words(MEANT).entries:
            self._meant[str(kind)].append(spelling)
        self._dated: dict[object, list[tuple[int, int, Occurrence]]] = defaultdict(list)
        self._opening: Page | None = None
        for occurrence in occurrences:
            self._file(occurrence)

    def _file(self, occurrence: Occurrence) -> None:
        days = occurrence.known.days
        if days and days[0] == days[1] and occurrence.status == HAPPENED:
            for kind in {kind for mention in occurrence.mentions for kind in _kinds(mention)}:
                insort(self._dated[kind], (days[0], occurrence.mentions[0].place[0], occurrence), key=_DAY_AND_PLACE)

    def offer(self, page: Page) -> list[Moment]:
        """The counted times of the next page, each with what it may be counted from."""
        if page.wait is None or page.wait > PAUSE:
            is_begun = any(it.expression and it.expression.reading.is_count for it in page.moments)
            opens = page.is_followed or _OWN_LANDMARKS.get(page.title or "") == "admission"
            self._opening = page if opens and not is_begun and page.title not in _NO_OPENINGS else None
        counted = [it for it in page.moments if it.is_counted]
        for moment in counted:
            self._offer(moment)
        return counted

    def settle(self, page: Page) -> None:
        """Take in the days that a page's times now seem to have, for the pages after it."""
        stretches: list[Mention | Moment] = [*(it for it in page.moments if it.is_counted), *page.mentions]
        for stretch in sorted(stretches, key=lambda it: it.sentence):
            if isinstance(stretch, Moment):
                stretch.days = stretch.anchor and stretch.anchor.days
            elif (claim := stretch.claims.get(START)) and claim.is_firm and claim.days and stretch.status == HAPPENED:
                occurrence = stretch.occurrence
                if not occurrence.known.days:
                    occurrence.known = occurrence.known._replace(days=claim.days)
                    self._file(occurrence)

    def _offer(self, moment: Moment) -> None:
        page, gap, anchors, kinds = moment.page, moment.gap or SAME_DAY, moment.anchors, self._kinds(moment)
        if moment.days or (not page.day and (moment.period or moment.day is not None)):
            anchors[VALUE] = Anchor(moment)
        is_clock, is_count = (worded(None, moment) == it for it in ("clock", "count"))
        at = bisect_left(page.mentions, moment.first, key=first_token)
        near = page.mentions[max(0, at - _MENTIONS_BACK) : at + 2]
        # What a time dates cannot be what it is counted from.
        own = {it.occurrence for it in near if START in it.claims and it.claims[START].moment is moment}
        before = [
            it for it in near[::-1] if it.first < moment.first and it.status == HAPPENED and it.occurrence not in own
        ]
        if (
            (named := moment.named)
            and named.occurrence not in own
            and (moment.is_linked or moment.since == "treatment" or not kinds or SINCE in named.claims)
        ):
            anchors[NAMED] = Anchor(named.occurrence, gap, False, named)
            if named.name.sort not in ONE_DAY and not is_count:
                anchors[NAMED_END] = Anchor(named.occurrence, gap, True, named)
        # "A week after finishing" names a course that was told just before.
        turn = turn_of(None, moment)
        if not kinds and (turn or not moment.is_linked):
            if not turn and (earlier := moment.follows) and moment.sentence - earlier.sentence <= _SENTENCES_BACK:
                anchors[PREVIOUS] = Anchor(earlier, gap)
            story = next((it for it in before if it.event.type in ("TEST", "TREATMENT")), None)
            if story and moment.sentence - story.sentence <= 1 and not is_clock:
                anchors[STORY] = Anchor(story.occurrence, gap, (turn or story.phase) == cues.STOP, story)
        meant = [it for it in before if not kinds.isdisjoint(_kinds(it))]
        if told := min(
            meant,
            key=lambda it: (SINCE not in it.claims, it.name.general is not None and not it.occurrence.known.is_dated),
            default=None,
        ):
            anchors[TOLD] = Anchor(told.occurrence, gap, False, told)
        if page.day and (latest := self._latest(kinds, page.day, gap, own)):
            anchors[LANDMARK] = Anchor(latest, gap)
        if "admission" in kinds and self._opening:
            anchors[OPENING] = Anchor(self._opening.writing, gap)
        if moment.is_linked and moment.time and (visit := self._visit(moment, near, gap)):
            anchors[VISIT] = Anchor(visit.writing, gap)
        if (
            is_clock
            or (
                is_count
                and (SINCE in moment.claimed or not {START, END} & {*moment.claimed} or heads_line(None, moment))
            )
            or (moment.since == _OWN_LANDMARKS.get(page.title or "", "") and not moment.time)
        ):
            anchors[TODAY] = Anchor(page.writing)
        if months := self._exact_months(moment):
            anchors.update({label: it.stepped(months) for label, it in anchors.items() if label != VALUE})

    def _exact_months(self, moment: Moment) -> int | None:
        reading, words = moment.expression and moment.expression.reading, moment.page.note.tokens.lower
        if not (reading and moment.gap and reading.amount and reading.unit in MONTHS_IN):
            return None
        months = reading.amount * MONTHS_IN[reading.unit] * (-1 if moment.gap.likely < 0 else 1)
        is_exact = any(self._pack.words(EXACT).find(words, max(0, moment.first - 1), moment.last))
        return int(months) if is_exact and months == int(months) else None

    def _visit_kinds(self, page: Page, first: int, last: int) -> set[object]:
        return {kind for *_, kind in self._pack.words(A_VISIT).find(page.note.tokens.lower, first, last)}

    def _visit(self, moment: Moment, near: Sequence[Mention], gap: Gap) -> Page | None:
        """The note that first had what the time goes on to name, or else the last of its kind that leaves it past."""
        page = moment.page
        stop = min(moment.last + _VISIT_REACH, page.note.sentences[moment.sentence][1])
        stop = next((it for it in range(moment.last, stop) if page.marks[it] in (cues.COMMA, cues.JOIN)), stop)
        if not (kinds := self._visit_kinds(page, moment.first, stop)) or kinds == {_FIRST}:
            return None
        earlier = [
            it
            for it in self._pages[max(0, page.number - _LOOKED_AT) : page.number]
            if it.day and page.day and it.day + max(gap.likely, 1) <= page.day
        ]
        named = (
            it
            for it in near
            if it.sentence == moment.sentence and it.first > moment.first and it.event.type != "OCCURRENCE"
        )
        firsts = (next((m.page for m in it.occurrence.mentions if m.status == HAPPENED), None) for it in named)
        heads = {it: self._visit_kinds(it, 0, min(_HEAD_TOKENS, len(it.marks))) for it in earlier}
        alike = [it for it in earlier if heads[it] & kinds - {_ANY, _FIRST}]
        likeliest = (alike or earlier)[:: 1 if _FIRST in kinds else -1]
        return next((it for it in (*alike[-1:] * (_FIRST not in kinds), *firsts, *likeliest) if it in earlier), None)

    def _kinds(self, moment: Moment) -> set[object]:
        page = moment.page
        last = min(moment.last + 3 * moment.is_linked, len(page.marks))
        if cycle := cues.cycle_in(page, self._pack, moment.first, last):
            return {("cycle", cycle)}
        return set(self._meant.get(moment.since or "", ()))

    def _latest(self, kinds: set[object], written: int, gap: Gap, own: set[Occurrence]) -> Occurrence | None:
        """The last occurrence of these kinds from which the time would not lie after its note."""
        found = []
        for dated in (self._dated.get(kind, []) for kind in kinds):
            at = bisect_right(dated, written - max(gap.likely, 0), key=itemgetter(0))
            found += [it for it in dated[max(0, at - _LOOKED_AT) : at] if it[2] not in own]
        return max(found, key=_DAY_AND_PLACE)[2] if found else None


COUNT_FACTS = Vocabulary("counted time", extends=[MOMENT_FACTS])
fact = declare(COUNT_FACTS)
_GIVES = ("agrees", "differs", "dates", "today", "future", "undated")


def _gives(label: str) -> Fact:
    def compute(_: Any, it: Moment) -> str | None:
        if (anchor := it.anchors.get(label)) is None:
            return None
        days, written = anchor.days, it.page.day
        if days and written and days[0] >= written:
            return "today" if days[0] == written else "future"
        return "undated" if not days else "dates" if not it.days else "agrees" if days == it.days else "differs"

    description = (
        f"What `{label}` would give: a past day that `agrees` with the note's own value or `differs`, one that "
        "`dates` a time with no value, `today`, the `future`, or nothing yet (`undated`)."
    )
    return Fact(f"by_{label}", "label", description, compute, values=_GIVES, uses=[MEANT, A_VISIT, EXACT])


for _label in (PREVIOUS, STORY, NAMED, NAMED_END, TOLD, LANDMARK, OPENING, VISIT):
    COUNT_FACTS.add(_gives(_label))


@fact("label", values=SORTS)
def named_sort(_: Any, it: Moment) -> str | None:
    """The `sort` of the mention in or beside it."""
    return it.named.name.sort if it.named else None


@fact("label", values=cues.PHASES)
def named_stage(_: Any, it: Moment) -> str | None:
    """What that mention's own words, or those on the way to it, tell of it: `stop` in "after finishing radiation"."""
    return cues.STOP if it.since == "course_end" else it.named.phase if it.named else None


@fact("label", values=(cues.START, cues.STOP))
def turn_of(_: Any, it: Moment) -> str | None:
    """It is counted from a `start` or a `stop` of something that it does not name, as in "a week after finishing"."""
    marks = it.page.between(it.last, it.last + _CUE_REACH) if it.is_linked and not it.named else ()
    return marks[0] if marks and marks[0] in (cues.START, cues.STOP) else None


@fact("flag")
def named_vaguely(_: Any, it: Moment) -> bool:
    """That mention has a `GeneralName`, and no ordinal."""
    return bool(it.named and it.named.name.general and not it.named.ordinal)


@fact("number")
def named_gap(_: Any, it: Moment) -> int | None:
    """The tokens from it to that mention: 0 for one within it, and below 0 for one before it."""
    if (named := it.named) is None:
        return None
    return max(0, named.first - it.last) if named.first >= it.first else named.last - it.first - 1


@fact("flag")
def told_afresh(_: Any, it: Moment) -> bool:
    """The landmark that its note last told of has a name of its own, and a cue such as "underwent"."""
    told = it.anchors.get(TOLD)
    return bool(told and told.mention and told.mention.phase == "done" and not told.mention.name.general)


@fact("flag")
def told_is_latest(_: Any, it: Moment) -> bool:
    """The landmark that its note last told of is also the record's latest."""
    told, latest = it.anchors.get(TOLD), it.anchors.get(LANDMARK)
    return told is not None and latest is not None and told.node is latest.node


@fact("labels", values=("START", "END", SINCE))
def claimed_as(_: Any, it: Moment) -> tuple[str, ...]:
    """The labels of the claims that rest on it."""
    return it.claimed


@fact("number")
def landmark_age(_: Any, it: Moment) -> int | None:
    """The days from the record's `landmark` to the day of writing."""
    latest = it.anchors.get(LANDMARK)
    return it.page.day - latest.days[0] + latest.gap.likely if latest and latest.days and it.page.day else None


@fact("flag")
def heads_line(_: Any, it: Moment) -> bool:
    """It opens its sentence."""
    return it.first == it.page.note.sentences[it.sentence][0]


@fact("number")
def previous_back(_: Any, it: Moment) -> int | None:
    """The sentences back to the time before it."""
    return it.sentence - it.follows.sentence if it.follows else None


@fact("word")
def note_anchor(_: Any, it: Moment) -> str | None:
    """What `annotate` counted it from, such as "previous" or "surgery"."""
    return it.time.anchor if it.time else None
