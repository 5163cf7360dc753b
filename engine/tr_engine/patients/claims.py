"""What a mention may tell of its entry's days: each time that could date it, and the facts about the two."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from tr_engine.cascade.cascade import UNDECIDED, Decision
from tr_engine.language.facts import Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.patients import cues
from tr_engine.patients.facts import MENTION_FACTS, MOMENT_FACTS, declare
from tr_engine.patients.history import HAPPENED, PLANNED
from tr_engine.patients.names import ONE_DAY
from tr_engine.patients.pages import Days, Mention, Moment, Page
from tr_engine.patients.reading import OWN_COUNTS, Record, first_token

START, END, SINCE, LASTS, ONGOING = "START", "END", "SINCE", "LASTS", "ONGOING"
LABELS = (START, END, SINCE, LASTS, ONGOING, NONE)
BEFORE, AFTER, HEADING, EARLIER, NEXT, WRITING, NOTE, NOTE_END = SOURCES = (
    *("before", "after", "heading", "earlier", "next", "writing", "note", "note_end"),
)

_TIMES_BEFORE, _TIMES_AFTER = 2, 3
_SENTENCES_BACK, _SENTENCES_ON = 3, 2
_FAR = 60
_FIRM = 0.8
_STEPS = {cues.BREAK: 4, cues.TIME: 4, cues.JOIN: 2, cues.COMMA: 1, cues.CLOSE: 3, **dict.fromkeys(cues.RIVALS, 1)}


@dataclass(slots=True, eq=False)
class Claim:
    """A mention and a time that may date it."""

    mention: Mention
    moment: Moment
    source: str
    #: The marks between the two, in the order of the text.
    path: tuple[str, ...] = ()
    #: How many other days the mention has in its sentence, and whether this is the nearest of them all.
    others: int = 0
    is_nearest: bool = False
    decision: Decision = UNDECIDED
    #: How far it is trusted, once it is known to be a claim.
    witness: Decision = UNDECIDED

    @property
    def is_counted_from(self) -> bool:
        """Whether the time names this mention, or a list that it is in."""
        named, mention = self.moment.named, self.mention
        if named is None or named is mention or self.source != BEFORE or self.moment.since not in OWN_COUNTS:
            return named is mention
        return named is mention.follows and mention.page.between(named.last, mention.first) == (cues.JOIN,)

    @property
    def allowed(self) -> Collection[str]:
        """The labels that make sense for it."""
        moment, lasts = self.moment, self.mention.name.sort not in ONE_DAY
        if not moment.is_point:
            return (SINCE, LASTS, NONE) if lasts else (SINCE, NONE)
        labels = [END] if self.source == NOTE_END else [START]
        if self.is_counted_from:
            labels = [SINCE]
        elif lasts and self.source not in (NOTE, NOTE_END):
            labels += [END, ONGOING] if self.source == WRITING else [END]
        return (*labels, NONE)

    @property
    def is_firm(self) -> bool:
        """Whether its day may be compared with others at once: not if the SVM took it from afar, and in doubt."""
        return bool(self.decision.rule) or self.source in (BEFORE, AFTER, HEADING) or self.decision.confidence >= _FIRM

    @property
    def days(self) -> Days | None:
        """The days that it seems to give, before the notes are joined."""
        moment, written = self.moment, self.mention.page.day
        if self.decision.label == SINCE:
            gap = moment.gap
            return (written - gap.likely, written - gap.likely) if written and gap and gap.lo == gap.hi else None
        return moment.days


def candidates(record: Record) -> Iterator[Claim]:
    """The times that could date each mention of something that happened or is planned."""
    for page in record.pages:
        for mention in page.mentions:
            if mention.status in (HAPPENED, PLANNED):
                yield from _of_mention(record, page, mention)


def _of_mention(record: Record, page: Page, mention: Mention) -> list[Claim]:
    moments, event, sentence = page.moments, mention.event, mention.sentence
    at, found = bisect_left(moments, mention.first + 1, key=first_token), []
    for moment in moments[max(0, at - _TIMES_BEFORE) : at + _TIMES_AFTER]:
        if (
            moment.sentence == sentence
            and (moment.is_point or (moment.gap and moment.gap.lo))
            and abs(moment.first - mention.first) < _FAR
            # "On admission" does not date the admission.
            and (moment.time or not moment.first <= mention.first < moment.last)
        ):
            source = BEFORE if moment.first <= mention.first else AFTER
            found.append(_claim(mention, moment, source))
    timely = [it for it in found if it.moment.is_point]
    if timely:
        min(timely, key=_distance).is_nearest = True
    heading = page.note.layout.block_date(mention.first)
    if heading and (place := bisect_left(moments, heading.last, key=first_token)):
        moment = moments[place - 1]
        if moment.last > heading.first and moment.is_point and all(it.moment is not moment for it in found):
            found.append(Claim(mention, moment, HEADING))
    last = moments[at - 1] if at else None
    last = last if last is None or last.is_point else next((it for it in moments[at - 2 : at - 1] if it.is_point), None)
    if last and 0 < sentence - last.sentence <= _SENTENCES_BACK and all(it.moment is not last for it in found):
        found.append(_claim(mention, last, EARLIER))
    following = next((it for it in moments[at : at + _TIMES_AFTER] if it.sentence > sentence), None)
    if following and following.sentence <= sentence + _SENTENCES_ON:
        opening = page.between(page.note.sentences[following.sentence][0], following.first)
        if (
            {*opening} & {cues.START, cues.STOP}
            and not {*opening} & {*cues.RIVALS}
            and cues.TREATMENT not in page.between(page.note.sentences[sentence][1], following.first)
            and following.first - mention.last < _FAR
        ):
            found.append(_claim(mention, following, NEXT))
    found.append(Claim(mention, page.writing, WRITING))
    for source, date, day in ((NOTE, event.date, event.day), (NOTE_END, event.end_date, event.end_day)):
        period = record.calendar.period(date) if date else None
        if (
            all(it.moment.period != period and not _gave(it.moment, date) for it in found)
            if period
            else day is not None and not page.day
        ):
            found.append(Claim(mention, Moment(page, day=day).give(period), source))
    for claim in found:
        claim.others = len(timely) - (claim in timely)
    return found


def _gave(moment: Moment, date: str | None) -> bool:
    return moment.time is not None and (moment.time.value or "")[:10] == date


def _claim(mention: Mention, moment: Moment, source: str) -> Claim:
    first, last = (moment.last, mention.first) if moment.first <= mention.first else (mention.last, moment.first)
    return Claim(mention, moment, source, cues.without_asides(mention.page.between(max(first, last - _FAR), last)))


def _distance(claim: Claim) -> tuple[int, bool]:
    """How far a time is from its mention, by the marks between them. Of two as near, that after it is the nearer."""
    return sum(_STEPS.get(it, 0) for it in claim.path) + 2 * (
        claim.moment.named is claim.mention
    ), claim.source == BEFORE


CLAIM_FACTS = Vocabulary("claim")
CLAIM_FACTS.mount("e", MENTION_FACTS, lambda it: it.mention)
CLAIM_FACTS.mount("t", MOMENT_FACTS, lambda it: it.moment)
fact = declare(CLAIM_FACTS)


@fact("label", values=SOURCES)
def taken_from(_: Any, it: Claim) -> str:
    """Where the time is: `before` or `after` the mention in its sentence, its block's `heading`, the last in an
    `earlier` sentence, the first in the `next` two, the day of `writing`, or a date that its `note` gave the event."""
    return it.source


@fact("label", values=cues.PHASES)
def told_as(_: Any, it: Claim) -> str | None:
    """The last cue on the way from the mention to a time after it, or else the mention's `stage`."""
    mention = it.mention
    if it.source in (AFTER, NEXT):
        # Words such as "until discharge" hold their own cue.
        for token in range(it.moment.first - bool(it.moment.time), mention.last - 1, -1):
            told = mention.page.marks[token] and cues.told_by(mention.page, token, is_after=True)
            if told and (told not in ("done", "found", "ongoing") or mention.phase not in (cues.START, cues.STOP)):
                return told
    return mention.phase


@fact("labels", values=cues.kinds)
def crosses(_: Any, it: Claim) -> tuple[str, ...]:
    """The kinds of cue, mention and time that lie between the two."""
    return it.path


@fact("number")
def rivals(_: Any, it: Claim) -> int:
    """The mentions between the two, but for the other items of its list and the problem that it is for."""
    path, own = it.path if it.source in (AFTER, NEXT) else it.path[::-1], str(it.mention.event.type).lower()
    listed = next((at for at, kind in enumerate(path) if kind not in (own, cues.COMMA, cues.JOIN)), len(path))
    # What follows a comma and has a cue of its own is a new clause, and no item.
    if listed < len(path) and it.mention.phase and path[listed] in cues.PHASES and it.mention.lead:
        listed = 0
    is_reason = own != cues.PROBLEM and it.source == AFTER and path[listed : listed + 2] == (cues.REASON, cues.PROBLEM)
    return sum(kind in cues.RIVALS for kind in path[listed:]) - is_reason


@fact("number")
def peers(_: Any, it: Claim) -> int:
    """The mentions of its own type between the two."""
    return it.path.count(str(it.mention.event.type).lower())


@fact("number")
def tokens_apart(_: Any, it: Claim) -> int | None:
    """The tokens between the two."""
    mention, moment = it.mention, it.moment
    return max(0, moment.first - mention.last, mention.first - moment.last) if moment.last else None


@fact("flag")
def timed(_: Any, it: Claim) -> bool:
    """The mention has some other day in its own sentence."""
    return it.others > 0


@fact("flag")
def nearest(_: Any, it: Claim) -> bool:
    """Of the days in its sentence, this has the fewest breaks and mentions between it and the mention."""
    return it.is_nearest


@fact("flag")
def counts_it(_: Any, it: Claim) -> bool:
    """The time is counted from this mention, as in "day 4 of vancomycin"."""
    return it.is_counted_from


@fact("label", values=("date", "end", "likely", "other"))
def note_gave(_: Any, it: Claim) -> str | None:
    """Whether `annotate` gave the event this time as its `date`, its `end` or its `likely` date, or an `other` date."""
    event, moment = it.mention.event, it.moment
    if it.source in (NOTE, NOTE_END):
        return "date" if it.source == NOTE else "end"
    day = (
        (moment.time.value or "")[:10]
        if moment.time
        else str(moment.page.note.document.date)
        if not moment.last
        else ""
    )
    if day and day in (event.date, event.end_date, event.likely_date):
        return "date" if day == event.date else "end" if day == event.end_date else "likely"
    return "other" if event.date else None


@fact("words", feature=list)
def claim_patterns(_: Any, it: Claim) -> tuple[str, ...]:
    """The facts above in pairs and threes, for the SVM, which cannot combine them by itself."""
    mention, moment, source = it.mention, it.moment, it.source
    sort, told, gave = mention.name.sort, told_as(_, it), note_gave(_, it)
    kind = f"{source} {it.is_nearest}" if moment.is_point else "length"
    if source in (BEFORE, AFTER, NEXT):
        way = " ".join(it.path) if len(it.path) < 4 else "far"
        return (
            f"{kind} {told}",
            f"{kind} {told} {sort}",
            f"{kind} {way}",
            f"{kind} {gave}",
            f"{kind} {mention.seen} {sort}",
        )
    news = f"{source} {mention.seen} {it.others > 0}"
    section, page = mention.page.note.section_at(mention.first).name, mention.page
    opens = page.number == 0 or (page.wait or 0) > 7
    looks = f"{news} {min(page.other_days, 3)}"
    return (
        *(looks, f"{looks} {sort}", f"{looks} {told}", f"{looks} {opens} {mention.event.type}"),
        *(f"{news} {told}", f"{news} {sort}", f"{news} {told} {sort}", f"{news} {gave}", f"{news} {page.title}"),
        *(f"{news} {section}", f"{news} {section} {mention.event.type}", f"{news} {mention.event.historical} {opens}"),
    )
