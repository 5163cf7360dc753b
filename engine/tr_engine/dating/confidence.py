"""The chance that an event's day is right, from the edges that lead to it."""

from collections.abc import Mapping, Sequence
from math import exp, log1p
from typing import NamedTuple

from tr_engine.dating.network import Estimate
from tr_engine.dating.steps import EventStep

#: Fewer cases than this, of either outcome, fit no calibration.
_FEWEST = 20


class Evidence(NamedTuple):
    """What the confidence is about, a `date` or a `day`, and the numbers that it is worked out from."""

    key: str
    values: tuple[float, ...]


def slack(day: int) -> float:
    """By how many days a number of days from the origin may be off and still be right."""
    return max(1, abs(day) / 10)


def evidence_of(step: EventStep, date: Estimate | None, day: Estimate | None) -> Evidence | None:
    """The evidence for an event's `date`, or else its `day`, `likely_date` or `likely_day`. None if it has none."""
    event = step.event
    if event.date or (event.likely_date and event.day is None):
        key, is_sure, estimate, allowed = "date", bool(event.date), date, 0.5
    elif event.day is not None or day:
        key, is_sure, estimate, allowed = "day", event.day is not None, day, slack(day.days if day else 0)
    else:
        return None
    doubt, spread = (estimate.doubt, estimate.spread) if estimate else (0.0, 0.0)
    own = step.choice.confidence, step.certainty.confidence
    return Evidence(key, (1, is_sure, log1p(doubt), log1p(doubt / allowed), log1p(spread / allowed), *own))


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
