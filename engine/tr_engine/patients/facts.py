"""Facts about a mention and about a time, which all the patient tasks share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.language.facts import Compute, Fact, Kind, Vocabulary
from tr_engine.language.tokens import split_words
from tr_engine.patients import cues, names, reading
from tr_engine.patients.history import STATUSES
from tr_engine.patients.pages import Mention, Moment
from tr_engine.times.reading import NOW

_LISTS = (*names.LISTS, *reading.LISTS)


def declare(facts: Vocabulary) -> Callable[..., Callable[[Compute], Compute]]:
    """A decorator that makes a function the fact of its own name. Each rests on all that a record is read with."""

    def fact(kind: Kind, **details: Any) -> Callable[[Compute], Compute]:
        return lambda compute: facts.fact(compute.__name__, kind, uses=_LISTS, **details)(compute)

    return fact


def _on_its_page(fact: Fact, features: tuple[str, ...]) -> Fact:
    """A fact about a span of a note, for a span of a chart."""
    compute = fact.compute
    return replace(
        fact,
        compute=lambda _, it, *count: compute(it.page.note, it, *count),
        feature=fact.feature if fact.name in features else False,
        counts=fact.counts[:1],
    )


MENTION_FACTS, MOMENT_FACTS = Vocabulary("mention in a record"), Vocabulary("time in a record")
for _fact in SPAN_FACTS:
    MENTION_FACTS.add(_on_its_page(_fact, ("left(N)", "right(N)", "section")))
    if _fact.name in ("text", "left(N)", "right(N)", "column"):
        _shared = _on_its_page(_fact, ("left(N)", "right(N)", "column"))
        _empty = () if _fact.kind == "words" else None
        MOMENT_FACTS.add(
            replace(
                _shared,
                compute=lambda note, it, *count, own=_shared.compute, empty=_empty: (
                    own(note, it, *count) if it.last else empty
                ),
            )
        )

fact = declare(MENTION_FACTS)


@fact("words", feature=False)
def name(_: Any, it: Mention) -> tuple[str, ...]:
    """The tokens of its concept."""
    return split_words(it.name.concept)


@fact("label", values=names.SORTS)
def sort(_: Any, it: Mention) -> str:
    """What it is: by `EntrySort`, or else by the classes of its words. A `step` is an admission or the like."""
    return it.name.sort


@fact("labels", values=lambda pack: map(str, pack.words(names.KIN).values), feature=False)
def kin(_: Any, it: Mention) -> tuple[str, ...]:
    """Its values in `Kin`."""
    return tuple(sorted(it.name.kin))


@fact("labels", values=lambda pack: map(str, pack.words(names.DRUG_CLASS).values))
def drug_class(_: Any, it: Mention) -> tuple[str, ...]:
    """Its values in `DrugClassMember`."""
    return tuple(sorted(it.name.classes - {*names.SORTS}))


@fact("flag")
def vague(_: Any, it: Mention) -> bool:
    """Its name is a `GeneralName`, such as "surgery"."""
    return it.name.general is not None


@fact("label", values=STATUSES)
def status(_: Any, it: Mention) -> str:
    """What its own note says of it."""
    return it.status


@fact("flag")
def past_history(_: Any, it: Mention) -> bool:
    """Its own note takes it for past history."""
    return bool(it.event.historical)


@fact("label", values=cues.PHASES)
def stage(_: Any, it: Mention) -> str | None:
    """What the nearest `RecordCue` of its own clause tells of it."""
    return it.phase


@fact("label", values=cues.PHASES, feature=False)
def led_by(_: Any, it: Mention) -> str | None:
    """The cue that bears on it from before."""
    return it.lead


@fact("label", values=cues.PHASES, feature=False)
def trailed_by(_: Any, it: Mention) -> str | None:
    """The cue that bears on it from behind."""
    return it.trail


@fact("labels", values=cues.kinds, feature=False)
def near(_: Any, it: Mention) -> tuple[str, ...]:
    """The kinds of cue, mention and time in its sentence."""
    return it.around


@fact("labels", values=cues.kinds)
def beside(_: Any, it: Mention) -> tuple[str, ...]:
    """The same, within three tokens of it."""
    start, stop = it.page.note.sentences[it.sentence]
    return it.page.between(max(start, it.first - 3), it.first) + it.page.between(it.last, min(stop, it.last + 3))


@fact("label", values=("record", "note"))
def seen_in(_: Any, it: Mention) -> str | None:
    """Whether something of its name has happened earlier in the `record`, or only earlier in its `note`."""
    return it.seen


@fact("flag")
def copied(_: Any, it: Mention) -> bool:
    """It stands in an earlier note too, with the same words and times around it."""
    return it.original is not None


@fact("flag")
def repeated(_: Any, it: Mention) -> bool:
    """It is said to be a further one, as in "repeat CT"."""
    return it.is_repeat


@fact("number", feature=False)
def ordinal(_: Any, it: Mention) -> int | None:
    """Which of its kind it is, as in "the second CT". The last is -1."""
    return it.ordinal


@fact("number", feature=False)
def cycle(_: Any, it: Mention) -> int | None:
    """The number of its cycle of treatment."""
    return it.cycle


@fact("label", values=lambda pack: map(str, pack.words(reading.TITLE).values))
def note_title(_: Any, it: Mention) -> str | None:
    """The kind of its note, by `NoteTitle`."""
    return it.page.title


@fact("number", feature=False)
def past_days(_: Any, it: Mention) -> int:
    """How many times in its note are days before the day of writing. A note with none tells of one day."""
    return it.page.other_days


@fact("flag", feature=False)
def note_has_news(_: Any, it: Mention) -> bool:
    """`annotate` gave some event of its note the day of writing as its `date`."""
    return it.page.has_news


@fact("number", feature=False)
def note_wait(_: Any, it: Mention) -> int | None:
    """The days from the note before to its own. The first note has none."""
    return it.page.wait


fact = declare(MOMENT_FACTS)
WORDINGS = ("day", "period", "weekday", "spoken", "count", "offset", "clock", "tie", "length")


@fact("label", values=WORDINGS)
def worded(_: Any, it: Moment) -> str | None:
    """A `day` or `period` of the calendar, a `weekday`, `spoken` from today, a `count` such as "POD 2", an `offset`,
    a `clock` time or part of a day, a `tie` such as "at that time", or a `length`. The day of writing has none."""
    if it.expression is None:
        return "tie" if it.last else None
    words = it.expression.reading
    if not it.is_point:
        return "length"
    if it.period and it.period.first != it.period.last:
        return "period"
    if words.names_calendar:
        return "day" if words.day or words.feast else "weekday"
    return "spoken" if words.since == NOW else "count" if words.is_count else "offset" if words.unit else "clock"


@fact("label", values=("opens", "closes"))
def in_range(_: Any, it: Moment) -> str | None:
    """Whether it `opens` or `closes` a range such as "3/4 - 3/9"."""
    return it.range


@fact("number", feature=lambda days: [] if days is None else ["later" if days < 0 else str(min(days, 3))])
def days_old(_: Any, it: Moment) -> int | None:
    """The days from the day that it seems to be to the day of writing."""
    return it.page.day - it.days[0] if it.days and it.page.day else None


@fact("flag")
def leads_on(_: Any, it: Moment) -> bool:
    """Its words lead on to what it is counted from, as "two days after" does."""
    return it.is_linked


@fact("flag")
def bracketed(_: Any, it: Moment) -> bool:
    """It stands in brackets."""
    return it.is_aside


@fact("flag", feature=False)
def hedged(_: Any, it: Moment) -> bool:
    """It is a rough count, such as "about two weeks ago". A rough clock time still has a sure day."""
    return bool(it.time and it.time.mod in ("APPROX", "MORE", "LESS") and it.time.type != "TIME")


@fact("word", feature=False)
def landmark_named(_: Any, it: Moment) -> str | None:
    """The kind of landmark that it is counted from, such as "surgery", or "previous" for "at that time"."""
    return it.since
