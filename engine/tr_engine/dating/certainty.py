"""The `certainty` and `date_kind` tasks: how surely an event has the day of its source, and what that day is."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.dating import cues
from tr_engine.dating.confidence import chance
from tr_engine.dating.decoding import CARRIED
from tr_engine.dating.facts import EVENT_FACTS, add_pairs, values_of, wording_of
from tr_engine.dating.gold import Gold
from tr_engine.dating.origin import ORIGIN
from tr_engine.dating.outline import Outline, within
from tr_engine.dating.sources import DAY
from tr_engine.dating.steps import (
    CERTAINTIES,
    DAY_SOURCES,
    FIXED,
    GUESS,
    NO_EARLIER,
    NO_LATER,
    EventStep,
    Step,
    TimeStep,
)
from tr_engine.dating.steps import ORIGIN as DAY_0
from tr_engine.dating.tasks import Answer, DatingTask
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Vocabulary
from tr_engine.runtime import Runtime
from tr_engine.times.context import in_one_paragraph
from tr_engine.times.reading import days_between

FACTS = Vocabulary("certainty", extends=[EVENT_FACTS])
ONSET, FOUND = "onset", "found"


@FACTS.fact("source_label", "label", values=DAY_SOURCES)
def source_label(note: Note, step: EventStep) -> str | None:
    """The source that it takes its day from."""
    return step.choice.label


@FACTS.fact("source_trust", "number")
def source_trust(note: Note, step: EventStep) -> int:
    """How sure the choice of its source was: from 0 to 4 for the SVM's, and 5 for a rule's."""
    return 5 if step.choice.rule else min(4, int(step.choice.confidence * 5))


@FACTS.fact("source_wording", "label")
def source_wording(note: Note, step: EventStep) -> str | None:
    """The `wording` of the time that its source leads to, or else `event`, or a landmark such as `writing`."""
    node = step.tie and step.tie.node
    node = DAY_0 if node is step.outline.origin and node else node
    return wording_of(node) if isinstance(node, TimeStep) else "event" if isinstance(node, Step) else node


@FACTS.fact("sentences_since", "number")
def sentences_since(note: Note, step: EventStep) -> int:
    """How many sentences ago the story reached the day of its source."""
    return step.sentence - note.sentence_of[step.run.first]


@FACTS.fact("paragraph_since", "flag")
def paragraph_since(note: Note, step: EventStep) -> bool:
    """A paragraph or a section has begun since then."""
    return not in_one_paragraph(note, step.run.first, step.first)


@FACTS.fact("treatments_since", "number")
def treatments_since(note: Note, step: EventStep) -> int:
    """How many earlier sentences have told of a treatment on that day."""
    return step.run.treatments - (step.run.treated_in == step.sentence)


@FACTS.fact("moving_since", "labels", values=values_of(cues.MOVING_ON), uses=[cues.MOVING_ON])
def moving_since(note: Note, step: EventStep) -> tuple[str, ...]:
    """The values in `words MovingOn` of the words since then, up to a few tokens after it."""
    return tuple(sorted(step.run.moving))


@FACTS.fact("next_date", "number")
def next_date(note: Note, step: EventStep) -> int | None:
    """How many days after the date of its source the next date in the note lies, if their words alone show it."""
    time, later = step.tie and step.tie.node, within(step.outline.points, step.last, len(note.tokens), 1)
    if not (isinstance(time, TimeStep) and time.expression and later and later[0].expression):
        return None
    one, other = time.expression.reading, later[0].expression.reading
    if one.is_count and other.is_count and one.since == other.since:
        return int((other.amount or 0) - (one.amount or 0))
    return days_between(one, other)


add_pairs(
    FACTS,
    "source_pairs",
    "source_label source_wording sentences_since, source_label phase, source_label class, source_label preposition",
    "source_label dates, source_label source_trust, source_label likeness, source_label tense of_its_day",
    "source_label calendar_days stay_header, source_label story_break, source_label verb_class",
    "source_wording told_in tense, source_wording section of_its_day, source_wording treatments_since class",
    "sentences_since treatments_since moving_since, sentences_since paragraph_since next_date",
)


class CertaintyTask(DatingTask):
    """Does the text fix an event on the day of its source, only bound it there, or leave that day a guess?"""

    name = "certainty"
    asked_of = "events that happened or are planned, once `day` has given them a source"
    labels = CERTAINTIES
    facts = FACTS
    groups, design = DAY.groups, DAY.design
    needs = (ORIGIN, DAY)
    kept_in = "certainty"
    shown_in = {"value": ("date",), "day": ("day",)}  # noqa: RUF012
    #: The margin by which its SVM must be sure of each claim.
    margins: Mapping[str, float] = {FIXED: 0.45, NO_EARLIER: 0.75, NO_LATER: 0.75}

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [it for it in outline.events if it.tie]

    def allowed(self, runtime: Runtime, instances: Sequence[Any]) -> list[Collection[str]]:
        return [self.labels if it.tie else () for it in instances]

    def choose(self, scores: Mapping[str, float]) -> str:
        return next((it for it, margin in self.margins.items() if scores[it] > margin), GUESS)

    def apply(self, runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> None:
        """The SVM's confidence is its chance of `fixed`, whatever its answer."""
        cascade = runtime.cascade(self)
        for batch in events:
            ruled = cascade.ruled(batch, self.allowed(runtime, batch.instances))
            left = [at for at, step in enumerate(batch.instances) if step.tie and not ruled[at] and cascade.svm]
            for place, row in zip(left, cascade.scores(batch, left).tolist() if left else (), strict=True):
                scores = dict(zip(cascade.labels, row, strict=True))
                ruled[place] = Decision(self.choose(scores), chance(scores[FIXED]), f"svm {self.name}")
            for step, decision in zip(batch.instances, ruled, strict=True):
                step.certainty = decision or Decision(GUESS, 0.5, "no rule applies")

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        tie, day = step.tie, gold.days.get(step)
        if tie is None or step not in gold.events or not (step.event.happened or gold.labelled.links):
            return None
        is_given, is_fixed, error = gold.gives(day, tie), gold.is_fixed(step), gold.error(day, tie)
        # An event can be surely on the day of a source that is itself a guess.
        is_beside_a_guess = is_given and not gold.is_fixed(tie.node)
        if gold.is_linked(step, tie) or (is_given and is_fixed):
            return {FIXED, NO_EARLIER, NO_LATER}, {FIXED}
        if is_given and (any(tie.gap) or is_beside_a_guess) and step.choice.label not in (*CARRIED, "first_mention"):
            return {FIXED, NO_EARLIER, NO_LATER}, {FIXED}
        if error is None:
            is_open = is_fixed or not (gold.is_fixed(tie.node) or step.event.historical or not step.event.happened)
            return None if is_open else ({GUESS, NO_EARLIER, NO_LATER}, {GUESS})
        # A guess at when a complaint began is no evidence that it did not begin before.
        is_problem = step.event.type == "PROBLEM"
        is_onset = is_fixed or not is_problem or step.phase == "onset"
        bounds = {it for it, holds in ((NO_EARLIER, error >= 0 and is_onset), (NO_LATER, error <= 0)) if holds}
        # With no calendar, a day that is within one of the labelled guess counts as right.
        is_near = is_beside_a_guess or (abs(error) <= 1 and not gold.has_dates)
        return {GUESS, *bounds, *[FIXED] * is_near}, {GUESS, *(bounds if is_problem else bounds - {NO_LATER})}


class DateKindTask(DatingTask):
    """Is a problem's day that of its `onset`, or only that on which it was `found`?"""

    name = "date_kind"
    asked_of = "problems that happened, once `day` has given them a source"
    labels = (ONSET, FOUND)
    facts = FACTS
    needs = (ORIGIN, DAY)
    kept_in = "date_kind"

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [it for it in outline.happened if it.tie and it.event.type == "PROBLEM"]

    def allowed(self, runtime: Runtime, instances: Sequence[Any]) -> list[Collection[str]]:
        return [self.labels] * len(instances)

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        """With no label of its own, a problem was found if its day is that of a test or of the encounter."""
        day, event = gold.days.get(step), gold.events.get(step)
        if event is None or not (event.date_kind or gold.gives(day, step.tie)):
            return None
        is_seen = step.phase != ONSET and any(gold.gives(day, step.ties.get(it)) for it in ("test", DAY_0))
        label = event.date_kind or (FOUND if is_seen else ONSET)
        return {label}, {label}


CERTAINTY, DATE_KIND = CertaintyTask(), DateKindTask()
