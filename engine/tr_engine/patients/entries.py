"""From the joined network to a patient's entries, with their reasons and conflicts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import exp

from tr_engine.chart import Item
from tr_engine.dating.calendar import DATED
from tr_engine.dating.days import Scale
from tr_engine.dating.network import Edge, Estimate, Node
from tr_engine.document import Offset
from tr_engine.patients import counting
from tr_engine.patients.citing import citation_of, cited, reason_of, why_kept
from tr_engine.patients.claims import AFTER, BEFORE, END, HEADING, LASTS, NEXT, ONGOING, SINCE, START, Claim
from tr_engine.patients.history import HAPPENED, PLANNED, Conflict, Entry, PatientTimeline, Statement, Stay
from tr_engine.patients.joining import Joined, origin_of
from tr_engine.patients.names import DEVICE, DRUG, ONE_DAY, OPERATION, PROCEDURE
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Mention
from tr_engine.patients.weighing import witness_of

#: The key of an entry that a reviewer added begins so.
ADDED = "added:"

_KINDS = {OPERATION: PROCEDURE, PROCEDURE: PROCEDURE, DRUG: DRUG, DEVICE: DEVICE}
_LONGEST_CHAIN = 4
_WIDEST_GUESS = 7
#: A day is a `date` only if the decisions on the way to it are together this sure.
_SURE = 0.3
#: The confidence of a day that nothing gives, and what a conflict leaves of an entry's.
_UNDATED, _DISPUTED = 0.6, 0.3
_DATE_KEYS = ("date", "earliest", "latest", "likely_date")
_DAY_KEYS = ("day", "earliest_day", "latest_day", "likely_day")
_WORDED = (BEFORE, AFTER, HEADING, NEXT)


def key_of(mention: Mention) -> str:
    """The key of an entry that begins with this mention."""
    return f"{mention.page.name}:{mention.event.start}-{mention.event.end}"


def timeline_of(
    patient: str, joined: Joined, occurrences: Sequence[Occurrence], added: Sequence[Item]
) -> PatientTimeline:
    """The timeline of some occurrences, and of the items that a reviewer added."""
    writer = _Writer(joined)
    entries = [*map(writer.entry, occurrences), *map(writer.added, added)]
    stays = list(_stays(zip(occurrences, entries, strict=False)))
    entries.sort(key=_order)
    return PatientTimeline(
        patient, entries, stays, writer.origin_date, [it.note.document for it in joined.record.pages]
    )


def _order(entry: Entry) -> tuple[object, ...]:
    date, day = entry.date or entry.likely_date or entry.earliest, entry.likely_day if entry.day is None else entry.day
    return not date, date or "", day is None, day or 0


def _stays(entries: Iterator[tuple[Occurrence, Entry]]) -> Iterator[Stay]:
    """Each dated admission, with the discharge that follows it."""
    kinds = ("admission", "discharge")
    ends = {
        (entry.date, kind)
        for it, entry in entries
        if entry.date and entry.happened
        for kind in kinds
        if kind in it.known.names[0].kin
    }
    admission = None
    for date, kind in sorted(ends):
        if admission or kind == "discharge":
            yield Stay(admission, date if kind == "discharge" else None)
        admission = date if kind == "admission" else None
    if admission:
        yield Stay(admission)


class _Writer:
    """Reads each occurrence's days off the network."""

    def __init__(self, joined: Joined) -> None:
        self._joined, self._calendar, pages = joined, joined.record.calendar, joined.record.pages
        self._dates: dict[tuple[Node, int], str | None] = {}
        self._rejected: dict[Occurrence, list[Claim]] = defaultdict(list)
        for claim in joined.rejected:
            self._rejected[claim.mention.occurrence].append(claim)
        origin = pages[0].note.document.origin if pages else None
        self.origin_date = (origin and origin.date) or (self._iso(pages[0].day) if pages else None)
        self._origin = self._calendar.period(self.origin_date)
        self._undated = Scale(joined.network, origin_of(pages[0])) if pages and not self._origin else None
        self._last_day = max((it.day for it in pages if it.day), default=None)

    def entry(self, occurrence: Occurrence) -> Entry:
        mentions = occurrence.mentions
        named = Counter(it.name for it in mentions if not it.name.general) or Counter(it.name for it in mentions)
        name = max(named, key=lambda it: (it.sort in _KINDS, named[it], len(it.words)))
        chief = next(it for it in mentions if it.name == name)
        entry = Entry(key_of(mentions[0]), name.concept, chief.event.type, _KINDS.get(name.sort), occurrence.status)
        entry.other_concepts = list(dict.fromkeys(it.concept for it in named if it.concept != name.concept))
        entry.mentions, entry.reviewed = list(map(citation_of, mentions)), occurrence.pin is not None
        entry.historical = next((it for it in mentions if it.status == HAPPENED), chief).event.historical
        entry.codes = chief.event.codes or next((it.event.codes for it in mentions if it.event.codes), None)
        if entry.status == HAPPENED:
            self._start(entry, occurrence)
            self._end(entry, occurrence)
            if entry.historical and entry.date and self.origin_date and entry.date >= self.origin_date:
                entry.historical = False
            entry.conflicts = list(self._conflicts(entry, occurrence))
        elif entry.status == PLANNED:
            self._due(entry, occurrence)
        self._status(entry, occurrence)
        joins = [it.joined for it in mentions if it.joined]
        if weakest := min((it.joined for it in mentions[1:] if it.joined), key=lambda it: it.confidence, default=None):
            entry.reasons.append(f"Its {len(mentions)} mentions are of one occurrence ({weakest.source}).")
        dating = (entry.date_confidence or _UNDATED) if entry.happened else 1.0
        sure = min(dating, occurrence.outcome.confidence or 1.0, *(it.confidence for it in joins))
        entry.confidence = 1.0 if entry.reviewed else round(sure * (_DISPUTED if entry.conflicts else 1), 2)
        return entry

    def added(self, item: Item) -> Entry:
        names = self._joined.record.names
        kind = names.event_type(concept := names.concept(item.name, None))
        entry = Entry(
            f"{ADDED}{item.name}:{item.date or ''}", concept, kind, status=item.status or HAPPENED, reviewed=True
        )
        entry.kind, entry.reasons = _KINDS.get(names.of(concept, kind).sort), ["A reviewer added it."]
        if period := self._calendar.period(item.date):
            first, last = (self._date(period.node, it) for it in (period.first, period.last))
            entry.date, entry.earliest, entry.latest = (
                (first, None, None) if first == last and entry.happened else (None, first, last)
            )
        entry.end_date = item.end_date if item.end_date and len(item.end_date) > len("YYYY-MM") else None
        return entry

    def _date(self, calendar: Node, days: int) -> str | None:
        if (calendar, days) not in self._dates:
            self._dates[calendar, days] = self._calendar.date_at(str(calendar), days)
        return self._dates[calendar, days]

    def _iso(self, ordinal: int | None) -> str | None:
        return self._date(DATED, ordinal) if ordinal else None

    def _scale(self, node: Node) -> Scale | None:
        return next(
            (it for it in self._joined.calendars if node in it.likely or node in it.last or node in it.first), None
        )

    def _fixed(self, node: Node) -> str | None:
        scale = self._scale(node)
        day = scale.day(node) if scale else None
        return self._date(scale.reference, day) if scale and day is not None else None

    def _start(self, entry: Entry, occurrence: Occurrence) -> None:
        scale, is_unknown = self._scale(occurrence), occurrence.pin and "date" in occurrence.pin.lacks
        counted = scale if scale and self._origin and scale.reference == self._origin.node else self._undated
        shift = self._origin.first if self._origin else 0
        for own, keys in ((scale, _DATE_KEYS), (counted, _DAY_KEYS)):
            if own is None:
                continue
            first, last, guess = own.first.get(occurrence), own.last.get(occurrence), own.guess(occurrence)
            if first and last and first.days == last.days and not is_unknown:
                # A long chain of fair guesses is a guess.
                days = {keys[0] if _is_sure(guess) else keys[3]: first.days}
            else:
                days = {key: it.days for key, it in zip(keys[1:3], (first, last), strict=True) if it}
                days |= {keys[3]: guess.days} if guess and guess.spread <= _WIDEST_GUESS and not is_unknown else {}
            for key, day in days.items():
                setattr(entry, key, self._date(own.reference, day) if keys is _DATE_KEYS else day - shift)
            if guess and days.keys() & {keys[0], keys[3]}:
                entry.date_confidence = round(exp(-guess.doubt), 2)
        if own := scale or counted:
            entry.reasons += self._reasons(own, occurrence)
            entry.offset = self._offset(own, occurrence)
        if entry.type == "PROBLEM" and entry.date_confidence:
            claims = (it for mention in occurrence.mentions for it in mention.claims.values())
            is_onset = any(
                it.decision.label == SINCE or it.mention.phase in ("onset", "since", "start") for it in claims
            )
            entry.date_kind = "onset" if is_onset else "found"

    def _end(self, entry: Entry, occurrence: Occurrence) -> None:
        node = occurrence.end
        if node in self._joined.network and (scale := self._scale(node) or self._undated):
            day, date = scale.day(node), self._fixed(node)
            if day is not None and self._is_to_come(scale, occurrence, day):
                entry.planned_end = date
            elif day is not None and _is_sure(scale.likely.get(node)):
                is_counted = scale is self._undated or (self._origin and self._origin.node == scale.reference)
                entry.end_date, entry.end_day = (
                    date,
                    day - (self._origin.first if self._origin else 0) if is_counted else None,
                )
            entry.reasons += [it for it in self._reasons(scale, node) if it not in entry.reasons]
        if occurrence.known.names[0].sort not in ONE_DAY:
            seen = max((it.page.day or 0 for it in occurrence.mentions if ONGOING in it.claims), default=0)
            entry.last_seen = entry.end_date or self._iso(seen) or entry.date

    def _is_to_come(self, scale: Scale, occurrence: Occurrence, day: int) -> bool:
        """Whether a last day rests only on notes that were written before it."""
        if occurrence.pin and occurrence.pin.end_date:
            return False
        told = [
            it.page.day
            for it in occurrence.mentions
            if it.page.day and (END in it.claims or LASTS in it.claims or it.phase == "stop")
        ]
        return scale.reference == DATED and day > max(told, default=self._last_day or day)

    def _due(self, entry: Entry, occurrence: Occurrence) -> None:
        pinned = self._calendar.period(occurrence.pin.date if occurrence.pin else None)
        claim = next(
            (
                it.claims[START]
                for it in reversed(occurrence.mentions)
                if START in it.claims and it.claims[START].source in _WORDED
            ),
            None,
        )
        if period := pinned or (claim and claim.moment.period):
            entry.earliest, entry.latest = (self._date(period.node, it) for it in (period.first, period.last))
            entry.reasons.append(
                reason_of(claim, "says when it is due") if claim and not pinned else "A reviewer dated it."
            )

    def _status(self, entry: Entry, occurrence: Occurrence) -> None:
        witness, final = witness_of(occurrence), occurrence.mentions[-1]
        if occurrence.pin and occurrence.pin.status not in (None, witness.status):
            entry.reasons.append(f"A reviewer gave it the status {entry.status}.")
        elif len({entry.status, *(it.status for it in occurrence.mentions)}) > 1:
            entry.reasons.append(f"Taking its mentions together, it is {entry.status} ({occurrence.outcome.source}).")
        if witness.status == HAPPENED and not entry.happened and (occurrence.pin or final is not witness):
            kept = Statement(entry.status, None if occurrence.pin else citation_of(final))
            entry.conflicts.append(
                Conflict("status", kept, Statement(HAPPENED, citation_of(witness)), entry.reasons[-1])
            )

    def _reasons(self, scale: Scale, node: Node) -> Iterator[str]:
        """What the edges on the way from a node to the calendar rest on, or else its bound."""
        edges = list(self._way(scale, node)) or [it.edge for it in [scale.last.get(node)] if it and it.edge]
        for edge in edges:
            if ground := self._joined.grounds[id(edge)]:
                yield reason_of(ground)
            elif edge.lo != edge.hi and edge.target is node and isinstance(node, Occurrence):
                yield f"Its day is the guess of note {node.mentions[0].page.note.document.id}."

    def _way(self, scale: Scale, node: Node) -> Iterator[Edge]:
        for _ in range(_LONGEST_CHAIN):
            if (estimate := scale.likely.get(node)) is None or (edge := estimate.edge) is None:
                return
            yield edge
            node = edge.source if edge.target == node else edge.target

    def _offset(self, scale: Scale, occurrence: Occurrence) -> Offset | None:
        claim = next((it.claims[START] for it in occurrence.mentions if START in it.claims), None)
        anchor = claim and claim not in self._rejected.get(occurrence, ()) and claim.moment.anchor
        if (
            not (claim and anchor and isinstance(anchor.node, Occurrence))
            or anchor.is_end
            or anchor.gap.lo != anchor.gap.hi
        ):
            return None
        kind = claim.moment.since if claim.moment.choice.label in (counting.TOLD, counting.LANDMARK) else None
        return Offset(kind or "event", anchor.gap.likely, key_of(anchor.node.mentions[0]))

    def _conflicts(self, entry: Entry, occurrence: Occurrence) -> Iterator[Conflict]:
        told: set[tuple[str, str]] = set()
        for claim in self._rejected.get(occurrence, ()):
            is_end = claim.decision.label in (END, LASTS)
            key, node = ("end_date", occurrence.end) if is_end else ("date", occurrence)
            scale, value = self._scale(node), self._claimed(claim)
            if scale and value and (key, value) not in told:
                told.add((key, value))
                yield self._conflict(key, scale, node, Statement(value, cited(claim)))
        later = (it for it in reversed(occurrence.mentions) if ONGOING in it.claims)
        if (
            entry.end_date
            and (last := next(later, None))
            and (day := self._iso(last.page.day))
            and day > entry.end_date
        ):
            scale = self._scale(occurrence.end)
            assert scale
            yield self._conflict("end_date", scale, occurrence.end, Statement(f"{day} or later", citation_of(last)))

    def _conflict(self, key: str, scale: Scale, node: Node, rejected: Statement) -> Conflict:
        limit = scale.last.get(node) or scale.first.get(node)
        edge = next(self._way(scale, node), None) if scale.day(node) is not None else limit and limit.edge
        ground = edge and self._joined.grounds[id(edge)]
        bound = limit and f"{self._date(scale.reference, limit.days)} or {'earlier' if node in scale.last else 'later'}"
        kept = Statement(self._fixed(node) or bound or "unknown", cited(ground))
        return Conflict(key, kept, rejected, why_kept(ground))

    def _claimed(self, claim: Claim) -> str | None:
        """The value that a rejected claim would have given."""
        moment, label = claim.moment, claim.decision.label
        if label == LASTS:
            start = self._calendar.period(self._fixed(claim.mention.occurrence))
            return self._date(start.node, start.first + moment.gap.likely - 1) if start and moment.gap else None
        if label != SINCE and moment.anchor and moment.anchor.node is not moment:
            return self._fixed(moment)
        if (days := claim.days) and days[0] == days[1]:
            return self._iso(days[0])
        return moment.time.value if moment.time and label != SINCE else None


def _is_sure(estimate: Estimate | None) -> bool:
    return estimate is not None and exp(-estimate.doubt) >= _SURE
