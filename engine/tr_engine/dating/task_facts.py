"""The facts that only `origin`, `offset`, `certainty` or `ending` rules have."""

from tr_engine.analysis.note import Note
from tr_engine.dating import facts
from tr_engine.dating.facts import EVENT_FACTS, STEP_FACTS, wording_of
from tr_engine.dating.outline import ENCOUNTER, before, within
from tr_engine.dating.steps import ADMISSION, SOURCES, EventStep, Step, TimeStep
from tr_engine.events.meaning import MEANING_FACTS
from tr_engine.language.facts import Vocabulary

ORIGIN_FACTS = Vocabulary("origin", extends=[STEP_FACTS, MEANING_FACTS])
OFFSET_FACTS = Vocabulary("offset", extends=[STEP_FACTS])
CERTAINTY_FACTS = Vocabulary("certainty", extends=[EVENT_FACTS])
ENDING_FACTS = Vocabulary("ending", extends=[EVENT_FACTS])

facts.add_origin_facts(OFFSET_FACTS)


def _sentence_words(note: Note, step: Step) -> tuple[str, ...]:
    """The first thirty tokens of its sentence."""
    first, last = note.sentences[step.sentence]
    return tuple(note.tokens.lower[first : min(last, first + 30)])


ORIGIN_FACTS.fact("sentence_words", "words")(_sentence_words)


@ORIGIN_FACTS.fact("encounter", "label", values=("admission", "presentation"), uses=[ENCOUNTER])
def encounter(note: Note, step: EventStep) -> str | None:
    """The value of its words in `words Encounter`; `none` for the start of the note."""
    return step.encounter


@ORIGIN_FACTS.fact("encounters_before", "number", uses=[ENCOUNTER])
def encounters_before(note: Note, step: EventStep) -> int | None:
    """How many words of `Encounter` come before it. None for the start of the note."""
    return len(within(step.outline.encounters, 0, step.first)) if step.encounter else None


@ORIGIN_FACTS.fact("encounter_setting", "labels", uses=[ENCOUNTER])
def encounter_setting(note: Note, step: EventStep) -> tuple[str, ...]:
    """Its kind and place beside the tense of the note and the other encounters, for the SVM."""
    cued, told = step.outline.encounters, facts.told_in(note, step)
    kinds = sorted({str(it.encounter) for it in cued[:20]})
    time = before(step.outline.points, note.sentences[step.sentence][1])
    wording = wording_of(time) if time and time.sentence == step.sentence else None
    own = f"{step.encounter} {min(encounters_before(note, step) or 0, 2)}"
    return f"{own} {told} {kinds}", f"{own} {min(step.sentence, 3)}", f"{own} {wording}", f"{own} {step.end.tag}"


@ORIGIN_FACTS.fact("note_traits", "labels")
def note_traits(note: Note, step: EventStep) -> tuple[str, ...]:
    """For the start of the note, its sections, its kinds of landmark and time, and its length, for the SVM."""
    if step.encounter:
        return ()
    outline = step.outline
    times = {f"time {wording_of(it)}" for it in outline.times}
    landmarks = {f"landmark {it.kind} {it.role}" for it in outline.landmarks}
    sections = {f"section {it.name}" for it in note.sections}
    is_planning = len(outline.happened) < len(outline.events)
    return (*sorted(times | landmarks | sections), f"size {len(note.tokens).bit_length()}", f"plans {is_planning}")


@ORIGIN_FACTS.fact("admission_day", "flag")
def admission_day(note: Note, step: EventStep) -> bool:
    """The note states a day of admission, or counts its days."""
    return ADMISSION in step.outline.key_days


@OFFSET_FACTS.fact("wording", "label")
def wording(note: Note, time: TimeStep) -> str | None:
    """How it is put: a `calendar` day, a `period`, `today`, `ago`, `ahead`, `earlier`, `onward`, a `count`, a `clock`
    time, a `length`, or `unknown`."""
    return wording_of(time)


@OFFSET_FACTS.fact("since", "label")
def since(note: Note, time: TimeStep) -> str | None:
    """The kind of landmark that its words count from, or `now`."""
    return time.expression and time.expression.reading.since


@OFFSET_FACTS.fact("unit", "label")
def unit(note: Note, time: TimeStep) -> str | None:
    """The unit of its length."""
    return time.expression and time.expression.reading.unit


@OFFSET_FACTS.fact("offset_setting", "labels")
def offset_setting(note: Note, time: TimeStep) -> tuple[str, ...]:
    """Its wording beside that of the date before it and the sources that it has, for the SVM."""
    own, earlier = f"{wording_of(time)} {since(note, time)}", before(time.outline.points, time.first)
    stage = facts.past_origin(note, time)
    same = earlier is not None and earlier.sentence == time.sentence
    return (
        *(f"{own} {it}" for it in ("", facts.told_in(note, time), time.end.marker, *time.ties)),
        f"{own} {stage and max(-1, min(stage, 1))}",
        f"{own} after {wording_of(earlier)} {same}",
    )


@CERTAINTY_FACTS.fact("source", "label", values=list(SOURCES))
def source(note: Note, step: EventStep) -> str | None:
    """The source that it takes its day from."""
    return step.choice.label


@CERTAINTY_FACTS.fact("by_rule", "flag")
def by_rule(note: Note, step: EventStep) -> bool:
    """A rule chose its source."""
    return step.choice.rule is not None


@CERTAINTY_FACTS.fact("source_wording", "label")
def source_wording(note: Note, step: EventStep) -> str | None:
    """How the time is put that its source leads to, or `event`, or the landmark, such as `writing`."""
    node = step.tie and step.tie.node
    return wording_of(node) if isinstance(node, TimeStep) else "event" if isinstance(node, Step) else node


@CERTAINTY_FACTS.fact("source_age", "number")
def source_age(note: Note, step: EventStep) -> int | None:
    """How many sentences before it lies the time or event that its source leads to."""
    node = step.tie and step.tie.node
    return step.sentence - node.sentence if isinstance(node, Step) else None


@CERTAINTY_FACTS.fact("source_setting", "labels")
def source_setting(note: Note, step: EventStep) -> tuple[str, ...]:
    """Its source beside other facts, for the SVM."""
    label, age, end = step.choice.label, source_age(note, step), step.end
    tense = end.verb is not None and note.parse.verb_form(end.word).tense
    trust = "rule" if step.choice.rule else round(step.choice.confidence * 5)
    kind = f"{source_wording(note, step)} {age and min(age, 3)}"
    others = (kind, step.phase, end.kind, end.marker, facts.story_break(note, step), facts.dates(note, step), trust)
    return (
        *(f"{label} {it}" for it in others),
        f"{kind} {facts.told_in(note, step)} {tense}",
        f"{kind} {note.section_at(step.first).name} {step.outline.is_of_its_day}",
        f"{label} {step.outline.is_of_its_day} {tense}",
        f"{kind} {facts.treatments_since(note, step)} {end.kind}",
        f"{label} {step.outline.calendar_days} {step.phase}",
        f"trust {trust}",
    )


@ENDING_FACTS.fact("stop_offers", "labels", values=list(SOURCES))
def stop_offers(note: Note, step: EventStep) -> tuple[str, ...]:
    """The sources that could give its last day."""
    return tuple(step.end_ties)


@ENDING_FACTS.fact("stop_rivals", "number")
def stop_rivals(note: Note, step: EventStep) -> int | None:
    """How many events of its own type lie between it and its `stop_time`, or else its `switch`."""
    tie = step.end_ties.get("stop_time") or step.end_ties.get("switch")
    if tie is None or not isinstance(tie.node, Step):
        return None
    return sum(it.event.type == step.event.type for it in within(step.outline.happened, step.last, tie.node.first))


@ENDING_FACTS.fact("stop_verb", "label", layer="parse")
def stop_verb(note: Note, step: EventStep) -> str | None:
    """The `class` of the verb whose object it is, such as `stopping`."""
    tie = step.end_ties.get("verb")
    return tie.node.end.kind if tie and isinstance(tie.node, Step) else None
