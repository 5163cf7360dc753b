"""Choosing the identifier's thresholds so that the whole pipeline's F-score is highest."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from tr_engine.relations.pairs import GROUPS

#: From -1 to 1 in steps of 0.1, nearest to 0 first, so that a tie keeps the SVM's own boundary.
THRESHOLDS = sorted((step / 10 for step in range(-10, 11)), key=abs)
_ROUNDS = 3


@dataclass
class Trials:
    """Held-out candidates: the margin, group and predicted relation of each, and whether that relation is right."""

    margins: list[float] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    #: The labels of all gold links, among the candidates or not.
    gold: Counter[str] = field(default_factory=Counter)


def tuned_thresholds(trials: Trials, average: str) -> list[float]:
    """A threshold for each group, set in turn for the best `micro` or `macro` F."""
    chosen = np.zeros(len(GROUPS))
    if not (trials.gold and trials.margins):
        return list(map(float, chosen))
    number = {label: place for place, label in enumerate(dict.fromkeys([*trials.gold, *trials.labels]))}
    labels = np.array([number[label] for label in trials.labels])
    gold = np.array([trials.gold[label] for label in number])
    margins, groups, right = np.array(trials.margins), np.array(trials.groups), np.array(trials.right)

    def f_score(group: int, threshold: float) -> float:
        kept = margins >= np.where(groups == group, threshold, chosen[groups])
        given, hits = (np.bincount(labels[some], minlength=len(gold)) for some in (kept, kept & right))
        if average == "micro":
            return float(2 * hits.sum() / (given.sum() + gold.sum()))
        return float(np.mean(2 * hits[gold > 0] / (given + gold)[gold > 0]))

    for group in list(range(len(GROUPS))) * _ROUNDS:
        chosen[group] = THRESHOLDS[int(np.argmax([f_score(group, threshold) for threshold in THRESHOLDS]))]
    return list(map(float, chosen))
