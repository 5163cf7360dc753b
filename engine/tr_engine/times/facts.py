"""What `anchor` and `direction` rules may ask about a relative or incomplete time, `t`, and about its anchors."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.language.facts import Fact, Kind, Vocabulary
from tr_engine.times import candidates, context
from tr_engine.times.candidates import ANCHORS
from tr_engine.times.context import FUTURE, PAST, TENSE_WORDS, sets_scene
from tr_engine.times.expression import Expression
from tr_engine.times.landmark_days import STATES
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, SUMMARY, WRITING
from tr_engine.times.match_facts import number_of_sentence
from tr_engine.times.paper_features import PAPER_FACTS
from tr_engine.times.partial_date import GRAINS
from tr_engine.times.reading import DIRECTIONS, FORMS, NOW, PARTS_OF_DAY, UNITS, days_between
from tr_engine.times.roles import ROLES
from tr_engine.times.structure import DAILY, GENRES, REPORT
from tr_engine.times.styles import STYLES

#: The groups of the facts that the paper lacks: what the time itself says, and how the note is laid out round it.
READING, CONTEXT = "reading", "context"
_LONGEST_BETWEEN, _LONGEST_CLAUSE = 12, 30
_REFERENCES = ("restated", "deictic", "landmark", "anaphoric", "named", "hour")
_OUTLOOK_WORDS = (context.OUTLOOK_CUE, context.OUTLOOK_LEAD, context.PLURAL_ENDING, context.TENSE_CUE)
#: The lists that go into a note's structure, its story and the candidates that come of them.
_STORY_WORDS = ("Section", "SectionPhase", "StandIn", "BackgroundCue", "BackgroundSection", "AsideLead", *TENSE_WORDS)

TIME_FACTS = Vocabulary("time expression", extends=[SPAN_FACTS])
ANCHOR_FACTS = Vocabulary("anchor", extends=[PAPER_FACTS])
ANCHOR_FACTS.mount("t", TIME_FACTS, lambda time: time)
DIRECTION_FACTS = Vocabulary("direction", extends=[ANCHOR_FACTS])


def _attribute(facts: Vocabulary, name: str, kind: Kind, path: str, meaning: str, values: Sequence[str] = ()) -> None:
    """Declare a fact that an expression already holds."""
    get, own = attrgetter(path), path.startswith(("reading.", "time."))
    group, uses = (READING, ()) if own else (CONTEXT, _STORY_WORDS)
    facts.add(Fact(name, kind, meaning, lambda _, time: get(time), group=group, values=values, uses=uses))


_FORM = (
    "What it names: `date` (3/14), `month`, `day` (the 14th), `weekday`, `count` (POD 2), `offset` (two days later), "
    "`clock` (6 pm), `part` (the evening) or `unknown`."
)
_SINCE = 'The kind of landmark that its words count from, or `now` for words such as "ago" and "tomorrow".'
_PLANNED = "It is still to come: by its tense, its own words, or a plan that it goes on with or that counts from it."
_RESTATED = 'The time beside it is another name for it, as in "four days later (18 November)".'
_FLASHBACK = "Whether `story` lies in a flashback: one that is still `open`, or one that the text has `left` behind."
_ROLE = (
    "The part that its wording gives it in the story. A `scene` opens its sentence and a `step` does not; both move "
    "it. A `flashback` opens an aside. A `plan`, a `remark`, a time told in `passing` and an `idle` one move nothing."
)
_STATE = (
    "How the day of `t.since` is known: `stated`, `counted` back from a dated count, `inferred` from the story, or "
    "`unknown`. It is `remote` where the only such landmark is long past or still to come."
)
_attribute(TIME_FACTS, "type", "label", "time.type", "DATE or TIME.", ("DATE", "TIME"))
_attribute(TIME_FACTS, "names", "label", "reading.form", _FORM, FORMS)
_attribute(TIME_FACTS, "direction", "label", "reading.direction", "The direction that its own words give.", DIRECTIONS)
_attribute(TIME_FACTS, "since", "label", "reading.since", _SINCE)
_attribute(TIME_FACTS, "unit", "label", "reading.unit", "The unit that it counts in.", UNITS)
_attribute(TIME_FACTS, "amount", "number", "reading.amount", "How many units it counts.")
_attribute(TIME_FACTS, "grain", "label", "reading.precision", "How finely its value is written.", GRAINS)
_attribute(TIME_FACTS, "hour", "number", "reading.hour", "Its hour on the 24-hour clock.")
_attribute(TIME_FACTS, "part", "label", "reading.part", "Its part of the day: MO, AF, EV or NI.", PARTS_OF_DAY)
_attribute(TIME_FACTS, "style", "label", "reading.style", "How TimeML writes it, as in `season`.", STYLES)
_attribute(TIME_FACTS, "date_of", "labels", "dates", "The kinds of landmark that it is the date of.")
_attribute(TIME_FACTS, "planned", "flag", "planned", _PLANNED)
_attribute(TIME_FACTS, "restated", "flag", "restated", _RESTATED)
_attribute(TIME_FACTS, "discourse_role", "label", "role", _ROLE, ROLES)
_attribute(ANCHOR_FACTS, "since_known", "label", "landmark_state", _STATE, STATES)
_attribute(ANCHOR_FACTS, "visit", "flag", "structure.is_visit", "The note speaks from a day of its own, named or not.")
_attribute(ANCHOR_FACTS, "flashback", "label", "flashback", _FLASHBACK, ("open", "left"))
_attribute(DIRECTION_FACTS, "anchor", "label", "anchor", "The anchor that was chosen for it.", ANCHORS)


@TIME_FACTS.fact("reference", "label", group=READING, values=_REFERENCES, uses=["Apposition"])
def _reference(_: Note, t: Expression) -> str | None:
    """How it points at its day: `deictic` (yesterday), by a `landmark` (POD 2), `anaphoric` (the next day), `named`
    (3/14, Friday), as a bare `hour` (6 pm, the evening), or `restated`."""
    reading = t.reading
    if t.restated or reading.since:
        return "restated" if t.restated else "deictic" if reading.since == NOW else "landmark"
    if reading.direction or reading.unit:
        return "anaphoric"
    return "named" if reading.names_calendar else "hour" if reading.timed or reading.part else None


@TIME_FACTS.fact("days_ahead", "number", group=CONTEXT, feature=False)
def _days_ahead(note: Note, t: Expression) -> int | None:
    """Days from the document's date to the next such: 0 to 6 for a weekday, and 0 to 359 in months of 30 days."""
    written, reading = note.document.date, t.reading
    if written and reading.month:
        return ((reading.month - written.month) * 30 + (reading.day - written.day if reading.day else 0)) % 360
    return (reading.weekday - written.isoweekday()) % 7 if written and reading.weekday else None


@TIME_FACTS.fact("days_from_stay", "number", group=CONTEXT, feature=False, uses=_STORY_WORDS)
def _days_from_stay(_: Note, t: Expression) -> int | None:
    """About how far a named day lies before the header's stay (negative) or after it; 0 within it."""
    return t.structure.days_outside_stay(t) if t.reading.day else None


@TIME_FACTS.fact("near_start", "flag", group=CONTEXT)
def _near_start(note: Note, t: Expression) -> bool:
    """At most two tokens stand before it in its sentence, or after a label there."""
    return context.opens_sentence(note, t.first)


TIME_FACTS.fact("sentence_number", "number", group=CONTEXT)(number_of_sentence)


@TIME_FACTS.fact("before_morning", "flag", group=CONTEXT, feature=False)
def _before_morning(_: Note, t: Expression) -> bool:
    """Further on, the same entry says "this morning" or "last night", so its date is that of the night's end."""
    return t.first < t.structure.mornings.get(t.structure.writing(t.first), 0)


@TIME_FACTS.fact("follows_past_verb", "flag", group=CONTEXT, feature=False, uses=TENSE_WORDS)
def _follows_past_verb(note: Note, t: Expression) -> bool:
    """A verb in the past tense stands before it in its sentence."""
    return context.has_past_verb(note, max(note.sentence_at(t.first)[0], t.first - _LONGEST_CLAUSE), t.first)


@TIME_FACTS.fact("follows_number", "flag", group=CONTEXT)
def _follows_number(note: Note, t: Expression) -> bool:
    """A number stands just before it or its preposition, as a result does."""
    return context.follows_number(note, t.first)


@TIME_FACTS.fact("restarts", "flag", group=CONTEXT, uses=_STORY_WORDS)
def _restarts(_: Note, t: Expression) -> bool:
    """It counts fewer days than the time before it that counts from the same landmark."""
    earlier = t.anchors.get(candidates.COUNT)
    return earlier is not None and t.reading.is_count and (t.reading.amount or 0) < (earlier.time.reading.amount or 0)


@TIME_FACTS.fact("background", "flag", group=CONTEXT, uses=_STORY_WORDS)
def _background(note: Note, t: Expression) -> bool:
    """It lies in old history: in a section of `BackgroundSection`, or after a `BackgroundCue`."""
    return context.is_background(note, t.first)


@TIME_FACTS.fact("in_course", "flag", group=CONTEXT, uses=_STORY_WORDS)
def _in_course(_: Note, t: Expression) -> bool:
    """It lies in a summary, past the history."""
    return t.structure.in_course(t.first)


@TIME_FACTS.fact("closing", "flag", group=CONTEXT, uses=_STORY_WORDS)
def _closing(_: Note, t: Expression) -> bool:
    """It lies among the plans: in a `closing` section of `SectionPhase`, or late in the last paragraph."""
    return t.structure.is_closing(t)


@ANCHOR_FACTS.fact("anchors", "labels", group=CONTEXT, values=ANCHORS, uses=_STORY_WORDS)
def _anchors(_: Note, t: Expression) -> tuple[str, ...]:
    """The anchors that the note offers for it."""
    return tuple(t.anchors)


@ANCHOR_FACTS.fact("genre", "label", group=CONTEXT, values=GENRES, uses=_STORY_WORDS)
def _genre(_: Note, t: Expression) -> str:
    """A `summary` looks back over a stay, a `report` tells a story from no particular day, and any other is `daily`."""
    return SUMMARY if t.structure.is_summary else REPORT if t.structure.is_report else DAILY


@ANCHOR_FACTS.fact("viewpoint", "label", group=CONTEXT, values=(ADMISSION, DISCHARGE, WRITING), uses=_STORY_WORDS)
def _viewpoint(_: Note, t: Expression) -> str:
    """The day that this part of the note speaks from, by its header. A summary's history speaks from admission."""
    side, day = t.structure.viewpoint(t.first)
    return WRITING if day is t else side


@ANCHOR_FACTS.fact("about_writing_day", "flag", group=CONTEXT, uses=_STORY_WORDS)
def _about_writing_day(_: Note, t: Expression) -> bool:
    """The text shows that it is about its day of writing: by its headings, its landmarks, or how it names a time."""
    return t.structure.shows_its_day


@DIRECTION_FACTS.fact("outlook", "label", group=CONTEXT, feature=False, values=(PAST, FUTURE), uses=_OUTLOOK_WORDS)
def _outlook(note: Note, t: Expression) -> str | None:
    """The tense of its clause in the news, where "meets" and "faces" look ahead."""
    return context.outlook_at(note, t.first, t.last)[0]


@DIRECTION_FACTS.fact("outlook_distance", "number", group=CONTEXT, feature=False, uses=_OUTLOOK_WORDS)
def _outlook_distance(note: Note, t: Expression) -> int | None:
    """How many tokens lie between it and the word that gives its `outlook`."""
    return context.outlook_at(note, t.first, t.last)[1]


@DIRECTION_FACTS.fact("days_from_anchor", "number", group=CONTEXT, feature=False)
def _days_from_anchor(_: Note, t: Expression) -> int | None:
    """About how many days the nearest such date lies after an anchor that names its month; negative if before it."""
    return days_between(anchor.time.reading, t.reading) if (anchor := t.chosen_anchor) else None


def _distance(note: Note, t: Expression, other: Expression) -> int | None:
    return abs(note.sentence_number(t.first) - note.sentence_number(other.first)) if other.end else None


def _between(note: Note, t: Expression, other: Expression) -> tuple[str, ...]:
    first, last = min(t.last, other.last), max(t.first, other.first)
    return tuple(note.tokens.lower[first:last]) if other.end and last - first <= _LONGEST_BETWEEN else ("…",)


def _paragraph(note: Note, t: Expression, other: Expression) -> bool:
    return other.end > 0 and note.in_one_paragraph(other.first, t.first)


#: What may be asked of the time that an anchor label stands for: its kind, its meaning, and how it is worked out.
_ABOUT: dict[str, tuple[Kind, str, Callable[[Note, Expression, Expression], Any]]] = {
    "distance": ("number", "How many sentences away {} is; 0 in the same one.", _distance),
    "between": ("words", 'The tokens between it and {}, or "…" if they are many.', _between),
    "paragraph": ("flag", "It shares its paragraph with {}.", _paragraph),
    "follows": ("flag", "It is followed in the text by {}.", lambda _, t, it: it.first > t.first),
    "timed": ("flag", "There is a time of day in {}.", lambda _, __, it: it.time.type == "TIME"),
    "opens": ("flag", "A sentence opens with {}.", lambda note, _, it: it.end > 0 and sets_scene(note, it.first)),
    "tense": ("label", "The tense of the clause of {}.", lambda _, __, it: it.tense),
    "days": ("number", "About how many days it lies after {}.", lambda _, t, it: days_between(it.reading, t.reading)),
    "gap": ("labels", "The kinds of undated event since {}.", lambda _, t, it: t.structure.undated_between(it, t)),
}


def _about(label: str, name: str) -> Fact:
    """A fact such as `story_names`, about the time that an anchor label stands for, or about the chosen anchor."""
    what = "the chosen anchor" if label == "anchor" else f"the `{label}` time"
    own = TIME_FACTS.find(name)
    kind, meaning = (own.kind, f"`t.{name}` of {what}.") if own else _ABOUT[name][:2]
    absent = {"flag": False, "labels": (), "words": ("…",)}.get(kind)

    def value(note: Note, t: Expression) -> Any:
        if (anchor := t.chosen_anchor if label == "anchor" else t.anchors.get(label)) is None:
            return absent
        return own.compute(note, anchor.time) if own else _ABOUT[name][2](note, t, anchor.time)

    values = own.values if own else (PAST, FUTURE) if name == "tense" else ()
    feature = kind != "words" and name not in ("days", "hour", "amount", "section")
    return Fact(f"{label}_{name}", kind, meaning.format(what), value, None, CONTEXT, values, feature, uses=_STORY_WORDS)


_PLAIN = "distance between names grain direction timed"
_ASKED = {
    candidates.PREVIOUS: f"{_PLAIN} paragraph opens discourse_role date_of since hour part planned",
    candidates.STORY: f"{_PLAIN} paragraph opens tense date_of since hour part days gap",
    candidates.NEXT: _PLAIN,
    candidates.PRESENT: "distance names grain tense date_of",
    candidates.PREVIOUS_DAY: "distance",
    candidates.PREVIOUS_ABSOLUTE: "grain discourse_role date_of",
    candidates.LANDMARK: "tense",
    candidates.COUNT: "paragraph",
    candidates.BOOKING: "sentence",
    candidates.HEADING: "grain date_of paragraph",
    candidates.LOG: "hour date_of",
    ADMISSION: "distance names sentence_number",
    DISCHARGE: "distance since follows section gap",
    WRITING: "distance date_of",
    "anchor": "date_of timed",
}
for _label, _names in _ASKED.items():
    for _name in _names.split():
        (DIRECTION_FACTS if _label == "anchor" else ANCHOR_FACTS).add(_about(_label, _name))
