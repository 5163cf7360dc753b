"""Asking the cascades about a note's steps, for the decoder to weigh their answers."""

from collections.abc import Collection, Sequence
from math import exp

from tr_engine.cascade.cascade import Cascade, Decision
from tr_engine.dating.decoding import Options
from tr_engine.language.batch import Batch
from tr_engine.language.rule import NONE

#: The decoder weighs this many of the SVM's labels, if they score within this margin of the best.
_WEIGHED, _MARGIN = 4, 0.6
#: What is left to a step when a constraint rules out all its labels.
_LAST_RESORT = Decision(NONE, 0.5, "no rule applies"), -10.0


def chance(margin: float) -> float:
    """An SVM's margin as a rough probability."""
    return 1 / (1 + exp(-2.5 * max(-4.0, min(margin, 4.0))))


def _ruled(decision: Decision) -> Options:
    """A rule that says `overrides` has the last word, even against a constraint."""
    return [(decision, 0.0)] if decision.rule and decision.rule.overrides else [(decision, 0.0), _LAST_RESORT]


def options_of(cascade: Cascade, batch: Batch, allowed: Sequence[Collection[str]]) -> list[Options]:
    """For each step, the label of the rule that decides it, or else the SVM's best few."""
    ruled = cascade.ruled(batch, allowed)
    options: list[Options] = [_ruled(it) if it else [_LAST_RESORT] for it in ruled]
    if cascade.svm is not None and (left := [place for place, it in enumerate(ruled) if it is None]):
        source = f"svm {cascade.task.name}"
        for place, row in zip(left, cascade.scores(batch, left).tolist(), strict=True):
            scored = [
                (score, label) for score, label in zip(row, cascade.labels, strict=True) if label in allowed[place]
            ]
            best = sorted(scored, reverse=True)[:_WEIGHED]
            near = [(Decision(label, chance(it), source), it) for it, label in best if it > best[0][0] - _MARGIN]
            options[place] = [*near, _LAST_RESORT]
    return options
