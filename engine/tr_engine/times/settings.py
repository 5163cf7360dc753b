"""The `--set time-...` choices, which rebuild the paper's classifiers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Task
from tr_engine.errors import TrEngineError
from tr_engine.times.decisions import DIRECTION, PAPER_CHI_SQUARE, PAPER_ONLY
from tr_engine.times.facts import CONTEXT, READING
from tr_engine.times.paper_features import FEATURE_SETS

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

_FEATURES, _CHI_SQUARE, _ANCHORS, _TAGGER = NAMES = ("time-features", "time-chi-square", "time-anchors", "time-tagger")
_GROUPS = (*FEATURE_SETS, READING, CONTEXT)


class TimeSettings(NamedTuple):
    """None leaves a choice to the task's own design."""

    features: tuple[str, ...] | None
    #: The thresholds for anchors and for directions.
    chi_square: tuple[float, ...] | None
    paper_anchors: bool
    tagger: bool = False

    @classmethod
    def of(cls, settings: Mapping[str, str]) -> "TimeSettings":
        """The choices among a run's settings that belong to the time stage."""
        anchors = settings.get(_ANCHORS, "all")
        if anchors not in ("all", "paper"):
            raise TrEngineError(f"{_ANCHORS} is all or paper, not {anchors}")
        if (tagger := settings.get(_TAGGER, "off")) not in ("on", "off"):
            raise TrEngineError(f"{_TAGGER} is on or off, not {tagger}")
        features, thresholds = _features(settings.get(_FEATURES)), _thresholds(settings.get(_CHI_SQUARE))
        return cls(features, thresholds, anchors == "paper", tagger == "on")

    def fit(self, runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design) -> Cascade:
        """The anchor or direction cascade, fitted with these choices in place of the design's."""
        from tr_engine.cascade.fitting import fit_cascade

        if self.features:
            design = replace(design, feature_groups=self.features)
        if self.chi_square:
            design = replace(design, chi_square=self.chi_square[task is DIRECTION])
        cascade = fit_cascade(runtime, task, cases, design)
        if self.paper_anchors:
            cascade.part.extra = {PAPER_ONLY: True}
        return cascade


def _features(text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    groups, names = {it.lower(): it for it in _GROUPS}, [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in groups]:
        raise TrEngineError(f"{_FEATURES} has no feature set {unknown[0]!r}; choose from {', '.join(_GROUPS)}")
    return tuple(groups[name] for name in names)


def _thresholds(text: str | None) -> tuple[float, ...] | None:
    if text is None or text == "paper":
        return PAPER_CHI_SQUARE if text else None
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        numbers = ()
    if len(numbers) != 2 or not all(0 <= number < 1000 for number in numbers):
        raise TrEngineError(f"{_CHI_SQUARE} is paper, or two thresholds as in 7.88,9.58")
    return numbers
