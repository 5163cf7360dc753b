"""From the decisions about a note to the edges of its network, and from the network to days, dates and bounds."""

from collections.abc import Iterator
from math import inf

from tr_engine.cascade.constraints import Constraint
from tr_engine.dating.calendar import CALENDARS
from tr_engine.dating.confidence import Calibration, evidence_of
from tr_engine.dating.edges import edges_of, end_of
from tr_engine.dating.network import Estimate, Limit, Network, Node
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import ADMISSION, FIXED, ORIGIN, WRITING, EventStep, Step, Tie, TimeStep
from tr_engine.document import Event, Offset, Origin, Time

SURER_FIRST = Constraint("surer_first", "An edge that contradicts surer ones is left out of the network.")
_LEFT_OUT = f"Left out, since it contradicts surer evidence ({SURER_FIRST.source}): "

#: A guess that may be off by more days than this names no date. Its bounds say more.
_WIDEST_DATE = 7
_LONGEST_CHAIN = 3


class Scale:
    """The bounds and the likeliest day of each node, counted from one reference."""

    def __init__(self, network: Network, reference: Node) -> None:
        self.reference = reference
        self.first, self.last = network.limits(reference, -1), network.limits(reference, 1)
        self.likely = network.estimates(reference)

    def day(self, node: Node) -> int | None:
        """The day of a node, if sure edges fix it."""
        first, last = self.first.get(node), self.last.get(node)
        return first.days if first and last and first.days == last.days else None

    def guess(self, node: Node) -> Estimate | None:
        """The likeliest day of a node, within its bounds."""
        if (estimate := self.likely.get(node)) is None:
            return None
        first, last = self.first.get(node), self.last.get(node)
        days = min(max(estimate.days, first.days if first else -inf), last.days if last else inf)
        return estimate._replace(days=int(days))


class Days:
    """A note's network, read against its origin and its calendars."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        network = Network()
        #: The edges that contradict surer ones, by the node that they would have dated.
        self.left_out = {edge.target: edge for edge in edges_of(outline) if not network.add(edge)}
        self.origin = Scale(network, ORIGIN)
        ends = {end_of(it): tie for it in outline.happened if (tie := it.end_ties.get(it.ending.label or ""))}
        after_writing = network.limits(WRITING, -1) if ends else {}
        #: Whether each last day that the note tells of is still to come.
        self.ends = {it: _is_planned(tie) or after_writing.get(it, (0,))[0] > 0 for it, tie in ends.items()}
        self.calendars = [Scale(network, node) for node in CALENDARS if node in network]

    def date(self, node: Node) -> str | None:
        """The date of a node, if sure edges fix it."""
        return next(filter(None, (self._date(it, it.day(node)) for it in self.calendars)), None)

    def likely_date(self, node: Node) -> tuple[str, Estimate] | None:
        """The likeliest date of a node, unless it is little more than the middle of a month or a year."""
        for scale in self.calendars:
            guess = scale.guess(node)
            if guess and guess.spread <= _WIDEST_DATE and (date := self._date(scale, guess.days)):
                return date, guess
        return None

    def bound(self, node: Node, side: str) -> tuple[str, Limit] | None:
        """The `first` or `last` date that a node can have."""
        for scale in self.calendars:
            if (limit := getattr(scale, side).get(node)) and (date := self._date(scale, limit.days)):
                return date, limit
        return None

    def reasons(self, node: Node) -> Iterator[str]:
        """The first few edges on the way from a node to the calendar or the origin."""
        tree = next((it.likely for it in (*self.calendars, self.origin) if node in it.likely), {})
        for _ in range(_LONGEST_CHAIN):
            if (estimate := tree.get(node)) is None or (edge := estimate.edge) is None:
                break
            yield edge.reason
            node = edge.source if edge.target == node else edge.target

    def _date(self, scale: Scale, days: int | None) -> str | None:
        return None if days is None else self.outline.calendar.date_at(str(scale.reference), days)


def _is_planned(tie: Tie) -> bool:
    return isinstance(tie.node, TimeStep) and tie.node.expression is not None and tie.node.expression.planned


def write_days(outline: Outline, calibration: Calibration | None) -> Days:
    """Fill in the days, dates, bounds and reasons that a note's times and events lack."""
    days, document = Days(outline), outline.note.document
    offsets = _offsets(outline)
    for step in outline.points:
        time = step.end.mention
        if isinstance(time, Time):
            _fill(time, day=days.origin.day(step), offset=offsets.get(step))
            named = (kind for kind, it in outline.key_days.items() if it.time_id == time.id)
            _fill(time, key_day=next((it for it in named if str(outline.key_days[it].date) == time.value), None))
    for event in (it for it in outline.events if it.event.id):
        reasons = list(_write_start(event, days, calibration) if event.event.happened else _write_plan(event, days))
        reasons += _write_end(event, days) if event.event.happened else ()
        _fill(event.event, offset=offsets.get(event))
        event.event.reasons = event.event.reasons or list(dict.fromkeys(filter(None, reasons)))
    if document.origin is None and outline.ends:
        key_day = outline.key_days.get(outline.origin_kind)
        marker = outline.origin.event.id if outline.origin else key_day and key_day.time_id
        document.origin = Origin(outline.origin_kind, marker or None, days.date(ORIGIN))
    return days


def _fill(mention: Time | Event, **values: object) -> None:
    for key, value in values.items():
        if value is not None and getattr(mention, key) is None:
            setattr(mention, key, value)


def _write_start(step: EventStep, days: Days, calibration: Calibration | None) -> Iterator[str]:
    event, origin = step.event, days.origin
    _fill(event, date=days.date(step), day=origin.day(step))
    yield from days.reasons(step)
    guess, dated = origin.guess(step), days.likely_date(step)
    if guess and step.tie is None and guess.spread > _WIDEST_DATE:
        guess = None
    if event.day is None:
        first, last = origin.first.get(step), origin.last.get(step)
        _fill(event, likely_day=guess and guess.days, earliest_day=first and first.days, latest_day=last and last.days)
    if event.date is None:
        _fill(event, likely_date=dated and dated[0])
        yield from _write_bounds(step, days, "began")
    for node in (step, step.tie and step.tie.node):
        if edge := days.left_out.get(node):
            yield _LEFT_OUT + edge.reason
    if evidence := evidence_of(step, dated and dated[1], guess):
        _fill(event, date_confidence=calibration.chance(evidence) if calibration else None)
        if event.type == "PROBLEM":
            _fill(event, date_kind=(step.course or step).date_kind.label or "found")


def _write_bounds(step: EventStep, days: Days, verb: str) -> Iterator[str]:
    for key, side, word in (("earliest", "first", "earlier"), ("latest", "last", "later")):
        if bound := days.bound(step, side):
            _fill(step.event, **{key: bound[0]})
            yield f"It {verb} no {word} than {bound[0]}. {bound[1].edge.reason if bound[1].edge else ''}".strip()


def _write_plan(step: EventStep, days: Days) -> Iterator[str]:
    first, last = days.origin.first.get(step), days.origin.last.get(step)
    _fill(step.event, earliest_day=first and first.days, latest_day=last and last.days)
    return _write_bounds(step, days, "is due")


def _write_end(step: EventStep, days: Days) -> Iterator[str]:
    node = end_of(step)
    if days.ends.get(node):
        _fill(step.event, planned_end=days.date(node))
    else:
        _fill(step.event, end_date=days.date(node), end_day=days.origin.day(node))
    if step.event.end_date or step.event.planned_end or step.event.end_day is not None:
        yield next(days.reasons(node), "")
    if edge := days.left_out.get(node):
        yield _LEFT_OUT + edge.reason


def _offsets(outline: Outline) -> dict[Step, Offset]:
    """The days from a landmark of each time that counts from one, and of all that is surely tied to such a time."""
    offsets: dict[Step, Offset] = {}
    for step in outline.steps:
        tie, label = step.tie, step.choice.label
        reading = step.expression.reading if isinstance(step, TimeStep) and step.expression else None
        is_named = label in ("landmark", "named_event", "operation", "treatment", ORIGIN)
        if isinstance(step, TimeStep) and reading and reading.is_count and (length := step.length):
            # "POD 4" is four days from an operation, even one that the note never names.
            offsets |= {step: Offset(str(reading.since), length.likely)} if length.lo == length.hi else {}
        if tie is None or tie.gap.lo != tie.gap.hi or (isinstance(step, EventStep) and step.certainty.label != FIXED):
            continue
        if (
            reading
            and is_named
            and reading.unit
            and (label != ORIGIN or step not in offsets or reading.since == ADMISSION)
        ):
            node = outline.origin if tie.node == ORIGIN else tie.node
            kind = outline.origin_kind if label == ORIGIN else "surgery" if label == "operation" else reading.since
            marker = node.event.id if isinstance(node, EventStep) else None
            offsets[step] = Offset("event" if kind in (None, "now") else str(kind), tie.gap.likely, marker or None)
        elif step not in offsets and isinstance(tie.node, Step) and (known := offsets.get(tie.node)):
            offsets[step] = Offset(known.kind, known.days + tie.gap.likely, known.id)
    return offsets
