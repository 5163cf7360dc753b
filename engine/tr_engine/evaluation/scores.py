"""A system's documents against the gold ones: spans, values, attributes, event dates and links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypeVar

from tr_engine.cascade.pack_settings import Relation
from tr_engine.dating.confidence import is_right, slack
from tr_engine.document import Document, Event, Mention, Time
from tr_engine.evaluation.counts import Counts
from tr_engine.evaluation.link_scores import LinkScores, Place
from tr_engine.evaluation.matching import align
from tr_engine.times.expression import right_values
from tr_engine.times.periods import canonical

M = TypeVar("M", bound=Mention)

RELATIVE_KINDS = ("relative", "incomplete")
#: The reliability table parts confidences into this many equal bands.
BANDS = 5
#: A finding may have the date of a test that ends within this many characters before it.
_FINDING_REACH = 120


@dataclass
class Scores:
    """The counts behind each measure. `measures` gives the percentages."""

    links: LinkScores
    time_spans: Counts = field(default_factory=Counts)
    time_values: Counts = field(default_factory=Counts)
    #: Relative and incomplete times whose year is known.
    relative_values: Counts = field(default_factory=Counts)
    event_spans: Counts = field(default_factory=Counts)
    #: The types of the events that were found.
    event_types: Counts = field(default_factory=Counts)
    negated: Counts = field(default_factory=Counts)
    event_dates: Counts = field(default_factory=Counts)
    #: The same with guesses; and days from the origin, as `day`, `far_day`, `likely_day` and `likely_far_day`.
    likely_dates: Counts = field(default_factory=Counts)
    days: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    #: The `date_confidence` of each event whose day can be judged, and whether that day was right.
    confidences: list[tuple[float, bool]] = field(default_factory=list)

    @property
    def measures(self) -> dict[str, float]:
        """Each percentage that the gold has answers for, to one decimal place."""
        table = {
            "times_span_f1": (self.time_spans, "f1"),
            "times_value_f1": (self.time_values, "f1"),
            "ri_value_recall": (self.relative_values, "recall"),
            "events_span_f1": (self.event_spans, "f1"),
            "events_type_accuracy": (self.event_types, "recall"),
            "negated_f1": (self.negated, "f1"),
            "event_date_recall": (self.event_dates, "recall"),
            "event_date_precision": (self.event_dates, "precision"),
            "likely_date_recall": (self.likely_dates, "recall"),
        }
        for name, counts in self.days.items():
            table[f"{name}_recall"] = counts, "recall"
            if not name.startswith("likely"):
                table[f"{name}_precision"] = counts, "precision"
        found = {name: getattr(counts, measure) for name, (counts, measure) in table.items() if counts.gold}
        return {name: round(value, 1) for name, value in (found | self.links.measures()).items()}

    @property
    def reliability(self) -> dict[int, tuple[int, float, float]]:
        """For each band of `date_confidence`: its events, their mean confidence, and the share that were right."""
        bands: dict[int, list[tuple[float, bool]]] = defaultdict(list)
        for case in sorted(self.confidences):
            bands[min(int(case[0] * BANDS), BANDS - 1)].append(case)
        return {
            band: (len(cases), 100 * fmean(it for it, _ in cases), 100 * fmean(it for _, it in cases))
            for band, cases in bands.items()
        }

    def add(self, gold: Document, system: Document, *, links: bool = True) -> None:
        """Count one document."""
        times, events = list(paired(gold.times, system.times)), list(paired(gold.events, system.events))
        for wanted_time, time in times if gold.has("times") else ():
            self._add_time(wanted_time, time)
        for wanted, event in events if gold.has("events") else ():
            self._add_event(wanted, event, gold.full)
            if wanted and not wanted.extra.get("optional"):
                self._add_dates(gold, wanted, event or Event("", 0, 0, ""))
        if links and gold.links:
            gold_places: dict[str, Place] = {}
            system_places: dict[str, Place] = {}
            for layer, pairs in (("times", times), ("events", events)):
                for truth, answer in pairs:
                    if truth:
                        gold_places[truth.id] = truth.start, truth.end, layer
                    if answer:
                        own = answer.start, answer.end, "unmatched"
                        system_places[answer.id] = gold_places[truth.id] if truth else own
            self.links.add(gold, system.links, gold_places, system_places)

    def _add_time(self, gold: Time | None, time: Time | None) -> None:
        if gold and gold.extra.get("optional"):
            return
        self.time_spans.add(gold=gold, system=time, right=gold and time)
        if gold is None:
            self.time_values.system += 1
        elif gold.value:
            right = time and canonical(time.value) in right_values(gold)
            self.time_values.add(gold=True, system=time, right=right)
            if gold.kind in RELATIVE_KINDS and "XXXX" not in gold.value:
                self.relative_values.add(gold=True, system=time, right=right)

    def _add_event(self, gold: Event | None, event: Event | None, full: bool) -> None:
        if gold and gold.extra.get("optional"):
            return
        if full:
            self.event_spans.add(gold=gold, system=event, right=gold and event)
        if gold is None:
            return
        if event and gold.type:
            self.event_types.add(gold=True, system=True, right=event.type == gold.type)
        if gold.polarity:
            denied, found = gold.polarity == "NEG", event and event.polarity == "NEG"
            self.negated.add(gold=denied, system=found, right=denied and found)

    def _add_dates(self, document: Document, gold: Event, event: Event) -> None:
        date, also = (event.date or "")[:10], gold.extra.get("also")
        if gold.date:
            dates = [gold.date, *(also if isinstance(also, list) else ())]
            self.event_dates.add(gold=True, system=date, right=date in dates)
            self.likely_dates.add(gold=True, system=True, right=(date or event.likely_date) in dates)
        elif document.full and date and not _is_found_on(document, gold, date):
            self.event_dates.system += 1
        if (day := gold.likely_day if gold.day is None else gold.day) is not None:
            for kind, given in (("", event.day), ("likely_", event.likely_day if event.day is None else event.day)):
                right = given is not None and abs(given - day) <= slack(day)
                for group in ("day", "far_day") if abs(day) >= 2 else ("day",):
                    self.days[kind + group].add(gold=True, system=given is not None, right=right)
        verdict = is_right(event, gold, document.origin is not None)
        if event.date_confidence is not None and verdict is not None:
            self.confidences.append((event.date_confidence, verdict))


def _is_found_on(document: Document, problem: Event, date: str) -> bool:
    """Gold may leave a finding undated. The date of the test just before it is then neither right nor wrong."""
    tests = (it for it in document.events if it.type == "TEST" and it.date == date)
    return problem.type == "PROBLEM" and any(0 <= problem.start - it.end <= _FINDING_REACH for it in tests)


def paired(gold: Sequence[M], system: Sequence[M]) -> Iterator[tuple[M | None, M | None]]:
    """Each gold mention with its match if it has one, and then the system's mentions that match none."""
    matches = align(gold, system)
    yield from ((mention, system[matches[at]] if at in matches else None) for at, mention in enumerate(gold))
    matched = set(matches.values())
    yield from ((None, mention) for at, mention in enumerate(system) if at not in matched)


def score(gold: Iterable[Document], system: Iterable[Document], relations: Mapping[str, Relation]) -> Scores:
    """The scores of a system's documents, which come in the order of the gold ones."""
    scores = Scores(LinkScores(relations))
    for wanted, given in zip(gold, system, strict=True):
        scores.add(wanted, given)
    return scores
