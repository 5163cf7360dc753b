"""The stage that gives each event its day, its date or its bounds."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.dating import decoding
from tr_engine.dating.certainty import CERTAINTY, DATE_KIND
from tr_engine.dating.confidence import Calibration, Evidence, evidence_of, is_right
from tr_engine.dating.days import Days, write_days
from tr_engine.dating.ending import ENDING
from tr_engine.dating.gold import Gold, has_days
from tr_engine.dating.origin import ORIGIN
from tr_engine.dating.sources import DAY, OFFSET, weigh
from tr_engine.dating.tasks import decide_steps, draft_of
from tr_engine.language.batch import chunks
from tr_engine.runtime import Runtime
from tr_learners.decoder import fit_costs

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training

#: The decoder's costs and the confidences are fitted on one note in this many, which the cascades have not seen.
_HELD_OUT = 3
_FEWEST_NOTES = 30


class TimelineStage(Stage):
    name = "timeline"
    tasks = (ORIGIN, OFFSET, DAY, CERTAINTY, DATE_KIND, ENDING)

    def annotate(self, note: Note) -> None:
        weights = self.runtime.cascade(DAY).part.extra.get("calibration", {})
        note.derived(_written).append(write_days(decide_steps(self.runtime, note, self.tasks), Calibration(weights)))

    @classmethod
    def train(cls, training: "Training") -> None:
        runtime = training.runtime
        notes = [note for note in training.notes if has_days(note.document)]
        if not notes:
            return
        extra = runtime.cascade(DAY).part.extra
        training.fit(ORIGIN)
        held_out = notes[::_HELD_OUT] if len(notes) >= _FEWEST_NOTES else []
        cases = {task: training.cases(task) for task in (OFFSET, DAY)}
        unseen = set(held_out)
        for task, known in cases.items():
            training.fit_to(task, [it for it in known if it.batch.note not in unseen])
        extra = {"costs": _fitted_costs(runtime, held_out)} if held_out else extra
        _keep(runtime, extra)
        # Certainty is learnt from the decoder's own choices, some of which are thus made on notes that it has not seen.
        certain = training.cases(CERTAINTY)
        if held_out:
            training.fit_to(CERTAINTY, [it for it in certain if it.batch.note not in unseen])
            outcomes = [case for note in held_out for case in _outcomes(runtime, note)]
            extra |= {"calibration": Calibration.fit(outcomes).weights}
        for task, known in cases.items():
            training.fit_to(task, known)
        training.fit_to(CERTAINTY, certain)
        _keep(runtime, extra)
        training.fit(DATE_KIND)
        training.fit(ENDING)


def days_of(note: Note) -> Days:
    """The network of days from which this stage annotated a note."""
    return note.derived(_written)[-1]


def _written(_: Note) -> list[Days]:
    return []


def _keep(runtime: Runtime, extra: dict[str, Any]) -> None:
    runtime.revise(DAY, replace(runtime.cascade(DAY).part, extra=extra))


def _fitted_costs(runtime: Runtime, notes: Sequence[Note]) -> dict[str, float]:
    searches = []
    for note in notes:
        outline = decide_steps(runtime, draft_of(runtime, note), DAY.needs)
        options = weigh(runtime, outline, [DAY.batch(outline.note, some) for some in chunks(outline.events)])
        searches.append(decoding.search(outline, options, Gold(outline, note.document).loss))
    start = {constraint.name: cost for constraint, cost in decoding.CONSTRAINT_COSTS.items()}
    return fit_costs(searches, decoding.BEAM, start, epochs=2, rate=0.02)


def _outcomes(runtime: Runtime, note: Note) -> Iterator[tuple[Evidence, bool]]:
    """The evidence for each day that the stage gives a labelled note, and whether the day is right."""
    draft = draft_of(runtime, note)
    outline = decide_steps(runtime, draft.with_document(draft.document.copy()))
    days, gold = write_days(outline, None), Gold(outline, note.document)
    for step, labelled in gold.events.items():
        dated, right = days.likely_date(step), is_right(step.event, labelled, gold.has_guesses)
        if right is not None and (evidence := evidence_of(step, dated and dated[1], days.origin.guess(step))):
            yield evidence, right
