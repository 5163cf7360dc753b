"""The notes' claims and counts as one network of days, in which the most trusted go first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from tr_engine.dating.calendar import CALENDARS, DATED, Period
from tr_engine.dating.days import Scale
from tr_engine.dating.network import Edge, Network, Node
from tr_engine.patients import counting
from tr_engine.patients.claims import END, LASTS, ONGOING, SINCE, START, Claim
from tr_engine.patients.history import HAPPENED, PLANNED
from tr_engine.patients.names import ONE_DAY
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Mention, Moment, Page
from tr_engine.patients.reading import Record
from tr_engine.patients.weighing import FALLBACK, GUESS, TRUST

#: What an edge rests on: a claim, a counted time, a mention that bounds its entry, or a reviewer's word.
Ground = Claim | Moment | Mention | Occurrence | None


class Link(NamedTuple):
    """An edge, and what it rests on."""

    edge: Edge
    ground: Ground = None


def origin_of(page: Page) -> Node:
    """The node of a note's day 0."""
    return page, "origin"


class Joined:
    """A patient's network, read against its calendars."""

    def __init__(self, record: Record, occurrences: Sequence[Occurrence]) -> None:
        self.record, self.network = record, Network()
        self.grounds: dict[int, Ground] = {}
        #: The claims that contradict more trusted ones.
        self.rejected: list[Claim] = []
        self._placed: set[Moment] = set()
        real = [it for it in occurrences if it.status == HAPPENED]
        self._dated: set[Node] = set()
        #: The claims that wait for a node's day, and the times that are counted from it.
        self._waiting: dict[Node, list[Claim]] = defaultdict(list)
        self._counted: dict[Node, list[Node]] = defaultdict(list)
        self._ready: list[tuple[int, bool, int, float, int, Claim]] = []
        self._order = count()
        for occurrence in real:
            if occurrence.pin or any(END in it.claims or LASTS in it.claims for it in occurrence.mentions):
                self._add(Link(Edge(occurrence, occurrence.end, 0)))
        for link in self._counts():
            self._add(link)
            self._counted[link.edge.source].append(link.edge.target)
        for claim in (it for each in real for mention in each.mentions for it in mention.claims.values()):
            if _is_open(claim):
                self._await(claim)
        for link in self._pins(real):
            self._add(link)
            self._reach(link.edge.target)
        for node in (*CALENDARS, *(it.writing for it in record.pages), *map(origin_of, record.pages)):
            self._reach(node)
        self._take(TRUST.index(FALLBACK))
        for link in self._bounds(real):
            self._add(link)
        self._take(TRUST.index(GUESS))
        for link in self._afterthoughts(real):
            self._add(link)
        self._take(len(TRUST))
        self.calendars = [Scale(self.network, it) for it in CALENDARS if it in self.network]

    def _await(self, claim: Claim) -> None:
        """A claim waits until its time has a day, lest a doubtful one date that time and all that counts from it."""
        label, occurrence = claim.decision.label, claim.mention.occurrence
        if label == LASTS:
            self._waiting[occurrence].append(claim)
            self._waiting[occurrence.end].append(claim)
        else:
            self._waiting[DATED if label == SINCE or _keeps_value(claim.moment) else claim.moment].append(claim)

    def _reach(self, node: Node) -> None:
        pending = [node]
        for node in pending:
            if node not in self._dated:
                self._dated.add(node)
                pending += self._counted.get(node, ())
                for claim in self._waiting.pop(node, ()):
                    decision = claim.decision
                    rank = decision.rule is None, claim.mention.page.number, -decision.confidence
                    heappush(self._ready, (TRUST.index(claim.witness.label or GUESS), *rank, next(self._order), claim))

    def _take(self, trust: int) -> None:
        """Add the claims that are ready and come before this place in TRUST, the earliest written of equals first."""
        while self._ready and self._ready[0][0] < trust:
            claim = heappop(self._ready)[-1]
            if (edge := self._claim(claim)) and claim.witness.label not in (GUESS, None):
                self._reach(edge.target)
                self._reach(edge.source)

    def _add(self, link: Link) -> bool:
        if is_kept := self.network.add(link.edge):
            self.grounds[id(link.edge)] = link.ground
        return is_kept

    def _pins(self, occurrences: Sequence[Occurrence]) -> Iterator[Link]:
        for occurrence in occurrences:
            if pin := occurrence.pin:
                for node, date in ((occurrence, pin.date), (occurrence.end, pin.end_date)):
                    if period := self.record.calendar.period(date):
                        yield Link(_within(period, node), occurrence)

    def _counts(self) -> Iterator[Link]:
        for moment in self.record.moments:
            if (anchor := moment.anchor) is None or anchor.node is moment:
                continue
            node, confidence = anchor.node, moment.choice.confidence
            if isinstance(node, Moment):
                yield from self._place(node)
            gap, source = anchor.gap, node.end if anchor.is_end and isinstance(node, Occurrence) else node
            yield Link(Edge(source, moment, gap.lo, gap.hi, gap.likely, gap.spread, confidence), moment)

    def _place(self, moment: Moment) -> Iterator[Link]:
        """Put a time that keeps its own value on the calendar, once."""
        if moment not in self._placed and _keeps_value(moment):
            self._placed.add(moment)
            if moment.period:
                yield Link(_within(moment.period, moment))
            elif moment.day is not None:
                yield Link(Edge.exact(origin_of(moment.page), moment, moment.day))

    def _claim(self, claim: Claim) -> Edge | None:
        moment, label, occurrence = claim.moment, claim.decision.label, claim.mention.occurrence
        source: Node = moment
        target = occurrence.end if label in (END, LASTS) else occurrence
        lo, hi, likely, spread = 0.0, 0.0, 0, 0.0
        if label in (SINCE, LASTS) and (gap := moment.gap):
            moment = moment.page.writing
            source, (lo, hi, likely, spread) = (
                (moment, gap.back()) if label == SINCE else (occurrence, gap.plus(-1 if gap.lo else 0))
            )
        elif label in (SINCE, LASTS):
            return None
        if source is moment and moment.period and _keeps_value(moment):
            # Straight to the calendar: a month is no one day that two entries could share.
            source, first, last = moment.period
            lo, hi, likely, spread = lo + first, hi + last, likely + (first + last) // 2, spread + (last - first) / 3
        elif source is moment:
            for link in self._place(moment):
                self._add(link)
        if claim.witness.label in (GUESS, None):
            lo, hi, spread = -inf, inf, spread + 1
        confidence = claim.decision.confidence * (claim.witness.confidence or 0.5)
        edge = Edge(source, target, lo, hi, likely, spread, max(confidence, 0.01))
        if self._add(Link(edge, claim)):
            return edge
        self.rejected.append(claim)
        return None

    def _bounds(self, occurrences: Sequence[Occurrence]) -> Iterator[Link]:
        """It began by the first note in which it has happened."""
        for occurrence in occurrences:
            if first := next((it for it in occurrence.mentions if it.status == HAPPENED), None):
                period = first.page.writing.period
                source, day = (period.node, period.last) if period else (first.page.writing, 0)
                yield Link(Edge(source, occurrence, hi=day), first)

    def _afterthoughts(self, occurrences: Sequence[Occurrence]) -> Iterator[Link]:
        """What is kept only where nothing else disagrees."""
        for occurrence in occurrences:
            first, by = occurrence.mentions[0], occurrence.known.by
            if first.status == PLANNED and first.name.sort in ONE_DAY and by and (day := first.page.day) and day < by:
                yield Link(Edge(DATED, occurrence, lo=day), first)
            event, page = first.event, first.page
            if period := self.record.calendar.period(event.date or event.likely_date):
                yield Link(
                    Edge(
                        period.node,
                        occurrence,
                        likely=period.first,
                        spread=2.0,
                        confidence=event.date_confidence or 0.3,
                    )
                )
            elif (day := event.likely_day if event.day is None else event.day) is not None and not page.day:
                yield Link(
                    Edge(
                        origin_of(page),
                        occurrence,
                        likely=day,
                        spread=2.0,
                        confidence=event.date_confidence or 0.3,
                    )
                )
        for page in self.record.pages:
            if not page.day and (origin := page.note.document.origin) and origin.kind == "writing":
                yield Link(Edge.exact(origin_of(page), page.writing))


def _keeps_value(moment: Moment) -> bool:
    return not moment.is_counted or moment.choice.label == counting.VALUE


def _is_open(claim: Claim) -> bool:
    """Whether it is about a first or a last day of which no reviewer has said that it is unknown."""
    label, pin = claim.decision.label, claim.mention.occurrence.pin
    return label != ONGOING and not (pin and ("date" if label in (START, SINCE) else "end_date") in pin.lacks)


def _within(period: Period, node: Node) -> Edge:
    first, last = period.first, period.last
    return Edge(period.node, node, first, last, (first + last) // 2, (last - first) / 3)
