"""From the source that each event chose to its date, its end or its bounds, with the reasons for each."""

from collections.abc import Iterable, Iterator, Mapping

from tr_engine.cascade.cascade import Decision
from tr_engine.dating.graph import Limit, NoteGraph
from tr_engine.dating.sources import SOURCES, Offer, Slot
from tr_engine.dating.windows import Edge, window
from tr_engine.document import Document, Event, Link, Time

Choices = Mapping[Slot, Decision]

_LONGEST_CHAIN = 6
_LONGEST_NAME = 40


class Dating:
    """Writes days into a document's events. Each goes through the graph, which refuses one that contradicts it."""

    def __init__(self, document: Document, graph: NoteGraph) -> None:
        self._document = document
        self._graph = graph
        self._mentions = {mention.id: mention for mention in document.mentions()}
        #: The links that dates rest on.
        self.used_links: list[Link] = []
        self._chains: dict[str, list[str]] = {}
        self._edges: dict[tuple[str, str], Edge] = {}

    def begin(self, choices: Choices) -> None:
        """Give each event the day of its chosen source. One that borrows a day waits for the event that lends it."""
        settled: set[Slot] = set()
        for slot in choices:
            waiting = []
            while slot in choices and slot not in settled:
                settled.add(slot)
                waiting.append(slot)
                offer = slot.offers.get(choices[slot].label or "")
                slot = offer.slot if offer and offer.slot else slot
            for it in reversed(waiting):
                if not it.event.date and (found := self._accept(it, choices[it], "start")):
                    it.event.date, self._chains[it.event.id] = found
                    it.event.reasons += found[1]

    def end(self, choices: Choices) -> None:
        """Give each event its last day, and pass that back to the earlier mentions of the same thing."""
        for slot, choice in choices.items():
            if slot.event.end_date or not (found := self._accept(slot, choice, "end")):
                continue
            slot.event.end_date = found[0]
            slot.event.reasons += found[1]
            reason = f"It ends on {found[0]}, as does its later mention {self._name(slot.event.id)}."
            while (earlier := _same_course(slot)) and self._graph.confine(earlier.event.id, "end", found[0], found[0]):
                slot = earlier
                slot.event.end_date = found[0]
                slot.event.reasons += [reason, *found[1][1:]]

    def fix(self) -> None:
        """Date each event that the graph binds to one day. Use it only with links that were given."""
        for event, low, high in self._undated():
            if event.happened and low and high and low.day == high.day:
                event.date = low.day
                step = f"{self._name(event.id)} is dated {low.day} by the links that lead to {self._name(low.origin)}."
                self._chains[event.id] = [step, *self._why(low.origin)]
                event.reasons += self._chains[event.id]

    def enclose(self, slots: Iterable[Slot]) -> None:
        """Hold each undated step to the window that the story leaves it."""
        for slot in (it for it in slots if not it.event.date):
            first, last = window(slot.scene.note, slot)
            if first and self._graph.confine(slot.event.id, "start", first.value, None):
                self._edges[slot.event.id, "earlier"] = first
            if last and self._graph.confine(slot.event.id, "start", None, last.value):
                self._edges[slot.event.id, "later"] = last

    def bound(self) -> None:
        """Give undated events the bounds that the graph implies."""
        for event, low, high in self._undated():
            # Bounds on one day would be a date that the `day` task has just declined to give.
            if low and not event.earliest and not (event.happened and high and high.day == low.day):
                event.earliest = low.day
                event.reasons.append(self._bound_reason(event, "earlier", low))
            if high and not event.latest:
                event.latest = high.day
                event.reasons.append(self._bound_reason(event, "later", high))

    def _undated(self) -> Iterator[tuple[Event, Limit | None, Limit | None]]:
        """The events with no date that happened or are planned, each with the limits of its start."""
        limits = self._graph.limits("start")
        for event in self._document.events:
            planned = event.modality == "PLANNED" and event.polarity != "NEG"
            if not event.date and (event.happened or planned) and event.id in limits:
                yield event, *limits[event.id]

    def _bound_reason(self, event: Event, side: str, limit: Limit) -> str:
        claim = f"It {'began' if event.happened else 'is due'} no {side} than {limit.day}"
        edge = self._edges.get((limit.origin, side))
        place = f": {edge.why} {self._name(edge.origin)}" if edge else ""
        if limit.origin == event.id:
            return f"{claim}{place or ', by its own dates'}."
        return f"{claim}, by the links that lead to {self._name(limit.origin)}{place}."

    def _accept(self, slot: Slot, choice: Decision, point: str) -> tuple[str, list[str]] | None:
        """The day of the chosen source and the reasons for it, if there is one and the graph accepts it."""
        offer = slot.offers.get(choice.label or "")
        day = offer and (offer.slot.event.date if offer.slot else offer.day)
        if not (offer and day) or (point == "start" and self._is_future(day)):
            return None
        if not self._graph.confine(slot.event.id, point, day, day):
            return None
        self.used_links += filter(None, [offer.link])
        return day, [self._step(slot, choice, offer, day, point), *self._why(offer.origin)]

    def _is_future(self, day: str) -> bool:
        written = self._document.date
        return written is not None and not day.startswith("X") and day > written.isoformat()

    def _step(self, slot: Slot, choice: Decision, offer: Offer, day: str, point: str) -> str:
        link = f" ({offer.link.source})" if offer.link and offer.link.source else ""
        verb = "is dated" if point == "start" else "ends on"
        source = f"{SOURCES[choice.label or '']}{link}"
        return (
            f"{self._name(slot.event.id)} {verb} {day} from {self._name(offer.origin)}, {source}, by {choice.source}."
        )

    def _why(self, origin: str) -> list[str]:
        """The reasons for the day of a mention. Of a long chain only the two ends are told."""
        mention = self._mentions.get(origin)
        if isinstance(mention, Time):
            anchor = f", counted from {self._name(mention.anchor_id)}" if mention.anchor_id else ""
            source = mention.anchor_source if anchor else mention.source
            return [f"{self._name(origin)} is {mention.value}{anchor}{f', by {source}' if source else ''}."]
        if mention is None:
            return []
        chain = self._chains.get(origin) or [f"{self._name(origin)} came with its date."]
        return chain if len(chain) < _LONGEST_CHAIN else [chain[0], "And so on, from event to event.", *chain[-2:]]

    def _name(self, mention_id: str) -> str:
        if (mention := self._mentions.get(mention_id)) is None:
            return "the document's date" if mention_id == "DCT" else f"the {mention_id.lower()}"
        return f'{mention_id} "{" ".join(mention.text[:_LONGEST_NAME].split())}"'


def _same_course(slot: Slot) -> Slot | None:
    """The earlier mention of the same thing, if it began on the same day and has no end of its own."""
    offer = slot.offers.get("first_mention")
    earlier = offer.slot if offer else None
    if earlier is None or earlier.event.end_date or earlier.event.date != slot.event.date:
        return None
    return earlier if slot.likeness == "same" or (slot.event.date and slot.likeness != "reference") else None
