"""What the conditions of `time` and `landmark` rules may ask about a match, beyond its captures."""

import re
from bisect import bisect_right
from collections.abc import Callable

from tr_engine.analysis.layout.heading import heading_lines
from tr_engine.analysis.note import Note
from tr_engine.analysis.sections import PLAIN
from tr_engine.cascade.span_facts import SPAN_FACTS, sentence_around
from tr_engine.language.facts import Fact, Vocabulary
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_engine.times.context import TENSE_WORDS, tense_at
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import Reading

LEAD_FILLER = engine_words("LeadFiller", 'Words that `lead` looks past, as in "for about two days".')
MONTH = engine_words("Month", "The names of the months, under their numbers.")
SPOKEN_WORD = engine_words("SpokenWord", 'Words that speak from the day of writing, such as "yesterday".')
SHORTHAND_CUE = engine_words("ShorthandCue", 'Tokens that show a note to write lengths as fractions: "/7 ago".')
BEFORE_CHRIST = engine_words("BeforeChrist", "Words after a year BC.")

MATCH_FACTS = Vocabulary("match", extends=[SPAN_FACTS])

_NUMERIC_DATE = re.compile(r"(?<![\d/.])(\d\d?)(?:/|[.-](?=\d\d?[.-]\d\d))(\d\d?)([/.-]\d\d(?:\d\d)?)?(?![\d/])")
_ISO_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-/]?(\d\d)[-/]?(\d\d)(?!\d)")
_YEAR = re.compile(r"(?:\d/\d\d?/(?:19|20)?|, (?:19|20))(\d\d)(?!\d)")
_LOG_LINE = re.compile(r"^(?:0\d|1[0-8]|2[1-3])[0-5]\d[ :-]", re.MULTILINE)
_EARLY_CLOCK = re.compile(r" 0\d[0-5]\d\b")
_DAY_NUMBER = re.compile(r"\d\d?|st|nd|rd|th")
_LATEST_SHORT_YEAR = 40
_DAYS_NEARBY = 45
_LONGEST_LINE = 80


@MATCH_FACTS.fact("lead", "word", uses=[LEAD_FILLER])
def lead(note: Note, span: Span) -> str | None:
    """The word before it in its sentence, looking past numbers and words of `LeadFiller`."""
    words, filler = note.tokens.lower, note.pack.words(LEAD_FILLER)
    before = words[max(sentence_around(note, span)[0], span.first - 6) : span.first]
    return next((word for word in reversed(before) if word not in filler and not word[0].isdigit()), None)


@MATCH_FACTS.fact("in_diary", "flag", uses=[SPOKEN_WORD, MONTH])
def in_diary(note: Note, span: Span) -> bool:
    """Its line, or an earlier one, opens with a date and holds a `SpokenWord`."""
    return note.derived(_diary_start) <= span.first


def _diary_start(note: Note) -> int:
    words, months = note.tokens.lower, note.pack.words(MONTH)
    for first, _, _ in note.pack.words(SPOKEN_WORD).find(words, 0, len(words)):
        start = next(filter(note.tokens.starts_line, range(first, max(0, first - _LONGEST_LINE), -1)), 0)
        in_digits = any(it.match(note.tokens.text, note.tokens.starts[start]) for it in (_NUMERIC_DATE, _ISO_DATE))
        if first - start < _LONGEST_LINE and (in_digits or any(word in months for word in words[start : start + 3])):
            return start
    return len(words)


@MATCH_FACTS.fact("shape", "word")
def shape(note: Note, span: Span) -> str:
    """Its text in lower case, with 9 for each digit."""
    return re.sub(r"\d", "9", note.tokens.written(span.first, span.last).lower())


@MATCH_FACTS.fact("possible", "flag")
def possible(_: Note, span: Span) -> bool:
    """The calendar and the clock have the day and the time that it captured."""
    reading = Reading.of(span.captures)
    date = PartialDate(None, reading.month, reading.day)
    return date.checked() == date and (reading.clock is not None or not reading.timed)


@MATCH_FACTS.fact("tense", "label", values=("past", "future"), uses=TENSE_WORDS)
def tense(note: Note, span: Span) -> str | None:
    """The tense of its clause, by the nearest word of `TenseCue` or verb with a `PastEnding`."""
    return tense_at(note, span.first, span.last)


@MATCH_FACTS.fact("given", "flag")
def given(note: Note, span: Span) -> bool:
    """The input marks a time that starts here, so the rule need not fear a false match."""
    return span.start in note.derived(_given_starts)


@MATCH_FACTS.fact("in_heading", "flag")
def in_heading(note: Note, span: Span) -> bool:
    """It lies in the short lines at the top of the note, before any sentence or any section that the pack lists."""
    lines = note.derived(heading_lines)
    place = bisect_right(lines, (span.start, len(note.tokens.text)))
    return place > 0 and span.end <= lines[place - 1][1]


@MATCH_FACTS.fact("days_from_dates", "number", uses=[MONTH])
def days_from_dates(note: Note, span: Span) -> int | None:
    """About how many days its month and day lie from the document's date, or an unmistakable date in the note."""
    reading, (days, day_first) = Reading.of(span.captures), note.derived(_sure_dates)
    month, day = (
        (reading.day, reading.month) if day_first and (reading.day or 0) <= 12 else (reading.month, reading.day)
    )
    gaps = ((_day_of_year(month or 0, day or 0) - other) % 365 for other in days)
    return min((min(gap, 365 - gap) for gap in gaps), default=None)


@MATCH_FACTS.fact("years_from_dates", "number")
def years_from_dates(note: Note, span: Span) -> int | None:
    """How many years its two-digit year lies from that of the document's date, or of a full date in the note."""
    gaps = (((Reading.of(span.captures).year or 0) - other) % 100 for other in note.derived(_sure_years))
    return min((min(gap, 100 - gap) for gap in gaps), default=None)


@MATCH_FACTS.fact("years_back", "number")
def years_back(note: Note, span: Span) -> int | None:
    """How many years its two-digit year lies before the note's latest. None if, as a day, it is near a full date."""
    reading, written = Reading.of(span.captures), note.document.date
    days = note.derived(_full_days) | ({_day_of_year(written.month, written.day)} if written else set())
    own = _day_of_year(reading.month or 0, reading.year or 0)
    if any(min((own - it) % 365, (it - own) % 365) <= _DAYS_NEARBY for it in days):
        return None
    latest = max((it % 100 for it in note.derived(_sure_years) if it % 100 < _LATEST_SHORT_YEAR), default=None)
    return None if latest is None else latest - (reading.year or 0)


@MATCH_FACTS.fact("sentence_number", "number")
def number_of_sentence(note: Note, span: Span) -> int:
    """The place of its sentence in the note, from 1."""
    return note.sentence_number(span.first) + 1


@MATCH_FACTS.fact("late_in_note", "flag")
def late_in_note(note: Note, span: Span) -> bool:
    """It lies in the last third of the note, where the plans are."""
    return span.first * 3 >= len(note.tokens) * 2


@MATCH_FACTS.fact("after_lower_case", "flag")
def after_lower_case(note: Note, span: Span) -> bool:
    """A word in lower case stands just before it, so a capital of its own means something."""
    return span.first > 0 and note.tokens.written(span.first - 1, span.first).islower()


def _note_flag(*uses: str) -> Callable[[Callable[[Note], bool]], None]:
    """Declare the decorated function as a flag that is the same for every match in a note."""

    def declare(holds: Callable[[Note], bool]) -> None:
        MATCH_FACTS.add(
            Fact(holds.__name__, "flag", holds.__doc__ or "", lambda note, _: note.derived(holds), uses=uses)
        )

    return declare


@_note_flag()
def dated(note: Note) -> bool:
    """The day of writing is known from outside the text."""
    return note.document.date is not None


@_note_flag("Section")
def has_sections(note: Note) -> bool:
    """The note has a heading that `Section` lists."""
    return any(it.name not in PLAIN for it in note.sections)


@_note_flag()
def logged(note: Note) -> bool:
    """Some line of the note opens with four digits that can only be a clock time."""
    return _LOG_LINE.search(note.tokens.text) is not None


@_note_flag()
def military_note(note: Note) -> bool:
    """Somewhere the note writes a clock time as four digits with a leading zero."""
    return _EARLY_CLOCK.search(note.tokens.text) is not None


@_note_flag(MONTH)
def day_first_note(note: Note) -> bool:
    """Some numeric date in the note can only be read with its day first."""
    return note.derived(_sure_dates)[1]


@_note_flag(SHORTHAND_CUE)
def shorthand_note(note: Note) -> bool:
    """Somewhere the note has a `ShorthandCue`, so "3/7" is likely three days."""
    return note.has_word(SHORTHAND_CUE, 0, len(note.tokens))


@_note_flag(BEFORE_CHRIST)
def ancient(note: Note) -> bool:
    """The text names several years BC, so a bare year is likely one too."""
    words = note.tokens.lower
    return sum(words[at - 1].isdecimal() for at, _, _ in note.pack.words(BEFORE_CHRIST).find(words, 1, len(words))) >= 2


def _given_starts(note: Note) -> frozenset[int]:
    return frozenset(time.start for time in note.document.times if not time.value)


def _day_of_year(month: int, day: int) -> int:
    return round((month - 1) * 30.4) + day


def _full_days(note: Note) -> set[int]:
    return {_day_of_year(int(it[1]), int(it[2])) for it in _NUMERIC_DATE.finditer(note.tokens.text) if it[3]}


def _sure_years(note: Note) -> set[int]:
    written = {note.document.date.year} if note.document.date else set()
    return written | {int(year) for year in _YEAR.findall(note.tokens.text)}


def _sure_dates(note: Note) -> tuple[set[int], bool]:
    """The days of the year of dates that are no fractions or scores, and whether one of them has its day first."""
    written = note.document.date
    dates = {(written.month, written.day)} if written else set()
    numeric = [(int(it[1]), int(it[2]), it[3]) for it in _NUMERIC_DATE.finditer(note.tokens.text)]
    words = note.tokens.lower
    months = list(note.pack.words(MONTH).find(words, 0, len(words)))
    # With no year, "22/4" shows the order only beside a date such as "10 April".
    worded = {month for first, _, month in months if first and _DAY_NUMBER.fullmatch(words[first - 1])}
    day_first = any((year or second in worded) and 12 < first <= 31 and second <= 12 for first, second, year in numeric)
    for first, second, year in numeric:
        if year or 12 < (first if day_first else second) <= 31:
            dates.add((second, first) if day_first else (first, second))
    dates.update((int(month), int(day)) for month, day in _ISO_DATE.findall(note.tokens.text))
    for first, last, month in months:
        beside = (word for word in words[max(0, first - 2) : last + 2] if len(word) <= 2 and word.isdecimal())
        dates.update((month, int(day)) for day in beside if isinstance(month, int))
    return {_day_of_year(month, day) for month, day in dates if month <= 12}, day_first
