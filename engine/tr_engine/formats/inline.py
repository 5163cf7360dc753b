"""Spans marked inside a text, as in `[3/14](t1 DATE 2019-03-14)`. Notes and rule examples share this."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from tr_engine.document import Event, Time
from tr_engine.errors import InputError
from tr_engine.formats.dates import is_event_date
from tr_engine.formats.labels import MODALITIES, POLARITIES, TIME_TYPES

_SPECIAL = re.compile(r"\\(?:->|[\[\]()\\nr])|[\[\]]")
_ATTRIBUTES = re.compile(r"\(([^()\[\]]*)\)")
MENTION_ID = re.compile(r"[A-Za-z]{1,2}\d+")
_DAY = re.compile(r"[\dX]{4}(-[\dXW]+)*")
_DAY_NUMBER = re.compile(r"[-+]?\d{1,9}")
_TO_ESCAPE = re.compile(r"->|[\[\]\\\r]")
_TO_QUOTE = re.compile(r"[\s%=,()\[\]\\]")
_ESCAPED = {"n": "\n", "r": "\r"}
_KINDS = {"rel": "relative", "inc": "incomplete"}
_KEYS = ("id", "mod", "also", "day", "end", "end_day", "planned_end")


class MarkupError(InputError):
    """A mistake in inline markup, at `offset` characters into the source."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.message = message
        self.offset = offset

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Mark:
    """A marked span of the plain text. `offset` is where its `[` stands in the source."""

    start: int
    end: int
    attributes: tuple[str, ...] = ()
    offset: int = 0


def parse_inline(source: str) -> tuple[str, list[Mark]]:
    """The text without its markup, and the spans marked in it."""
    pieces: list[str] = []
    marks: list[Mark] = []
    position = length = 0
    opened: tuple[int, int] | None = None
    while found := _SPECIAL.search(source, position):
        pieces.append(source[position : found.start()])
        length += found.start() - position
        position = found.end()
        if found[0] == "[":
            if opened:
                raise MarkupError(r"spans do not nest; close the first, or write \[ for a bracket", found.start())
            opened = length, found.start()
        elif found[0] == "]":
            if not opened:
                raise MarkupError(r"this ] closes no span; write \] for a bracket", found.start())
            if opened[0] == length:
                raise MarkupError(r"this span is empty; write \[\] for brackets", opened[1])
            attributes, position = _attributes_at(source, position)
            marks.append(Mark(opened[0], length, attributes, opened[1]))
            opened = None
        else:
            pieces.append(_ESCAPED.get(found[0][1:], found[0][1:]))
            length += len(pieces[-1])
    if opened:
        raise MarkupError(r"this [ is never closed; write \[ for a bracket", opened[1])
    return "".join(pieces) + source[position:], marks


def _attributes_at(source: str, position: int) -> tuple[tuple[str, ...], int]:
    if not source.startswith("(", position):
        return (), position
    if not (found := _ATTRIBUTES.match(source, position)):
        raise MarkupError(r"this ( is never closed; write \( for a bracket after a span", position)
    return tuple(found[1].split()), found.end()


def mention_of(mark: Mark, text: str, default_id: str) -> Time | Event:
    """The time or event that a mark of the plain `text` stands for."""
    words = [word for word in mark.attributes if "=" not in word]
    pairs = [(unquote(key), unquote(value)) for key, has, value in (a.partition("=") for a in mark.attributes) if has]
    named = dict(pairs)
    mention_id = named.pop("id", None) or (words.pop(0) if words and MENTION_ID.fullmatch(words[0]) else default_id)
    span = mention_id, mark.start, mark.end, text[mark.start : mark.end]
    mention: Time | Event
    if words and words[0].upper() in TIME_TYPES:
        mention = Time(*span, words[0].upper(), mod=named.pop("mod", None))
        _fill_time(mention, words[1:], mark)
    else:
        mention = Event(*span, end_date=named.pop("end", None), planned_end=named.pop("planned_end", None))
        mention.end_day = _day_number(named.pop("end_day", None), mark)
        _fill_event(mention, words, mark)
    mention.day = _day_number(named.pop("day", None), mark)
    mention.extra.update(named)
    if "also" in named:
        mention.extra["also"] = [value for key, value in pairs if key == "also"]
    return mention


def _day_number(written: str | None, mark: Mark) -> int | None:
    if written is None:
        return None
    if not _DAY_NUMBER.fullmatch(written):
        raise MarkupError("day= and end_day= take a whole number of days from the origin, as in day=-2", mark.offset)
    return int(written)


def _fill_time(time: Time, words: list[str], mark: Mark) -> None:
    for word in words:
        if word in _KINDS:
            time.kind = _KINDS[word]
        elif time.value is None:
            time.value = unquote(word)
        else:
            raise MarkupError("a time takes a type, one value, rel or inc, and key=value pairs", mark.offset)
    if time.value and time.type in ("DATE", "TIME"):
        time.kind = time.kind or "absolute"


def _fill_event(event: Event, words: list[str], mark: Mark) -> None:
    for word in words:
        if word in POLARITIES:
            event.polarity = word
        elif word in MODALITIES:
            event.modality = word
        elif word == "HISTORICAL":
            event.historical = True
        elif word.startswith("~") and _DAY_NUMBER.fullmatch(word[1:]):
            event.likely_day = int(word[1:])
        elif word.startswith("~"):
            event.likely_date = word[1:]
        elif _DAY.fullmatch(word) and event.date is None:
            event.date = word
        elif event.type is None:
            event.type = unquote(word)
        else:
            allowed = ", ".join((*POLARITIES, *MODALITIES, "HISTORICAL"))
            raise MarkupError(f"an event takes one type, one day, key=value pairs and {allowed}", mark.offset)
    days = event.date, event.likely_date, event.end_date, event.planned_end
    if not all(is_event_date(day) for day in days if day):
        raise MarkupError("this event's day is no date; write YYYY-MM-DD, or XXXX-MM-DD", mark.offset)


def escape(text: str) -> str:
    """Plain text as markup that reads back as that text. Line feeds stay as they are."""
    escaped = _TO_ESCAPE.sub(lambda found: r"\r" if found[0] == "\r" else "\\" + found[0], text)
    return "\\" + escaped if escaped.startswith("(") else escaped


def quote(value: str) -> str:
    """A value as one word of a mark or of a `->` line."""
    return _TO_QUOTE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), value)


def attributes_of(mention: Time | Event) -> list[str]:
    """The words from which `mention_of` makes this mention again."""
    words = [mention.id if MENTION_ID.fullmatch(mention.id) else f"id={quote(mention.id)}"]
    named: list[tuple[str, str | int | None]] = [("day", mention.day)]
    if isinstance(mention, Time):
        short_kind = next((short for short, kind in _KINDS.items() if kind == mention.kind), None)
        bare = [mention.type or "DATE", mention.value, short_kind]
        named += [("mod", mention.mod)]
    else:
        unusual = [word for word in (mention.polarity, mention.modality) if word not in ("POS", "FACTUAL")]
        guesses = [f"~{day}" for day in (mention.likely_date, mention.likely_day) if day is not None]
        bare = [mention.type, mention.date, *guesses, *unusual, "HISTORICAL" if mention.historical else None]
        named += [("end", mention.end_date), ("end_day", mention.end_day), ("planned_end", mention.planned_end)]
    named += [("also", value) for value in mention.extra.get("also", ())]
    named += [(key, value) for key, value in mention.extra.items() if key not in _KEYS and isinstance(value, str)]
    words += [quote(word) for word in bare if word]
    return words + [f"{quote(key)}={quote(str(value))}" for key, value in named if value is not None]
