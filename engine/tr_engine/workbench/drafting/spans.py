"""Drafting a span rule: its pattern and, for a time, the captures that give its value."""

import datetime
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from tr_engine.cascade.span_task import SpanTask
from tr_engine.document import Time
from tr_engine.language.printing import quoted
from tr_engine.language.rule import NONE
from tr_engine.language.words import Value
from tr_engine.times.key_days import key_days
from tr_engine.times.reading import AFTER, BEFORE, NOW
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.drafting.wishes import Block, Wish
from tr_engine.workbench.runs import Run

Captures = Mapping[str, Value]

_PERIOD = re.compile(r"(?:(R)(\d*))?(?:P(T?)([\d.]+|X)([YMWDHS]))?")
_DATE = re.compile(r"([\dX]{4})(?:-([\dX]{2})(?:-([\dX]{2}))?)?(?:T(?:(\d\d)(?::(\d\d))?|([A-Z]{2})))?")
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day", "TH": "hour", "TM": "minute", "TS": "second"}
_READINGS_TRIED = 4


def span_block(run: Run, task: SpanTask, wish: Wish, label: str, captures: Captures | None = None) -> Block:
    """A rule for the marked words. A number among them that a capture equals becomes that capture."""
    note, (mark,) = run.note, wish.marks
    tokens, left = note.tokens, dict(captures or {})
    first, last = tokens.covering(*mark)
    parts: list[str] = []
    for word in tokens.lower[first:last]:
        number = _number(run, word)
        name = next((name for name, value in left.items() if value == number), None)
        parts.append(f"{name}:Number" if name and left.pop(name) is not None else quoted(word))
    pattern, words = re.sub(r'(?<=\w)" "(?=\w)', " ", " ".join(parts)).replace('" "-" "', "-"), tokens.lower[first:last]
    if label == NONE:  # the words alone are often right elsewhere
        start, stop = note.sentences[note.sentence_of[first]][0], note.sentences[note.sentence_of[last - 1]][1]
        before, after = tokens.lower[max(start, first - 1) : first], tokens.lower[last : min(stop, last + 1)]
        pattern = " ".join([*map(quoted, before), f"[{pattern}]", *map(quoted, after)])
    gives = f" -> {', '.join(f'{name}={value}' for name, value in left.items())}" if left else ""
    contest = Contest(run.runtime.finder(task), run.runtime.note(run.note.document))
    rivals = [] if label == NONE else [it.rule.name for it in contest.at(mark)]
    place = tokens.starts[first], tokens.ends[last - 1]
    return Block(
        task.keyword, label, [f"match {pattern}{gives}"], list(dict.fromkeys(rivals)), " ".join(words), [place]
    )


def _number(run: Run, word: str) -> Value | None:
    """The value of a number in digits, or of one that a list of the phrase `Number` spells."""
    if word.isascii() and word.isdigit():
        return int(word)
    pack = run.runtime.pack
    values = (pack.words(name).get(word) for name in sorted(pack.ruleset.reach(["Number"])))
    return next((it for it in values if isinstance(it, int)), None)


def readings(run: Run, wish: Wish) -> Iterator[tuple[str, Captures]]:
    """The types and captures that might give the marked words the wanted value, the likeliest first."""
    value = wish.value.upper()
    numbers = {_number(run, it) for it in run.note.tokens.lower[slice(*run.note.tokens.covering(*wish.marks[0]))]}
    if period := _PERIOD.fullmatch(value):
        repeats, count, clock, amount, unit = period.groups()
        captures: dict[str, Value] = {"repeats": int(count)} if count else {}
        if unit:
            length = "several" if amount == "X" else int(amount) if amount.isdigit() else amount
            captures |= {"amount": length, "unit": _UNITS.get(clock + unit, "day")}
        yield "FREQUENCY" if repeats else "DURATION", captures
    elif date := _DATE.fullmatch(value):
        named = zip(("year", "month", "day", "hour", "minute", "part"), date.groups(), strict=True)
        fields: dict[str, Value] = {name: int(it) if it.isdigit() else it for name, it in named if it and "X" not in it}
        hours: Captures = {name: fields.pop(name) for name in ("hour", "minute", "part") if name in fields}
        year = fields.pop("year", None)
        if isinstance(year, int) and {year, year % 100} & numbers:
            fields["year"] = year if year in numbers else year % 100
        # A date that the words do not spell would be right in this note only.
        spelt = [fields] if numbers & {*fields.values()} else [{}] if hours else []
        offsets = sorted(_offsets(run, wish), key=lambda it: (it["amount"] not in numbers, it["amount"]))
        worded = [it for it in offsets if it["amount"] in numbers]
        for reading in [*worded, *spelt, *offsets[len(worded) :]][:_READINGS_TRIED]:
            yield "TIME" if hours else "DATE", {**reading, **hours}


def _offsets(run: Run, wish: Wish) -> Iterator[Captures]:
    """The wanted day, counted from the day of writing, from each landmark and from the date before it."""
    days, start = key_days(run.note), wish.marks[0][0]
    earlier = [it for it in run.note.document.times if it.end <= start and _day(it.value)]
    anchors: dict[str | None, object] = {NOW: days.writing and days.writing.date}
    anchors |= {it.kind: it.date for it in (days.admission, *days.landmarks) if it and it.start <= start}
    anchors[None] = earlier[-1].value if earlier and isinstance(earlier[-1], Time) else None
    for since, anchor in anchors.items():
        if (one := _day(str(anchor))) and (other := _day(wish.value)):
            gap = (other - one).days
            for unit, size in (("week", 7), ("day", 1)):
                if gap % size == 0 and (gap or size == 1):
                    counted: Captures = {
                        "amount": abs(gap) // size,
                        "unit": unit,
                        "direction": BEFORE if gap < 0 else AFTER,
                    }
                    yield {**counted, **({"since": since} if since else {})}


def _day(value: str | None) -> datetime.date | None:
    with suppress(ValueError):
        # Any leap year serves to count the days between dates that have none.
        return datetime.date.fromisoformat((value or "").upper().replace("XXXX", "2000")[:10])
    return None
