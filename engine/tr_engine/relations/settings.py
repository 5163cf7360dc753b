"""The choices of `tr-engine train --set` that belong to this stage."""

from collections.abc import Mapping
from dataclasses import dataclass

from tr_engine.cascade.model import Part
from tr_engine.errors import TrEngineError, did_you_mean

CHOICES = {
    "identifier": ("flat", "tree", "composite"),
    "threshold": ("micro", "macro"),
    "candidates": ("wide", "paper"),
    "labelling": ("varied", "uniform"),
}


@dataclass(frozen=True)
class LinkSettings:
    """The identifier's kind of features, the F-score that its thresholds are tuned for, and the pairs that it sees."""

    identifier: str = "flat"
    threshold: str = "micro"
    candidates: str = "wide"
    #: `varied` fits extra weights for each document and drops them, since people label one wording in several ways.
    labelling: str = "varied"

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise TrEngineError(f"{name} cannot be {value}; {did_you_mean(str(value), choices)}")

    @classmethod
    def read(cls, settings: Mapping[str, str]) -> "LinkSettings":
        """Those of `settings` that belong to this stage."""
        return cls(**{name: settings[name] for name in CHOICES if name in settings})

    @classmethod
    def of(cls, part: Part | None) -> "LinkSettings":
        """The settings that an identification part was trained with."""
        return cls.read(part.extra if part else {})
