"""The right answers to the patient tasks, worked out from a chart's items and their dates."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence

from tr_engine.chart import Item
from tr_engine.language.rule import NONE
from tr_engine.patients import counting
from tr_engine.patients.claims import END, LASTS, ONGOING, SINCE, START, WRITING, Claim
from tr_engine.patients.history import HAPPENED, PLANNED
from tr_engine.patients.occurrences import DIFFERENT, SAME, Occurrence, Pair
from tr_engine.patients.pages import Days, Mention, Moment
from tr_engine.patients.pins import closeness, name_of
from tr_engine.patients.reading import Record
from tr_engine.patients.weighing import FALLBACK, GUESS, OUTCOMES, TRUST, due_that_day

#: The labels that are right, and those of them that the SVM is taught.
Answer = tuple[Collection[str], Collection[str]]


def _is_passed_over(pair: Pair) -> bool:
    """Whether labels often leave such a mention unmarked, as they do "surgery" in "the day of surgery"."""
    names = pair.mention.name, pair.name
    return (
        pair.likeness == "same"
        or any(it.general or it.sort == "step" for it in names)
        or not (pair.mention.event.id and pair.known.first.event.id)
    )


def _own_days(moment: Moment) -> Days | None:
    return (moment.period.first, moment.period.last) if moment.period else None


class Gold:
    """A chart's items, laid on its mentions: by their marks, or by name where a table gives no more than that."""

    def __init__(self, record: Record, items: Sequence[Item]) -> None:
        self._record = record
        #: The items that each mention may be of. Only a name can leave more than one.
        self.items: dict[Mention, list[Item]] = defaultdict(list)
        self._marked = any(it.mentions for it in items)
        pages = {it.note.document.id: it for it in record.pages}
        for item in items:
            for note, start, end in [*item.mentions, *item.plans]:
                mentions = pages[note].mentions if note in pages else []
                at = bisect_left(mentions, end, key=lambda it: it.event.start)
                for mention in (it for it in mentions[max(0, at - 5) : at] if it.event.end > start):
                    self.items[mention] = [item]
            if not item.mentions:
                name = name_of(record, item)
                for mention in (it for it in record.mentions if closeness(name, item, it) in (0, 1)):
                    self.items[mention].append(item)
        self.items = dict(self.items)
        self._values: dict[Moment, dict[str, Days]] = {}

    def _days(self, date: str | None) -> Days | None:
        period = self._record.calendar.period(date)
        return (period.first, period.last) if period else None

    def _item(self, mention: Mention) -> Item | None:
        items = self.items.get(mention, ())
        return items[0] if len(items) == 1 and (self._marked or mention.status == HAPPENED) else None

    def item_of(self, occurrence: Occurrence) -> Item | None:
        """The item of an occurrence's first labelled mention."""
        return next(filter(None, map(self._item, occurrence.mentions)), None)

    def occurrence(self, pair: Pair) -> Answer | None:
        """A marked mention belongs with those of its item, and with no others."""
        own, other = self._item(pair.mention), self._item(pair.known.first) or self._item(pair.known.last)
        if "negated" in (pair.mention.status, pair.known.status) and own is other:
            return None
        if own and other:
            label = SAME if own is other else DIFFERENT
        elif (
            (own or other)
            and self._marked
            and pair.mention.status == HAPPENED == pair.known.status
            and not _is_passed_over(pair)
        ):
            label = DIFFERENT
        else:
            return None
        return (label,), (label,)

    def values(self, moment: Moment) -> dict[str, Days]:
        """The days that each anchor would give a time, if all else were dated rightly."""
        if not moment.is_counted:
            return {counting.VALUE: moment.days} if moment.days else {}
        if moment not in self._values:
            found = {label: self._given_by(moment, anchor) for label, anchor in moment.anchors.items()}
            self._values[moment] = {label: days for label, days in found.items() if days}
        return self._values[moment]

    def _given_by(self, moment: Moment, anchor: counting.Anchor) -> Days | None:
        node = anchor.node
        if isinstance(node, Moment):
            days = _own_days(node) if node is moment else self._value(node)
        elif item := (anchor.mention and self._item(anchor.mention)) or self.item_of(node):
            days = self._days(item.end_date if anchor.is_end else item.date)
        else:
            return anchor.days
        return days and (days[0] + anchor.gap.likely, days[1] + anchor.gap.likely)

    def _dated_near(self, moment: Moment) -> set[Days | None]:
        """The first and last days of the items of a time's sentence."""
        near = (it for it in moment.page.mentions if it.sentence == moment.sentence)
        items = (
            item
            for it in near
            if it is not moment.named or not moment.gap or not moment.gap.likely
            for item in self.items.get(it, ())
        )
        return {self._days(date) for item in items for date in (item.date, item.end_date)}

    def _value(self, moment: Moment) -> Days | None:
        values, near = self.values(moment), self._dated_near(moment)
        return next((it for it in values.values() if it in near), values.get(moment.choice.label or "", moment.days))

    def counted(self, moment: Moment) -> Answer | None:
        """An anchor is right if it gives the day of an item in the time's sentence, or makes a count that of today."""
        values, near = self.values(moment), self._dated_near(moment)
        right = {label for label, days in values.items() if days in near}
        today = values.get(counting.TODAY)
        if (
            not right
            and today
            and any(
                days == today
                for label, days in values.items()
                if label in (counting.NAMED, counting.TOLD, counting.LANDMARK)
            )
        ):
            right = {label for label, days in values.items() if days == today}
        return (right, right - {counting.VALUE} or right) if right else None

    def _roles(self, claim: Claim, item: Item, values: Collection[Days]) -> set[str]:
        start, end, gap, written = (
            self._days(item.date),
            self._days(item.end_date),
            claim.moment.gap,
            claim.mention.page.day,
        )
        roles = {
            role
            for role, days in ((START, start), (END, end))
            if days and any(a <= days[0] and days[1] <= b for a, b in values)
        }
        if (
            gap
            and start
            and written
            and written - gap.hi <= start[0]
            and start[1] <= written - gap.lo
            and gap.hi - gap.lo < 800
        ):
            roles.add(SINCE)
        if gap and start and end and end[0] - start[0] + 1 == gap.likely:
            roles.add(LASTS)
        return roles.intersection(claim.allowed)

    def claim(self, claim: Claim) -> Answer | None:
        """A claim is right if its time, however that is counted, is the item's first or last day."""
        items = [it for it in self.items.get(claim.mention, ()) if it.status in (None, HAPPENED)]
        moment, written = claim.moment, claim.mention.page.day
        values = self.values(moment)
        if not items or (moment.is_point and not values and moment.named is not claim.mention):
            return None
        days = [self._value(moment)] if moment.is_counted else values.values()
        right = {role for it in items for role in self._roles(claim, it, list(filter(None, days)))}
        if not right and claim.mention.status == PLANNED and claim.source != WRITING:
            return None  # a plan may have slipped
        taught = right or {NONE}
        if not right and all(not it.date and "date" not in it.lacks for it in items):
            return None
        open_ = {END, LASTS} if all(not it.end_date and "end_date" not in it.lacks for it in items) else set()
        is_over = all((end := self._days(it.end_date)) and written and end[1] < written for it in items)
        open_ |= set() if is_over or right else {ONGOING}
        return taught | open_, taught

    def witness(self, claim: Claim) -> Answer | None:
        """A right claim may be trusted. A wrong one does no harm as a guess, or as a fallback behind a right one."""
        if (answer := self.claim(claim)) is None and not (
            claim.mention.status == PLANNED and claim.mention in self.items
        ):
            return None
        if answer and claim.decision.label in answer[1]:
            return TRUST[:-1], (FALLBACK,)
        claims = (it.claims.get(claim.decision.label or "") for it in claim.mention.occurrence.mentions)
        is_outvoted = any(
            it and it is not claim and (other := self.claim(it)) and it.decision.label in other[1] for it in claims
        )
        return (GUESS, FALLBACK) if is_outvoted else (GUESS,), (GUESS,)

    def outcome(self, occurrence: Occurrence) -> Answer | None:
        """The item's status. One that is only known never to have happened may have any other."""
        if (item := self.item_of(occurrence)) is None:
            return None
        if item.status in (None, HAPPENED):
            is_shown = due_that_day(None, occurrence) or any(it.status == HAPPENED for it in occurrence.mentions)
            return (OUTCOMES[:1], OUTCOMES[:1]) if is_shown else None
        own = occurrence.mentions[-1].status
        return OUTCOMES[1:], ((item.status if own == HAPPENED else own).upper(),)
