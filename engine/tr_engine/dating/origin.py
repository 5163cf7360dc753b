"""The `origin` task: which words mark day 0?"""

from collections.abc import Collection, Sequence
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.dating.candidates import list_candidates
from tr_engine.dating.facts import STEP_FACTS, told_in, wording_of
from tr_engine.dating.gold import Gold
from tr_engine.dating.outline import ENCOUNTER, Outline, before, within
from tr_engine.dating.steps import ADMISSION, PRESENTATION, WRITING, EventStep, Step
from tr_engine.dating.tasks import Answer, DatingTask
from tr_engine.events.meaning import MEANING_FACTS
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Vocabulary
from tr_engine.language.rule import NONE
from tr_engine.runtime import Runtime

FACTS = Vocabulary("origin", extends=[STEP_FACTS, MEANING_FACTS])

#: A note tells of its own day if this share of its fixed days are that day.
_OF_ITS_DAY = 0.25


@FACTS.fact("says", "words", feature=False)
def says(note: Note, step: EventStep) -> tuple[str, ...]:
    """The first hundred tokens from its own on."""
    return tuple(note.tokens.lower[step.first : step.first + 100])


@FACTS.fact("note_traits", "labels", uses=[ENCOUNTER])
def note_traits(note: Note, step: EventStep) -> tuple[str, ...]:
    """For the SVM: the first words of its sentence, with its place among the encounters or else the kind of note."""
    outline, (first, last) = step.outline, note.sentences[step.sentence]
    words = note.tokens.lower[first : min(last, first + 30)]
    if step.encounter is None:
        times = {f"time {wording_of(it)} {it.expression and it.expression.reading.since}" for it in outline.times}
        landmarks = {f"landmark {it.kind} {it.role}" for it in outline.landmarks}
        sections = {f"section {it.name}" for it in note.sections}
        plans = f"plans {len(outline.happened) < len(outline.events)}"
        return *words, *sorted(times | landmarks | sections), f"size {len(note.tokens).bit_length()}", plans
    kinds = sorted({str(it.encounter) for it in outline.encounters[:20]})
    own = f"{step.encounter} {len(within(outline.encounters[:2], 0, step.first))}"
    time = before(outline.points, last)
    wording = wording_of(time) if time and time.sentence == step.sentence else None
    beside = "", f"{told_in(note, step)} {kinds}", min(step.sentence, 3), wording, step.end.tag
    return *words, *(f"{own} {it}" for it in beside)


class OriginTask(DatingTask):
    """Which words mark day 0? The candidates are those of `Encounter`, and the start of the note.

    The start is `admission` in the account of a stay, `presentation` in a case report, `writing` in a note that tells
    of its own day, and NONE in a report that was written at some time after what it tells.
    """

    name = "origin"
    asked_of = "the start of the note, and the words of the list Encounter"
    labels = (ADMISSION, PRESENTATION, WRITING, NONE)
    facts = FACTS
    groups = ("words", "start")
    kept_in = "as_origin"

    def steps(self, outline: Outline) -> Sequence[EventStep]:
        return [outline.opening, *outline.encounters] if outline.ends else []

    def group(self, note: Note, instance: EventStep) -> int:
        return int(instance.encounter is None)

    def allowed(self, runtime: Runtime, instances: Sequence[Any]) -> list[Collection[str]]:
        return [{it.encounter, NONE} if it.encounter else set(self.labels) for it in instances]

    def apply(self, runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> None:
        """A stay that the note opens with comes first, then the first words that mark one, then its start."""
        opening, *cued = steps = self.steps(outline)
        super().apply(runtime, outline, [self.batch(outline.note, steps)])
        marks = [it for it in cued if it.as_origin.label == it.encounter and opening.as_origin.label != ADMISSION]
        outline.origin = min(marks, key=lambda it: not ((rule := it.as_origin.rule) and rule.overrides), default=None)
        kind = (outline.origin or opening).as_origin.label
        outline.origin_kind = WRITING if kind in (None, NONE) else str(kind)
        outline.is_of_its_day = opening.as_origin.label == WRITING
        list_candidates(outline)

    def answer(self, gold: Gold, step: EventStep) -> Answer | None:
        origin, event = gold.labelled.origin, gold.events.get(step)
        if step.encounter is None:
            label = _opening(gold, step.outline)
        elif origin and event:
            label = step.encounter if event.id == origin.id or (event.day == 0 and origin.kind != WRITING) else NONE
        else:
            return None
        return ({label}, {label}) if label else None

    def example_instances(self, runtime: Runtime, note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The words in brackets, or the start of the note if there are none."""
        steps = self.instances(runtime, note)
        return self.marked(steps[1:], marks) if marks else steps[:1]


def _opening(gold: Gold, outline: Outline) -> str | None:
    """The label of a note's start, by its labelled days."""
    origin = gold.labelled.origin
    days = [day for step in gold.events if (day := gold.days.get(step)) is not None and gold.is_fixed(step)]
    if ADMISSION in outline.headed and (origin is None or origin.kind == ADMISSION):
        return ADMISSION
    if sum(it == gold.days.get(WRITING) for it in days) >= max(2, _OF_ITS_DAY * len(days)):
        return WRITING
    return None if origin is None else NONE if origin.kind == WRITING or gold.labelled.date else PRESENTATION


ORIGIN = OriginTask()
