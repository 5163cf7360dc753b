"""The rules-first cascade as a scikit-learn classifier."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.svm import LinearSVC
from sklearn.utils import _safe_indexing, check_consistent_length, check_scalar, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tr_learners.architectures import ARCHITECTURES
from tr_learners.bitsets import flags_of, mask_of_flags
from tr_learners.cascade import Firing, deciders, tallies, verdict_features
from tr_learners.ranking import Gate, ranked

#: Given X, a label for each row, or None where the rule abstains.
RuleFunction = Callable[[Any], Any]
#: The rules' verdicts, each with the place of its label in `classes_`.
_Firings = list[Firing[str, int]]

_ABSTAINS, _UNSEEN_LABEL = -1, -2


class CascadeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Rules that prove accurate decide first, the most accurate first; a fallback classifier takes the rest.

    `rules` are functions of X, by name or in a list. They see X as it was given; `transformer`, if there is one, makes
    the fallback's features from it. `fallback` is any classifier, by default a linear SVM. Rules named in `always`
    skip the gate. With `unproven`, so does a rule with too few cases and none wrong, after the measured ones.

    Fitting sets `standings_`, each rule's tally and status in rank order, and `fallback_`.
    """

    def __init__(
        self,
        rules: Mapping[str, RuleFunction] | Sequence[RuleFunction] = (),
        fallback: Any = None,
        *,
        transformer: Any = None,
        architecture: str = "hybrid",
        min_accuracy: float = 0.75,
        min_cases: int = 5,
        always: Collection[str] = (),
        unproven: bool = False,
    ) -> None:
        self.rules = rules
        self.fallback = fallback
        self.transformer = transformer
        self.architecture = architecture
        self.min_accuracy = min_accuracy
        self.min_cases = min_cases
        self.always = always
        self.unproven = unproven

    def fit(self, X: Any, y: Any) -> Self:
        """Measure and rank the rules, and fit the fallback."""
        self._check_parameters()
        y = validate_data(self, y=y)
        X = self._checked(X, reset=True)
        check_consistent_length(X, y)
        check_classification_targets(y)
        self.classes_, truth, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.class_prior_ = counts / len(y)
        firings, gate = self._firings(X), Gate(self.min_accuracy, self.min_cases)
        right = {label: mask_of_flags(truth == label) for label in range(len(self.classes_))}
        standings = {
            name: (tally, gate.status(tally, always=name in self.always, vouched=self.unproven))
            for name, tally in tallies(self._named_rules(), [(firings, right)]).items()
        }
        self.standings_ = {name: standings[name] for name in ranked(standings)}
        self.transformer_: Any = None
        self.fallback_: Any = None
        if ARCHITECTURES[self.architecture].has_classifier:
            if self.transformer is not None:
                self.transformer_ = clone(self.transformer)
                X = self.transformer_.fit_transform(X, y)
            self.fallback_ = clone(self._fallback()).fit(self._with_verdicts(X, firings, np.arange(len(y)), len(y)), y)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each row. Where no rule decides and there is no fallback, it is the commonest label."""
        labels, _, left, features = self._decide(X)
        predicted: NDArray[Any] = self.classes_[np.where(labels < 0, self.class_prior_.argmax(), labels)]
        if features is not None:
            predicted[left] = self.fallback_.predict(features)
        return predicted

    def _has_probabilities(self) -> bool:
        return hasattr(self._fallback(), "predict_proba")

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The fallback's probabilities. A rule's label gets its smoothed accuracy, but always the largest share."""
        labels, sources, left, features = self._decide(X)
        count = len(self.classes_)
        probabilities = np.tile(self.class_prior_, (len(labels), 1))
        for place in np.flatnonzero(labels >= 0):
            tally, _ = self.standings_[sources[place]]
            share = max((tally.correct + 1) / (tally.applied + count), 1 / count + 1e-6) if count > 1 else 1.0
            probabilities[place] = (1 - share) / max(count - 1, 1)
            probabilities[place, labels[place]] = share
        if features is not None:
            probabilities[left] = self.fallback_.predict_proba(features)
        return probabilities

    def deciding_rules(self, X: Any) -> NDArray[np.object_]:
        """For each row, the name of the rule that decides it, or None."""
        return self._decide(X)[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        first = get_tags(self._fallback() if self.transformer is None else self.transformer).input_tags
        rules_alone = self.architecture in ARCHITECTURES and not ARCHITECTURES[self.architecture].has_classifier
        tags.input_tags.sparse = first.sparse or rules_alone
        tags.input_tags.allow_nan = first.allow_nan or rules_alone
        tags.classifier_tags.poor_score = rules_alone
        return tags

    def _fallback(self) -> Any:
        return LinearSVC(random_state=0) if self.fallback is None else self.fallback

    def _check_parameters(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture must be one of {', '.join(ARCHITECTURES)}, not {self.architecture!r}")
        check_scalar(self.min_accuracy, "min_accuracy", Real, min_val=0, max_val=1)
        check_scalar(self.min_cases, "min_cases", Integral, min_val=1)
        if unknown := set(self.always) - set(self._named_rules()):
            raise ValueError(f"always names no rule: {', '.join(sorted(unknown))}")

    def _named_rules(self) -> Mapping[str, RuleFunction]:
        if isinstance(self.rules, Mapping):
            return self.rules
        names = [getattr(rule, "__name__", "rule") for rule in self.rules]
        unique = [name if names.count(name) == 1 else f"{name}_{place}" for place, name in enumerate(names)]
        return dict(zip(unique, self.rules, strict=True))

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """A data frame, and whatever a transformer takes, stay as they are; all else becomes a matrix."""
        if hasattr(X, "columns") or self.transformer is not None:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        finite = not get_tags(self).input_tags.allow_nan
        return validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=finite)

    def _firings(self, X: Any) -> _Firings:
        places, firings = {label: place for place, label in enumerate(self.classes_.tolist())}, []
        for name, rule in self._named_rules().items():
            answers = np.asarray(rule(X), object)
            if answers.shape != (_row_count(X),):
                raise ValueError(f"the rule {name} must give a label or None for each row of X")
            codes = np.array([_ABSTAINS if _is_missing(it) else places.get(it, _UNSEEN_LABEL) for it in answers])
            firings += [Firing(name, it, mask_of_flags(codes == it)) for it in set(codes.tolist()) - {_ABSTAINS}]
        return firings

    def _decide(self, X: Any) -> tuple[NDArray[np.intp], NDArray[np.object_], NDArray[np.intp], Any]:
        """Each row's label and rule, the rows that rules leave, and the fallback's features for those."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        firings, architecture, count = self._firings(X), ARCHITECTURES[self.architecture], _row_count(X)
        labels, sources = np.full(count, _ABSTAINS), np.full(count, None)
        deciding = [name for name, (_, status) in self.standings_.items() if architecture.lets_decide(status)]
        in_order = (it for name in deciding for it in firings if it.rule == name and it.label != _UNSEEN_LABEL)
        for name, label, decided in deciders(in_order, count):
            places = list(decided)
            labels[places], sources[places] = label, name
        left = np.flatnonzero(labels < 0)
        if self.fallback_ is None or not len(left):
            return labels, sources, left, None
        X = _safe_indexing(X.tocsr() if sparse.issparse(X) else X, left)
        X = X if self.transformer_ is None else self.transformer_.transform(X)
        return labels, sources, left, self._with_verdicts(X, firings, left, count)

    def _with_verdicts(self, X: Any, firings: _Firings, rows: NDArray[np.intp], count: int) -> Any:
        """X, which has some `rows` of `count`, with a column for each feature that a rule's verdict can give."""
        if not (self.standings_ and ARCHITECTURES[self.architecture].rules_are_features):
            return X
        possible = (verdict_features(rule, label) for rule in self._named_rules() for label in self.classes_)
        columns = {name: place for place, name in enumerate(dict.fromkeys(chain.from_iterable(possible)))}
        cells = [
            (row, columns[name])
            for rule, label, mask in firings
            if label != _UNSEEN_LABEL
            for name in verdict_features(rule, self.classes_[label])
            for row in np.flatnonzero(flags_of(mask, count)[rows]).tolist()
        ]
        places = np.array(cells, np.int32).reshape(-1, 2).T
        added = sparse.csr_matrix((np.ones(len(cells)), tuple(places)), (len(rows), len(columns)))
        if sparse.issparse(X):
            return sparse.hstack([X, added], "csr")
        if hasattr(X, "assign") and all(isinstance(column, str) for column in X.columns):
            frame = type(X)(added.toarray(), columns=list(columns))
            return X.reset_index(drop=True).join(frame).set_axis(X.index)
        if np.ndim(X) != 2:
            raise ValueError("the rules' verdicts need a table to join; give a transformer that makes one from X")
        return np.hstack([X, added.toarray()])


def _row_count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def _is_missing(answer: Any) -> bool:
    # NaN differs from itself, and pandas' NA gives no truth value at all.
    return answer is None or not isinstance(same := answer == answer, bool | np.bool_) or not same
