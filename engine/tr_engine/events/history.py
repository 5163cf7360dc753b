"""What shows that an event is past history: a cue such as "history of", or a date long ago."""

import datetime
import re
from bisect import bisect_right
from operator import attrgetter
from typing import Any, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_facts import sentence_around
from tr_engine.events import concepts, outlook
from tr_engine.events.facts import Placed, placed_events
from tr_engine.events.outlook import Dated, Outlook
from tr_engine.events.reach import REACH, limits_of
from tr_engine.language.facts import Vocabulary
from tr_engine.language.words import engine_words
from tr_engine.times.key_days import key_days

CUE = engine_words("HistoryCue", "Wordings that open past history, by their kind. Those under `passes` do not.")
TURN = engine_words("StoryTurn", "Wordings that take the story back to the `past`, or bring it to the `present`.")

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?![\dX])")
_FIRST = attrgetter("first")
_LIMITS = (14, 60, 365)
_CLOSE = 10


class HistoryCue(NamedTuple):
    """A cue's range of tokens, and its kind."""

    first: int
    last: int
    kind: str


def _found(note: Note, name: str) -> list[HistoryCue]:
    found = note.pack.words(name).find(note.tokens.lower, 0, len(note.tokens))
    return [HistoryCue(first, last, str(kind)) for first, last, kind in found if kind != "passes"]


def _cues(note: Note) -> list[HistoryCue]:
    return _found(note, CUE)


def _last_cue(note: Note, it: Placed) -> HistoryCue | None:
    cues = note.derived(_cues)
    place = bisect_right(cues, it.first, key=_FIRST)
    if not place or note.sentence_of[(cue := cues[place - 1]).first] != note.sentence_of[it.first]:
        return None
    return cue if it.first - cue.last < limits_of(note.pack).tokens(cue.kind, "clause") else None


def _days_between(earlier: str | None, later: str | None) -> int | None:
    """The fewest days from one date to another, of which the first may be a whole month or year."""
    one, other = _DATE.match(earlier or ""), _DATE.match(later or "")
    if not (one and other):
        return None
    try:
        last = datetime.date(int(one[1]), int(one[2] or 12), int(one[3] or 28))
        return (datetime.date(int(other[1]), int(other[2] or 1), int(other[3] or 1)) - last).days
    except ValueError:
        return None


_OWN: dict[str, Any] = {"layer": "parse", "uses": (CUE, REACH, *outlook.LISTS)}
HISTORY_FACTS = Vocabulary("event and its past")


@HISTORY_FACTS.fact("happened", "flag")
def happened(note: Note, it: Placed) -> bool:
    """It happened to the patient: it is not negated, possible, hypothetical, planned or a relative's."""
    return it.event.happened


@HISTORY_FACTS.fact("history_cue", "label", values=lambda pack: [*map(str, pack.words(CUE).values), "none"], **_OWN)
def history_cue(note: Note, it: Placed) -> str | None:
    """The kind of the last `HistoryCue` in its sentence, up to its own first token, if that reaches it."""
    return cue.kind if (cue := _last_cue(note, it)) else None


@HISTORY_FACTS.fact("since_history", "words", feature=False, **_OWN)
def since_history(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens from that cue up to it."""
    return tuple(note.tokens.lower[cue.last : it.first]) if (cue := _last_cue(note, it)) else ()


@HISTORY_FACTS.fact("before_history", "words", feature=False, **_OWN)
def before_history(note: Note, it: Placed) -> tuple[str, ...]:
    """The four tokens before that cue, within its sentence: "a 3-day" for "a 3-day history of"."""
    if (cue := _last_cue(note, it)) is None:
        return ()
    return tuple(note.tokens.lower[max(sentence_around(note, cue)[0], cue.first - 4) : cue.first])


def _span_of_days(days: int | None) -> list[str]:
    return (
        [] if days is None else [f"over {limit} days" for limit in _LIMITS if days > limit] or ["a fortnight at most"]
    )


@HISTORY_FACTS.fact("days_ago", "number", feature=_span_of_days, **_OWN)
def days_ago(note: Note, it: Placed) -> int | None:
    """Days from the nearest date of its clause to the admission, or else to the day of writing."""
    return _age(note, dated) if (dated := note.derived(Outlook).nearest(it.first, it.last)) else None


@HISTORY_FACTS.fact("has_bare_year", "flag", **_OWN)
def has_bare_year(note: Note, it: Placed) -> bool:
    """The nearest date of its clause is a year, with no month."""
    dated = note.derived(Outlook).nearest(it.first, it.last)
    return dated is not None and (dated.time.value or "").isdecimal()


@HISTORY_FACTS.fact("story_days_ago", "number", feature=_span_of_days, **_OWN)
def story_days_ago(note: Note, it: Placed) -> int | None:
    """The same for the last date before it, in its own sentence or the two before, and in its section."""
    dated = note.derived(Outlook).last_before(it.first)
    if dated is None or note.sentence_of[it.first] - note.sentence_of[dated.first] > 2:
        return None
    return _age(note, dated) if dated.first >= note.section_at(it.first).first else None


def _turns(note: Note) -> list[HistoryCue]:
    return _found(note, TURN)


def _last_turn(note: Note, it: Placed) -> HistoryCue | None:
    turns = note.derived(_turns)
    place = bisect_right(turns, it.first, key=_FIRST)
    return turns[place - 1] if place and turns[place - 1].first >= note.section_at(it.first).first else None


@HISTORY_FACTS.fact("story", "label", values=("past", "present", "none"), uses=[TURN])
def story(note: Note, it: Placed) -> str | None:
    """Where the last `StoryTurn` before it in its section has left the story."""
    return turn.kind if (turn := _last_turn(note, it)) else None


@HISTORY_FACTS.fact("sentences_in_past", "number", uses=[TURN])
def sentences_in_past(note: Note, it: Placed) -> int | None:
    """If that is the `past`, how many sentences back the turn is."""
    turn = _last_turn(note, it)
    return note.sentence_of[it.first] - note.sentence_of[turn.first] if turn and turn.kind == "past" else None


@HISTORY_FACTS.fact("sentences_to_present", "number", uses=[TURN])
def sentences_to_present(note: Note, it: Placed) -> int | None:
    """Unless the story is in the `present`, how many sentences on the next `StoryTurn` to it is."""
    if story(note, it) == "present":
        return None
    returns = note.derived(_returns)
    place = bisect_right(returns, it.first)
    return note.sentence_of[returns[place]] - note.sentence_of[it.first] if place < len(returns) else None


def _returns(note: Note) -> list[int]:
    return [turn.first for turn in note.derived(_turns) if turn.kind == "present"]


@HISTORY_FACTS.fact("told_as_history", "flag", layer="parse", uses=(CUE, *concepts.LISTS))
def told_as_history(note: Note, it: Placed) -> bool:
    """Some event of the note with the same concept closely follows a `HistoryCue`, or stands in the past history."""
    histories = note.derived(_histories)
    return bool(histories) and concepts.concept_of(note, it.event) in histories


def _histories(note: Note) -> set[str | None]:
    def is_history(it: Placed) -> bool:
        cue = _last_cue(note, it)
        return (cue and it.first - cue.last < _CLOSE) or note.section_at(it.first).name == "past_history"

    told = (it.event for it in note.derived(placed_events) if it.event.happened and is_history(it))
    return {concepts.concept_of(note, event) for event in told} - {None}


def _age(note: Note, dated: Dated) -> int | None:
    ages = note.derived(_ages)
    if dated.first not in ages:
        ages[dated.first] = _days_between(dated.time.value, note.derived(_encounter))
    return ages[dated.first]


def _ages(note: Note) -> dict[int, int | None]:
    return {}


def _encounter(note: Note) -> str:
    admission = key_days(note).admission
    return str(admission.date) if admission and admission.stated else note.derived(Outlook).present
