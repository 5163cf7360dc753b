"""Reading 10/11 as the patient's other notes show that it is meant."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

from tr_engine.dating.calendar import Calendar
from tr_engine.patients.pages import Moment

_FIGURES = re.compile(r"(\d\d?)[/.-](\d\d?)([/.-]\d+)?(?!\d)")
_MONTHS = 12


def reorder_days(moments: Sequence[Moment], calendar: Calendar) -> None:
    """Where some notes prove that the day comes first and none that it does not, turn round the dates of the others."""
    doubtful, proofs = [], set()
    for moment in moments:
        found = moment.time and moment.days and not moment.is_counted and _FIGURES.match(moment.time.text)
        if not (found and moment.days) or moment.days[0] != moment.days[1]:
            continue
        date, figures = datetime.date.fromordinal(moment.days[0]), (int(found[1]), int(found[2]))
        if figures[0] != figures[1] and figures in ((date.day, date.month), (date.month, date.day)):
            is_day_first = figures[0] == date.day
            if date.day > _MONTHS or moment.days[0] == moment.page.day:
                proofs.add(is_day_first)
            elif not is_day_first:
                doubtful.append((moment, date, bool(found[3])))
    for moment, date, has_year in doubtful if proofs == {True} else ():
        written = moment.page.day or date.toordinal()
        with suppress(ValueError):
            years = [date.year] if has_year else range(date.year - 1, date.year + 2)
            turned = (datetime.date(year, date.day, date.month) for year in years)
            moment.give(calendar.period(str(min(turned, key=lambda it: abs(it.toordinal() - written)))))
