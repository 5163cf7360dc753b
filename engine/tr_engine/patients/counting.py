"""What a time such as "POD 3" may be counted from, anywhere in the record."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tr_engine.dating.lengths import SAME_DAY, Gap
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.language.words import engine_words
from tr_engine.patients import cues
from tr_engine.patients.claims import SINCE
from tr_engine.patients.facts import MOMENT_FACTS, declare
from tr_engine.patients.history import HAPPENED
from tr_engine.patients.names import ONE_DAY, SORTS
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Days, Mention, Moment
from tr_engine.patients.reading import Record

MEANT = engine_words("LandmarkEntry", "The sorts and the values of `Kin` that a landmark may be, under its kind.")

VALUE, PREVIOUS, STORY, NAMED, NAMED_END, TOLD, LANDMARK, TODAY = ANCHORS = (
    *("value", "previous", "story", "named", "named_end", "told", "landmark", "today"),
)
LABELS = (*ANCHORS, NONE)
_SENTENCES_BACK = 4
_MENTIONS_BACK = 40
_LOOKED_AT = 8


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
            stop = ended and ended.claims.get("END")
            days = (stop.days if stop else None) if self.is_end else self.node.known.days
        return days and (days[0] + self.gap.likely, days[1] + self.gap.likely)


def _kinds(mention: Mention) -> Iterator[object]:
    yield from (mention.name.sort, *mention.name.kin)
    if mention.cycle:
        yield from ("cycle", ("cycle", mention.cycle))


class Landmarks:
    """The occurrences that happened, by their sort and kin, in order of date."""

    def __init__(self, record: Record, occurrences: Sequence[Occurrence]) -> None:
        self._meant: dict[str, list[object]] = defaultdict(list)
        for spelling, kind in record.pack.words(MEANT).entries:
            self._meant[str(kind)].append(spelling)
        self._dated: dict[object, list[tuple[int, int, Occurrence]]] = defaultdict(list)
        for number, occurrence in enumerate(occurrences):
            known = occurrence.known
            is_day = known.days and known.days[0] == known.days[1]
            # One with no day of its own is placed where it is first told of, unless it is old history.
            day = (
                known.days[0]
                if known.days and is_day
                else None
                if known.first.event.historical or known.days
                else known.by
            )
            if day and occurrence.status == HAPPENED:
                for kind in {kind for mention in occurrence.mentions for kind in _kinds(mention)}:
                    self._dated[kind].append((day, number, occurrence))
        for dated in self._dated.values():
            dated.sort(key=lambda it: it[:2])

    def offer(self, moment: Moment) -> None:
        """List what a time may be counted from."""
        page, gap, anchors, time = moment.page, moment.gap or SAME_DAY, moment.anchors, moment.time
        if moment.period or moment.day is not None:
            anchors[VALUE] = Anchor(moment)
        earlier = moment.follows
        while earlier and time and earlier.sentence == moment.sentence and earlier.range == "opens":
            earlier = earlier.follows
        if earlier and moment.sentence - earlier.sentence <= _SENTENCES_BACK:
            anchors[PREVIOUS] = Anchor(earlier, gap)
        if named := moment.named:
            anchors[NAMED] = Anchor(named.occurrence, gap, False, named)
            if named.occurrence.known.first.name.sort not in ONE_DAY or named.phase == cues.STOP:
                anchors[NAMED_END] = Anchor(named.occurrence, gap, True, named)
        at = bisect_left(page.mentions, moment.first, key=lambda it: it.first)
        near = page.mentions[max(0, at - _MENTIONS_BACK) : at + 2]
        own = {
            it.occurrence
            for it in near
            if any(claim.moment is moment for label, claim in it.claims.items() if label != SINCE)
        }
        before = [
            it
            for it in reversed(near)
            if it.first < moment.first and it.status == HAPPENED and it.occurrence not in own
        ]
        story = next((it for it in before if it.event.type in ("TEST", "TREATMENT")), None)
        if story and moment.sentence - story.sentence <= 1:
            anchors[STORY] = Anchor(story.occurrence, gap, story.phase == cues.STOP, story)
        kinds = self._kinds(moment)
        if told := next((it for it in before if not kinds.isdisjoint(_kinds(it))), None):
            anchors[TOLD] = Anchor(told.occurrence, gap, False, told)
        if page.day and (latest := self._latest(kinds, page.day, gap, own)):
            anchors[LANDMARK] = Anchor(latest, gap)
        if moment.expression and moment.expression.reading.is_count:
            anchors[TODAY] = Anchor(page.writing)

    def _kinds(self, moment: Moment) -> set[object]:
        which = moment.expression.reading.which if moment.expression else None
        if moment.since == "cycle" and which and which.isdecimal():
            return {("cycle", int(which))}
        return set(self._meant.get(moment.since or "", ()))

    def _latest(self, kinds: set[object], written: int, gap: Gap, own: set[Occurrence]) -> Occurrence | None:
        """The last occurrence of these kinds from which the time would not lie after its note."""
        found = []
        for dated in (self._dated.get(kind, []) for kind in kinds):
            at = bisect_right(dated, written, key=lambda it: it[0])
            fits = (it for it in dated[max(0, at - _LOOKED_AT) : at] if it[2] not in own)
            found += [it for it in fits if not it[2].known.days or it[0] + gap.likely <= written + 1]
        return max(found, key=lambda it: it[:2])[2] if found else None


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
        f"What `{label}` would give: a past day that `agrees` with the note's own value or `differs`, one that `dates` a "
        "time with no value, `today`, the `future`, or nothing yet (`undated`)."
    )
    return Fact(f"by_{label}", "label", description, compute, values=_GIVES, uses=[MEANT])


for _label in (PREVIOUS, STORY, NAMED, NAMED_END, TOLD, LANDMARK):
    COUNT_FACTS.add(_gives(_label))


@fact("label", values=SORTS)
def named_sort(_: Any, it: Moment) -> str | None:
    """The `sort` of the mention in or beside it."""
    return it.named and it.named.name.sort


@fact("label", values=cues.PHASES)
def named_stage(_: Any, it: Moment) -> str | None:
    """What that mention's own words, or those on the way to it, tell of it: `stop` in "after finishing radiation"."""
    if it.named is None:
        return None
    way = it.page.between(it.last, it.named.first)
    return (
        cues.STOP
        if cues.STOP in way or (it.named.first < it.last and it.named.phase == cues.STOP)
        else None
        if it.since != "course_end"
        else cues.STOP
    )


@fact("number")
def named_gap(_: Any, it: Moment) -> int | None:
    """The tokens from it to that mention: 0 for one within it, and below 0 for one before it."""
    return it.named and (
        max(0, it.named.first - it.last) if it.named.first >= it.first else it.named.last - it.first - 1
    )


@fact("flag")
def told_is_latest(_: Any, it: Moment) -> bool:
    """The landmark that its note last told of is also the record's latest."""
    told, latest = it.anchors.get(TOLD), it.anchors.get(LANDMARK)
    return told is not None and latest is not None and told.node is latest.node


@fact("labels", values=("START", "END", SINCE))
def claimed_as(_: Any, it: Moment) -> tuple[str, ...]:
    """The labels of the claims that rest on it."""
    return it.claimed


@fact("flag")
def heads_line(_: Any, it: Moment) -> bool:
    """It opens its sentence."""
    return it.first == it.page.note.sentences[it.sentence][0]


@fact("number")
def previous_back(_: Any, it: Moment) -> int | None:
    """The sentences back to the time before it."""
    return it.follows and it.sentence - it.follows.sentence


@fact("word")
def note_anchor(_: Any, it: Moment) -> str | None:
    """What `annotate` counted it from, such as "previous" or "surgery"."""
    return it.time and it.time.anchor
