"""The chance that an event's day is right, from the edges that lead to it."""

from collections.abc import Mapping, Sequence
from math import exp, log1p
from typing import NamedTuple

from tr_engine.dating.network import Estimate
from tr_engine.dating.steps import FIXED, EventStep
from tr_engine.document import Event

#: Fewer cases than this, of either outcome, fit no calibration.
_FEWEST = 20
#: A spread of more days than this says only that the day is a rough guess.
_WIDE = 30


class Evidence(NamedTuple):
    """What the confidence is about, a `date` or a `day`, and the numbers that it is worked out from."""

    key: str
    values: tuple[float, ...]


def chance(margin: float) -> float:
    """An SVM's margin as a rough probability."""
    return 1 / (1 + exp(-2.5 * max(-4.0, min(margin, 4.0))))


def slack(day: int) -> float:
    """By how many days a number of days from the origin may be off and still be right."""
    return max(1, abs(day) / 10)


def is_about_date(event: Event) -> bool:
    """Whether its confidence is about its `date` or `likely_date`, and not its `day` or `likely_day`."""
    return bool(event.date or (event.likely_date and event.day is None))


def is_right(event: Event, gold: Event, has_guesses: bool) -> bool | None:
    """Whether the day that its confidence is about is the labelled one. None where the labels do not say."""
    if is_about_date(event):
        if date := gold.date or gold.likely_date:
            return date == (event.date or event.likely_date)
        return False if has_guesses and gold.day is None and gold.likely_day is None else None
    given, day = (it.likely_day if it.day is None else it.day for it in (event, gold))
    return None if given is None or day is None else abs(given - day) <= slack(day)


def evidence_of(step: EventStep, date: Estimate | None, day: Estimate | None) -> Evidence | None:
    """The evidence for an event's `date`, or else its `day`, `likely_date` or `likely_day`. None if it has none."""
    event = step.event
    if is_about_date(event):
        key, is_sure, estimate, allowed = "date", bool(event.date), date, 0.5
    elif event.day is not None or day:
        key, is_sure, estimate, allowed = "day", event.day is not None, day, slack(day.days if day else 0)
    else:
        return None
    doubt, spread = (estimate.doubt, estimate.spread) if estimate else (0.0, 0.0)
    is_doubted = step.certainty.rule is not None and step.certainty.label != FIXED
    own = step.choice.confidence, 0 if is_doubted else step.certainty.confidence, is_doubted
    path = log1p(doubt), log1p(doubt / allowed), log1p(min(spread / allowed, _WIDE)), spread > _WIDE
    # A guess is the worse, the more has been told since the story reached its day.
    run, is_far = step.run, key == "day" and allowed > 1
    lapse = min(run.treatments, 2), bool(run.moving - {"same"}), log1p(abs(step.first - run.first)) / 5, is_far
    return Evidence(key, (1, is_sure, *path, *own, *(0 if is_sure else it for it in lapse)))


class Calibration(NamedTuple):
    """The weights of a logistic regression for dates, and of one for days."""

    weights: Mapping[str, Sequence[float]]

    def chance(self, evidence: Evidence) -> float | None:
        """The probability that the day is right. None if the model has not been calibrated."""
        if (weights := self.weights.get(evidence.key)) is None:
            return None
        return round(1 / (1 + exp(-sum(weight * it for weight, it in zip(weights, evidence.values, strict=True)))), 2)

    @classmethod
    def fit(cls, cases: Sequence[tuple[Evidence, bool]]) -> "Calibration":
        """A calibration from days that were given to notes which training had not seen."""
        from sklearn.linear_model import LogisticRegression

        weights = {}
        for key in ("date", "day"):
            rows, right = [it.values for it, _ in cases if it.key == key], [ok for it, ok in cases if it.key == key]
            if _FEWEST <= sum(right) <= len(right) - _FEWEST:
                fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, right)
                weights[key] = [round(float(it), 3) for it in fitted.coef_[0]]
        return cls(weights)
