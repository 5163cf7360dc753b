"""What `anchor` and `direction` rules may ask about a relative or incomplete time, `t`."""

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.language.facts import Vocabulary
from tr_engine.times.chronicle import ANCHORS, NEXT, PREVIOUS, STORY
from tr_engine.times.context import (
    APPOINTMENT_WORD,
    FUTURE,
    OUTLOOK_CUE,
    OUTLOOK_LEAD,
    PAST,
    PLAN_WORD,
    PLURAL_ENDING,
    RESULT_VERB,
    TENSE_CUE,
    has_past_verb,
    is_among_plans,
    is_background,
    opens_sentence,
    outlook_at,
    sentence_at,
    sentence_number,
)
from tr_engine.times.counts import STATES
from tr_engine.times.expression import Expression
from tr_engine.times.frame import days_between
from tr_engine.times.history_clues import INSERT_LEAD, LEANING_LEAD, PASSING_LEAD
from tr_engine.times.jottings import is_jotted_in_order
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING
from tr_engine.times.paper_features import PAPER_FACTS
from tr_engine.times.partial_date import GRAINS
from tr_engine.times.phases import CLOSING, SECTION_PHASE, phase_at
from tr_engine.times.plans import FINDING, LANDMARK_NAME, OBJECT_LEAD, ON_THE_DAY
from tr_engine.times.reading import DIRECTIONS, FORMS, PARTS_OF_DAY, UNITS
from tr_engine.times.styles import STYLES

#: The groups of the facts that the paper lacks: what the time itself says, and how the note is laid out round it.
READING, CONTEXT = "reading", "context"
_LONGEST_BETWEEN = 12
_LONGEST_CLAUSE = 30
_VIEWPOINTS = (ADMISSION, DISCHARGE, WRITING, STORY)
_HISTORY_WORDS = (INSERT_LEAD, LEANING_LEAD, PASSING_LEAD)
_OUTLOOK_WORDS = (OUTLOOK_CUE, OUTLOOK_LEAD, PLURAL_ENDING, TENSE_CUE)
_PLAN_WORDS = (TENSE_CUE, FINDING, RESULT_VERB, PLAN_WORD, APPOINTMENT_WORD, ON_THE_DAY, OBJECT_LEAD, LANDMARK_NAME)
_LAYOUT_WORDS = (
    "Section",
    SECTION_PHASE,
    "StandIn",
    "Intervention",
    "BedsideThing",
    "BackgroundCue",
    "BackgroundSection",
    "BackgroundEnd",
    "AsideLead",
    "SourceLead",
    "LapseLead",
    "LaterCue",
    "OwnStay",
    "SceneLead",
    "Elsewhere",
    "RecordName",
    "OneDayCourse",
    "EndsAStretch",
    "TimeClauseBreak",
    "StemEnding",
    "PerfectVerb",
    "DayLead",
    "OperationIsAlso",
    "Conjunction",
)

TIME_FACTS = Vocabulary("time expression", extends=[SPAN_FACTS])
ANCHOR_FACTS = Vocabulary("anchor", extends=[PAPER_FACTS])
ANCHOR_FACTS.mount("t", TIME_FACTS, lambda time: time)
DIRECTION_FACTS = Vocabulary("direction", extends=[ANCHOR_FACTS])
DIRECTION_FACTS.mount("t", TIME_FACTS, lambda time: time)


@TIME_FACTS.fact("type", "label", group=READING, values=("DATE", "TIME"))
def _type(_: Note, t: Expression) -> str | None:
    """DATE or TIME."""
    return t.time.type


@TIME_FACTS.fact("form", "label", group=READING, values=FORMS)
def _form(_: Note, t: Expression) -> str:
    """What it names: `date` (3/14), `month`, `day` (the 14th), `weekday`, `count` (POD 2), `offset` (two days later),
    `clock` (6 pm), `part` (the evening) or `unknown`."""
    return t.reading.form


@TIME_FACTS.fact("direction", "label", group=READING, values=DIRECTIONS)
def _direction(_: Note, t: Expression) -> str | None:
    """The direction that its own words give, as "later" does."""
    return t.reading.direction


@TIME_FACTS.fact("since", "label", group=READING)
def _since(_: Note, t: Expression) -> str | None:
    """The kind of landmark that its words count from, or `now` for words such as "ago" and "tomorrow"."""
    return t.reading.since


@TIME_FACTS.fact("unit", "label", group=READING, values=UNITS)
def _unit(_: Note, t: Expression) -> str | None:
    """The unit that it counts in."""
    return t.reading.unit


@TIME_FACTS.fact("amount", "number", group=READING)
def _amount(_: Note, t: Expression) -> float | None:
    """How many units it counts."""
    return t.reading.amount


@TIME_FACTS.fact("precision", "label", group=READING, values=GRAINS)
def _precision(_: Note, t: Expression) -> str:
    """Whether its value is a year, a month, a week or a day."""
    return t.reading.precision


@TIME_FACTS.fact("hour", "number", group=READING)
def _hour(_: Note, t: Expression) -> int | None:
    """Its hour on the 24-hour clock."""
    return None if t.reading.clock is None else t.reading.clock // 60


@TIME_FACTS.fact("part", "label", group=READING, values=PARTS_OF_DAY)
def _part(_: Note, t: Expression) -> str | None:
    """Its part of the day: MO, AF, EV or NI."""
    return t.reading.part


@TIME_FACTS.fact("style", "label", group=READING, values=STYLES)
def _style(_: Note, t: Expression) -> str | None:
    """How TimeML writes it, as in `season` or `quarter`."""
    return t.reading.style


@TIME_FACTS.fact("days_ahead", "number", group=CONTEXT, feature=False)
def _days_ahead(note: Note, t: Expression) -> int | None:
    """Days from the document's date to the next such: 0 to 6 for a weekday, and 0 to 359 in months of 30 days."""
    written, reading = note.document.date, t.reading
    if written and reading.month:
        return ((reading.month - written.month) * 30 + (reading.day - written.day if reading.day else 0)) % 360
    return (reading.weekday - written.isoweekday()) % 7 if written and reading.weekday else None


@TIME_FACTS.fact("month_step", "number", group=CONTEXT, feature=False, uses=_HISTORY_WORDS)
def _month_step(_: Note, t: Expression) -> int | None:
    """In a history, its month's number less that of the month that the story has reached, from -11 to 11."""
    return t.bearings.month_step


@TIME_FACTS.fact("year_step", "number", group=CONTEXT, feature=False, uses=_HISTORY_WORDS)
def _year_step(_: Note, t: Expression) -> int | None:
    """In a history, its year less the story's, in the most coherent telling of the whole text: -1, 0 or 1."""
    return t.bearings.year_step


@TIME_FACTS.fact("dates", "labels", group=CONTEXT, uses=_LAYOUT_WORDS)
def _dates(_: Note, t: Expression) -> tuple[str, ...]:
    """The kinds of landmark that it is the date of."""
    return t.dates


@TIME_FACTS.fact("opens_sentence", "flag", group=CONTEXT)
def _opens_sentence(note: Note, t: Expression) -> bool:
    """At most two tokens stand before it in its sentence, or after a label there."""
    return opens_sentence(note, t.first)


@TIME_FACTS.fact("before_morning", "flag", group=CONTEXT, feature=False)
def _before_morning(_: Note, t: Expression) -> bool:
    """Further on, the same entry says "this morning" or "last night", so its date is that of the night's end."""
    return t.before_morning


@TIME_FACTS.fact("follows_past_verb", "flag", group=CONTEXT, feature=False, uses=[TENSE_CUE])
def _follows_past_verb(note: Note, t: Expression) -> bool:
    """A verb in the past tense stands before it in its sentence."""
    return has_past_verb(note, max(sentence_at(note, t.first)[0], t.first - _LONGEST_CLAUSE), t.first)


@TIME_FACTS.fact("background", "flag", group=CONTEXT, uses=_LAYOUT_WORDS)
def _background(note: Note, t: Expression) -> bool:
    """It lies in old history: in a section of `BackgroundSection`, or after a `BackgroundCue`."""
    return is_background(note, t.first)


@TIME_FACTS.fact("closing", "flag", group=CONTEXT, uses=[*_LAYOUT_WORDS, *_PLAN_WORDS])
def _closing(note: Note, t: Expression) -> bool:
    """It lies among the plans: in a `closing` section of `SectionPhase`, or late in the last paragraph."""
    return phase_at(note, t.first) == CLOSING or (is_among_plans(note, t.first) and not t.before_leaving)


@TIME_FACTS.fact("planned", "flag", group=CONTEXT, feature=False, uses=_PLAN_WORDS)
def _planned(_: Note, t: Expression) -> bool:
    """It is still to come: by its tense, by its own words, or by a plan that it goes on with or that counts from it."""
    return t.planned


@TIME_FACTS.fact("in_sequence", "flag", group=CONTEXT, feature=False, uses=_PLAN_WORDS)
def _in_sequence(note: Note, t: Expression) -> bool:
    """It is a weekday that is jotted late in a note, under no heading of plans, just after one that has gone."""
    return is_jotted_in_order(note, t)


@TIME_FACTS.fact("restated", "flag", group=CONTEXT, uses=["Apposition"])
def _restated(_: Note, t: Expression) -> bool:
    """The time beside it is another name for it, as in "four days later (18 November)"."""
    return t.restated


@ANCHOR_FACTS.fact("anchors", "labels", group=CONTEXT, values=ANCHORS, uses=_LAYOUT_WORDS)
def _anchors(_: Note, t: Expression) -> tuple[str, ...]:
    """The anchors that the note offers for it."""
    return tuple(t.anchors)


@ANCHOR_FACTS.fact("viewpoint", "label", group=CONTEXT, values=_VIEWPOINTS, uses=_LAYOUT_WORDS)
def _viewpoint(_: Note, t: Expression) -> str:
    """The day that this part of the note speaks from. A summary's history speaks from admission."""
    return t.viewpoint


@ANCHOR_FACTS.fact("landmark", "label", group=CONTEXT, values=STATES, uses=_LAYOUT_WORDS)
def _landmark(_: Note, t: Expression) -> str:
    """How the day of `t.since` is known: `stated`, `counted` back from a dated count, `inferred` or `unknown`."""
    return t.landmark_state


def _describe(label: str) -> None:
    """Declare the facts about the time that an anchor label stands for."""

    def other(t: Expression) -> Expression | None:
        return t.anchors[label].time if label in t.anchors else None

    def distance(note: Note, t: Expression) -> int | None:
        time = other(t)
        return abs(sentence_number(note, t.first) - sentence_number(note, time.first)) if time and time.end else None

    def between(note: Note, t: Expression) -> tuple[str, ...]:
        first, last = (min(t.last, time.last), max(t.first, time.first)) if (time := other(t)) else (0, 0)
        return tuple(note.tokens.lower[first:last]) if time and last - first <= _LONGEST_BETWEEN else ("…",)

    def form(_: Note, t: Expression) -> str | None:
        return time.reading.form if (time := other(t)) else None

    def precision(_: Note, t: Expression) -> str | None:
        return time.reading.precision if (time := other(t)) else None

    def direction(_: Note, t: Expression) -> str | None:
        return time.reading.direction if (time := other(t)) else None

    def timed(_: Note, t: Expression) -> bool:
        time = other(t)
        return time is not None and time.time.type == "TIME"

    distance.__doc__ = f"How many sentences away the `{label}` time is; 0 in the same one."
    between.__doc__ = f'The tokens between it and the `{label}` time, or "…" if they are many.'
    form.__doc__ = f"The form of the `{label}` time; `full` if it has a year."
    precision.__doc__ = f"Whether the `{label}` time is a year, a month, a week or a day."
    direction.__doc__ = f"The direction that the words of the `{label}` time give."
    timed.__doc__ = f"The `{label}` time has a time of day."
    ANCHOR_FACTS.fact(f"{label}_distance", "number", group=CONTEXT)(distance)
    ANCHOR_FACTS.fact(f"{label}_between", "words", group=CONTEXT, feature=False)(between)
    ANCHOR_FACTS.fact(f"{label}_form", "label", group=CONTEXT, values=FORMS)(form)
    ANCHOR_FACTS.fact(f"{label}_precision", "label", group=CONTEXT, values=GRAINS)(precision)
    ANCHOR_FACTS.fact(f"{label}_direction", "label", group=CONTEXT, values=DIRECTIONS)(direction)
    ANCHOR_FACTS.fact(f"{label}_timed", "flag", group=CONTEXT)(timed)


for _label in (PREVIOUS, STORY, NEXT):
    _describe(_label)


@DIRECTION_FACTS.fact("outlook", "label", group=CONTEXT, feature=False, values=(PAST, FUTURE), uses=_OUTLOOK_WORDS)
def _outlook(note: Note, t: Expression) -> str | None:
    """The tense of its clause in the news, where "meets" and "faces" look ahead."""
    return outlook_at(note, t.first, t.last)[0]


@DIRECTION_FACTS.fact("outlook_distance", "number", group=CONTEXT, feature=False, uses=_OUTLOOK_WORDS)
def _outlook_distance(note: Note, t: Expression) -> int | None:
    """How many tokens lie between it and the word that gives its `outlook`."""
    return outlook_at(note, t.first, t.last)[1]


@DIRECTION_FACTS.fact("anchor", "label", group=CONTEXT, values=ANCHORS)
def _anchor(_: Note, t: Expression) -> str | None:
    """The anchor that was chosen for it."""
    return t.anchor


@DIRECTION_FACTS.fact("anchor_dates", "labels", group=CONTEXT, uses=_LAYOUT_WORDS)
def _anchor_dates(_: Note, t: Expression) -> tuple[str, ...]:
    """The kinds of landmark that the chosen anchor is the date of. The document's own date is `writing`."""
    anchor = t.chosen_anchor
    return anchor.time.dates if anchor else ()


@DIRECTION_FACTS.fact("days_from_anchor", "number", group=CONTEXT, feature=False)
def _days_from_anchor(_: Note, t: Expression) -> int | None:
    """About how many days the nearest such date lies after an anchor that names its day; negative if before it."""
    anchor = t.chosen_anchor
    return days_between(anchor.time.reading, t.reading) if anchor else None


@DIRECTION_FACTS.fact("anchor_timed", "flag", group=CONTEXT)
def _anchor_timed(_: Note, t: Expression) -> bool:
    """The chosen anchor has a time of day."""
    anchor = t.chosen_anchor
    return anchor is not None and anchor.time.time.type == "TIME"
