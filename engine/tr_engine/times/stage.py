"""The time stage: it fills in a document's times."""

from functools import cache
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.document import Time
from tr_engine.formats.ids import fill_ids
from tr_engine.times import tagger
from tr_engine.times.candidates import LANDMARK_ANCHORS
from tr_engine.times.conventions import needs_context
from tr_engine.times.decisions import ANCHOR, COSTS, DIRECTION
from tr_engine.times.decoding import BEAM, FIRST_COSTS
from tr_engine.times.expression import MASKED, Expression
from tr_engine.times.finding import expressions
from tr_engine.times.integration import integrate, value_of
from tr_engine.times.key_days import times_slot
from tr_engine.times.reading import AFTER, BEFORE, EQUAL
from tr_engine.times.resolving import resolve, training_searches
from tr_engine.times.settings import NAMES, TimeSettings
from tr_engine.times.span_tasks import LANDMARKS, TIME
from tr_learners.decoder import fit_costs

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training


class TimeStage(Stage):
    name = "times"
    tasks = (TIME, LANDMARKS, ANCHOR, DIRECTION)
    settings = NAMES
    needs_parser = False

    def annotate(self, note: Note) -> None:
        document = note.document
        times = expressions(note, self.runtime.finder(TIME))
        sources: dict[Expression, tuple[str, str]] = {}
        if any(map(needs_context, times)):
            found, sources, _ = resolve(self.runtime, note, times)
            note.derived(times_slot)[:] = [lambda: found]
        else:
            # Its landmarks change no value, so they are looked for only if a later stage asks.
            integrate([it for it in times if it.is_point])
            note.derived(times_slot)[:] = [cache(lambda: resolve(self.runtime, note, times).times)]
        if document.has("times"):
            for given, time in zip(sorted(document.times, key=lambda it: (it.start, it.end)), times, strict=True):
                given.type, time.time = time.time.type, given
        else:
            document.times = [*(time.time for time in times), *tagger.tagged_times(self.runtime, note)]
            document.times.sort(key=lambda time: time.start)
            document.layers.add("times")
            fill_ids(document)
        for time in times:
            if time.time.type and not time.time.value:
                _fill(time.time, time, sources.get(time))

    @classmethod
    def train(cls, training: "Training") -> None:
        settings = TimeSettings.of(training.settings)
        for task in (ANCHOR, DIRECTION):
            if cases := training.cases(task):
                training.keep_cascade(settings.fit(training.runtime, task, cases, training.design(task)), cases)
        if (name := training.runtime.part_name(ANCHOR)) in training.fitted:
            searches = list(training_searches(training.runtime, training.notes))
            training.runtime.model.parts[name].extra[COSTS] = fit_costs(searches, BEAM, FIRST_COSTS, rate=0.01)
        # A span rule is judged by its value, which needs the anchors.
        training.fit(TIME)
        training.fit(LANDMARKS)
        if settings.tagger:
            tagger.train(training)


def _fill(mention: Time, time: Expression, sources: tuple[str, str] | None) -> None:
    mention.value = value_of(time)
    mention.mod = mention.mod or time.reading.mod
    if time.span:
        if mention.source == time.span.rule.source and time.is_point:
            mention.type = "TIME" if "T" in mention.value else "DATE"
        mention.source = mention.source or time.span.rule.source
    if time.is_point:
        mention.kind = mention.kind or time.reading.kind
    if sources:
        anchor = time.chosen_anchor
        mention.anchor = time.reading.since if time.anchor in LANDMARK_ANCHORS and time.has_landmark else time.anchor
        mention.anchor_id = anchor.time.time.id if anchor and anchor.time.time.id != MASKED else None
        mention.direction = _true_direction(time)
        mention.anchor_source, mention.direction_source = sources


def _true_direction(time: Expression) -> str:
    """The side of its anchor on which a time fell, since the nearest 3/14 may lie on either."""
    anchor = time.chosen_anchor
    days = anchor.date.days_until(time.date) if anchor and time.date and time.reading.names_calendar else None
    return time.direction if days is None else EQUAL if days == 0 else AFTER if days > 0 else BEFORE
