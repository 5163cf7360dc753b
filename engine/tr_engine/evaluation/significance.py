"""Whether two systems differ by more than chance, given their results on the same things."""

from collections.abc import Sequence

import numpy as np

SHUFFLES = 9_999


def randomisation_test(one: Sequence[bool], other: Sequence[bool]) -> float:
    """The two-sided p-value of the difference in right answers, if each case's two answers could have been swapped."""
    differences = np.asarray(one, np.intp) - np.asarray(other, np.intp)
    # A swap matters only where the systems differ, so each shuffle is one draw from a binomial.
    differing = np.count_nonzero(differences)
    shuffled = 2 * np.random.default_rng(0).binomial(differing, 0.5, SHUFFLES) - differing
    return float(np.count_nonzero(np.abs(shuffled) >= abs(differences.sum())) + 1) / (SHUFFLES + 1)


def paired_t_test(one: Sequence[float], other: Sequence[float]) -> float | None:
    """The two-sided p-value of the mean difference. None with fewer than two pairs."""
    from scipy.stats import ttest_rel

    differences = np.subtract(one, other)
    if len(differences) < 2:
        return None
    if np.allclose(differences, differences[0]):
        return 1.0 if np.isclose(differences[0], 0) else 0.0
    return float(ttest_rel(one, other).pvalue)


def shown(p_value: float | None) -> str:
    """A p-value as tables print it."""
    return "-" if p_value is None else "<0.0001" if p_value < 0.0001 else f"{p_value:.4f}"
