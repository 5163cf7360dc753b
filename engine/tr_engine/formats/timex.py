"""TimeML's TIMEX3 attributes, to and from our `value` and `mod`."""

import re
from collections.abc import Mapping as Attributes
from typing import TYPE_CHECKING

from tr_engine.document import Time

if TYPE_CHECKING:
    from tr_engine.formats.mapping import Mapping

_MODS = (
    *("BEFORE", "AFTER", "ON_OR_BEFORE", "ON_OR_AFTER", "LESS_THAN", "MORE_THAN", "EQUAL_OR_LESS", "EQUAL_OR_MORE"),
    *("START", "MID", "END", "APPROX"),
)
_YEAR, _PART, _AMOUNT = r"[\dX]{1,4}", r"[\dX]{1,2}", r"(?:\d+(?:\.\d+)?|XX?)"
_CLOCK = r"T(?:[\dX]{2}(?::[\dX]{2}){0,2}Z?|MO|MI|AF|EV|NI|DT)"
_DAYS, _HOURS = ("".join(f"(?:{_AMOUNT}{unit})?" for unit in units) for units in ("YMD", "HMS"))
_PERIOD = rf"P(?=..)(?:{_DAYS}(?:T{_HOURS})?|{_AMOUNT}[WQCLE]|XX)"
#: The values that the schema takes.
_VALUE = re.compile(
    rf"(?:BC|-)?{_YEAR}(?:-{_PART}){{0,2}}|(?:{_YEAR}-{_PART}-{_PART})?{_CLOCK}"
    rf"|{_YEAR}-W{_PART}(?:-WE|-[1-7X]|-[1-7]{_CLOCK})?|{_YEAR}-(?:SP|SU|FA|WI|H[12X]|Q[1-4X])"
    rf"|(?:PAST|PRESENT|FUTURE)_REF|{_PERIOD}",
    re.ASCII,
)
_FREQ = re.compile(r"(\d+|X)([CYXWDHS]|SP|SU|FA|WI)", re.ASCII)
_REPEATING = re.compile(r"R(\d*)(P.+)?", re.ASCII)
_LONG_PERIOD = re.compile(r"P(\d+|X)(DE|CE)", re.ASCII)
_NO_PERIOD = "PXX"
_EVERY = ("EVERY", "EACH")


def repeating(repeats: int | None, period: str | None) -> str:
    """Our value for so many times in each period. Even doses through a day are written as the hours between them."""
    if not period:
        return f"R{repeats or ''}"
    if repeats in (2, 3, 4, 6, 8, 12) and period == "P1D":
        return f"RPT{24 // repeats}H"
    return f"R{repeats if repeats and repeats > 1 else ''}{period}"


def read(time: Time, given: Attributes[str, str], mapping: "Mapping") -> None:
    """Fill in a time's value and `mod`. A `freq` or `quant` that our value cannot say stays among its other keys."""
    time.value = given.get("value") or None
    if mod := given.get("mod"):
        time.mod = mapping.ours("mods", mod) or mod
    stated = {key: given[key] for key in ("freq", "quant") if given.get(key)}
    period, count = time.value or _NO_PERIOD, re.fullmatch(r"(?:(\d{1,9})|X)X", stated.get("freq", "XX").upper())
    is_regular = count and re.fullmatch(_PERIOD, period) and stated.get("quant", "EVERY").upper() in _EVERY
    if not (stated and count and is_regular and time.type == "FREQUENCY"):
        time.extra |= stated
        return
    time.value = repeating(int(count[1]) if count[1] else None, None if period == _NO_PERIOD else period)
    if period != _NO_PERIOD:
        # The news and narrative profiles give TimeML's own value.
        time.extra["also"] = [period]


def attributes_of(time: Time, mapping: "Mapping") -> dict[str, str | None]:
    """A time's type, value, mod, freq and quant, each as the schema allows it."""
    value, freq, quant = time.value or "", time.extra.get("freq"), time.extra.get("quant")
    freq, quant = freq if _FREQ.fullmatch(str(freq)) else None, quant if isinstance(quant, str) else None
    if time.type == "FREQUENCY":
        if found := _REPEATING.fullmatch(value):
            value, freq = found[2] or "", f"{found[1]}X" if found[1] else freq
        if not (freq or quant):
            freq, quant = (None, "EVERY") if value else ("XX", None)
    mod = mapping.theirs("mods", time.mod)
    return {
        "type": mapping.theirs("times", time.type, "DATE"),
        "value": _allowed(value) or (_NO_PERIOD if time.type in ("DURATION", "FREQUENCY") else "XXXX-XX-XX"),
        "mod": mod if mod in _MODS else None,
        "freq": freq,
        "quant": quant,
    }


def _allowed(value: str) -> str | None:
    """The value, the same in years, or its date alone: the first that the schema takes."""
    if long := _LONG_PERIOD.fullmatch(value):
        return f"P{long[1]}{'' if long[1] == 'X' else '0' if long[2] == 'DE' else '00'}Y"
    return next(filter(_VALUE.fullmatch, (value, re.sub(r"(?<=[\dX])T.*", "", value))), None)
