"""Learners that know nothing of time or of the rule syntax. Only the modules that fit import scikit-learn."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tr_learners.estimator import CascadeClassifier

__all__ = ["CascadeClassifier"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tr_learners.estimator import CascadeClassifier

    return CascadeClassifier
