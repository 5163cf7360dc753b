"""What the rules of dating, and their SVMs, know of a time or an event."""

import re
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.dating import cues
from tr_engine.dating.candidates import DAY_LANDMARK
from tr_engine.dating.likeness import BACK_REFERENCE, BODY_SIDE, NAME_FILLER
from tr_engine.dating.outline import ENCOUNTER, before
from tr_engine.dating.steps import ADMISSION, PRESENTATION, SOURCES, WRITING, EventStep, Step, TimeStep
from tr_engine.events.meaning import MEANING_FACTS
from tr_engine.language.facts import Vocabulary
from tr_engine.mentions import end_extras  # noqa: F401 (it adds to END_FACTS)
from tr_engine.mentions.end_facts import END_FACTS
from tr_engine.times.context import in_one_paragraph
from tr_engine.times.reading import NOW

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

#: Facts about any step, and those that are known once the origin is chosen.
STEP_FACTS = Vocabulary("step", extends=[SPAN_FACTS])
_STORY_FACTS = Vocabulary("story", extends=[STEP_FACTS])
OFFSET_FACTS = Vocabulary("offset", extends=[_STORY_FACTS])
EVENT_FACTS = Vocabulary("day", extends=[_STORY_FACTS, MEANING_FACTS])
fact = EVENT_FACTS.fact

_REACH = 40
_WORDINGS = (
    *("calendar", "period", "today", "ago", "ahead", "earlier", "onward", "count", "clock", "length", "age", "unknown"),
)

for _name in ("type", "lemma", "class", "tag", "dep", "preposition", "verb", "verb_class", "form", "opening", "listed"):
    if _fact := END_FACTS.find(_name):
        STEP_FACTS.add(replace(_fact, group="", compute=lambda note, step, of=_fact.compute: of(note, step.end)))


def values_of(words: str) -> Callable[["Pack"], list[str]]:
    """The labels of a fact that gives the values of a word list."""
    return lambda pack: list(map(str, pack.words(words).values))


_CUED: dict[str, Any] = {"values": values_of(cues.DAY_CUE), "uses": [cues.DAY_CUE, cues.DAY_BREAK]}


def _capped(compute: Callable[[Note, Step], Any]) -> Callable[[Note, Step], Any]:
    return lambda note, step: (number := compute(note, step)) and max(-1, min(number, 2))


def add_pairs(facts: Vocabulary, name: str, *lines: str, when: str = "end") -> None:
    """Declare a fact that combines others, for steps that have `when`. Commas part the combinations in a line."""
    groups = [it.split() for line in lines for it in line.split(",")]
    parts = {it: found for group in groups for it in group if (found := facts.find(it))}
    computes = [_capped(part.compute) if part.kind == "number" else part.compute for part in parts.values()]
    template = "\n".join(" ".join(f"{it}=%s" for it in group) for group in groups)
    in_order = itemgetter(*[list(parts).index(it) for group in groups for it in group])

    def pairs(note: Note, step: Step) -> tuple[str, ...]:
        """Other facts in twos and threes. They are for the SVM, which cannot combine facts as a rule can."""
        if not getattr(step, when):
            return ()
        return tuple((template % in_order([compute(note, step) for compute in computes])).split("\n"))

    facts.fact(name, "labels", uses=sorted({it for part in parts.values() for it in part.uses}))(pairs)


def wording_of(time: TimeStep | None) -> str | None:
    """How a time is put, by its words alone, so that the note's date changes no fact."""
    if time is None or time.expression is None:
        return None if time is None else "age" if time.ties else "unknown"
    reading = time.expression.reading
    if not time.is_point or reading.is_count:
        return "count" if time.is_point else "length"
    if reading.names_calendar or reading.grain:
        return "calendar" if reading.precision == "day" else "period"
    if reading.since == NOW:
        return "today" if reading.is_today else "ago" if reading.direction == "before" else "ahead"
    return "clock" if not reading.unit else "earlier" if reading.direction == "before" else "onward"


@STEP_FACTS.fact("offers", "labels", values=list(SOURCES), feature=False, uses=[DAY_LANDMARK, BACK_REFERENCE])
def offers(note: Note, step: Step) -> tuple[str, ...]:
    """The sources that have something to offer it."""
    return tuple(step.ties)


@STEP_FACTS.fact("calendar_days", "number")
def calendar_days(note: Note, step: Step) -> int:
    """How many days of the calendar, up to 2, the note names."""
    return min(2, len(step.outline.calendar_days))


def _note_kind(note: Note) -> str:
    tags = note.parse.tag
    past, present = tags.count("VBD"), tags.count("VBZ") + tags.count("VBP")
    return "terse" if past + present < len(tags) / 40 else "past" if past > 1.5 * present else "present"


@STEP_FACTS.fact("told_in", "label", values=("past", "present", "terse"), layer="parse")
def told_in(note: Note, step: Step) -> str:
    """Whether most of the note's verbs are in the `past` or the `present`. A `terse` note has few."""
    return note.derived(_note_kind)


def _section_names(note: Note) -> tuple[str, ...]:
    return tuple({it.name: None for it in note.sections})


@STEP_FACTS.fact("note_sections", "labels", feature=False, uses=["Section"])
def note_sections(note: Note, step: Step) -> tuple[str, ...]:
    """The sections that its note has."""
    return note.derived(_section_names)


@STEP_FACTS.fact("encounter", "label", values=("admission", "presentation"), uses=[ENCOUNTER])
def encounter(note: Note, step: Step) -> str | None:
    """The value of its words in `words Encounter`. A time and the start of the note have none."""
    return step.encounter if isinstance(step, EventStep) else None


@STEP_FACTS.fact("stay_header", "flag")
def stay_header(note: Note, step: Step) -> bool:
    """A label in the note gives a day of admission."""
    return ADMISSION in step.outline.headed


@STEP_FACTS.fact("moving_on", "labels", values=values_of(cues.MOVING_ON), uses=[cues.MOVING_ON])
def moving_on(note: Note, step: Step) -> tuple[str, ...]:
    """The values in `words MovingOn` of the words in its sentence, up to a few tokens after it."""
    return tuple(sorted(cues.moving_on(note, step)))


@STEP_FACTS.fact("tense", "label", layer="parse", feature=False)
def tense(note: Note, step: Step) -> str | None:
    """The tense of its clause, as in `form`."""
    return None if step.end.verb is None else note.parse.verb_form(step.end.word).tense


@_STORY_FACTS.fact("origin", "label", values=(ADMISSION, PRESENTATION, WRITING))
def origin(note: Note, step: Step) -> str:
    """The kind of the note's origin."""
    return step.outline.origin_kind


@_STORY_FACTS.fact("past_origin", "number")
def past_origin(note: Note, step: Step) -> int | None:
    """How many sentences after the event that marks the origin it lies. None if no event does."""
    return step.sentence - step.outline.origin.sentence if step.outline.origin else None


@_STORY_FACTS.fact("of_its_day", "flag")
def of_its_day(note: Note, step: Step) -> bool:
    """The note tells of the day on which it was written: the `origin` of its start is `writing`."""
    return step.outline.is_of_its_day


@_STORY_FACTS.fact("days_named", "flag")
def days_named(note: Note, step: Step) -> bool:
    """A day of the calendar is named in its sentence or before it."""
    return any(it.sentence <= step.sentence for it in step.outline.calendar_days[:1])


@_STORY_FACTS.fact("last_wording", "label", values=_WORDINGS)
def last_wording(note: Note, step: Step) -> str | None:
    """The `wording` of the last date before it, unless the origin has been told since."""
    time, marker = before(step.outline.points, step.first), step.outline.origin
    return None if time and marker and time.sentence <= marker.sentence <= step.sentence else wording_of(time)


@OFFSET_FACTS.fact("wording", "label", values=_WORDINGS)
def wording(note: Note, time: TimeStep) -> str | None:
    """How it is put: a `calendar` day, a `period` such as a month, a `count` such as "POD 3", and so on."""
    return wording_of(time)


@OFFSET_FACTS.fact("since", "label")
def since(note: Note, time: TimeStep) -> str | None:
    """The kind of landmark that its words count from, or `now`."""
    return time.expression.reading.since if time.expression else None


@OFFSET_FACTS.fact("unit", "label")
def unit(note: Note, time: TimeStep) -> str | None:
    """The unit of its length."""
    return time.expression.reading.unit if time.expression else None


add_pairs(
    OFFSET_FACTS,
    "offset_pairs",
    "wording since, wording since told_in, wording since preposition, wording since past_origin",
    "wording since last_wording, wording since offers, wording of_its_day tense",
)


@fact("dates", "label", values=("before", "after", "both", "neither"))
def dates(note: Note, step: EventStep) -> str:
    """On which side of it its sentence has a date or clock time: `before`, `after`, `both` or `neither`."""
    return "both" if step.before and step.after else "before" if step.before else "after" if step.after else "neither"


@fact("is_origin", "flag", uses=[ENCOUNTER])
def is_origin(note: Note, step: EventStep) -> bool:
    """It is the event that marks the origin."""
    return step is step.outline.origin


@fact("still_to_come", "flag")
def still_to_come(note: Note, step: EventStep) -> bool:
    """It is still to come, so its source gives it bounds and no day."""
    return not step.event.happened


@fact("landmark", "label", values=values_of(DAY_LANDMARK), uses=[DAY_LANDMARK])
def landmark(note: Note, step: EventStep) -> str | None:
    """The value in `words DayLandmark` of its own words, or else of its sentence."""
    return step.landmark


@fact("names_landmark", "flag", uses=[DAY_LANDMARK])
def names_landmark(note: Note, step: EventStep) -> bool:
    """Its own words are in `words DayLandmark`."""
    return bool(step.landmark) and any(note.pack.words(DAY_LANDMARK).find(note.tokens.lower, step.first, step.last))


@fact("likeness", "label", values=("same", "head", "word", "reference"), uses=[BACK_REFERENCE, BODY_SIDE, NAME_FILLER])
def likeness(note: Note, step: EventStep) -> str | None:
    """What it shares with an earlier event: the `same` name, its `head`, a `word`, or it is a `reference` back."""
    return step.likeness


@fact("phase", "label", **_CUED)
def phase(note: Note, step: EventStep) -> str | None:
    """The value in `words DayCue` of the word that tells of it: `stop` for the drug in "heparin was held"."""
    return step.phase


@fact("cue_inside", "labels", **_CUED)
def cue_inside(note: Note, step: EventStep) -> tuple[str, ...]:
    """The values in `words DayCue` of its own words."""
    return cues.between(note, step.first, step.last)


@fact("cues_behind", "labels", **_CUED)
def cues_behind(note: Note, step: EventStep) -> tuple[str, ...]:
    """The values in `words DayCue` of the words before it in its sentence."""
    return cues.between(note, max(note.sentences[step.sentence][0], step.first - _REACH), step.first)


@fact("cues_ahead", "labels", **_CUED)
def cues_ahead(note: Note, step: EventStep) -> tuple[str, ...]:
    """The values in `words DayCue` of the words after it in its sentence."""
    return cues.between(note, step.last, min(note.sentences[step.sentence][1], step.last + _REACH))


@fact("has_value", "flag")
def has_value(note: Note, step: EventStep) -> bool:
    """A number that is no time follows it, at most one word on: "sodium was 131"."""
    following = range(step.last, min(step.last + 2, note.sentences[step.sentence][1]))
    return any(note.tokens.lower[at][0].isdigit() and not cues.is_in_time(step, at) for at in following)


@fact("story_break", "label", values=("section", "paragraph", "sentence", "clause", "unbroken"), layer="parse")
def story_break(note: Note, step: EventStep) -> str | None:
    """What parts it from the event before: a `section`, `paragraph`, `sentence` or `clause`. Else it is `unbroken`."""
    if (earlier := step.earlier) is None:
        return None
    if earlier.sentence == step.sentence:
        return "unbroken" if earlier.end.verb == step.end.verb else "clause"
    if note.section_at(step.first).first > earlier.first:
        return "section"
    return "sentence" if in_one_paragraph(note, earlier.first, step.first) else "paragraph"


@fact("earlier_class", "label", layer="parse")
def earlier_class(note: Note, step: EventStep) -> str | None:
    """The `class` of the event before it, or `historical` for past history, or else its type."""
    if (earlier := step.earlier) is None:
        return None
    return "historical" if earlier.event.historical else earlier.end.kind or earlier.event.type


@fact("story_age", "number")
def story_age(note: Note, step: EventStep) -> int | None:
    """How many sentences ago the last date or the origin was told."""
    told = [it.sentence for it in (step.last_time, step.outline.origin) if it and it.sentence <= step.sentence]
    return step.sentence - max(told) if told else None


def _add_time_facts(side: str, time: str) -> None:
    """Declare the facts about one of the times beside an event. Each is `none` where there is no such time."""
    time_of = attrgetter(side)

    def declare(
        name: str, kind: Any, meaning: str, of: Callable[[Note, EventStep, TimeStep], Any], **details: Any
    ) -> None:
        def compute(note: Note, step: EventStep) -> Any:
            return of(note, step, found) if (found := time_of(step)) else () if kind == "labels" else None

        compute.__doc__ = meaning.format(time)
        EVENT_FACTS.fact(f"{side}_{name}", kind, **details)(compute)

    declare("gap", "number", "How many tokens lie between it and {}.", lambda _, it, at: len(_parting(it, at)))
    declare("lead", "word", 'The token just before {}, or "^" if that opens the sentence.', _lead)
    declare("trail", "word", 'The token just after {}, or "$" if that ends the sentence.', _trail)
    declare("wording", "label", "How {} is put.", lambda _, __, at: wording_of(at), values=_WORDINGS)
    declare("rivals", "number", "How many events lie between it and {}.", _rivals)
    declare("breaks", "number", "How many `DayBreak.clause` lie between it and {}.", _breaks, uses=_CUED["uses"])
    clauses = {"layer": "parse", "values": ("same", "other", "apart")}
    declare("clause", "label", "Whether {} is in the `same` clause, an `other`, or one `apart`.", _clause, **clauses)
    declare("between", "labels", "The values in `words DayCue` of the words between it and {}.", _between, **_CUED)
    pairs = "lead clause, trail clause, wording clause, lead rivals, trail rivals, wording rivals, lead trail"
    own = re.sub(r"(\w+)", rf"{side}_\1", pairs)
    others = f"{side}_clause phase, {side}_rivals preposition, {side}_lead {side}_trail told_in length_side"
    add_pairs(EVENT_FACTS, f"{side}_pairs", own, others, when=side)


def _parting(step: Step, time: Step) -> range:
    return range(min(time.last, step.last), max(time.first, step.first))


def _lead(note: Note, _: Step, time: Step) -> str:
    return note.tokens.lower[time.first - 1] if time.first > note.sentences[time.sentence][0] else "^"


def _trail(note: Note, _: Step, time: Step) -> str:
    return note.tokens.lower[time.last] if time.last < note.sentences[time.sentence][1] else "$"


def _rivals(_: Note, step: Step, time: Step) -> int:
    return abs(step.end.index - time.end.index) - 1


def _breaks(note: Note, step: Step, time: Step) -> int:
    return cues.clause_breaks(note, _parting(step, time).start, _parting(step, time).stop)


def _between(note: Note, step: Step, time: Step) -> tuple[str, ...]:
    return cues.between(note, _parting(step, time).start, _parting(step, time).stop)


def _clause(note: Note, step: Step, time: Step) -> str | None:
    if time.end.verb is None or step.end.verb is None or time.end.verb == step.end.verb:
        return "same" if time.end.verb == step.end.verb and time.sentence == step.sentence else None
    later = max(time.end.verb, step.end.verb)
    has_subject = note.parse.child(later, "nsubj", "nsubj:pass") is not None
    return "apart" if has_subject and note.parse.dep[later] in ("conj", "parataxis") else "other"


@fact("length_side", "label", values=("before", "after", "earlier"))
def length_side(note: Note, step: EventStep) -> str | None:
    """Whether the nearest duration or count is `before` or `after` it, or in the `earlier` sentence."""
    if (time := step.length) is None:
        return None
    return "earlier" if time.sentence < step.sentence else "before" if time.first < step.first else "after"


@fact("test_gap", "number")
def test_gap(note: Note, step: EventStep) -> int | None:
    """How many sentences before it its `test` is."""
    tie = step.ties.get("test")
    return step.sentence - tie.node.sentence if tie and isinstance(tie.node, Step) else None


_add_time_facts("before", "the date before it in its sentence")
_add_time_facts("after", "the date after it in its sentence")
_add_time_facts("length", "the nearest duration or count")
add_pairs(
    EVENT_FACTS,
    "settings",
    "phase dates, preposition dates, story_break dates, likeness dates, historical dates, phase likeness",
    "section told_in dates, section of_its_day tense, of_its_day tense dates, landmark dates past_origin",
    "story_break told_in stay_header, class told_in calendar_days, past_origin last_wording story_break",
    "past_origin last_wording tense, origin of_its_day last_wording dates, class earlier_class story_break",
)
